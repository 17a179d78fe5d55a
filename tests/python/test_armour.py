import math
import pickle
import re

import numpy as np
import pytest

import thew
from thew._model.presets import HUMAN
from thew._trials.falls import PATIENCE, fallen, time_to_rise
from thew._trials.fixtures import afloat, dart, shoot

ELBOW = HUMAN.joint_names.index("elbow_l")
PLATE = {"name": "cuff", "on": "lower_arm", "arc": (-1.5, 1.5), "rows": (0.3, 0.8)}


def wearing(armour, build="human", **more):
    scene = thew.Scene()
    scene.add_character("ada", build, armour=armour, **more)
    return thew.Simulation(scene)


def pattern(*plates, **more):
    return thew.Armour("elbow", **{"plates": list(plates), "motions": [], **more})


def damage(run):
    return [(event.damage, event.plate) for event in run.events if event.kind == "damage"]


def bend(sim, angle, duration=1.5):
    sim["ada"].objectives([thew.JointObjective("elbow_l", angle, 40)])
    return sim.run(duration)


def at_the_chest(sim, speed, mass):
    aim = sim["ada"].position("spine_upper")
    hit = sim.raycast(aim + np.array([1, 0.01, -0.02]), (-1, 0, 0))
    return shoot(sim, dart(hit.point, np.array([-1.0, 0, 0]), speed, mass))


@pytest.mark.parametrize("name", thew.Armour.presets())
def test_each_preset_is_worn_and_its_mass_counts_once(name):
    sim = wearing(name)
    suit, ada = sim["ada"].armour, sim["ada"]
    assert suit.fitted_to == thew.Build()
    assert ada.mass == pytest.approx(75 + suit.mass)
    assert sim.to_mujoco()[0].body_mass.sum() == pytest.approx(ada.mass)
    assert ada.mass_matrix[0, 0] == pytest.approx(ada.mass)
    run = sim.run(0.8)
    assert run["ada"].foot_force("left")[-1, 2] == pytest.approx(9.81 * ada.mass / 2, rel=0.05)
    assert not run.explain()
    assert run.verify()


def test_a_plate_weighs_its_area_times_its_thickness():
    suit = thew.Armour(pattern(PLATE), fitted_to="human")
    corners = np.reshape([plate["facets"] for plate in suit._pieces], (-1, 4, 3))
    diagonals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    assert suit.plate_names == ["cuff_l", "cuff_r"]
    assert suit.mass == pytest.approx(np.linalg.norm(diagonals, axis=1).sum() / 2 * 0.0015 * 7850)
    assert thew.Armour(suit, gauge=2).mass == pytest.approx(2 * suit.mass, rel=0.05)


def test_a_pattern_is_made_to_measure_and_a_suit_keeps_its_shape():
    small = thew.Armour("elbow", fitted_to=thew.Build(height=1.6, mass=52))
    assert wearing("elbow", "demon")["ada"].armour.mass > 1.3 * small.mass
    sim = wearing(small, "demon")
    assert sim["ada"].mass - 128 == pytest.approx(small.mass)
    report = small.report("demon")
    assert "rerebrace_l" in report.tight
    assert "rerebrace_l" in thew.Armour("elbow", fitted_to="demon").report("human").loose
    assert not small.report().tight
    stop = report.motions["elbow flexion"]
    assert stop.angle < math.radians(125) < small.report().motions["elbow flexion"].angle

    run = bend(sim, 2.4)
    assert sim["ada"].q[ELBOW] == pytest.approx(stop.angle, abs=math.radians(10))
    assert any(plate in str(run.explain()) for plate in small.plate_names)
    bend(sim, 0.3, 1)
    sim["ada"].refit()
    bend(sim, 2.4)
    assert sim["ada"].q[ELBOW] > 2.35


