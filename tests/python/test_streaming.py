"""A recording that goes to its file as it is made."""

import gc
import json
import os
import resource
import signal
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest

import thew
from thew._base import memory as _memory
from thew._record import journal as _journal, recording as _recording, run_file as _run_file


def eventful(sim, **keywords):
    """It spans two chunks, and its cast changes."""
    script = {
        0.5: lambda: sim["ada"].intend(thew.Move(1)),
        1.25: lambda: sim.spawn("ball", "sphere", radius=0.1, position=(0, 5, 2)),
        2.0: lambda: sim.remove("ball"),
    }
    return sim.run(3.1, lambda sim: script.get(sim.time, lambda: None)() and False, 30, **keywords)


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_is_the_file_that_a_save_writes(sim, tmp_path):
    start = sim.snapshot()
    eventful(sim).save(tmp_path / "saved.thew")
    sim.restore(start)
    streamed = eventful(sim, path=tmp_path / "streamed é.thew")
    assert contents(tmp_path / "streamed é.thew") == contents(tmp_path / "saved.thew")
    assert len(list(tmp_path.iterdir())) == 2
    assert streamed.verify()


def test_its_memory_does_not_grow_with_its_frames(sim, tmp_path):
    used = {}

    def note(sim):
        if sim.time in (2.5, 8.5):
            gc.collect()
            used[sim.time] = tracemalloc.get_traced_memory()[0], len(sim._recording._part["pieces"])

    tracemalloc.start()
    try:
        run = sim.run(8.6, note, path=tmp_path / "run.thew")
    finally:
        tracemalloc.stop()
    assert used[8.5][0] - used[2.5][0] < 50_000
    assert (used[8.5][1], run.duration) == (0, pytest.approx(8.6))


