import copy
import math
import pickle
from pathlib import Path

import mujoco
import numpy as np
import pytest

import thew
from thew.terrain import Box, HeightField, Mesh, Patch, Platform, Ramp, Stairs

HEIGHTS = [[0.1, 0.2, 0.1], [0.3, 0.5, 0.2], [0.1, 0.2, 0.4], [0.0, 0.1, 0.1]]
VALLEY = Mesh(
    [(0, -1, 0.5), (0, 1, 0.5), (1, -1, 0.1), (1, 1, 0.1), (2, -1, 0.6), (2, 1, 0.6)],
    [(0, 2, 3), (0, 3, 1), (2, 4, 5), (2, 5, 3)],
    position=(4, 6),
    facing=0.4,
)
PIECES = [
    Patch("ice", (-3, 0), (2, 2)),
    Box((1, 2, 0.4), position=(3, 0), facing=0.5, surface="wood"),
    Stairs(3, position=(0, 3), facing=2.0),
    Ramp(2, 0.3, position=(0, -3), facing=-1.0),
    HeightField(HEIGHTS, (3, 2), position=(-4, -4), facing=0.3),
    VALLEY,
    Platform((2, 2, 0.2), position=(-5, 5), travel=(1, 0, 0.5), period=3),
]


def scene_with(*pieces, **character):
    scene = thew.Scene()
    scene.add_terrain(*pieces)
    scene.add_character("ada", **character)
    return scene


def test_what_is_surveyed_is_what_collides():
    scene = scene_with(*PIECES, position=(20, 20))
    model, data = thew.Simulation(scene).to_mujoco()
    mujoco.mj_forward(model, data)
    places = np.random.default_rng(0).uniform(-7, 8, (600, 2))
    down, geom = np.array([0.0, 0, -1]), np.zeros(1, np.int32)
    met = [9 - mujoco.mj_ray(model, data, np.append(p, 9), down, None, 1, -1, geom) for p in places]
    levels = np.array([scene.level(*place) for place in places])
    assert np.count_nonzero(levels) > 50
    # A field is surveyed as smooth and collides as triangles, and a mesh's rim has a thickness.
    assert np.quantile(np.abs(levels - met), 0.96) < 1e-5
    assert np.quantile(np.abs(levels - met), 0.995) < 0.1


@pytest.mark.parametrize(
    ("piece", "level"),
    [
        (Box((2, 2, 0.7)), 0.7),
        (Box((2, 2, 0.1), position=(0, 0, 2.5)), 0),
        (Ramp(4, 0.2, position=(-2, 0)), 2 * math.tan(0.2)),
        (HeightField(np.full((3, 3), 0.4), (3, 3)), 0.4),
        (Patch("mud", (0, 0), (2, 2)), -0.02),
    ],
)
def test_a_body_starts_on_the_floor_and_stands(piece, level):
    track = thew.Simulation(scene_with(piece)).run(2)["ada"]
    assert track.com[-1, 2] - level == pytest.approx(1.01, abs=0.02)
    assert np.ptp(track.com, axis=0).max() < 0.03


def test_a_body_that_would_start_in_a_wall_is_refused():
    with pytest.raises(ValueError, match="inside the terrain"):
        thew.Simulation(scene_with(Box((1, 1, 2), position=(0.52, 0))))


@pytest.mark.usefixtures("unpainted")
def test_a_scene_with_terrain_is_stored_whole_and_its_run_verifies(tmp_path):
    scene = thew.Scene(wind=(3, 4))
    scene.add_terrain(*PIECES, Patch("mud", (1, 0), (1.5, 2)))
    scene.add_character("ada")
    scene.add_character("bob", position=(-5, 5))
    assert copy.copy(scene) == pickle.loads(pickle.dumps(scene)) == scene != thew.Scene()
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(0.8))
    sim.run(2.5).save(tmp_path / "run.thew")
    run = thew.load(tmp_path / "run.thew")
    assert run.scene == scene
    assert run.verify()

    again = thew.Simulation(scene)
    again.restore(run.snapshot(1.7))
    again.run(0.8)
    assert again.state_hash() == sim.state_hash()
    assert run.video(tmp_path / "strip.png", fps=1, size=(96, 64)).exists()


def test_a_platform_carries_a_standing_body():
    platform = Platform((3, 3, 0.2), velocity=(1, 0), travel=(0, 0.6, 0.5), period=6)
    run = thew.Simulation(scene_with(platform)).run(3)
    assert run["ada"].com[-1] - run["ada"].com[0] == pytest.approx([3, 0.6, 0.5], abs=0.12)
    assert not run.events


