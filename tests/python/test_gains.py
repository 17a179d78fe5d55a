"""Every public gain does something, and is described."""

import math
from functools import cache

import pytest

import thew
from thew._trials import threats
from thew._trials.blows import armed_scene
from thew._trials.bodies import alone, shove

PUBLIC = {name: gain for name, gain in thew.Controller.fields().items() if gain.public}
WEAPONS = ["longsword", "arming_sword", "spear"]


def doing(*intents, build="human", push=None, **where):
    def start():
        sim, ada = alone(build, **{k: v() if callable(v) else v for k, v in where.items()})
        ada.intend(*intents)
        if push:
            shove(ada, *push)
        return sim

    return start


def planned(start):
    """An objective on the trunk leaves the travel to the planners."""

    def with_objective():
        sim = start()
        sim["ada"].objectives(thew.JointObjective("lumbar_twist", 0.0))
        return sim

    return with_objective


def armed(weapon, intent, reply=None):
    def start():
        scene = armed_scene(weapon)
        if reply:
            scene.add_character(
                "bob", weapon=weapon, position=(2.1 + (weapon == "spear"), 0), facing=math.pi
            )
        sim = thew.Simulation(scene)
        sim["ada"].intend(intent)
        if reply:
            sim["bob"].intend(reply)
        return sim

    return start


def stairs():
    scene = thew.Scene()
    scene.add_terrain(thew.terrain.Stairs(3, position=(0.6, 0)))
    return scene


def threatened(seed, **character):
    def start():
        scene = thew.Scene()
        scene.add_character("bob", position=(2.2, 1.4), facing=math.pi)
        sim = threats.standing(scene, **character)
        for i in range(2):
            sim.spawn(
                f"threat{i}",
                **threats.random_threat(sim, seed + 3 * i, 0.6 + 0.2 * i, 0.4 * i).prop,
            )
        sim["ada"].intend(thew.Evade())
        return sim

    return start


def stand_for_a_moment(body):
    body.stand()
    body.done(body.time > 0.1)


PUSHES = [
    doing(push=(speed, way)) for speed, way in [(1.2, 0), (2.5, 0), (2.5, math.pi), (2.5, 1.6)]
]
TRAVEL = [
    doing(thew.Move(1.4)),
    doing(thew.Move(turn=5)),
    doing(thew.Move(8)),
    planned(doing(thew.Move(1.4))),
    planned(doing(thew.Move(1), scene=stairs)),
    doing(thew.Move(1), scene=lambda: thew.Scene("ice")),
]
POSTURE = [doing(thew.Posture(0.5), thew.Look((1, 2, 1)), thew.Reach("left", (0.5, 0.2, 1.2)))]
DODGES = [threatened(seed, weapon=weapon) for seed in range(3) for weapon in (None, "longsword")]
FLIGHTS = [
    doing(thew.Fly(40, 10), build="angel"),
    doing(build="angel", height=6),
]
#: For each topic, lists of trials. Each gain must change a trial in every list.
TRIALS = {
    "Sensing": [PUSHES[:1] + DODGES],
    "Balance and walking": [POSTURE + PUSHES + TRAVEL],
    "Running and jumping": [[doing(thew.Jump(0.6))]],
    "Posture": [POSTURE + PUSHES + TRAVEL],
    "Muscles and the solve": [PUSHES],
    "Flight": [FLIGHTS],
    "Skills": [[doing(thew.Pursue(stand_for_a_moment))]],
    "Darkfire": [[doing(thew.Move(14), build="demon")]],
    "Evading": [DODGES],
    "Weapons": [
        [
            armed(w, thew.Swing((1.2, 0, 1.4))),
            armed(w, thew.Thrust((1.7, 0, 1.3))),
            armed(w, thew.Guard("left")),
        ]
        for w in WEAPONS
    ],
    "Throwing": [[armed(w, thew.Throw((5, 0, 1)))] for w in WEAPONS],
    "The bind": [[armed(w, thew.Press(), thew.Press())] for w in WEAPONS],
    "The AI": [
        [armed(w, own, thew.Guard()) for own in (thew.Fight(), thew.Assist(range=True))]
        for w in WEAPONS
    ],
}
LONGEST = 8


@cache
def usual(start, second):
    """The state and the motion of a trial with the default gains, after some seconds."""
    sim = start()
    if second:
        sim.restore(usual(start, second - 1)[0])
        sim.run(1, record=False)
    return sim.snapshot(), sim["ada"].qpos.tolist()


def changes(start, name, value):
    sim = start()
    sim["ada"].set_gains(**{name: value})
    for second in range(
        1, LONGEST if start in TRAVEL or name.startswith(("fi", "fly", "press")) else 3
    ):
        sim.run(1, record=False)
        if sim["ada"].qpos.tolist() != usual(start, second)[1]:
            return True
    return False


def test_about_sixty_gains_are_public_and_each_has_a_sentence_of_its_own():
    assert 50 <= len(PUBLIC) <= 70
    for gain in PUBLIC.values():
        assert not gain.help.startswith(("Its ", "The same", "Likewise", "That ")), gain.name
        assert len(gain.help.split()) >= 6, gain.name


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_gain_that_is_set_alone_changes_a_trial(name):
    gain = PUBLIC[name]
    ends = sorted({gain.lowest, gain.highest} - {gain.default})
    for trials in TRIALS[gain.topic]:
        assert any(changes(start, name, end) for start in trials for end in ends)
