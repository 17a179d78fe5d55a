"""Each limit of `docs/limits.md` is refused by name."""

import os
import tracemalloc
import zipfile

import numpy as np
import pytest

import thew


def test_too_many_characters():
    scene = thew.Scene()
    for i in range(1000):
        scene.add_character(f"c{i}", position=(i, 0))
    with pytest.raises(ValueError, match="at most 1000 characters"):
        scene.add_character("extra")


def test_too_many_plates():
    plate = thew.Armour("helmet").plates[0]
    with pytest.raises(ValueError, match=r"at most \d+ plates"):
        thew.Armour("helmet", plates=[plate | {"name": f"p{i}"} for i in range(1000)])


def test_too_long_a_run_and_too_many_rollouts(sim):
    with pytest.raises(ValueError, match=r"duration must be from 0 to 1e\+07"):
        sim.run(1e8)
    with pytest.raises(ValueError, match="over 4 GB"):
        sim.rollouts("ada", [thew.Move()] * 1000, duration=1000)


def test_a_file_that_is_too_large_too_deep_or_endless(tmp_path):
    path = tmp_path / "scene.toml"
    with path.open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(ValueError, match=r"scene.toml: .* at most 32 MiB"):
        thew.Scenario(path)
    path.write_text("duration = " + "[" * 100_000)
    with pytest.raises(ValueError, match=r"scene\.toml: not valid TOML"):
        thew.Scenario(path)
    path.unlink()
    os.mkfifo(path)
    for read in (thew.Scenario, thew.load):
        with pytest.raises(ValueError, match="not an ordinary file"):
            read(path)


def test_a_model_that_is_nested_too_deeply():
    deep = '<body><geom size="1"/>' * 20_000 + "</body>" * 20_000
    with pytest.raises(ValueError, match="nest"):
        thew.Scene().attach("deep", f"<mujoco><worldbody>{deep}</worldbody></mujoco>")


@pytest.mark.parametrize(
    ("method", "blocks", "cause"),
    [(zipfile.ZIP_DEFLATED, 257, "would unpack to"), (zipfile.ZIP_BZIP2, 1, "packed by a method")],
)
def test_a_run_that_unpacks_to_an_absurd_size(tmp_path, method, blocks, cause):
    with (
        zipfile.ZipFile(tmp_path / "bomb.thew", "w", method, compresslevel=1) as archive,
        archive.open("manifest.json", "w") as member,
    ):
        for _ in range(blocks):
            member.write(b" " * 2**20)
    with pytest.raises(ValueError, match=f"bomb.thew: .*{cause}"):
        thew.load(tmp_path / "bomb.thew")


@pytest.fixture
def frugal():
    """What the test asks is refused before it has taken much memory."""
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize(
    ("member", "start", "unit"),
    [
        ("events.json", b"[", b"[],"),
        ("inputs.json", b'[{"tick": [', b"[],"),
        ("scene.json", b'{"terrain": [', b"{},"),
        ("frames/ada/com/0.npy", b"", b"\0"),
    ],
)
def test_a_member_that_inflates(sim, tmp_path, member, start, unit, frugal):
    sim.run(0.1).save(tmp_path / "good.thew")
    with (
        zipfile.ZipFile(tmp_path / "good.thew") as good,
        zipfile.ZipFile(tmp_path / "bomb.thew", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
    ):
        for name in good.namelist():
            bomb.writestr(name, start + unit * 10**7 if name == member else good.read(name))
    with pytest.raises(ValueError, match=f"damaged at {member}"):
        thew.load(tmp_path / "bomb.thew").verify()


@pytest.mark.parametrize(
    "text",
    ["a." * 20_000 + "a = 1", "[" + '"a" . ' * 20_000 + "a]", "a.b.c.d.e.f.g.h = 1\n" * 10**4],
)
def test_dotted_keys(tmp_path, text, frugal):
    (tmp_path / "build.toml").write_text(text)
    with pytest.raises(ValueError, match="too many dotted keys"):
        thew.Build(tmp_path / "build.toml")


def test_files_that_each_include_the_next_many_times(tmp_path):
    (tmp_path / "0.toml").write_text('mail = ["spine_upper"]')
    for i in range(1, 12):
        (tmp_path / f"{i}.toml").write_text(f"include = {[f'{i - 1}.toml'] * 8}")
    with pytest.raises(ValueError, match="at most 1024 times"):
        thew.Armour(tmp_path / "11.toml")


@pytest.mark.parametrize(
    "huge",
    [np.broadcast_to(0.0, (50_000, 50_000)), [[0.0] * 50_000] * 50_000],
    ids=["array", "list"],
)
def test_an_array_that_takes_no_memory_until_it_is_copied(sim, huge, frugal):
    for attempt in [
        lambda: thew.terrain.HeightField(huge, (1, 1)),
        lambda: thew.terrain.Mesh(huge, [(0, 1, 2)]),
        lambda: thew.Scene().add_prop("hull", "convex", vertices=huge),
        lambda: sim["ada"].push("head", huge),
        lambda: sim["ada"].push("head", huge[:3]),
        lambda: sim["ada"].excite(huge),
        lambda: thew.sweep(lambda x: x, {"x": range(10**12)}),
    ]:
        with pytest.raises((ValueError, TypeError), match=r"at most|must be"):
            attempt()


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_strings_and_comments_are_no_key(tmp_path, quote):
    dots = ".1 .3 " * 40
    (tmp_path / "a.toml").write_text(f"# {dots}\nmass = {quote}{dots}{quote} # it's {dots}\n")
    with pytest.raises(TypeError, match="mass must be"):
        thew.Build(tmp_path / "a.toml")
    (tmp_path / "a.toml").write_text(f"a = {{b = {quote}#{quote}, {'c.' * 20}d = 1}}")
    with pytest.raises(ValueError, match="too many dotted keys"):
        thew.Build(tmp_path / "a.toml")
