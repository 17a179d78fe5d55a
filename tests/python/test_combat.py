import math

import numpy as np
import pytest

import thew
from thew._analysis.verify import audit
from thew._proofs.combat import clashes
from thew._trials.blows import (
    NAME,
    WEAPON,
    armed_scene,
    hang_bag,
    hits_on,
    reachable_target,
    settled,
    strike,
)

TARGET = (1.2, 0, 1.4)


def kinds(run, *wanted):
    return [event for event in run.events if event.kind in wanted]


def until(kind):
    return lambda sim: any(event.kind == kind for event in sim.events)


def with_foe(distance, **foe):
    scene = armed_scene()
    scene.add_character("bob", position=(distance, 0), facing=math.pi, **foe)
    return thew.Simulation(scene)


@pytest.mark.parametrize(
    ("name", "mass", "length", "balance"),
    [
        ("longsword", 1.5, 1.2, 0.16),
        ("arming_sword", 1.2, 0.97, 0.15),
        ("mace", 1.4, 0.63, 0.3),
        ("spear", 1.3, 2.1, 0.52),
    ],
)
def test_the_presets_weigh_and_balance_as_their_originals(name, mass, length, balance):
    weapon = thew.Weapon(name)
    assert (weapon.mass, weapon.length) == pytest.approx((mass, length), rel=0.05)
    assert weapon.balance == pytest.approx(balance, abs=0.02)


