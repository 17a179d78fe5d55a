"""What is queried is what collides, for every kind of terrain."""

import itertools
import math

import numpy as np
import pytest

import thew
from thew.terrain import Box, HeightField, Mesh, Patch, Ramp

RNG = np.random.default_rng(17)
HILLS = RNG.uniform(0.1, 0.5, (5, 4))
BOWL = np.pad(np.full((3, 3), -0.6), 1)
CORNERS = np.array(list(itertools.product((-1, 1), (-1, 1), (0, 0.5))))
CUBE = np.array(
    [
        *[(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1)],
        *[(2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3)],
    ]
)


def sheet(heights):
    rows, columns = heights.shape
    x, y = np.meshgrid(np.linspace(-1.5, 1.5, rows), np.linspace(-1.5, 1.5, columns), indexing="ij")
    low = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].ravel()
    high = low + columns + 1
    triangles = np.vstack([np.c_[low, high - 1, high], np.c_[low, high, low + 1]])
    return np.c_[x.ravel(), y.ravel(), heights.ravel()], triangles


def shuffled(vertices, triangles):
    """With vertices of its own for each triangle, as in STL, and half wound the other way."""
    turned = np.where(np.arange(len(triangles))[:, None] % 2, triangles, triangles[:, ::-1])
    return vertices[turned.ravel()], np.arange(triangles.size).reshape(-1, 3)


def dented(height):
    """A closed mesh that is not convex."""
    vertices = np.vstack([CORNERS * (1, 1, 2 * height), (0, 0, 0.5 * height)])
    return vertices, np.vstack([CUBE[:-2], [(1, 5, 8), (5, 7, 8), (7, 3, 8), (3, 1, 8)]])


STAGE = """<mujoco><asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 .2 .2 .7"/>
<hfield name="h" nrow="2" ncol="3" size=".4 .4 .3 .1" elevation="0 1 0 1 0 .5"/></asset><worldbody>
<geom type="box" size=".5 .4 .1" euler="10 20 30" pos="-.8 0 .2"/><geom size=".4" pos="0 -1 0"/>
<geom type="cylinder" size=".3 .2" pos="-1 1 .1" euler="20 0 0"/><geom type="mesh" mesh="m"/>
<geom type="hfield" hfield="h" pos="1 -1 .1"/>
<geom size=".3" pos="0 1 .5" contype="0" conaffinity="0"/>
</worldbody></mujoco>"""
TERRAINS = {
    "field": (0, HeightField(HILLS, (3, 3), facing=0.4)),
    "pit": (0, HeightField(BOWL, (3, 3))),
    "turned pit": (0, HeightField(BOWL - 0.2, (2, 2), facing=0.5), Patch("ice", (1, 1), (1, 1))),
    "deep pit on a slope": (0.2, HeightField(5 * BOWL, (2.5, 2.5))),
    "sheet": (0, Mesh(*sheet(HILLS))),
    "sheet with a pit": (0, Mesh(*shuffled(*sheet(BOWL)), facing=0.3)),
    "roof": (0, Mesh(sheet(HILLS)[0], sheet(HILLS)[1][:, ::-1], position=(0, 0, 2))),
    "convex": (0, Mesh(*shuffled(CORNERS, CUBE), facing=0.3), Ramp(1.4, 0.6)),
    "thin": (0, Mesh(*dented(0.04), position=(0, 0, 0.5))),
    "model": (0, STAGE),
}


def scene_of(slope, *pieces, **settings):
    scene = thew.Scene(slope=slope, **settings)
    for piece in pieces:
        if isinstance(piece, str):
            scene.attach("stage", piece, facing=0.2)
        else:
            scene.add_terrain(piece)
    return scene


@pytest.mark.parametrize("name", TERRAINS)
def test_level_rays_overlaps_and_a_falling_ball_agree(name):
    scene = scene_of(*TERRAINS[name])
    sim = thew.Simulation(scene)
    start, rng = sim.snapshot(), np.random.default_rng(1)
    for index, (x, y) in enumerate(rng.uniform(-1.7, 1.7, (150, 2))):
        level, hit = scene.level(x, y), sim.raycast((x, y, 9), (0, 0, -1))
        assert hit.point[2] == pytest.approx(level, abs=1e-5)
        assert sim.overlap_sphere(hit.point - 0.002 * hit.normal, 0.001) == ["terrain"]
        assert sim.overlap_sphere(hit.point + 0.0008 * hit.normal, 0.001) == ["terrain"]
        assert not sim.overlap_sphere(hit.point + 0.0003 * hit.normal, 0.0001)
        if index % 15 == 0 and hit.normal[2] > 0.5:
            sim.spawn("ball", "sphere", radius=0.01, position=(x, y, level + 0.15))
            first = next(event for event in sim.run(0.25, rate=1).events if event.kind == "hit")
            assert first.position[2] == pytest.approx(level, abs=0.02)
            sim.restore(start)


