# `make generate` writes this file.
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from os import PathLike

from thew._base.checks import Json, Numbers
from thew._model.intents import Intent
from thew._skill.body import TracedBody
from thew._skill.skill import Cost, Skill

KINDS: dict[str, type[Intent]]

def intent_from_json(stored: Json) -> Intent: ...

__all__ = [
    "Assist",
    "Drop",
    "Evade",
    "Face",
    "Fight",
    "Fly",
    "Grab",
    "Guard",
    "Jump",
    "Limp",
    "Look",
    "Move",
    "Perform",
    "Posture",
    "Press",
    "Pursue",
    "Reach",
    "Roll",
    "Step",
    "Swing",
    "Throw",
    "Thrust",
]

@dataclass(frozen=True)
class Move(Intent):
    "A velocity in the character's own frame, m/s. `turn` is rad/s, positive to the left."

    forward: float = 0.0
    left: float = 0.0
    turn: float = 0.0

@dataclass(frozen=True)
class Fly(Intent):
    "Take off and fly: `forward` over the ground and `climb` in m/s, `turn` in rad/s to the left.\n\nWith none of them it hovers. Releasing it lands, as does a descent that reaches the ground."

    forward: float = 0.0
    climb: float = 0.0
    turn: float = 0.0

@dataclass(frozen=True)
class Face(Intent):
    "Point the chest at a target, stepping round as needed. It overrides `Move.turn`."

    target: str | Numbers

@dataclass(frozen=True)
class Look(Intent):
    "Point the head at a target."

    target: str | Numbers

@dataclass(frozen=True)
class Posture(Intent):
    "A stance: `crouch` from 0 to 1, and the chest's lean and twist in radians."

    crouch: float = 0.0
    lean_forward: float = 0.0
    lean_left: float = 0.0
    twist: float = 0.0

@dataclass(frozen=True)
class Reach(Intent):
    'Put the "left" or "right" hand at a target. Each hand holds a `Reach` of its own.'

    hand: str
    target: str | Numbers

@dataclass(frozen=True)
class Jump(Intent):
    "One jump, from a stand or a run, with `effort` from 0 to 1. It is released at take-off."

    effort: float = 1.0

@dataclass(frozen=True)
class Step(Intent):
    'Put the middle of the sole of "foot_l" or "foot_r" at a world `place`, x and y, with the next step. `facing` is the foot\'s angle from +x, and `duration` the time of its swing. It is released as the foot lands, and the body keeps that stance.'

    foot: str
    place: Numbers
    facing: float | None = None
    duration: float | None = None

@dataclass(frozen=True)
class Swing(Intent):
    'One cut, from a `side` of the wielder: "right", "left", "high", "low", or an angle from above, positive to the left. It steps into range if no `Move` is held, and ends with an event.'

    target: str | Numbers
    side: str | float = "right"
    effort: float = 1.0

@dataclass(frozen=True)
class Thrust(Intent):
    "One thrust with the point. Like a `Swing`, it closes the range and ends with an event."

    target: str | Numbers
    effort: float = 1.0

@dataclass(frozen=True)
class Throw(Intent):
    "Throw what is held, with the right hand if both hold something. It ends with an event."

    target: str | Numbers
    effort: float = 1.0

@dataclass(frozen=True)
class Press(Intent):
    "Cross blades with the nearest character, and lean in. It overrides `Guard`."

    effort: float = 1.0

@dataclass(frozen=True)
class Grab(Intent):
    "Take hold of a dynamic prop or a weapon, by its name. It ends with an event."

    hand: str
    target: str

@dataclass(frozen=True)
class Guard(Intent):
    "Cover a `line`, which is a side of one's own as in `Swing`. It calls back an attack."

    line: str | float = "high"

@dataclass(frozen=True)
class Drop(Intent):
    "Open one hand. If the other is on the same hilt, it takes over."

    hand: str = "right"

@dataclass(frozen=True)
class Evade(Intent):
    'Get clear. With no direction it is held, and answers whatever threat is seen.\n\nWith one it is a single act: "left", "right", "back", "forward", "down", an angle to the left of straight ahead, or a vector of forward, left and up.'

    direction: str | float | Numbers | None = None

@dataclass(frozen=True)
class Roll(Intent):
    "Go down, turn over once along the ground, and get up. It is a single act.\n\nThe direction is as in `Evade`, but level. With none, it leaves the line of a threat."

    direction: str | float | Numbers | None = None

@dataclass(frozen=True)
class Fight(Intent):
    "Hand the choice of intents to the AI, against one character or whoever is nearest."

    opponent: str | None = None

@dataclass(frozen=True)
class Assist(Intent):
    "Hand over some choices. An intent of one's own overrides the one that is chosen for it."

    _: KW_ONLY
    facing: bool = False
    range: bool = False
    guard: bool = False
    posture: bool = False
    aim: bool = False
    evasion: bool = False

@dataclass(frozen=True)
class Limp(Intent):
    "No excitation and no joint stiffness. It overrides everything else."

@dataclass(frozen=True)
class Perform(Intent):
    "Let a practised `skill` drive the body, from where it is now. `target` and `amount` are for a cost that reads them. It ends with a `performed` event, once its cost says that it is done or has failed, or its `duration` has run out. That is the practised one, unless it is given."

    skill: Skill | str | PathLike[str]
    target: str | Numbers | None = None
    amount: float | None = None
    duration: float | None = None

@dataclass(frozen=True)
class Pursue(Intent):
    "Search, as it moves, for what a `cost` wants. It needs no practice, and much of a processor. Given a skill, it searches near what that would do. A cost has 10 s to be done, unless a `duration` is given. Otherwise it is like `Perform`."

    cost: Cost | Skill | Callable[[TracedBody], object]
    target: str | Numbers | None = None
    amount: float | None = None
    duration: float | None = None
