"""Turns what the player holds into intents, and a drag into pushes. Nothing else reaches a body."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from thew._base.checks import Array, Json
from thew._base.geometry import rotate
from thew._base.native import TICKS_PER_SECOND
from thew._model.intent_kinds import (
    Evade,
    Face,
    Fly,
    Guard,
    Jump,
    Limp,
    Look,
    Move,
    Posture,
    Press,
    Reach,
    Roll,
    Swing,
    Thrust,
    intent_from_json,
)
from thew._model.intents import Intent, intent_to_json, slots_of
from thew._sim.character import Character
from thew._viewer.live import Live

#: The character, the segment, the point on it, and the place to which it is pulled.
Drag = tuple[str, str, Array, Array]

#: A character's name, and one of the places that its intents hold.
_Slot = tuple[str, str]

#: A tap is enough for these, which end by themselves.
_ACTS = ("Jump", "Roll", "Swing", "Thrust")

# A drag is a damped spring, for each kilogram of the body, up to a limit in m/s².
_DRAG_STIFFNESS = 7.0
_DRAG_DAMPING = 0.25
_DRAG_LIMIT = 15.0
_DRAG_TICKS = 4


def intents_of(held: dict[str, Any]) -> list[Intent]:
    makers: dict[str, Callable[[Any], Intent]] = {
        "move": lambda value: Move(*value),
        "fly": lambda value: Fly(*value),
        "crouch": Posture,
        "face": Face,
        "look": Look,
        "left": lambda target: Reach("left", target),
        "right": lambda target: Reach("right", target),
        "swing": lambda target: Swing(target, held["line"]),
        "thrust": Thrust,
    }
    flags = {"jump": Jump(), "limp": Limp(), "press": Press(), "guard": Guard(held["line"])}
    forward, left, _ = (0, 0, 0) if held["move"] is None else held["move"]
    flags |= {
        "evade": Evade(),
        "roll": Roll(math.atan2(left, forward) if forward or left else None),
    }
    intents: list[Intent] = [intent for key, intent in flags.items() if held[key]]
    return intents + [make(held[key]) for key, make in makers.items() if held[key] is not None]


def _pull(character: Character, segment: str, point: Array, goal: Array) -> Array:
    arm = rotate(character.orientation(segment), point)
    twist = character.jacobian(segment) @ character.velocity
    stretch = goal - character.position(segment) - arm
    pull = _DRAG_STIFFNESS * stretch - _DRAG_DAMPING * twist[:3]
    force: Array = character.mass * pull * min(1, _DRAG_LIMIT / (np.linalg.norm(pull) + 1e-9))
    return force


class Player:
    """A held intent overrides a script's of the same kind, which comes back on its release.

    Who holds what is read from the log alone, so it is right after a rewind or a continuation.
    """

    def __init__(self, live: Live) -> None:
        self._live = live
        self._held: dict[_Slot, Intent] = {}
        self._scripted: dict[_Slot, Intent] = {}
        self._read = 0
        self._note(live.history)

    def play(self, ticks: int, name: str, intents: list[Intent], drag: Drag | None) -> None:
        """Advance with exactly these of the player's intents held, by the character `name`."""
        self._hold({(name, slots_of(intent)[0]): intent for intent in intents})
        if drag is None:
            self._live.advance(ticks)
            return
        who, segment, point, goal = drag
        character = self._live.simulation[who]
        for done in range(0, ticks, _DRAG_TICKS):
            part = min(_DRAG_TICKS, ticks - done)
            force = _pull(character, segment, point, goal)
            character.push(segment, force, part / TICKS_PER_SECOND, point=point)
            self._live.advance(part)

    def _note(self, changes: list[Json]) -> None:
        for change in changes:
            given = {slots_of(i)[0]: i for i in map(intent_from_json, change.get("intents", []))}
            owner = self._held if change.get("by") == "player" else self._scripted
            for slot in [*change.get("slots", []), *given]:
                key = (change["character"], slot)
                self._held.pop(key, None)
                owner.pop(key, None)
                if slot in given:
                    owner[key] = given[slot]

    def _hold(self, wanted: dict[_Slot, Intent]) -> None:
        def intend(name: str, intent: Intent, **mark: str) -> None:
            change = {"action": "intend", "character": name, "intents": [intent_to_json(intent)]}
            self._live.apply({**change, **mark})

        self._note(self._live.inputs[self._read :])
        self._read = len(self._live.inputs)
        for name, slot in [key for key in self._held if key not in wanted]:
            if slot in _ACTS:
                del self._held[name, slot]
            elif scripted := self._scripted.get((name, slot)):
                intend(name, scripted)
            else:
                self._live.apply(
                    {"action": "release", "character": name, "slots": [slot], "by": "player"}
                )
        for key, intent in wanted.items():
            if key not in self._held or (self._held[key] != intent and key[1] not in _ACTS):
                intend(key[0], intent, by="player")
