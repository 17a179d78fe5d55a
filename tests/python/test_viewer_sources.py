"""What the viewer reads, with no window."""

import numpy as np
import pytest

import thew
from thew._run_file import StoredMembers
from thew._viewer.bindings import read_bindings, write_bindings
from thew._viewer.frames import RunFrames, column_of
from thew._viewer.live import Live


def test_a_frame_is_read_from_its_own_chunk_alone(sim, tmp_path, monkeypatch):
    sim["ada"].intend(thew.Move(1))
    run = sim.run(45, rate=10)
    run.save(tmp_path / "long.thew")
    frames = RunFrames(thew.load(tmp_path / "long.thew"))
    read, real = [], StoredMembers.__getitem__
    monkeypatch.setattr(
        StoredMembers, "__getitem__", lambda s, name: read.append(name) or real(s, name)
    )
    column = column_of(run["ada"]._description, "positions", 7)
    for time, index, chunk in [(33.33, 333, 3), (0, 0, 0), (10.06, 101, 1), (99, 450, 4)]:
        read.clear()
        frame = frames.at(time)
        assert (frame.time, frame.rows[0][column]) == (
            run.time[index],
            run["ada"].positions[index].flat[7],
        )
        assert {name.rsplit("/", 1)[1] for name in read} == {f"{chunk}.npy"}


def test_a_live_script_is_played_again_after_a_rewind(tmp_path):
    (tmp_path / "s.toml").write_text(
        'duration = 3\n[[characters]]\nname = "a"\n[[intents]]\nat = 1\nuntil = 2\nkind = "Move"\nforward = 1\n'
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


def test_live_memory_keeps_a_minute_and_saves_everything(sim):
    live = Live(sim.snapshot())
    live.simulation["ada"].intend(thew.Move(0.8))
    for _ in range(70):
        live.advance(240)
    assert live.start == pytest.approx(10, abs=0.02)
    live.rewind(0)
    assert live.end == pytest.approx(10, abs=0.02)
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
