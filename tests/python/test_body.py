import math

import mujoco
import numpy as np
import pytest

import thew
from thew._trials import bodies as trials

SEGMENTS = ["head", "neck", "spine_upper", "spine_lower"] + [
    f"{name}_{side}"
    for name in ["shoulder", "upper_arm", "lower_arm", "hand", "hip", "thigh", "shin", "foot"]
    for side in "lr"
]


def test_these_are_the_segments_under_the_pelvis(ada):
    assert sorted(ada.segment_names) == sorted([*SEGMENTS, "pelvis", "toes_l", "toes_r"])
    assert len(ada.muscle_names) == 2 * len(ada.joint_names) == 84


@pytest.mark.parametrize("name", thew.Build.presets())
def test_a_body_has_its_stated_height_and_mass(name):
    sim, character = trials.alone(name)
    model, data = sim.to_mujoco()
    head = model.geom_bodyid == model.body("ada/head").id
    top = (data.geom_xpos[head, 2] + model.geom_size[head, 0]).max()
    assert top == pytest.approx(character.build.height, abs=0.006)
    assert model.body_mass.sum() == pytest.approx(character.build.mass)


def test_nothing_is_left_out_of_collision_and_nothing_acts_on_the_root(sim):
    model, _ = sim.to_mujoco()
    assert model.nexclude == model.neq == model.nmocap == 0
    assert model.geom_contype.all()
    # Scenery does not collide with other scenery.
    assert model.geom_conaffinity[model.geom_bodyid > 0].all()
    assert not model.body_gravcomp.any()
    assert mujoco.mjtJoint.mjJNT_FREE not in model.jnt_type[model.actuator_trnid[:, 0]]


def test_no_body_touches_itself_at_rest():
    rng = np.random.default_rng(1)
    for build in [*thew.Build.presets(), *(trials.random_build(rng) for _ in range(25))]:
        _, data = trials.alone(build)[0].to_mujoco()
        assert all(contact.geom[0] == 0 for contact in data.contact), build


def test_the_human_is_no_stronger_or_faster_than_the_athlete():
    # The athlete weighed 69.6 kg. The leg's ceilings are those of running, in N·m/kg.
    athlete = {
        "shoulder_flexor": (91, 19),
        "shoulder_extensor": (127, 16),
        "shoulder_adductor": (128, 18),
        "shoulder_abductor": (95, 18),
        "shoulder_inward_rotator": (51, 19),
        "shoulder_outward_rotator": (44, 18),
        "elbow_flexor": (101, 18),
        "elbow_extensor": (70, 18),
        "wrist_flexor": (39, 36),
        "wrist_extensor": (16, 37),
        "ankle_dorsiflexor": (44, 17),
        "ankle_plantarflexor": (3.5 * 69.6, 12),
        "knee_extensor": (3.5 * 69.6, 19),
        "knee_flexor": (3.5 * 69.6, 17),
        "hip_extensor": (4 * 69.6, 9.0),
        "hip_flexor": (4 * 69.6, 9.2),
    }
    muscles = thew.Build().muscles
    for name, (torque, speed) in athlete.items():
        assert muscles[f"{name}_l"] == muscles[f"{name}_r"]
        assert muscles[f"{name}_l"]["max_torque"] <= torque * 75 / 69.6, name
        assert muscles[f"{name}_l"]["max_speed"] <= speed, name


def test_each_scale_of_a_build_does_what_it_says():
    human = thew.Build().muscles["knee_extensor_l"]
    changed = thew.Build(strength=0.5, activation_speed=2).muscles["knee_extensor_l"]
    assert changed["max_torque"] == pytest.approx(0.5 * human["max_torque"])
    assert changed["activation_speed"] == pytest.approx(2 * human["activation_speed"])

    usual, leggy, top_heavy = (
        trials.alone(thew.Build(**fields))[1]
        for fields in [{}, {"limb_length": 1.1}, {"mass_distribution": 1.3}]
    )
    assert leggy.position("pelvis")[2] == pytest.approx(
        usual.position("pelvis")[2] + 0.085, abs=0.01
    )
    assert leggy.position("head")[2] == pytest.approx(usual.position("head")[2], abs=0.002)
    assert top_heavy.com[2] > usual.com[2] + 0.02


