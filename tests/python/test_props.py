import math
import pickle

import numpy as np
import pytest

import thew
from thew._proofs.combat.tunnelling import Range

G = 9.81
PENDULUM = """
<mujoco><worldbody><body name="arm" pos="0 0 1"><joint axis="0 1 0"/>
<geom type="capsule" size="0.03" fromto="0 0 0 0.5 0 0"/></body></worldbody></mujoco>
"""


def still_air(**settings):
    return thew.Scene(air_density=0, **settings)


def kinds(run, kind):
    return [event for event in run.events if event.kind == kind]


@pytest.mark.parametrize(
    ("shape", "sizes", "volume"),
    [
        ("sphere", {"radius": 0.1}, 4 / 3 * math.pi * 0.1**3),
        ("box", {"size": (0.1, 0.2, 0.3)}, 0.006),
        ("cylinder", {"radius": 0.1, "length": 0.5}, math.pi * 0.005),
        ("capsule", {"radius": 0.1, "length": 0.5, "axis": "x"}, math.pi * (0.003 + 0.004 / 3)),
        ("convex", {"vertices": [(0, 0, 0), (0.3, 0, 0), (0, 0.3, 0), (0, 0, 0.3)]}, 0.027 / 6),
    ],
)
def test_a_prop_weighs_its_volume_and_rests_on_the_floor(shape, sizes, volume):
    scene = still_air()
    scene.add_prop("thing", shape, material=thew.Material(density=500), **sizes)
    sim = thew.Simulation(scene)
    thing = sim.props["thing"]
    start = thing.position
    sim.run(0.3, record=False)
    assert thing.mass == pytest.approx(500 * volume, rel=1e-5)
    assert thing.contact_force[2] == pytest.approx(thing.mass * G, rel=1e-3)
    assert thing.position == pytest.approx(start, abs=1e-3)


def test_a_compound_has_the_centre_of_mass_of_its_parts():
    scene = still_air(gravity=0)
    parts = [
        {"shape": "box", "size": (0.1, 0.1, 0.1), "material": {"density": 3000}},
        {
            "shape": "box",
            "size": (0.1, 0.1, 0.1),
            "position": (0.4, 0, 0),
            "material": {"density": 1000},
        },
    ]
    scene.add_prop("bell", parts=parts, position=(0, 0, 1), facing=math.pi / 2)
    bell = thew.Simulation(scene).props["bell"]
    assert bell.mass == pytest.approx(4)
    assert bell.position == pytest.approx([0, 0.1, 1])
    assert bell.origin == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("restitution", [0, 0.5, 0.9])
def test_a_ball_bounces_by_its_restitution(restitution):
    scene = still_air()
    material = thew.Material("rubber", restitution=restitution)
    scene.add_prop("ball", "sphere", radius=0.1, material=material, position=(0, 0, 1.1))
    run = thew.Simulation(scene).run(0.6, rate=240)
    hit = kinds(run, "hit")[0]
    assert run.props["ball"].velocity[:, 2].max() / math.sqrt(2 * G) == pytest.approx(
        restitution, abs=0.03
    )
    assert (hit.character, hit.body, hit.other, hit.part) == ("ball", "ball", "terrain", "sphere")
    assert hit.closing_speed == pytest.approx(math.sqrt(2 * G), rel=0.01)
    assert hit.energy == pytest.approx(run.props["ball"].mass * G * (1 - restitution**2), rel=0.1)


@pytest.mark.parametrize(
    ("ground", "friction"), [("stone", 0.5), ("ice", thew.Surface("ice").friction)]
)
def test_a_box_slides_as_far_as_the_lesser_friction_lets_it(ground, friction):
    scene = still_air(ground=ground)
    scene.add_prop("box", "box", size=(0.4, 0.4, 0.1), velocity=(1, 0, 0))
    run = thew.Simulation(scene).run(2.5)
    assert run.props["box"].position[-1, 0] == pytest.approx(1 / (2 * friction * G), rel=0.05)
    assert not kinds(run, "hit")


def test_rolling_resistance_stops_a_ball():
    scene = still_air()
    for y, resistance in enumerate([0, 0.005]):
        material = thew.Material(rolling_resistance=resistance)
        motion = {"position": (0, y), "velocity": (1, 0, 0), "spin": (0, 10, 0)}
        scene.add_prop(f"ball{y}", "sphere", radius=0.1, material=material, **motion)
    run = thew.Simulation(scene).run(1)
    assert run.props["ball0"].velocity[-1, 0] == pytest.approx(1, abs=0.01)
    assert run.props["ball1"].velocity[-1, 0] == pytest.approx(1 - 0.05 * G / 1.4, abs=0.05)


