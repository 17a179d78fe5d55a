"""Sets and clears the core's intents, from the tables that a log of inputs holds."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from thew._checks import Json
from thew._intents import ASSISTS, angle_of, way_of
from thew._native import core

if TYPE_CHECKING:
    from thew._stage import Stage

#: In the core's order.
_ATTACKS = ["Swing", "Thrust", "Throw"]


def hold(intents: core.Intents, given: list[Json], stage: "Stage") -> None:
    # A guard calls back an attack, unless the two are given together.
    for intent in sorted(given, key=lambda each: each["kind"] in _ATTACKS):
        _hold(intents, intent, stage)


def _hold(intents: core.Intents, intent: Json, stage: "Stage") -> None:
    match intent["kind"]:
        case "Move":
            intents.set_move(intent["forward"], intent["left"], intent["turn"])
        case "Fly":
            intents.set_fly([intent["forward"], intent["climb"], intent["turn"]])
        case "Posture":
            leans = intent["lean_forward"], intent["lean_left"]
            intents.set_posture(intent["crouch"], *leans, intent["twist"])
        case "Face":
            intents.set_face(stage.target(intent["target"]))
        case "Look":
            intents.set_look(stage.target(intent["target"]))
        case "Reach":
            setters = {"left": intents.set_reach_left, "right": intents.set_reach_right}
            setters[intent["hand"]](stage.target(intent["target"]))
        case "Jump":
            intents.set_jump(intent["effort"])
        case "Swing" | "Thrust" | "Throw" as kind:
            target, side = stage.target(intent["target"]), angle_of(intent.get("side", 0.0))
            intents.set_attack(_ATTACKS.index(kind), target, side, intent["effort"])
        case "Guard" | "Press" as kind:
            if kind == "Guard":
                intents.set_guard(angle_of(intent["line"]))
            else:
                intents.set_press(intent["effort"])
            for attack in range(len(_ATTACKS)):
                intents.release_attack(attack)
        case "Grab":
            intents.set_grab(intent["hand"] == "right", stage.target(intent["target"]))
        case "Drop":
            intents.set_drop(intent["hand"] == "right", True)
        case "Evade":
            intents.set_evade(way_of(intent["direction"]))
        case "Roll":
            intents.set_roll(way_of(intent["direction"])[:2])
        case "Fight":
            opponent = intent["opponent"]
            intents.set_fight(-1 if opponent is None else stage.member(opponent).id)
        case "Assist":
            intents.set_assist([intent[setting] for setting in ASSISTS])
        case "Limp":
            intents.set_limp(True)
        case kind:
            raise ValueError(f"unknown intent {kind!r}")


#: By the slot that an intent holds.
RELEASES: dict[str, Callable[[core.Intents], None]] = {
    "Move": lambda intents: intents.set_move(0, 0, 0),
    "Fly": lambda intents: intents.set_fly(None),
    "Posture": lambda intents: intents.set_posture(0, 0, 0, 0),
    "Face": lambda intents: intents.set_face(None),
    "Look": lambda intents: intents.set_look(None),
    "Reach/left": lambda intents: intents.set_reach_left(None),
    "Reach/right": lambda intents: intents.set_reach_right(None),
    "Jump": lambda intents: intents.set_jump(None),
    "Swing": lambda intents: intents.release_attack(0),
    "Thrust": lambda intents: intents.release_attack(1),
    "Throw": lambda intents: intents.release_attack(2),
    "Guard": lambda intents: intents.set_guard(None),
    "Press": lambda intents: intents.set_press(None),
    "Grab/left": lambda intents: intents.set_grab(False, None),
    "Grab/right": lambda intents: intents.set_grab(True, None),
    "Drop/left": lambda intents: intents.set_drop(False, False),
    "Drop/right": lambda intents: intents.set_drop(True, False),
    "Evade": lambda intents: intents.set_evade(None),
    "Roll": lambda intents: intents.set_roll(None),
    "Fight": lambda intents: intents.set_fight(None),
    "Assist": lambda intents: intents.set_assist(None),
    "Limp": lambda intents: intents.set_limp(False),
}
