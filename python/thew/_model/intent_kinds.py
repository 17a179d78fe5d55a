"""A class for each kind of intent, made from what its ability declares."""

import dataclasses
from typing import Any

from thew._base.checks import Json
from thew._base.native import core
from thew._model.intents import SKILL_FIELDS, Intent
from thew._skill.skill import wish_of

#: For each type of field, what a user may give.
_ANNOTATIONS = {
    "number": "float",
    "maybe_number": "float | None",
    "flag": "bool",
    "hand": "str",
    "foot": "str",
    "side": "str | float",
    "direction": "str | float | Numbers | None",
    "place": "Numbers",
    "target": "str | Numbers",
    "prop": "str",
    "character": "str | None",
    "maybe_target": "str | Numbers | None",
    "skill": "Skill | str | PathLike[str]",
    "cost": "Cost | Skill | Callable[[TracedBody], object]",
}


def _made(name: str, text: str, rows: list[list[Any]]) -> type[Intent]:
    fields = []
    for field, kind, _, is_required, default in rows:
        given = {} if is_required else {"default": default}
        options = dataclasses.field(kw_only=kind == "flag", **given)
        fields.append((field, _ANNOTATIONS[kind], options))
    made = dataclasses.make_dataclass(name, fields, bases=(Intent,), frozen=True)
    made.__doc__, made.__module__ = text, "thew"
    return made


KINDS = {name: _made(name, *described) for name, described in core.intent_kinds().items()}
globals().update(KINDS)
__all__ = list(KINDS)


def intent_from_json(stored: Json) -> Intent:
    """Any skill in it is a `Skill` or a `Cost`."""
    fields = core.checked_intent(stored)
    if fields["kind"] in SKILL_FIELDS:
        name, _ = SKILL_FIELDS[fields["kind"]]
        fields[name] = wish_of(core.skill_with_id(fields[name]))
    return KINDS[fields.pop("kind")](**fields)
