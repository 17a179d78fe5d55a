"""What the viewer reads, with no window."""

import numpy as np
import pytest

import thew
from thew._display.frames import RunFrames, column_of
from thew._record.run_file import StoredMembers
from thew._viewer.bindings import read_bindings, write_bindings
from thew._viewer.live import Live
from thew._viewer.session import Session


def test_a_frame_is_read_from_its_own_chunk_alone(sim, tmp_path, monkeypatch):
    sim["ada"].intend(thew.Move(1))
    run = sim.run(21, rate=10)
    run.save(tmp_path / "long.thew")
    frames = RunFrames(thew.load(tmp_path / "long.thew"))
    read, real = [], StoredMembers.__getitem__
    monkeypatch.setattr(
        StoredMembers, "__getitem__", lambda s, name: read.append(name) or real(s, name)
    )
    column = column_of(run["ada"]._description, "positions", 7)
    for time, index, chunk in [(99, 210, 2), (3.33, 33, 0), (10.06, 101, 1)]:
        read.clear()
        frame = frames.at(time)
        assert (frame.time, frame.rows[0][column]) == (
            run.time[index],
            run["ada"].positions[index].flat[7],
        )
        assert {name.rsplit("/", 1)[1] for name in read} == {f"{chunk}.npy"}


def test_a_live_script_is_played_again_after_a_rewind(tmp_path):
    (tmp_path / "s.toml").write_text(
        'duration = 3\n[[characters]]\nname = "a"\n'
        '[[intents]]\nat = 1\nuntil = 2\nkind = "Move"\nforward = 1\n'
    )
    scenario = thew.Scenario(tmp_path / "s.toml")
    expected = scenario.run()
    live = Live(thew.Simulation(scenario.scene).snapshot(), scenario._timeline)
    for back_to in (3.0, 2.3, 2.0, 1.0, 0.4, 0.0):
        live.rewind(back_to)
        while live.end < 3:
            live.advance(min(7, 720 - live.tick))
        assert live.simulation.state_hash() == expected.snapshot()._hash
        assert [(e.time, e.kind) for e in live.events] == [
            (e.time, e.kind) for e in expected.events
        ]
        times, _ = live.signal("a", "com", 0)
        assert (np.diff(times) > 0).all()


def test_live_memory_keeps_only_its_last_seconds_and_saves_everything(sim, monkeypatch):
    monkeypatch.setattr("thew._viewer.live._SECONDS_KEPT", 4)
    live = Live(sim.snapshot())
    live.simulation["ada"].intend(thew.Move(0.8))
    for _ in range(8):
        live.advance(240)
    assert live.start == pytest.approx(4, abs=0.02)
    live.rewind(0)
    assert live.end == pytest.approx(4, abs=0.02)
    assert live.to_run().time[0] == 0


def test_bindings_files(tmp_path):
    defaults, inputs = {"forward": ["W", "Up"], "limp": ["X"]}, ["W", "Up", "X", "Left Shift"]
    path = tmp_path / "new" / "keys.toml"
    write_bindings({"limp": ["W"]}, path)
    assert read_bindings(path, defaults, inputs) == {"forward": ["Up"], "limp": ["W"]}
    path.write_text('Forward = "left shift"')
    assert read_bindings(path, defaults, inputs) == {"forward": ["Left Shift"], "limp": ["X"]}
    path.write_text('forward = "W"\nlimp = ["w"]')
    with pytest.raises(ValueError, match="limp: 'W' is already bound to forward"):
        read_bindings(path, defaults, inputs)


def test_a_saved_preset_comes_back(tmp_path):
    for preset in (
        thew.Build("demon", joints={"knee_l": {"damping": 1 / 3}}),
        thew.Controller("novice"),
    ):
        preset.save(tmp_path / "p.toml")
        assert type(preset)(tmp_path / "p.toml") == preset


NOTHING = dict.fromkeys(
    ["move", "fly", "crouch", "jump", "limp", "evade", "roll", "face", "look", "left", "right"]
)
NOTHING |= dict.fromkeys(["swing", "thrust", "guard", "press"]) | {"line": 0.0}


def session_of(source, tmp_path):
    return Session(source, None, tmp_path / "keys.toml")


def play(session, seconds, **held):
    for _ in range(round(seconds * 10)):
        session.advance(24, "ada", NOTHING | held, None)
    return session.live.simulation["ada"].com_velocity[0]


def test_continuing_a_played_run_does_not_hold_its_keys(sim, tmp_path):
    first = session_of(Live(sim.snapshot()), tmp_path)
    play(first, 3, move=(1, 0, 0))
    again = session_of(first.live.to_run(), tmp_path)
    for _ in range(2):
        again.continue_from(2.0)
        assert abs(play(again, 3)) < 0.02


def test_a_key_overrides_a_script_which_then_comes_back(sim, tmp_path):
    backward = {"kind": "Move", "forward": -0.5, "left": 0, "turn": 0}
    move = {"action": "intend", "character": "ada", "intents": [backward]}
    script = [
        {**move, "tick": 0},
        {"action": "release", "character": "ada", "slots": ["Move"], "tick": 1680},
    ]
    session = session_of(Live(sim.snapshot(), script), tmp_path)
    play(session, 0.5)
    play(session, 0.2, move=(1, 0, 0))
    assert play(session, 4) < -0.3
    assert play(session, 6, move=(1, 0, 0)) > 0.8
    assert abs(play(session, 3)) < 0.02


def test_single_ticks_can_be_stepped_back_through(sim, tmp_path):
    session = session_of(Live(sim.snapshot()), tmp_path)
    for ticks in (8, 1, 1, 1):
        session.advance(ticks, "ada", NOTHING, None)
    time, visited = 11 / 240, []
    for direction in (-1, -1, -1, -1, 1, 1, 1, 1, 1):
        time = session.picture(session.beside(time, direction)).time
        visited.append(round(240 * time))
    assert visited == [10, 9, 8, 4, 8, 9, 10, 11, 11]


def test_each_save_over_a_file_is_confirmed(sim, tmp_path):
    session, path = session_of(Live(sim.snapshot()), tmp_path), str(tmp_path / "take")
    session.save_run(path)
    for save in (session.save_run, lambda path: session.save_controller("ada", path)):
        save(path)
        assert "Save again" in session.status().message
    assert thew.load(path).verify()


def test_a_hook_that_spawns_stops_a_live_session_by_name(sim, tmp_path):
    def thrower(percept):
        if percept.time > 0:
            sim.spawn("ball", "sphere", radius=0.1, position=(2, 0, 1))

    sim["ada"].policy(thrower, rate=10)
    session = session_of(Live(sim.snapshot()), tmp_path)
    play(session, 0.2)
    assert "a live view cannot spawn" in session.status().message
    assert session.picture(1).time == session.live.to_run().duration == 0.1
