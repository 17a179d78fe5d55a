"""What a character can be asked to do. Intents of different kinds hold together."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import ClassVar, TypeAlias

import numpy as np

from thew._checks import (
    Array,
    Json,
    Numbers,
    about,
    arguments_of,
    choose,
    flag,
    fold,
    number,
    radians,
    vector,
    within,
)

#: A world point, or a segment such as "bob/head" or a prop, which is followed as it moves.
Target: TypeAlias = str | Numbers

_HANDS = {
    "left": "left",
    "l": "left",
    "hand_l": "left",
    "right": "right",
    "r": "right",
    "hand_r": "right",
}

#: Where a cut comes from, or which way a guard is turned. Angles run from above to the left.
_SIDES = {"high": 0.0, "left": math.pi / 2, "right": -math.pi / 2, "low": math.pi}
#: rad/s. Anything faster is surely in degrees.
_FASTEST_TURN = 4 * math.pi


def _side(value: object, field: str) -> str | float:
    if isinstance(value, str):
        return choose(value, _SIDES, field)
    return radians(value, field)


#: Forward, left and up.
_WAYS = {
    "left": (0.0, 1.0, 0.0),
    "right": (0.0, -1.0, 0.0),
    "back": (-1.0, 0.0, 0.0),
    "forward": (1.0, 0.0, 0.0),
    "down": (0.0, 0.0, -1.0),
}


def _way(value: object) -> str | float | Numbers | None:
    if value is None or isinstance(value, str):
        return value if value is None else choose(value, _WAYS, "direction")
    if not np.iterable(value):
        return _side(value, "direction")
    way = vector(value, "direction")
    if way[2] > 0 or math.hypot(*way) < 1e-9:
        raise ValueError(f"direction must point level or downward, not {way}")
    return way


def way_of(direction: str | float | Numbers | None) -> Array:
    """Of unit length, or zero for none."""
    if direction is None:
        return np.zeros(3)
    if isinstance(direction, str):
        return np.array(_WAYS[direction])
    if isinstance(direction, int | float):
        return np.array([math.cos(direction), math.sin(direction), 0])
    way: Array = np.divide(direction, math.hypot(*direction))
    return way


def angle_of(side: str | float) -> float:
    return _SIDES[side] if isinstance(side, str) else side


def hand_of(name: object) -> str:
    """ "left" or "right"."""
    if isinstance(name, str) and fold(name) in _HANDS:
        return _HANDS[fold(name)]
    return choose(name, ["left", "right"], "hand")


def _target(value: object, field: str) -> Target:
    return value if isinstance(value, str) else vector(value, field)


def _opponent(value: object, field: str) -> str | None:
    if not isinstance(value, str | None):
        raise TypeError(f"{field} must be a character's name, not {value!r}")
    return value


def _turn(value: object, field: str) -> float:
    if abs(rate := number(value, field)) > _FASTEST_TURN:
        raise ValueError(f"{field} is in radians a second and cannot be {rate:g}")
    return rate


#: The fields of `Assist`, in the core's order.
ASSISTS = ("facing", "range", "guard", "posture", "aim", "evasion")
#: A field's name means the same in every kind of intent.
_CHECKS: dict[str, Callable[[object, str], object]] = {
    "hand": lambda value, _: hand_of(value),
    "direction": lambda value, _: _way(value),
    "target": _target,
    **dict.fromkeys(["foot", "place", "duration"], lambda v, _: v),
    "opponent": _opponent,
    "turn": _turn,
    **dict.fromkeys(["forward", "left", "climb"], number),
    **dict.fromkeys(["side", "line"], _side),
    **dict.fromkeys(["effort", "crouch"], lambda value, field: within(value, field, 0, 1)),
    **dict.fromkeys(["lean_forward", "lean_left", "twist"], partial(radians, most=3.15)),
    **dict.fromkeys(ASSISTS, lambda v, _: v),
}


@dataclass(frozen=True)
class Intent:
    #: The name of its kind, which a user's subclass keeps.
    _kind: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        cls._kind = cls._kind or cls.__name__

    def __post_init__(self) -> None:
        values = self.__dict__
        try:
            for name in _FIELDS[self._kind]:
                values[name] = _CHECKS[name](values[name], name)
        except (TypeError, ValueError):
            with about(self._kind):
                raise


@dataclass(frozen=True)
class Move(Intent):
    """A velocity in the character's own frame, m/s. `turn` is rad/s, positive to the left."""

    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0


@dataclass(frozen=True)
class Fly(Intent):
    """Take off and fly: `forward` over the ground and `climb` in m/s, `turn` in rad/s to the left.

    With none of them it hovers. Releasing it lands, as does a descent that reaches the ground.
    """

    forward: float = 0.0
    climb: float = 0.0
    turn: float = 0.0


@dataclass(frozen=True)
class Face(Intent):
    """Point the chest at a target, stepping round as needed. It overrides `Move.turn`."""

    target: Target


@dataclass(frozen=True)
class Look(Intent):
    """Point the head at a target."""

    target: Target


@dataclass(frozen=True)
class Posture(Intent):
    """A stance: `crouch` from 0 to 1, and the chest's lean and twist in radians."""

    crouch: float = 0.0
    lean_forward: float = 0.0
    lean_left: float = 0.0
    twist: float = 0.0


