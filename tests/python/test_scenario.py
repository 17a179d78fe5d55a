from functools import cache

import numpy as np
import pytest

import thew

SCENARIO = """\
version = 1
duration = 2
rate = 60

[scene]
ground = { preset = "wood", friction = 0.8 }
slope = 0.02

[[characters]]
name = "Zoë"
build = "bodies/small.toml"
position = [1, 0]

[[intents]]
at = 0.25
until = 1.5
kind = "Move"
forward = 1

[[pushes]]
at = 0.5
segment = "spine_upper"
force = [0, 60, 0]
duration = 0.2
"""


@pytest.fixture
def write(tmp_path):
    (tmp_path / "bodies").mkdir()
    (tmp_path / "bodies" / "small.toml").write_text(
        'preset = "angel"\nheight = 1.6\nmass = 50\n[joints.knee_l]\nmax_angle = 2\n'
    )

    def write(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return tmp_path / "s.toml"

    return write


@cache
def scripted_hash():
    scene = thew.Scene(thew.Surface("wood", friction=0.8), slope=0.02)
    build = thew.Build("angel", height=1.6, mass=50, joints={"knee_l": {"max_angle": 2}})
    scene.add_character("Zoë", build, position=(1, 0))
    sim = thew.Simulation(scene)
    sim["Zoë"].push("spine_upper", (0, 60, 0), 0.2, at=0.5)
    sim.run(0.25)
    sim["Zoë"].intend(thew.Move(1))
    sim.run(1.25)
    sim["Zoë"].release(thew.Move)
    sim.run(0.5)
    return sim.state_hash()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SCENARIO, "utf-8"),
        (SCENARIO.replace("\n", "\r\n"), "utf-8-sig"),
        (SCENARIO.replace('"Move"', '" move"').replace("forward", "Forward"), "utf-8"),
        (SCENARIO.replace("version = 1", ""), "utf-8"),
    ],
)
def test_a_file_gives_the_bits_of_the_same_script(write, text, encoding):
    run = thew.Scenario(write(text, encoding)).run()
    assert len(run.time) == 121
    assert run.snapshot()._hash == scripted_hash()


@pytest.mark.parametrize(("at", "moving"), [(0.1, False), (1.0, True), (1.5, True)])
def test_until_releases_only_its_own_intent(write, at, moving):
    text = SCENARIO + f'[[intents]]\nat = {at}\nkind = "Move"\nleft = 0.3\n'
    saved = thew.Scenario(write(text)).run().snapshot()
    fields = dict(zip(saved._names, np.split(saved._values, np.cumsum(saved._sizes)), strict=False))
    assert fields.get("characters/Zoë/intents/Move/left", 0) == (0.3 if moving else 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("duration = 2", "duraton = 2", "unknown key 'duraton'; did you mean 'duration'"),
        ("duration = 2", "", "duration is missing"),
        ("duration = 2", "duration = nan", "duration must be finite"),
        ("duration = 2", "duration = ", "not valid TOML.*line 2"),
        ("version = 1", "version = 2", "version 2 is unknown"),
        ("version = 1", 'version = "1"', "version must be a number"),
        (SCENARIO, "", "the file is empty"),
        ("rate = 60", "rate = 0", "rate must be above 0"),
        ("slope = 0.02", "slop = 0.02", r"\[scene\]: unknown key 'slop'"),
        ("friction", "frictoin", "ground: unknown key 'frictoin'; did you mean 'friction'"),
        ("[[characters]]", "[characters]", r"as \[\[characters\]\], with double brackets"),
        ("position", "postion", r"\[\[characters\]\] number 1: .*did you mean 'position'"),
        ('"bodies/small.toml"', "{ mass = -1 }", "build: mass must be from"),
        ('"Move"', '"Mvoe"', "did you mean 'Move'"),
        ('"Move"\nforward = 1', '"Look"', "Look needs a target"),
        ('"Move"\nforward = 1', '"Look"\ntarget = "Zoe/head"', "did you mean 'Zoë'"),
        ("forward = 1", 'forward = "1"', "forward must be a number"),
        ("until", "untill", "did you mean 'until'"),
        ("until = 1.5", "until = 0.1", "until must be later than at"),
        ("at = 0.5", "at = 500", r"\[\[pushes\]\] number 1: at is 500 s, after the duration"),
        ("[[pushes]]", '[[intents]]\nat = 0.25\nkind = "Move"\n[[pushes]]', "already has a Move"),
        ("force = [0, 60, 0]", "", "force is missing"),
    ],
)
def test_an_error_gives_the_file_the_key_and_the_cause(write, old, new, message):
    with pytest.raises((ValueError, TypeError), match=f"s.toml: .*{message}"):
        thew.Scenario(write(SCENARIO.replace(old, new)))


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 10), ("utf-16", 1)])
def test_another_encoding_is_named(write, encoding, line):
    with pytest.raises(ValueError, match=f"line {line} is not UTF-8"):
        thew.Scenario(write(SCENARIO, encoding))


def test_presets_that_name_each_other_are_refused(tmp_path):
    (tmp_path / "a.toml").write_text('preset = "a.toml"')
    with pytest.raises(ValueError, match="in a circle"):
        thew.Build(tmp_path / "a.toml")


def test_a_preset_shows_only_what_was_changed():
    assert repr(thew.Build("demon", mass=120)) == "Build('demon', mass=120.0)"
    assert thew.Build("demon", mass=120).height == thew.Build("demon").height
