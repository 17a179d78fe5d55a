"""What holds for every file that Thew writes or opens."""

import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest

import thew


@pytest.fixture
def savers(sim):
    run = sim.run(0.1)
    return {"run.thew": run.save, "gains.toml": thew.Controller().save, "plot.png": run.plot}


def test_a_save_keeps_permissions_and_links_and_expands_a_tilde(savers, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, save in savers.items():
        (tmp_path / "real").touch(0o600)
        (tmp_path / name).symlink_to("real")
        save(f"~/{name}")
        assert (tmp_path / name).is_symlink()
        assert (tmp_path / "real").stat().st_size > 0
        assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert {path.name for path in tmp_path.iterdir() if path.is_file()} == {"real", *savers}
    savers["run.thew"]("~/again.thew")
    assert thew.load("~/again.thew").duration == 0.1


def test_a_save_to_a_pipe_goes_through_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:  # noqa: PTH123
        thew.Surface("ice").save(tmp_path / "pipe")
        assert b"friction = 0.08" in reader.read()
    assert (tmp_path / "pipe").is_fifo()


@pytest.mark.parametrize("name", ["walk.csv", "walk.MOT", "walk.glb", "walk.mp4"])
def test_no_file_gets_the_suffix_of_another_format(sim, savers, tmp_path, name):
    for save in [savers["run.thew"], savers["gains.toml"], lambda to: sim.run(0.1, path=to)]:
        with pytest.raises(ValueError, match="end its name in"):
            save(tmp_path / name)
    assert not list(tmp_path.iterdir())


KILLED = """
import os, signal, sys, pathlib
from thew._base.files import replacing
if sys.argv[2] == "named":
    os.O_TMPFILE = os.O_DIRECTORY  # As on a file system that has no files without names.
with replacing(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    if sys.argv[3] == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("kind", ["nameless", "named"])
def test_a_save_that_is_killed_leaves_the_old_file_and_no_litter(tmp_path, kind):
    (path := tmp_path / "gains.toml").write_text("old")
    command = [sys.executable, "-c", KILLED, path, kind]
    assert subprocess.run([*command, "kill"]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == {"nameless": 1, "named": 2}[kind]
    subprocess.run([*command, "finish"], check=True)
    assert (list(tmp_path.iterdir()), path.stat().st_size) == ([path], 100_000)


FORKED = """
import os, pickle, sys, thew
run = thew.load(sys.argv[1])
whole, child = pickle.dumps(run), os.fork()
same = all(pickle.dumps(run) == whole for _ in range(30))
sys.exit(not same or (child and bool(os.waitpid(child, 0)[1])))
"""


def test_a_loaded_run_reads_soundly_on_both_sides_of_a_fork(sim, tmp_path):
    sim.run(1, path=tmp_path / "run.thew")
    subprocess.run([sys.executable, "-c", FORKED, tmp_path / "run.thew"], check=True)


def test_a_loaded_run_lets_go_of_its_file(sim, tmp_path):
    def descriptors():
        return len(os.listdir("/proc/self/fd"))  # noqa: PTH208

    sim.run(0.1).save(tmp_path / "run.thew")
    before = descriptors()
    assert np.isfinite(thew.load(tmp_path / "run.thew")["ada"].com).all()
    with thew.load(tmp_path / "run.thew") as run:
        com, copy = run["ada"].com, pickle.loads(pickle.dumps(run))
    assert descriptors() == before
    assert run["ada"].com is com
    assert copy.verify()
    with pytest.raises(ValueError, match="has been closed"):
        _ = run["ada"].q
