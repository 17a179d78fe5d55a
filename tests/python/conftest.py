import compileall
import gc
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

import thew

os.environ["MPLBACKEND"] = "Agg"
# In each process that a test starts, idle BLAS threads would spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Where Python is told to write no bytecode, every new process would compile Thew again."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(thew.__file__).parent, quiet=2)


@pytest.fixture(autouse=True)
def no_collector_callbacks():
    """Python drops a Ctrl-C that lands in one, and Hypothesis leaves one behind to time itself."""
    gc.callbacks.clear()


@pytest.fixture
def unpainted(monkeypatch):
    """Mesa's software driver takes every call, but fills no pixel, which is most of its cost."""
    monkeypatch.setenv("LP_NO_RAST", "1")


@pytest.fixture
def short_ladder(monkeypatch):
    """In this process, the largest push is found as finely in fewer trials, up to 1.125 m/s."""
    for name, value in {"RUNG": 0.375, "HALVINGS": 4, "MOST": 1.125}.items():
        monkeypatch.setattr(f"thew._trials.resistance.{name}", value)


@pytest.fixture
def short_practice(monkeypatch):
    """In this process, `thew.practise` gives the fewest lessons and trials."""
    whole = thew.practise
    brief = {"lessons": 10, "trials": 2}
    monkeypatch.setattr(thew, "practise", lambda cost, **given: whole(cost, **given | brief))


@pytest.fixture
def unseen_overlays(tmp_path):
    """Those of some overlays that change nothing in a run's first frame."""

    def picture(run, *overlays):
        path = run.video(tmp_path / "frame.png", fps=0.01, size=(200, 200), overlays=overlays)
        return path.read_bytes()

    def unseen(run, names):
        plain = picture(run)
        return [name for name in names if picture(run, name) == plain]

    return unseen


@pytest.fixture
def sim():
    scene = thew.Scene()
    scene.add_character("ada")
    return thew.Simulation(scene)


@pytest.fixture
def ada(sim):
    return sim["ada"]


@pytest.fixture
def pair():
    scene = thew.Scene()
    scene.add_character("ada")
    scene.add_character("bob", "demon", position=(1.5, 0), facing=3.14)
    return thew.Simulation(scene)