@pytest.mark.parametrize("mesh", [sheet(HILLS), (CORNERS, CUBE), dented(0.04)])
def test_a_mesh_has_the_shape_of_its_vertices_however_it_is_wound(mesh):
    vertices, triangles = mesh
    middles = vertices[triangles].mean(axis=1)
    areas = np.cross(*np.diff(vertices[triangles], axis=1).transpose(1, 0, 2))
    tops = middles[areas[:, 2] > 0]
    for wound in [mesh, (vertices, triangles[:, ::-1]), shuffled(*mesh)]:
        sim = thew.Simulation(scene_of(0, Mesh(*wound)))
        found = [sim.raycast((x, y, 9), (0, 0, -1)).point[2] for x, y, _ in tops]
        assert found == pytest.approx(tops[:, 2], abs=1e-5)


def test_a_sphere_touches_a_cliff_beside_it():
    cliff = np.zeros((41, 5))
    cliff[21:] = 2
    sim = thew.Simulation(scene_of(0, HeightField(cliff, (4, 4))))
    assert [sim.overlap_sphere((-0.2, 0, 1), r) for r in (0.24, 0.26)] == [[], ["terrain"]]


def rolling(cells):
    x, y = np.meshgrid(*[np.linspace(-1, 1, cells)] * 2, indexing="ij")
    return 0.2 + 0.03 * np.sin(3 * x + 1) * np.cos(2 * y + 0.5)


@pytest.mark.parametrize(
    "piece",
    [
        *(HeightField(np.full((n, n), 0.2), (2, 2)) for n in (2, 5, 201)),
        HeightField(np.full((5, 5), -0.3), (2, 2), facing=0.3),
        HeightField(np.full((5, 5), 0.2), (2, 2), position=(-0.9, 0)),
        *(HeightField(rolling(n), (2, 2)) for n in (5, 12, 201)),
        HeightField(BOWL, (2, 2), position=(1.4, 1.4), facing=0.5),
        Mesh(*sheet(np.full((5, 5), 0.2))),
    ],
    ids=[
        "one cell",
        "coarse",
        "fine",
        "sunk",
        "rim",
        "hills",
        "finer",
        "finest",
        "by a pit",
        "mesh",
    ],
)
def test_the_ground_force_is_as_steady_as_on_a_plane(piece):
    scene = scene_of(0, piece)
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim.run(2.5, record=False)
    track = sim.run(0.5, rate=240)["ada"]
    load = track.contact_forces[:, :, 2].sum(axis=1) / (track.mass * 9.81)
    assert np.abs(load - 1).max() < 0.01
    assert track.com[-1, 2] - scene.level(0, 0) == pytest.approx(1, abs=0.1)


def test_a_body_walks_down_through_a_pit_and_out():
    depths = np.interp(np.linspace(0, 8, 33), [0, 3, 5, 8], [0, -0.5, -0.5, 0])
    scene = scene_of(0, HeightField(np.tile(depths[:, None], 5), (8, 4), position=(5, 0)))
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(1))
    track = sim.run(13, rate=10)["ada"]
    assert not track.fallen.any()
    assert (track.com[-1, 0] > 9.5, np.ptp(track.com[:, 2]) > 0.45) == (True, True)


@pytest.mark.parametrize("x", [3100, -9000])
def test_ground_with_a_patch_is_still_endless(x):
    scene = scene_of(0, Patch("ice", (0, 0), (1, 1)))
    scene.add_character("ada", position=(x, 0))
    sim = thew.Simulation(scene)
    sim.run(0.5, record=False)
    assert sim["ada"].com[2] == pytest.approx(1, abs=0.1)
    assert sim.raycast((0, 5e6, 1), (0, 0, -1)).distance == pytest.approx(1)


