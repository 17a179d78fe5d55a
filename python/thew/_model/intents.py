"""What every kind of intent has in common. The core's abilities declare the kinds."""

from dataclasses import dataclass
from typing import ClassVar

from thew._base.checks import Json, about
from thew._base.native import core
from thew._skill.skill import SkillId, as_wish

#: The names of each kind's fields.
FIELDS = {kind: [row[0] for row in rows] for kind, (_, rows) in core.intent_kinds().items()}
#: For each kind that has a skill or a cost, the name and the type of that field.
SKILL_FIELDS = {
    kind: (name, sort)
    for kind, (_, rows) in core.intent_kinds().items()
    for name, sort, *_ in rows
    if sort in ("skill", "cost")
}


@dataclass(frozen=True)
class Intent:
    #: The name of its kind, which a user's subclass keeps.
    _kind: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        cls._kind = cls._kind or cls.__name__

    def __post_init__(self) -> None:
        kept = {}
        if self._kind in SKILL_FIELDS:
            name, sort = SKILL_FIELDS[self._kind]
            with about(self._kind):
                kept[name] = self.__dict__[name] = as_wish(self.__dict__[name], sort == "cost")
        fields = core.checked_intent(intent_to_json(self))
        del fields["kind"]
        self.__dict__.update(fields | kept)


def kind_of(intent: object) -> str:
    """The name of the kind of an intent or of its class."""
    if isinstance(intent, Intent) or (isinstance(intent, type) and issubclass(intent, Intent)):
        return intent._kind
    raise TypeError(f"expected an intent ({', '.join(FIELDS)}), not {intent!r}")


def slots_of(intent: object) -> list[str]:
    """The places that an intent holds, or that any of its class could."""
    kind = kind_of(intent)
    if "hand" not in FIELDS[kind]:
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
    for name in FIELDS[kind]:
        stored[name] = intent.__dict__[name]
    if kind in SKILL_FIELDS:
        stored[SKILL_FIELDS[kind][0]] = SkillId(intent.__dict__[SKILL_FIELDS[kind][0]])
    return stored
