import os
import signal

import pytest
from hypothesis import settings

import thew

os.environ["MPLBACKEND"] = "Agg"
# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