def test_damping_gravity_scale_and_locked_rotation():
    scene = still_air()
    common = {"size": (0.1, 0.2, 0.3), "velocity": (1, 0, 0)}
    scene.add_prop(
        "slow",
        "box",
        position=(0, 0, 9),
        damping=1,
        spin_damping=2,
        spin=(0, 0, 1),
        gravity_scale=0,
        **common,
    )
    scene.add_prop("light", "box", position=(0, 2, 9), gravity_scale=0.25, **common)
    tilted = {"orientation": (1, 0.2, 0.1, 0), "size": (0.1, 0.2, 0.3)}
    scene.add_prop("locked", "box", position=(0, 4, 0.4), lock_rotation=True, **tilted)
    props = thew.Simulation(scene).run(1).props
    assert props["slow"].velocity[-1] == pytest.approx([math.exp(-1), 0, 0], abs=1e-3)
    assert props["slow"].spin[-1, 2] == pytest.approx(math.exp(-2), abs=1e-3)
    assert props["light"].velocity[-1, 2] == pytest.approx(-G / 4)
    assert props["locked"].orientation[-1] == pytest.approx(
        props["locked"].orientation[0], abs=1e-3
    )


def test_a_fast_tumble_keeps_its_energy():
    scene = still_air(gravity=0)
    scene.add_prop("sword", weapon="longsword", position=(0, 0, 5), spin=(300, 20, 15))
    energy = thew.Simulation(scene).run(1).props["sword"].kinetic_energy
    assert energy == pytest.approx(energy[0], rel=1e-6)


def test_a_kinematic_prop_keeps_its_velocity_and_a_static_one_its_place():
    scene = still_air()
    scene.add_prop("ram", "box", size=(0.2, 1, 0.5), motion="kinematic", velocity=(1, 0, 0))
    scene.add_prop("crate", "box", size=(0.3, 0.3, 0.3), position=(0.5, 0), mass=200)
    scene.add_prop("post", "cylinder", radius=0.1, length=1, position=(0, 3, 2), motion="static")
    sim = thew.Simulation(scene)
    run = sim.run(1, until=lambda s: s.time == 0.5 and s.props["ram"].drive((2, 0, 0)))
    assert sim.props["ram"].position == pytest.approx([1.5, 0, 0.25], abs=1e-4)
    assert sim.props["crate"].position[0] > 1.74
    assert sim.props["post"].position == pytest.approx([0, 3, 2])
    assert run.verify()
    with pytest.raises(ValueError, match="only a kinematic prop"):
        sim.props["crate"].drive((1, 0, 0))


def test_a_bullet_is_seen_by_a_thin_trigger_and_stopped_by_a_thin_wall_unless_it_ignores_it():
    scene = still_air(gravity=0)
    scene.add_prop(
        "gate", "box", size=(0.01, 1, 1), position=(1, 0, 1), motion="trigger", ignores="ghosts"
    )
    scene.add_prop(
        "wall", "box", size=(0.001, 1, 1), position=(2, 0, 1), motion="static", layer="walls"
    )
    shot = {"radius": 0.004, "material": "steel", "velocity": (300, 0, 0)}
    scene.add_prop("bullet", "sphere", position=(0, 0, 1), **shot)
    scene.add_prop(
        "ghost", "sphere", position=(0, 0.2, 1), layer="ghosts", ignores=["Walls"], **shot
    )
    run = thew.Simulation(scene).run(0.05)
    assert [(e.kind, e.character) for e in run.events] == [
        ("enter", "bullet"),
        ("leave", "bullet"),
        ("hit", "bullet"),
    ]
    assert run.events[0].time == pytest.approx(0.991 / 300, rel=0.01)
    assert run.props["bullet"].position[:, 0].max() < 2 < run.props["ghost"].position[-1, 0]


def test_a_character_enters_a_trigger_and_is_not_held_by_it():
    scene = thew.Scene()
    scene.add_character("ada", velocity=(0, 0, 0))
    scene.add_prop("door", "box", size=(0.1, 2, 2), position=(0.6, 0), motion="trigger")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(1.3))
    run = sim.run(2.5)
    assert [(e.character, e.trigger) for e in kinds(run, "enter")][:1] == [("ada", "door")]
    assert kinds(run, "leave")
    assert sim["ada"].com[0] > 1.5


@pytest.mark.parametrize("on_plate", [False, True])
def test_no_blade_tunnels_or_gains_energy(on_plate):
    random = np.random.default_rng(1)
    real, ghost = Range(on_plate), Range(on_plate, collides=False)
    through, energy = np.transpose([real.strike(random) for _ in range(60)])
    assert not through.any()
    assert energy.max() < 1
    assert all(ghost.strike(random)[0] for _ in range(10))