def test_a_killed_run_opens_up_to_its_last_second_and_the_old_file_is_whole(sim, tmp_path):
    path = tmp_path / "night.thew"
    sim.run(0.1).save(path)
    old = path.read_bytes()
    program = f"""
import os, signal, thew
scene = thew.Scene()
scene.add_character("ada")
sim = thew.Simulation(scene)
sim["ada"].intend(thew.Move(1))
sim.run(100, lambda s: s.time > 3.5 and os.kill(os.getpid(), signal.SIGKILL), path={str(path)!r})
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGKILL
    assert path.read_bytes() == old
    run = thew.load(f"{path}.part")
    assert (run.duration, run.error) == (3, "the recording was cut off")
    assert any(event.kind == "step" for event in run.events)
    assert run.verify()

    with pytest.raises(FileExistsError, match="unfinished run"):
        sim.run(1, path=path)
    assert sim.run(0.1).verify()
    path.unlink()
    with pytest.raises(FileNotFoundError, match=r"night\.thew\.part"):
        thew.load(path)
    run.save(path)
    np.testing.assert_array_equal(thew.load(path)["ada"].q, run["ada"].q)


def test_a_journal_opens_or_is_refused_by_name_wherever_it_is_cut_or_spoilt(sim, tmp_path):
    journal, copy, kept = tmp_path / "run.thew.part", tmp_path / "copy.part", []
    sim.run(
        2.1,
        lambda s: s.time > 2 and kept.append(journal.read_bytes()),
        5,
        path=tmp_path / "run.thew",
    )
    whole, rng, durations, refusals = kept[0], np.random.default_rng(1), set(), []
    for place in [0, 13, 20, len(whole) - 1, len(whole), *rng.integers(len(whole), size=40)]:
        for data in (whole[:place], whole[:place] + b"\xfe" + whole[place + 1 :]):
            copy.write_bytes(data)
            try:
                run = thew.load(copy)
                assert np.isfinite(run["ada"].com).all()
                durations.add(run.duration)
            except ValueError as error:
                refusals.append(str(error))
    assert durations == {1, 2}
    assert refusals
    assert all("copy.part" in refusal for refusal in refusals)


def test_a_full_disk_keeps_what_was_written_and_the_old_file(sim, tmp_path):
    path = tmp_path / "run.thew"
    path.write_text("old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (3_500_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large.*run\.thew\.part") as raised:
            sim.run(20, path=path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "old"
    assert 1 <= raised.value.run.duration == thew.load(f"{path}.part").duration < 20
    assert sim.run(0.1).verify()


def test_recordings_in_memory_stop_before_they_fill_it_together(sim, monkeypatch):
    monkeypatch.setattr(_recording, "usable_memory", lambda: 10_000_000)
    with pytest.raises(MemoryError, match="give a path") as alone:
        sim.run(100)
    with pytest.raises(MemoryError, match="give a path") as together:
        thew.Batch(sim, 4).run(100)
    assert (alone.value.run.duration, together.value.run[0].duration) == (3, 2)


def test_a_containers_limit_on_memory_counts(tmp_path, monkeypatch):
    (tmp_path / "job" / "step").mkdir(parents=True)
    (tmp_path / "own").write_text("0::/job/step\n")
    (tmp_path / "job" / "memory.max").write_text("1000000\n")
    (tmp_path / "job" / "step" / "memory.max").write_text("max\n")
    monkeypatch.setattr(_memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(_memory, "_OWN_CGROUPS", tmp_path / "own")
    assert _memory.usable_memory.__wrapped__() == 1_000_000


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_a_run_that_ends_early_replaces_no_file(sim, tmp_path, failure):
    def fail_after(seconds, path):
        def hook(percept):
            if percept.time >= end:
                raise failure

        end = sim.time + seconds
        sim["ada"].policy(hook, rate=4)
        with pytest.raises(failure) as raised:
            sim.run(2, path=path)
        assert raised.value.run.duration == seconds

    sim.run(1, path=tmp_path / "night.thew")
    (tmp_path / "night.thew").chmod(0o600)
    for seconds, name in [(0, "night"), (0.5, "night"), (0.25, "night"), (0.75, "day")]:
        fail_after(seconds, tmp_path / f"{name}.thew")
    kept = {path.stem: thew.load(path).duration for path in tmp_path.iterdir()}
    assert kept == {"night": 1, "night.unfinished": 0.5, "night.unfinished-2": 0.25, "day": 0.75}
    assert {path.stat().st_mode & 0o777 for path in tmp_path.glob("night*")} == {0o600}


def test_a_journal_opens_up_to_bytes_that_never_reached_the_disk(sim, tmp_path, monkeypatch):
    journal, sizes, synced = tmp_path / "run.thew.part", {}, []
    monkeypatch.setattr(_journal, "_SYNC_PERIOD", 0)
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(os.fstat(file).st_size))

    def watch(sim):
        if sim.time % 1 == 0:
            sizes[sim.time] = journal.read_bytes()

    sim.run(3.1, watch, 5, path=tmp_path / "run.thew")
    assert {len(data) for data in sizes.values()} <= set(synced)
    for start, duration in [(len(sizes[3]) - 100, 2), (len(sizes[1]) + 500, 1)]:
        journal.write_bytes(sizes[3][:start] + bytes(100) + sizes[3][start + 100 :])
        assert thew.load(journal).duration == duration
        assert thew.load(journal).verify()


def test_a_log_may_be_larger_than_any_one_member(sim, tmp_path, monkeypatch):
    monkeypatch.setattr(_run_file, "_FREE_BYTES", 300_000)
    monkeypatch.setattr(_run_file, "_BYTES_PER_PACKED_BYTE", 1)
    sim["ada"].excite(lambda percept: np.full(84, 1 / 3))
    run = sim.run(2, rate=1, path=tmp_path / "run.thew")
    assert len(json.loads(log := contents(tmp_path / "run.thew")["inputs.json"])) == 480
    assert len(log) > 600_000
    assert run.verify()


def test_a_bad_path_is_refused_before_any_step(sim, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        sim.run(1, path=tmp_path / "nowhere" / "run.thew")
    with pytest.raises(ValueError, match="record is false"):
        sim.run(1, record=False, path=tmp_path / "run.thew")
    with pytest.raises(ValueError, match="rate"):
        sim.run(1, rate=1000, path=tmp_path / "run.thew")
    assert (sim.time, list(tmp_path.iterdir())) == (0, [])