@pytest.mark.parametrize(("maker", "wearer"), [("human", "demon"), ("demon", "human")])
def test_a_whole_suit_goes_on_another_build(maker, wearer):
    sim = wearing(thew.Armour(fitted_to=maker), wearer)
    assert not sim.run(1)["ada"].fallen.any()


def test_prescribed_poses_give_clearances():
    suit = thew.Armour("elbow", ease=0.6)
    assert min(suit.clearances({"elbow": 1.0}).values()) > 0.001
    touching = [pair for pair, gap in suit.clearances({"elbow_l": 2.2}).items() if gap <= 0]
    assert touching
    assert all(name.endswith("_l") for pair in touching for name in pair)


def test_only_pairs_that_stay_clear_are_left_out_of_collision():
    def excluded(armour):
        model = wearing(armour).to_mujoco()[0]
        pairs = zip(*np.divmod(model.exclude_signature, 2**16), strict=True)
        return {frozenset(model.body(int(i)).name[4:] for i in pair) for pair in pairs}

    suit, lames = thew.Armour("elbow", fitted_to="human"), {"couter_l", "elbow_lame_lower_l"}
    assert lames in excluded(suit)
    assert {"rerebrace_front_l", "vambrace_front_l"} not in excluded(suit)
    assert lames not in excluded(thew.Armour(suit, lames="free"))
    dented = thew.Armour(suit, condition={"couter_l": {"dents": [0.0005] + [0] * 7}})
    assert not any("couter_l" in pair for pair in excluded(dented))


def test_a_dented_joint_binds_until_it_is_repaired():
    sim = afloat(thew.Build(), thew.Armour("elbow"), pose={"elbow_l": 2.2})
    ada, index = sim["ada"], sim["ada"].plate_names.index("couter_l")
    ada.intend(thew.Limp())
    data = sim.to_mujoco()[1]
    joint, middle = data.body("ada/lower_arm_l").xpos, data.body("ada/couter_l").xipos
    way = (joint - middle) / np.linalg.norm(joint - middle)
    # At the part of the cop that has no lame under it, until the arm straightens.
    way += (0, 0.1, 0) - 0.3 * np.cross(way, (0, 1, 0))
    way /= np.linalg.norm(way)
    hit = sim.raycast(joint - 0.2 * way, way)
    assert hit.plate == "couter_l"
    assert ("dent", "couter_l") in damage(shoot(sim, dart(hit.point, way, 30, 0.2)))

    def straightest():
        ada.release()
        ada.excite([0.08 * (name == "elbow_extensor_l") for name in ada.muscle_names])
        return sim.run(1.0)

    dented = sim.snapshot()
    run = straightest()
    assert run["ada"].q[:, ELBOW].min() > 0.5
    assert index + len(ada.segment_names) in run["ada"].chafe[-1, :2]
    sim.restore(dented)
    ada.repair("couter_l")
    assert straightest()["ada"].q[:, ELBOW].min() < 0.05


def test_blows_dent_crack_and_pierce_and_the_plate_is_then_weaker():
    sim = afloat(thew.Build(), thew.Armour("cuirass", mail=[], quality=1.5, gauge=0.5))
    assert damage(at_the_chest(sim, 8, 0.2)) == []
    told = [kind for _ in range(4) for kind, _ in damage(at_the_chest(sim, 31, 0.2))]
    assert told.index("dent") < told.index("crack") <= told.index("puncture")
    assert sim["ada"].armour.condition["breastplate"]["holes"] >= 1


def test_a_heavy_blunt_blow_buckles_a_thin_plate():
    sim = afloat(thew.Build(), thew.Armour("cuirass", gauge=0.4))
    place = sim["ada"].position("spine_upper") + np.array([0.25, 0, 0])
    sim.spawn("ball", shape="sphere", radius=0.05, mass=4, position=place, velocity=(-9, 0, 0))
    assert ("buckle", "breastplate") in damage(sim.run(0.1))
    assert min(sim["ada"].armour.condition["breastplate"]["dents"]) > 0