@pytest.mark.parametrize("kind", ["rod", "rope", "spring", "ball", "hinge", "fixed"])
def test_a_joint_bears_the_weight_and_breaks_at_its_limit(kind):
    scene = still_air()
    for name, y, limit in [("strong", 0, 21 * 3), ("weak", 2, 15)]:
        scene.add_prop(name, "sphere", radius=0.1, mass=2, position=(0, y, 1))
        where = {"second_anchor" if kind in ("rod", "rope", "spring") else "anchor": (0, y, 1.5)}
        figures = {"stiffness": 400, "damping": 50} if kind == "spring" else {}
        scene.add_joint(f"{name} tie", kind, name, max_force=limit, **where, **figures)
    sim = thew.Simulation(scene)
    run = sim.run(1.2)
    strong = sim.joints["strong tie"]
    assert strong.force == pytest.approx(2 * G, rel=1e-3)
    assert strong.stretch == pytest.approx(2 * G / 400 if kind == "spring" else 0, abs=1e-4)
    assert (strong.broken, sim.joints["weak tie"].broken) == (False, True)
    assert [event.character for event in kinds(run, "break")] == ["weak tie"]
    assert sim.props["weak"].position[2] == pytest.approx(0.1, abs=1e-3)
    sim.restore(run.snapshot(0))
    assert not sim.joints["weak tie"].broken


def test_a_rope_goes_slack_and_a_hinge_turns_only_about_its_axis():
    scene = still_air(gravity=0)
    scene.add_prop("bob", "sphere", radius=0.1, position=(0, 0, 1), velocity=(0, 0, 0.5))
    scene.add_joint("rope", "rope", "bob", second_anchor=(0, 0, 2))
    scene.add_prop("door", "box", size=(1, 0.05, 1), position=(3.5, 0, 1), velocity=(0, 0.3, 0.3))
    scene.add_joint("hinge", "hinge", "door", anchor=(3, 0, 1))
    sim = thew.Simulation(scene)
    sim.run(1, record=False)
    assert (sim.joints["rope"].force, sim.joints["rope"].stretch) == (0, pytest.approx(-0.5))
    assert sim.props["door"].spin == pytest.approx([0, 0, 0.45], abs=0.01)


def test_an_attached_model_moves_collides_and_can_be_aimed_at():
    scene = still_air()
    scene.attach("rig", PENDULUM, position=(0, 2), facing=math.pi / 2)
    scene.add_prop("stop", "box", size=(0.2, 0.2, 0.2), position=(0, 2, 0.6), motion="static")
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Look("rig/arm"))
    run = sim.run(1)
    assert [(e.body, e.other) for e in kinds(run, "hit")][:1] == [("rig/arm", "stop")]
    assert run.props["rig"].position[0] == pytest.approx([0, 2.25, 1])
    seen = sim["ada"].percept.see("rig/arm")
    assert seen == pytest.approx(sim.props["rig"].positions[0], abs=0.02)
    assert sim.to_mujoco()[0].body("rig/arm").mass == pytest.approx(sim.props["rig"].mass)
    assert run.verify()


def test_rays_and_spheres_find_what_is_there():
    scene = thew.Scene()
    scene.add_character("ada", weapon="arming_sword")
    scene.add_prop("drum", "cylinder", radius=0.3, length=1, position=(3, 0), motion="static")
    scene.add_prop("zone", "box", size=(1, 1, 3), position=(2, 0), motion="trigger")
    sim = thew.Simulation(scene)
    before = sim.state_hash()
    hit = sim.raycast((6, 0, 0.5), (-2, 0, 0))
    assert (hit.name, hit.distance) == ("drum", pytest.approx(2.7))
    assert [*hit.point, *hit.normal] == pytest.approx([3.3, 0, 0.5, 1, 0, 0])
    assert sim.raycast((6, 0, 0.5), (-1, 0, 0), distance=2) is None
    assert sim.raycast((0, 0, 3), (0, 0, -1)).name == "ada/head"
    assert sim.raycast((0, 0, 3), (0, 0, -1), ignore="ada").name == "terrain"
    assert sim.overlap_sphere((3.3, 0.3, 0.5), 0.13) == ["drum"]
    assert sim.overlap_sphere((3.3, 0.3, 0.5), 0.12) == []
    assert sim.overlap_sphere(sim.props["ada/weapon"].tip, 0.02) == ["ada/weapon"]
    assert sim.overlap_sphere((3, 0, 0), 0.1, ignore=["drum"]) == ["terrain"]
    assert sim.state_hash() == before


