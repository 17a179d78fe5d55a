import os

import pytest
from hypothesis import settings

import thew

os.environ["MPLBACKEND"] = "Agg"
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