@pytest.mark.parametrize("others", [0, 2])
def test_a_fallen_plate_is_told_from_the_ground_and_a_blow_on_it_loses_what_it_should(others):
    suit = thew.Armour("elbow", fitted_to="human", condition={"vambrace_l": {"straps": 0}})
    scene = thew.Scene(gravity=0, air_density=0)
    for i in range(others):
        scene.add_character(f"far{i}", position=(9 + 9 * i, 0))
    scene.add_character("ada", armour=suit, position=(0, 0, 1))
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Limp())
    sim.run(0.05, record=False)
    centre = sim.to_mujoco()[1].body("ada/vambrace_l").xipos
    aim = sim.raycast(centre + np.array([0, 0.5, 0]), (0, -1, 0))
    assert aim.name == "fallen plate"
    assert "fallen plate" in sim.overlap_sphere(aim.point, 0.002)

    motion = {"position": aim.point + np.array([0, 0.03, 0]), "velocity": (0, -10, 0)}
    sim.spawn("ball", shape="sphere", radius=0.01, mass=0.5, **motion)
    hit = next(event for event in sim.run(0.05).events if event.kind == "hit")
    assert (hit.other, hit.other_part) == ("fallen plate", "plate")
    assert 1 < hit.energy < 25
    sim.restore(sim.snapshot())


def test_a_plate_with_no_straps_falls_and_all_of_it_replays(tmp_path):
    suit = thew.Armour("elbow", fitted_to="human", condition={"rerebrace_l": {"straps": 0}})
    scene = thew.Scene()
    scene.add_character("ada", armour=suit)
    scene.add_prop("ball", "sphere", radius=0.1, position=(2, 0, 1))
    sim = thew.Simulation(scene)
    ada = sim["ada"]
    run = sim.run(1.5)
    gone = {plate for _, plate in damage(run)}
    assert gone == {"rerebrace_l", "rerebrace_front_l", "couter_l"} | {
        f"elbow_lame_{which}_l" for which in ("upper", "lower")
    }
    data = sim.to_mujoco()[1]
    assert all(-0.01 < data.body(f"ada/{name}").xipos[2] < 0.2 for name in gone)
    left = sum(data.model.body(i).mass[0] for i in range(data.model.nbody))
    left -= sim.props["ball"].mass + sum(data.model.body(f"ada/{name}").mass[0] for name in gone)
    assert (ada.mass, ada.percept.mass_matrix[0, 0]) == pytest.approx((left, left))
    assert left < run["ada"].mass - 0.3
    assert run["ada"].audit[:, 0].max() < 1e-6
    run.save(tmp_path / "shed.thew")
    assert thew.load(tmp_path / "shed.thew").verify()

    again = thew.Simulation(scene)
    again.restore(run.snapshot(0.3))
    again.run(1.2, record=False)
    assert again.state_hash() == sim.state_hash() == pickle.loads(pickle.dumps(sim)).state_hash()
    ada.repair()
    assert ada.armour.condition == {}
    assert sim.to_mujoco()[1].body("ada/couter_l").xipos[2] > 1
    assert sim.run(0.3).verify()


def test_mail_hangs_stretches_so_far_and_turns_an_edge():
    assert 5 < thew.Armour("mail_shirt").mass < 11
    sim = wearing("mail_shirt")
    sim["ada"].intend(thew.Posture(crouch=1))
    sim.run(1.5)
    hem = sim["ada"].plate_poses[sim["ada"].plate_names.index("hem_front_l"), 3:]
    assert abs(hem @ sim["ada"].orientation("pelvis")) < math.cos(0.4)

    taut = thew.Armour("mail_shirt", mail_stretch=0.15)
    stop = taut.report().motions["elbow flexion"]
    sim = wearing(taut)
    assert "mail was taut" in str(bend(sim, 2.4).explain())
    assert sim["ada"].q[ELBOW] == pytest.approx(stop.angle, abs=0.06)
    with pytest.raises(ValueError, match="does not stretch round"):
        wearing(thew.Armour(taut, fitted_to="angel"), "demon")

    hurt = []
    for armour in (None, thew.Armour("mail_shirt")):
        sim = afloat(thew.Build(), armour)
        hurt.append(at_the_chest(sim, 15, 0.3)["ada"].injury[-1].max())
    assert hurt[0] > 0.5
    assert hurt[1] == 0