def test_mass_balance_and_inertia_follow_from_the_parts(tmp_path):
    (tmp_path / "bar.toml").write_text(
        '[[parts]]\nShape = "BOX"\nsize = [1, 0.01, 0.02]\nposition = [0.4, 0, 0]\n'
    )
    bar = thew.Weapon(tmp_path / "bar.toml")
    assert (bar.mass, bar.balance, bar.reach) == pytest.approx((1.57, 0.4, 0.9))
    assert bar.inertia[1, 1] == pytest.approx(1.57 * (1 + 0.02**2) / 12)
    assert thew.Weapon(bar, mass=3.14).inertia == pytest.approx(2 * bar.inertia)
    for name in thew.Weapon.presets():
        thew.Weapon(name).save(tmp_path / "copy.toml")
        assert thew.Weapon(tmp_path / "copy.toml") == thew.Weapon(name)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: thew.Weapon("longsord"), "did you mean 'longsword'"),
        (lambda: thew.Weapon(hands=1.5), "hands must be 1 or 2"),
        (lambda: thew.Weapon(second_hand=-0.5), "second_hand is at -0.5 m"),
        (
            lambda: thew.Weapon(parts=[{"shape": "sphere", "radius": 0.01}]),
            "must run from the hand",
        ),
        (lambda: armed_scene("buckler"), "buckler is a shield"),
        (lambda: armed_scene(shield="mace"), "mace is a weapon"),
        (lambda: armed_scene(("mace", "mace"), shield="heater"), "at most two"),
        (lambda: thew.Swing(TARGET, side=90), "side is in radians"),
        (lambda: thew.Guard("up"), "unknown line 'up'"),
        (lambda: thew.Thrust(TARGET, effort=2), "effort must be from 0 to 1"),
        (lambda: thew.Grab("left", TARGET), "name of a prop"),
        (lambda: with_foe(3)[NAME].intend(thew.Grab("left", "bob/head")), "must be a dynamic prop"),
    ],
)
def test_bad_equipment_and_intents_are_refused(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


@pytest.mark.parametrize("build", ["human", "angel", "demon"])
@pytest.mark.parametrize(
    ("equipment", "holding"),
    [
        ({"weapon": "longsword"}, [2, 1]),
        ({"weapon": "spear", "hand": "left"}, [1, 2]),
        ({"weapon": "longsword", "shield": "heater"}, [1, 1]),
        ({"weapon": ("arming_sword", "mace")}, [1, 1]),
        ({"weapon": None, "shield": "buckler"}, [1, 0]),
    ],
)
def test_an_armed_character_stands_and_its_mass_counts_once(build, equipment, holding):
    sim = thew.Simulation(armed_scene(build=build, **equipment))
    run = sim.run(1.2)
    ada, carried = sim[NAME], sum(prop.mass for prop in sim.props.values())
    assert list(ada.holding) == holding
    assert not kinds(run, "fall", "drop", "disarm", "injury")
    assert ada.mass_matrix[0, 0] == pytest.approx(ada.mass + carried)
    assert sim.to_mujoco()[0].body_mass.sum() == pytest.approx(ada.mass + carried)
    support = run[NAME].contact_forces[-60:, :, 2].sum(axis=1).mean()
    assert support == pytest.approx(9.81 * (ada.mass + carried), rel=0.005)
    assert audit(run[NAME]).holds


@pytest.mark.parametrize(("name", "least_speed"), [("longsword", 18), ("arming_sword", 15)])
def test_cuts_and_thrusts_land(name, least_speed):
    weapon, sim, random = thew.Weapon(name), settled(armed_scene(name)), np.random.default_rng(0)
    start, speeds = sim.snapshot(), []
    for side in (-1.5, -0.7, 0, 0.7, 1.5, None):
        target = reachable_target(random, thew.Build(), weapon, side is None)
        sim.restore(start)
        blow = strike(
            sim, thew.Thrust(target) if side is None else thew.Swing(target, side), weapon, 1.3
        )
        assert blow.miss < 0.08
        assert not blow.fell
        assert side is None or blow.skew < 20
        speeds.append(blow.tip_speed)
    assert np.median(speeds[:-1]) > least_speed


@pytest.mark.parametrize(
    ("side", "way"), [("right", (0, 1, 0)), ("left", (0, -1, 0)), ("high", (0, 0, -1))]
)
def test_a_cut_comes_from_its_side_and_a_left_hand_mirrors_it(side, way):
    mirrored = {"right": "left", "left": "right"}.get(side, side)
    right = strike(settled(armed_scene()), thew.Swing(TARGET, side), thew.Weapon(), 0.8)
    left = strike(
        settled(armed_scene(hand="left")), thew.Swing(TARGET, mirrored), thew.Weapon(), 0.8
    )
    at = round(240 * right.time)
    travel = right.tip[at + 1] - right.tip[at]
    assert travel @ way > 0.85 * np.linalg.norm(travel)
    assert left.tip[:at] * [1, -1, 1] == pytest.approx(right.tip[:at], abs=0.02)


def test_less_effort_is_a_slower_cut():
    full, half = (
        strike(settled(armed_scene()), thew.Swing(TARGET, "high", e), thew.Weapon())
        for e in (1, 0.4)
    )
    assert half.tip_speed < 0.8 * full.tip_speed
    assert half.miss < 0.08


def test_an_attack_steps_into_range_turns_and_ends_with_an_event():
    blow = strike(settled(armed_scene()), thew.Swing((1.2, 2.0, 1.4), "high"), thew.Weapon(), 4.5)
    assert blow.miss < 0.08
    assert len(kinds(blow, "step")) > 1
    assert [event.body for event in kinds(blow, "swing")] == [WEAPON]


def test_a_cut_is_made_in_a_walk_and_a_new_target_redirects_it():
    sim = settled(armed_scene())
    sim[NAME].intend(thew.Move(1.2))
    assert strike(sim, thew.Swing((3.2, 0, 1.4), -0.8), thew.Weapon(), 3.2).miss < 0.08
    assert sim[NAME].com_velocity[0] > 0.7

    sim = settled(armed_scene())
    sim[NAME].intend(thew.Swing(TARGET, "high"))
    sim.run(0.33, record=False)
    assert strike(sim, thew.Swing((1.15, 0.25, 1.3), "high"), thew.Weapon(), 1.0).miss < 0.08


def test_a_hit_names_its_parts_gives_its_impulse_and_replays():
    scene = armed_scene()
    hang_bag(scene, (1.35, 0, 1.4))
    sim = settled(scene)
    sim[NAME].intend(thew.Swing("bag", "right"))
    run = sim.run(2, until=lambda _: hits_on(sim, "bag"), rate=240)
    (hit,) = hits_on(run, "bag")
    assert (hit.character, hit.segment, hit.body, hit.part, hit.other) == (
        NAME,
        "hand_r",
        WEAPON,
        "edge",
        "bag",
    )
    assert sim.events == [hit]
    assert hit.impulse == pytest.approx(15 * np.linalg.norm(sim.props["bag"].velocity[:2]), rel=0.1)
    assert 0.3 < hit.energy / (hit.impulse * hit.closing_speed) < 0.7
    assert run.verify()


def test_a_cut_to_the_head_wounds_and_knocks_out_until_it_is_healed():
    sim = with_foe(1.9)
    sim[NAME].intend(thew.Swing("bob/head", "high"))
    run = sim.run(3)
    bob = sim["bob"]
    assert [(e.kind, e.character) for e in kinds(run, "injury", "knockout", "fall")][:2] == [
        ("injury", "bob"),
        ("knockout", "bob"),
    ]
    assert (bob.conscious, bob.excitation.any()) == (False, False)
    assert bob.position("head")[2] < 0.7
    assert "lost consciousness" in repr(run.explain("bob"))
    for segment in bob.segment_names:
        bob.injure(segment, 0)
    sim.step()
    assert bob.conscious
    assert bob.excitation.any()


def test_a_cut_that_passes_close_is_a_near_miss():
    sim = with_foe(1.3)
    sim[NAME].intend(thew.Swing((1.2, 0, 1.87), "right"))
    run = sim.run(1.5)
    (miss,) = kinds(run, "near_miss")
    assert (miss.other, hits_on(run, "bob")) == ("bob/head", [])
    assert miss.gap == pytest.approx(0.12, abs=0.07)


def test_a_parry_and_the_collapse_of_a_guard_are_told():
    assert [e.kind for e in kinds(clashes.guarded_cut(0, {}, {}), "parry", "guard_collapse")] == [
        "parry"
    ]
    maul = thew.Weapon("mace", hands=2)
    assert kinds(clashes.guarded_cut(0, {"build": "demon", "weapon": maul}, {}), "guard_collapse")


@pytest.mark.parametrize(("mass", "speed", "disarmed"), [(0.2, 10, False), (30, 25, True)])
def test_only_a_hard_blow_disarms(mass, speed, disarmed):
    sim = settled(armed_scene("arming_sword"))
    sword = sim.props[WEAPON]
    place = 0.9 * sword.origin + 0.1 * sword.tip + np.array([0, 0.2, 0])
    sim.spawn(
        "ram", shape="sphere", radius=0.05, mass=mass, position=place, velocity=(0, -speed, 0)
    )
    run = sim.run(0.5)
    assert hits_on(run, "ram")
    assert bool(kinds(run, "disarm")) == disarmed != sim.props[WEAPON].held


def test_a_weapon_changes_hands_is_dropped_and_is_picked_up():
    sim = settled(armed_scene("arming_sword"))
    ada = sim[NAME]
    ada.intend(thew.Grab("left", WEAPON))
    sim.run(2, until=until("grab"))
    assert list(ada.holding) == [1, 0]
    sim.run(1.5)
    ada.intend(thew.Drop("left"))
    sim.run(1.5)
    assert ada.position("weapon")[2] < 0.1
    ada.intend(thew.Grab("right", WEAPON))
    run = sim.run(8, until=until("grab"))
    assert list(ada.holding) == [0, 1]
    assert run.verify()


def test_the_second_hand_leaves_for_a_reach_and_comes_back():
    sim = settled(armed_scene())
    ada = sim[NAME]
    ada.intend(thew.Reach("left", (0.3, 0.5, 1.4)))
    sim.run(1)
    assert list(ada.holding) == [0, 1]
    assert ada.position("hand_l") == pytest.approx([0.3, 0.5, 1.4], abs=0.03)
    ada.release()
    sim.run(1.5)
    assert list(ada.holding) == [2, 1]


def test_a_throw_carries_to_its_target():
    scene = armed_scene("mace")
    scene.add_prop("butt", "box", size=(0.1, 0.8, 0.8), position=(3, 0, 1.1), motion="static")
    sim = settled(scene)
    sim[NAME].intend(thew.Throw("butt"))
    run = sim.run(2.5)
    assert kinds(run, "throw")
    assert hits_on(run, "butt")
    assert not run[NAME].fallen.any()


def test_a_limp_hand_opens_and_an_empty_one_cannot_attack():
    sim = settled(armed_scene())
    sim[NAME].intend(thew.Limp())
    assert kinds(sim.run(0.4), "drop")
    sim = settled(armed_scene(None))
    sim[NAME].intend(thew.Swing(TARGET))
    assert "hands held nothing" in repr(sim.run(0.1).explain())


def test_a_scenario_has_weapons_props_and_attacks_and_a_sweep_varies_them(tmp_path):
    (tmp_path / "cut.toml").write_text(
        """
        duration = 1.0
        [[characters]]
        name = "ada"
        weapon = { preset = "longsword", mass = 1.4 }
        [[props]]
        name = "bag"
        shape = "sphere"
        radius = 0.17
        position = [1.35, 0, 1.4]
        [[joints]]
        name = "rope"
        kind = "rope"
        first = "bag"
        second_anchor = [1.35, 0, 3]
        [[intents]]
        kind = "Swing"
        target = "bag"
        side = "high"
        """
    )
    assert hits_on(thew.Scenario(tmp_path / "cut.toml").run(), "bag")

    def masses(run):
        return {name: prop.mass for name, prop in run.props.items()}

    grid = {"characters.ada.weapon.mass": [2.0], "props.bag.mass": [5.0]}
    table = thew.sweep(tmp_path / "cut.toml", grid, measure=masses, workers=1)
    assert (table[WEAPON][0], table["bag"][0]) == pytest.approx((2, 5))


def test_a_blow_shows_in_its_overlays(unseen_overlays):
    scene = armed_scene()
    hang_bag(scene, (1.35, 0, 1.4))
    sim = settled(scene)
    sim[NAME].intend(thew.Swing("bag", "right"))
    sim.run(2, until=lambda _: hits_on(sim, "bag"), record=False)
    assert unseen_overlays(sim.run(0.02), ["sweeps", "hits", "force_path"]) == []


@pytest.mark.parametrize("build", ["human", "demon"])
def test_a_spear_in_one_hand_starts_clear_of_the_thigh(build):
    scene = thew.Scene()
    scene.add_character("ada", build, weapon="spear", shield="heater")
    assert thew.Simulation(scene).run(1).events == []


def test_each_grip_has_the_strength_of_its_own_wrist():
    def load(hand):
        weak = {
            name: {"max_torque": 4} for name in thew.Build().muscles if name.startswith("wrist")
        }
        build = thew.Build(muscles={name: weak[name] for name in weak if name.endswith("_l")})
        scene = thew.Scene()
        scene.add_character("ada", build, weapon="arming_sword", hand=hand)
        return thew.Simulation(scene).run(0.2)["ada"].hand_load[-1].max()

    assert load("left") > 2 * load("right")


def test_an_attack_steps_in_from_the_tick_on_which_a_walk_is_released():
    sim = thew.Simulation(armed_scene())
    body = sim[NAME]
    body.intend(thew.Move(0.3))
    sim.run(2, record=False)
    body.release(thew.Move)
    body.intend(thew.Thrust(body.position("spine_upper") + np.array([2.6, 0, 0])))
    assert sim.run(0.6)[NAME].com_velocity[:, 0].max() > 0.8