@pytest.mark.usefixtures("unpainted")
def test_props_that_come_and_go_are_recorded_saved_and_drawn(tmp_path):
    scene = thew.Scene()
    scene.add_character("ada", weapon="mace")
    scene.add_prop("bag", "sphere", radius=0.2, position=(2, 0, 1))
    scene.add_joint("rope", "rope", "bag", second_anchor=(2, 0, 3))
    scene.attach("rig", PENDULUM, position=(0, 2))
    scene.add_terrain(thew.terrain.Platform((1, 1, 0.1), position=(5, 5), velocity=(1, 0, 0)))

    def script(sim):
        if sim.time == 0.1:
            sim.spawn("ball", "sphere", radius=0.05, position=(1, 1, 1), velocity=(0, 3, 0))
        if sim.time == 0.2:
            sim.remove("bag")
            sim.remove("ada/weapon")

    sim = thew.Simulation(scene)
    sim.run(0.3, until=script).save(tmp_path / "run.thew")
    run = thew.load(tmp_path / "run.thew")
    assert (list(sim.props), sim.joints, list(sim["ada"].holding)) == (["rig", "ball"], {}, [0, 0])
    assert np.isnan(run.props["ball"].position[[0, -1], 0]).tolist() == [True, False]
    assert np.isnan(run.joints["rope"].force[[0, -1]]).tolist() == [False, True]
    assert run.scene == scene
    assert run.verify()
    assert pickle.loads(pickle.dumps(sim)).state_hash() == sim.state_hash()
    assert run.video(tmp_path / "strip.png", fps=10, size=(64, 64)).exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "one of shape, parts and weapon"),
        ({"shape": "cube", "size": (1, 1, 1)}, "unknown shape 'cube'"),
        ({"shape": "sphere"}, "a sphere needs radius"),
        ({"shape": "sphere", "radius": 1, "length": 2}, "a sphere has no length"),
        ({"shape": "sphere", "radius": -1}, "radius must be above zero"),
        ({"shape": "sphere", "radius": 1, "material": "oak"}, "unknown material 'oak'"),
        (
            {"shape": "sphere", "radius": 1, "motion": "static", "velocity": (1, 0, 0)},
            "has no velocity",
        ),
        ({"shape": "sphere", "radius": 1, "facing": 90}, "facing is in radians"),
        ({"shape": "sphere", "radius": 1, "lock_rotation": "w"}, "lock_rotation must be"),
        ({"shape": "sphere", "radius": 1, "mass": 1e-9}, "mass must be from"),
        ({"shape": "capsule", "radius": 1, "length": 1}, "over twice its radius"),
        (
            {"shape": "convex", "vertices": [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]},
            "one plane",
        ),
        ({"parts": []}, "parts must be a list"),
        ({"weapon": "mace", "mass": 3}, "mass belongs inside its weapon"),
    ],
)
def test_a_bad_prop_is_refused_by_name(fields, message):
    scene = thew.Scene()
    with pytest.raises((ValueError, TypeError), match=f"prop 'thing': .*{message}"):
        scene.add_prop("thing", **fields)
    assert scene == thew.Scene()


def test_bad_joints_models_and_places_are_refused():
    scene = thew.Scene()
    scene.add_character("ada")
    scene.add_prop("bag", "sphere", radius=0.1, mass=1, position=(2, 0, 1))
    up = {"second_anchor": (2, 0, 2)}
    for arguments, fields, message in [
        (("rope", "ada"), up, "unknown prop 'ada'"),
        (("rope", "bag"), {}, "needs a second_anchor"),
        (("rod", "bag"), {**up, "length": 2}, "1 m apart, but its length is 2"),
        (("ball", "bag"), {"stiffness": 1}, "a ball joint has no stiffness"),
        (("spring", "bag"), {**up, "stiffness": 1e7}, "stiffness can be at most"),
    ]:
        with pytest.raises(ValueError, match=message):
            scene.add_joint("tie", *arguments, **fields)
    for mjcf, message in [
        ("<mujoco", "not XML"),
        ('<mujoco><include file="other.xml"/></mujoco>', "outside the model"),
        ("<mujoco><worldbody><bodi/></worldbody></mujoco>", "MuJoCo refused"),
    ]:
        with pytest.raises(ValueError, match=f"model 'rig': .*{message}"):
            scene.attach("rig", mjcf)
    with pytest.raises(ValueError, match="already a character named 'ada'"):
        scene.add_prop("Ada", "sphere", radius=0.1)
    sim = thew.Simulation(scene)
    with pytest.raises(ValueError, match=r"position: .* inside"):
        sim.spawn("ball", shape="sphere", radius=0.2, position=(0, 0, 1.2))
    assert list(sim.props) == ["bag"]