@pytest.mark.parametrize(
    "held",
    [{"weapon": "longsword"}, {"weapon": "spear"}, {"weapon": "mace", "shield": "heater"}],
    ids=lambda held: held["weapon"],
)
@pytest.mark.parametrize("build", ["human", "demon"])
def test_a_suited_body_starts_armed(build, held):
    run = wearing("full_suit", build, **held).run(0.5)
    assert [e for e in run.events if e.kind in ("fall", "disarm", "damage")] == []


@pytest.mark.parametrize("mass", [60, 75, 95])
def test_a_crouch_in_a_tight_cuirass_comes_to_rest_and_the_plate_is_named(mass):
    tight = thew.Armour("cuirass", fitted_to=thew.Build(mass=0.85 * mass), ease=0.5)
    sim = wearing(tight, thew.Build(mass=mass))
    sim["ada"].intend(thew.Posture(crouch=1, lean_forward=0.3))
    run = sim.run(4, rate=100)
    assert np.ptp(run["ada"].positions[-30:], axis=0).max() < 0.003
    assert re.search(r"hip flex stopped at .* would meet (fauld|tasset)", str(run.explain()))


def test_a_body_with_plated_limbs_gets_up():
    limbs = thew.Armour(plates=[], mail=[], motions=[], include=["arm", "helmet"])
    assert time_to_rise(fallen(3, armour=limbs)) <= PATIENCE


def test_a_suited_body_dodges_by_search_the_same_on_any_threads():
    hashes = set()
    for threads in (1, 2):
        scene = thew.Scene()
        scene.add_character("ada", armour="full_suit")
        scene.add_prop("ball", "sphere", radius=0.04, position=(6, 0, 1.65), velocity=(-10, 0, 2.9))
        sim = thew.Simulation(scene, threads=threads)
        sim["ada"].intend(thew.Evade())
        run = sim.run(0.75)
        assert np.isfinite(run["ada"].candidates).any()
        assert not [event for event in run.events if event.kind == "hit"]
        hashes.add(sim.state_hash())
    assert len(hashes) == 1


def test_the_ai_aims_for_what_it_sees_open():
    def aims(armour):
        scene = thew.Scene()
        scene.add_character("ada", weapon="arming_sword")
        scene.add_character("bob", armour=armour, position=(1.7, 0), facing=math.pi)
        sim = thew.Simulation(scene)
        sim["ada"].intend(thew.Assist(aim=True), thew.Thrust("bob"))
        hits = [e for e in sim.run(2.5).events if e.kind == "hit" and e.other.startswith("bob")]
        return hits[0].other, hits[0].other_part

    assert aims(None) == ("bob/spine_upper", "segment")
    assert aims("cuirass")[1] == "segment"


def test_an_attached_model_still_ignores_its_own_joints_among_plates():
    chain = """<mujoco><worldbody><body pos="0 0 1"><joint axis="0 1 0"/><geom size="0.1"/>
    <body pos="0 0 -0.05"><joint axis="1 0 0"/><geom size="0.1"/></body></body>
    </worldbody></mujoco>"""
    scene = thew.Scene()
    scene.add_character("ada", armour="elbow")
    scene.attach("rig", chain, position=(2, 0))
    model, data = thew.Simulation(scene).to_mujoco()
    names = [model.body(model.geom_bodyid[geom]).name for geom in data.contact.geom.ravel()]
    assert not [name for name in names if name.startswith("rig")]