def test_one_joint_can_be_overridden():
    build = thew.Build(
        joints={"elbow_l": {"max_angle": 0.8}}, muscles={"elbow_flexor_r": {"max_torque": 0}}
    )
    sim, ada = trials.alone(build)
    ada.excite(np.isin(ada.muscle_names, ["elbow_flexor_l", "elbow_flexor_r"]) * 0.3)
    track = sim.run(0.25)["ada"]
    assert track.q[-1, ada.joint_names.index("elbow_l")] == pytest.approx(0.8, abs=0.03)
    assert track.torque[:, ada.joint_names.index("elbow_r")].max() <= 0
    assert thew.Build(build, mass=80).joints["elbow_l"]["max_angle"] == 0.8


@pytest.mark.parametrize("direction", [0, 1])
def test_every_joint_stops_near_its_limit_under_full_effort(direction):
    limits = thew.Build().joints
    for joint, name in enumerate(limits):
        if name.endswith("_r"):
            continue
        sim, ada = trials.alone("human", scene=thew.Scene(gravity=0), height=2)
        ada.excite(np.arange(84) == 2 * joint + direction)
        q = sim.run(0.8, rate=20)["ada"].q[-1, joint]
        slack = 0.25 if name.startswith("shoulder") else 0.06
        assert limits[name]["min_angle"] - slack < q < limits[name]["max_angle"] + slack, name
        assert (q - limits[name]["rest_angle"]) * (1, -1)[direction] > 0, name


def test_full_co_contraction_does_not_chatter():
    # The limbs are spread, so that nothing touches.
    pose = {f"{joint}_{side}": 0.5 for joint in ("shoulder_raise", "hip_abduct") for side in "lr"}
    scene = thew.Scene(gravity=0)
    scene.add_character("ada", position=(0, 0, 2), pose=pose)
    sim = thew.Simulation(scene)
    ada = sim["ada"]
    torques = np.array([muscle["max_torque"] for muscle in ada.build.muscles.values()])
    ada.excite(np.repeat(torques.reshape(-1, 2).min(axis=1), 2) / torques)
    ada.push("hand_r", (0, 30, 30), 0.05, at=0.3)
    rates = sim.run(1.5, rate=240)["ada"].qd[-20:]
    assert np.abs(np.diff(rates, axis=0)).max() < 0.01


def test_kinematics_agree_with_mujoco(sim, ada):
    ada.intend(thew.Move(1.0, 0, 0.5), thew.Reach("right", (1, 0.5, 2)))
    sim.run(1.5)
    model, data = sim.to_mujoco()
    mujoco.mj_subtreeVel(model, data)
    pelvis = model.body("ada/pelvis").id
    np.testing.assert_allclose(ada.com, data.subtree_com[pelvis], atol=1e-12)
    np.testing.assert_allclose(ada.angular_momentum, data.subtree_angmom[pelvis], atol=1e-10)
    for segment in SEGMENTS:
        body = data.body(f"ada/{segment}")
        np.testing.assert_allclose(ada.position(segment), body.xipos, atol=1e-12)
        assert abs(ada.orientation(segment) @ body.xquat) == pytest.approx(1)
        velocity = np.zeros(6)
        mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_BODY, body.id, velocity, 0)
        ours = ada.jacobian(segment) @ np.concatenate([ada.root_velocity, ada.qd])
        np.testing.assert_allclose(ours, np.roll(velocity, 3), atol=1e-10)


def test_an_arm_held_out_tires_alone_and_recovers(sim, ada):
    ada.set_strength("shoulder_raise_r", 0.3)
    ada.intend(thew.Reach("right", (0.42, -0.6, 1.45)))
    sim.run(30, record=False)
    tired = dict(zip(ada.muscle_names, ada.fatigue, strict=True))
    assert tired["shoulder_flexor_r"] > 0.1
    assert tired["shoulder_flexor_l"] < 0.01
    ada.release(thew.Reach)
    sim.run(30, record=False)
    remaining = (
        ada.fatigue[ada.muscle_names.index("shoulder_flexor_r")] / tired["shoulder_flexor_r"]
    )
    assert math.exp(-30 * 15 * 0.00168) < remaining < 0.75