def test_wind_drags_with_the_square_of_its_speed_and_not_without_air():
    def drag(speed, **air):
        scene = thew.Scene(wind=(speed, 0), **air)
        scene.add_character("ada")
        return thew.Simulation(scene).run(0.05)["ada"].drag_force[-1, 0]

    # A person has about half a square metre of drag area.
    assert 20 < drag(10) < 60
    assert drag(20) / drag(10) == pytest.approx(4, rel=0.02)
    assert drag(20, air_density=0) == 0


def test_mud_yields_and_drags():
    sim = thew.Simulation(scene_with(Patch("mud", (0, 0), (20, 4))))
    sim["ada"].intend(thew.Move(0.6))
    track = sim.run(4)["ada"]
    assert np.nanmin(track.contact_points[:, :, 2]) < -0.008
    assert track.drag_force[:, 0].min() < -2
    assert not track.fallen.any()


def test_friction_is_first_believed_by_its_look_and_then_felt():
    scene = thew.Scene("ice")
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].push("pelvis", (0, 120, 0), 0.6)
    grip = sim.run(3)["ada"].grip
    assert grip[0] == pytest.approx(0.4)
    # It learns only while it slides, and it stops sliding once the share that it plans on holds.
    assert 0.07 < grip[-1].min() <= grip[-1].max() < 0.08 / thew.Controller().friction_share


def test_a_walk_stops_before_a_wall():
    sim = thew.Simulation(scene_with(Box((1, 4, 2), position=(3.5, 0))))
    sim["ada"].intend(thew.Move(1.2))
    run = sim.run(8)
    assert 2 < run["ada"].com[-1, 0] < 2.8
    assert [finding.kind for finding in run.explain()] == ["pace"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Box((1, 0, 1)), "Box: each size must be above zero"),
        (lambda: Box((1, 1, 1), facing=90), "radians"),
        (lambda: Box((1, 1, 1), position=(1e9, 0)), "within"),
        (lambda: Box((1, 1, 1), seen="no"), "true or false"),
        (lambda: Patch("ise", (0, 0), (1, 1)), "did you mean 'ice'"),
        (lambda: Ramp(2, 15), "radians"),
        (lambda: Stairs(2.5), "whole number"),
        (lambda: Platform((1, 1, 1), period=0), "period"),
        (lambda: Platform((1, 1, 1), velocity=(500, 0)), "speed"),
        (lambda: HeightField([[0, 1], [2]], (1, 1)), "rows"),
        (lambda: HeightField([[0, 1]], (1, 1)), "2 by 2"),
        (lambda: HeightField([[0, 1], [0, math.nan]], (1, 1)), "finite"),
        (lambda: Mesh([(0, 0, 0)] * 3, [(0, 1, 3)]), "no vertex 3"),
        (lambda: Mesh([(0, 0, 0)] * 3, [(0, 1, 1.5)]), "whole numbers"),
        (lambda: thew.Scene().add_terrain("stairs"), "expected a piece"),
        (lambda: thew.Scene().add_terrain(*[Stairs(500)] * 5), "at most 2000 solids"),
        (lambda: thew.Scene(wind=(300, 0)), "wind"),
    ],
)
def test_bad_terrain_is_named(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


SCENARIO = """
duration = 1
[scene]
wind = [1, 2]
[[terrain]]
Kind = "stairs"
steps = 2
position = [2, 0]
surface = { preset = "wood", friction = 0.6 }
[[characters]]
name = "ada"
[[injuries]]
at = 0.5
segment = "Shin_L"
severity = 0.25
"""


def test_a_scenario_holds_terrain_wind_and_injuries_and_a_sweep_varies_them(tmp_path):
    path = Path(tmp_path / "stairs.toml")
    path.write_text(SCENARIO)
    run = thew.Scenario(path).run()
    wood = thew.Surface("wood", friction=0.6)
    assert run.scene.terrain == (Stairs(2, position=(2, 0), surface=wood),)
    assert run.scene.wind == (1, 2, 0)
    assert run["ada"].injury[[0, -1]].max(axis=1).tolist() == [0, 0.25]

    grid = {"terrain.0.rise": [0.1], "terrain.0.size": [1]}
    with pytest.raises(ValueError, match="size"):
        thew.sweep(path, grid, workers=1)
    grid = {"terrain.0.position.x": [3.0], "scene.wind.y": [5.0], "injuries.0.severity": [0.5]}
    again = thew.rerun(thew.sweep(path, grid, workers=1), 0)
    assert again.scene.terrain[0].position == (3, 0, 0)
    assert again.scene.wind == (1, 5, 0)
    assert again["ada"].injury.max() == 0.5