@pytest.mark.parametrize("name", ["field", "pit", "deep pit on a slope", "sheet", "model"])
@pytest.mark.parametrize("shape", ["box", "sphere", "cylinder"])
def test_a_prop_with_no_height_rests_on_whatever_is_there(name, shape):
    sizes = {"box": {"size": (0.5, 0.4, 0.3)}, "sphere": {"radius": 0.2}}
    for place in [(0.3, 0.2), (-0.9, -0.2), (3, 0)]:
        scene = scene_of(*TERRAINS[name])
        scene.add_prop(
            "it", shape, position=place, **sizes.get(shape, {"radius": 0.2, "length": 0.5})
        )
        run = thew.Simulation(scene).run(0.06, rate=240)
        assert run.props["it"].contact_force.any()


def test_a_body_starts_on_rough_ground_and_on_a_hill_but_under_a_roof():
    rough = HeightField(np.random.default_rng(0).uniform(0, 0.12, (20, 20)), (2, 2))
    for piece, low, high in [
        (rough, 1.0, 1.2),
        (Mesh(*sheet(-4 * BOWL)), 3.3, 3.5),
        (TERRAINS["roof"][1], 0.9, 1.1),
    ]:
        scene = scene_of(0, piece)
        scene.add_character("ada")
        assert low < thew.Simulation(scene)["ada"].com[2] < high


PUCK = """<mujoco><worldbody><body pos="0 0 .05"><freejoint/>
<geom type="box" size=".2 .2 .05" friction="{}" priority="{}"/></body></worldbody></mujoco>"""
SLAB = '<mujoco><worldbody><geom type="box" size="9 9 .1" friction="{}"/></worldbody></mujoco>'


@pytest.mark.parametrize("floor", ["ground", "mud", "patch", "box", "field", "prop", "model"])
@pytest.mark.parametrize("slider", ["prop", "model", "model with priority"])
@pytest.mark.parametrize(("under", "own"), [(0.15, 0.8), (0.8, 0.15)])
def test_a_contact_has_the_lesser_friction(floor, slider, under, own):
    surface = thew.Surface("mud" if floor == "mud" else "stone", friction=under)
    scene = thew.Scene(surface if floor in ("ground", "mud") else "stone", air_density=0)
    scene.add_terrain(
        *{
            "patch": [Patch(surface, (0, 0), (18, 18))],
            "box": [Box((18, 18, 0.1), surface=surface)],
            "field": [HeightField(np.full((3, 3), 0.1), (18, 18), surface=surface)],
        }.get(floor, [])
    )
    if floor == "prop":
        material = thew.Material(friction=under)
        scene.add_prop("slab", "box", size=(18, 18, 0.1), material=material, motion="static")
    elif floor == "model":
        scene.attach("slab", SLAB.format(under))
    top = 0.1 if floor == "prop" else scene.level(0, 0)
    # Gravity that leans by 0.4 for the model, and a start at speed for the prop.
    if slider == "prop":
        place = {"position": (0, 0, top + 0.05), "velocity": (3, 0, 0)}
        scene.add_prop(
            "it", "box", size=(0.4, 0.4, 0.1), material=thew.Material(friction=own), **place
        )
    else:
        model = PUCK.format(own, 3 * (slider != "model"))
        leaning = model.replace("<worldbody>", '<option gravity="3.924 0 -9.81"/><worldbody>')
        scene.attach("it", leaning, position=(0, 0, top))
    sim = thew.Simulation(scene)
    sim.run(0.4, record=False)
    before = sim.props["it"].velocity[0]
    sim.run(1, record=False)
    friction = 0.4 * (slider != "prop") - (sim.props["it"].velocity[0] - before) / 9.81
    assert friction == pytest.approx(0.15, abs=0.015)


def test_a_surface_looks_as_slippery_as_it_is_unless_it_is_told_otherwise(tmp_path):
    (tmp_path / "wet.toml").write_text("friction = 0.2")
    trap = thew.Surface(friction=0.2, apparent_friction=0.9)
    trap.save(tmp_path / "trap.toml")
    surfaces = [thew.Surface(friction=0.2), tmp_path / "wet.toml", trap, tmp_path / "trap.toml"]
    assert [thew.Surface(each).apparent_friction for each in surfaces] == [0.2, 0.2, 0.9, 0.9]
    assert math.isclose(thew.Surface("ice", red=1).apparent_friction, 0.4)