@dataclass(frozen=True)
class Reach(Intent):
    """Put the "left" or "right" hand at a target. Each hand holds a `Reach` of its own."""

    hand: str
    target: Target


@dataclass(frozen=True)
class Jump(Intent):
    """One jump, from a stand or a run, with `effort` from 0 to 1. It is released at take-off."""

    effort: float = 1.0


@dataclass(frozen=True)
class Swing(Intent):
    """One cut, from a `side` of the wielder: "right", "left", "high", "low", or an angle from
    above, positive to the left. It steps into range if no `Move` is held, and ends with an event.
    """

    target: Target
    side: str | float = "right"
    effort: float = 1.0


@dataclass(frozen=True)
class Thrust(Intent):
    """One thrust with the point. Like a `Swing`, it closes the range and ends with an event."""

    target: Target
    effort: float = 1.0


@dataclass(frozen=True)
class Guard(Intent):
    """Cover a `line`, which is a side of one's own as in `Swing`. It calls back an attack."""

    line: str | float = "high"


@dataclass(frozen=True)
class Press(Intent):
    """Cross blades with the nearest character, and lean in. It overrides `Guard`."""

    effort: float = 1.0


@dataclass(frozen=True)
class Grab(Intent):
    """Take hold of a dynamic prop or a weapon, by its name. It ends with an event."""

    hand: str
    target: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.target, str):
            raise TypeError(f"Grab: target must be the name of a prop, not {self.target!r}")


@dataclass(frozen=True)
class Drop(Intent):
    """Open one hand. If the other is on the same hilt, it takes over."""

    hand: str = "right"


@dataclass(frozen=True)
class Throw(Intent):
    """Throw what is held, with the right hand if both hold something. It ends with an event."""

    target: Target
    effort: float = 1.0


@dataclass(frozen=True)
class Evade(Intent):
    """Get clear. With no direction it is held, and answers whatever threat is seen.

    With one it is a single act: "left", "right", "back", "forward", "down", an angle to the left of
    straight ahead, or a vector of forward, left and up.
    """

    direction: str | float | Numbers | None = None


@dataclass(frozen=True)
class Roll(Intent):
    """Go down, turn over once along the ground, and get up. It is a single act.

    The direction is as in `Evade`, but level. With none, it leaves the line of a threat.
    """

    direction: str | float | Numbers | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if way_of(self.direction)[2] != 0:
            raise ValueError(f"Roll: direction must be level, not {self.direction!r}")


@dataclass(frozen=True)
class Fight(Intent):
    """Hand the choice of intents to the AI, against one character or whoever is nearest."""

    opponent: str | None = None


@dataclass(frozen=True, kw_only=True)
class Assist(Intent):
    """Hand over some choices. An intent of one's own overrides the one that is chosen for it."""

    facing: bool = False
    range: bool = False
    guard: bool = False
    posture: bool = False
    aim: bool = False
    evasion: bool = False


@dataclass(frozen=True)
class Limp(Intent):
    """No excitation and no joint stiffness. It overrides everything else."""


@dataclass(frozen=True)
class Step(Intent):
    foot: str
    place: object
    facing: object = None
    duration: object = None


KINDS: dict[str, type[Intent]] = {
    kind.__name__: kind
    for kind in (
        Move,
        Fly,
        Face,
        Look,
        Posture,
        Reach,
        Jump,
        Swing,
        Thrust,
        Guard,
        Press,
        Grab,
        Drop,
        Throw,
        Evade,
        Roll,
        Fight,
        Assist,
        Limp,
        Step,
    )
}
_FIELDS = {name: [field.name for field in fields(kind)] for name, kind in KINDS.items()}


def kind_of(intent: object) -> str:
    """The name of the kind of an intent or of its class."""
    if isinstance(intent, Intent) or (isinstance(intent, type) and issubclass(intent, Intent)):
        return intent._kind
    raise TypeError(f"expected an intent ({', '.join(KINDS)}), not {intent!r}")


def slots_of(intent: object) -> list[str]:
    """The places that an intent holds, or that any of its class could."""
    kind = kind_of(intent)
    if "hand" not in _FIELDS[kind]:
        return [kind]
    hands = ["left", "right"] if isinstance(intent, type) else [vars(intent)["hand"]]
    return [f"{kind}/{hand}" for hand in hands]


def intent_to_json(intent: Intent) -> Json:
    if isinstance(intent, list | tuple):
        raise TypeError("expected an intent, not a list; give several as in intend(*intents)")
    kind = kind_of(intent)
    if isinstance(intent, type):
        raise TypeError(f"expected an intent, such as {kind}(...), not its class")
    stored = {"kind": kind}
    for name in _FIELDS[kind]:
        stored[name] = intent.__dict__[name]
    return stored


def intent_from_json(stored: Json, other_keys: Sequence[str] = ()) -> Intent:
    """`other_keys` are not in `stored`, but are offered for a misspelt one."""
    arguments = dict(stored)
    kind = KINDS[choose(arguments.pop("kind"), KINDS, "intent")]
    return kind(**arguments_of(kind, arguments, other_keys))