def test_a_suit_and_a_pattern_go_through_files(tmp_path):
    suit = thew.Armour("arm", fitted_to="angel", condition={"Couter_L": {"holes": 2}}, lames="free")
    for armour in (
        thew.Armour("mail_shirt"),
        thew.Armour("mail_shirt", plates=[], fitted_to="demon"),
        suit,
    ):
        armour.save(tmp_path / "suit.toml")
        assert thew.Armour(tmp_path / "suit.toml") == armour == pickle.loads(pickle.dumps(armour))
    (tmp_path / "scene.toml").write_text(
        """duration = 0.05
        [[characters]]
        name = "ada"
        armour = { preset = "elbow", gauge = 2 }
        [[characters]]
        name = "bob"
        position = [2, 0]
        armour = "suit.toml"
        """
    )
    run = thew.Scenario(tmp_path / "scene.toml").run()
    assert run["ada"].mass == pytest.approx(75 + thew.Armour("elbow", gauge=2).mass)
    assert run["bob"].plate_condition[0, :, 2].sum() == 2
    assert run.verify()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pattern(), "no .*plates.* and no mail"),
        (lambda: pattern({**PLATE, "on": "forearm"}), "plate 'cuff': unknown segment"),
        (lambda: pattern({**PLATE, "arc": (-90, 90)}), "arc must be from -7 to 7 rad"),
        (lambda: pattern({**PLATE, "thickness": 1.5}), "thickness must be from .* m, not 1.5"),
        (lambda: pattern({**PLATE, "rows": (1, 0)}), "rows must be .* rising"),
        (lambda: pattern({**PLATE, "layer": 1}), "a shell has no layer"),
        (lambda: pattern({**PLATE, "name": "Head"}), "its name is already"),
        (lambda: pattern(PLATE, PLATE), "its name is already"),
        (lambda: pattern({**PLATE, "follows": "knee"}).mass, "knee is not a joint at either end"),
        (lambda: pattern({**PLATE, "on": "pelvis"}).mass, "its segment has no flesh"),
        (
            lambda: pattern({**PLATE, "on": "upper_arm", "follows": "shoulder_raise"}).mass,
            "the shoulder is a ball",
        ),
        (lambda: pattern(PLATE, motions=[{"elbow": (0, 140)}]), "motion 1: elbow must be from"),
        (lambda: thew.Armour("elbow", padding=5), "padding must be from"),
        (lambda: thew.Armour("elbow", lames="loose"), "unknown lames"),
        (lambda: thew.Armour("elbow", condition={"couter_l": {}}), "only a suit has one"),
        (lambda: thew.Armour("elbow", fit={"mail": {}}), "fit: build is missing"),
        (
            lambda: thew.Armour("elbow", fitted_to="human", condition={"couter_l": {"crack": 2}}),
            "couter_l: crack must be from 0 to 1",
        ),
        (lambda: wearing(None)["ada"].repair(), "wears no armour"),
        (lambda: wearing("elbow")["ada"].repair("cooter"), "unknown plate 'cooter'"),
        (lambda: wearing("cuirass", pose={"hip_flex_l": 2.1}), "inside|hip_flex_l must be"),
    ],
)
def test_bad_armour_is_refused_by_name(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_files_that_include_each_other_are_refused(tmp_path):
    (tmp_path / "a.toml").write_text('include = ["a.toml"]')
    with pytest.raises(ValueError, match="in a circle"):
        thew.Armour(tmp_path / "a.toml")


def test_a_change_of_armour_that_cannot_be_made_changes_nothing():
    sim = wearing(None, pose={"elbow_l": 2.5, "shoulder_raise_l": 0.6})
    before = sim.state_hash()
    with pytest.raises(ValueError, match="inside"):
        sim["ada"].wear(thew.Armour("elbow", ease=0.4))
    with pytest.raises(ValueError, match="during a recording"):
        wearing(None).run(0.1, lambda each: each["ada"].wear("elbow"))
    assert (sim.state_hash(), sim["ada"].armour) == (before, None)
