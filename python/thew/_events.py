"""The core's events, with names in place of their numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from thew._checks import Json
from thew._designs import Design, PropDesign
from thew._entrance import Entrance
from thew._scene import Scene
from thew._terrain import surfaces_of

#: For each kind, the names of its vector and its figures, and then those of its parties.
_KINDS = {
    "step": ("position length", ""),
    "fall": ("position speed", ""),
    "push": ("force duration", ""),
    "stagger": ("position speed", ""),
    "knockback": ("velocity speed", ""),
    "slip": ("position needed friction surface", ""),
    "jump": ("velocity height", ""),
    "landing": ("position speed flight", ""),
    "injury": ("position severity", ""),
    "swing": ("position speed", "body"),
    "thrust": ("position speed", "body"),
    "throw": ("velocity speed", "body"),
    "grab": ("position", "body"),
    "drop": ("position", "body"),
    "disarm": ("position load", "body"),
    "parry": ("position yielded", "body other"),
    "guard_collapse": ("position yielded", "body other"),
    "bind": ("position force", "body other"),
    "near_miss": ("position gap", "body other"),
    "hit": ("position impulse closing_speed sliding_speed energy", "body other"),
    "lapse": ("position reason", ""),
    "knockout": ("position", ""),
    "break": ("position force", ""),
    "enter": ("position", "trigger"),
    "leave": ("position", "trigger"),
    "evade": ("travel movement", ""),
    "damage": ("position damage plate size", ""),
    "stall": ("position airspeed", ""),
    "burnout": ("position", ""),
    "give_way": ("position force bearing surface", ""),
}
_PARTS = {-1: "segment", -2: "edge", -3: "point", -4: "flat", -5: "terrain", -6: "plate"}
_MOVEMENTS = ["flinch", "slip", "weave", "duck", "sidestep", "retreat"]
_DAMAGES = ["dent", "crack", "puncture", "buckle", "strap", "shed"]
_LAPSES = ["its hands held nothing for it", "its target had gone"]

Known = Mapping[int, Entrance | Design]


@dataclass(frozen=True)
class Event:
    """Something that happened. Its own figures can also be read as attributes.

    If no character is involved, `character` is the name of the prop or the joint.
    """

    time: float
    kind: str
    character: str
    #: That character's, or None.
    segment: str | None
    #: They depend on its `kind`. [scripting.md](scripting.md) lists both.
    figures: dict[str, Any]

    @classmethod
    def _from_json(cls, stored: Json) -> Self:
        figures = {k: tuple(v) if np.ndim(v) else v for k, v in stored["figures"].items()}
        return cls(**{**stored, "figures": figures})

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["figures"][name]
        except KeyError:
            raise AttributeError(f"this event has no figure {name!r}") from None


def plain_event(time: float, kind: str, name: str, segment: str | None, figures: Json) -> Json:
    return {"time": time, "kind": kind, "character": name, "segment": segment, "figures": figures}


def _bodies(owner: Entrance | Design) -> list[str]:
    if isinstance(owner, Entrance):
        return owner.build._body().segment_names
    return owner.rigid.bodies if isinstance(owner, PropDesign) else []


def body_name(known: Known, who: int, link: int) -> str:
    """Such as "bob/head", "ada/weapon", "post", "terrain" or "fallen plate"."""
    if who < 0:
        return "fallen plate" if link else "terrain"
    bodies = _bodies(known[who])
    return known[who].name + (f"/{bodies[link]}" if bodies else "")


def body_names(known: Known) -> list[str]:
    """Those of all the segments, and of the bodies of attached models."""
    return [f"{owner.name}/{body}" for owner in known.values() for body in _bodies(owner)]


def part_name(known: Known, who: int, part: int) -> str:
    owner = known.get(who)
    if part >= 0 and isinstance(owner, Entrance):
        return owner.plate_names[part]
    if part < 0 or not isinstance(owner, PropDesign):
        return _PARTS[part]
    return owner.part_names[part] if part < len(owner.part_names) else "body"


def event_json(native: tuple[Any, ...], known: Known, scene: Scene) -> Json:
    kind, time, who, link, vector, values, parties = native
    names, roles = (text.split() for text in _KINDS[kind])
    figures = dict(zip(names, [vector, *values], strict=False))
    for role, (party, party_link, _) in zip(roles, parties, strict=False):
        figures[role] = body_name(known, party, party_link)
    if kind == "hit":
        for role, (party, _, part) in zip(["part", "other_part"], parties, strict=True):
            figures[role] = part_name(known, party, part)
    elif kind in ("slip", "give_way"):
        labels = dict(enumerate(each._label for each in surfaces_of(scene.ground, scene.terrain)))
        figures["surface"] = labels.get(int(figures["surface"]), "an attached model")
    elif kind == "evade":
        figures["movement"] = _MOVEMENTS[int(figures["movement"])]
    elif kind == "damage":
        figures["damage"] = _DAMAGES[int(figures["damage"])]
        figures["plate"] = part_name(known, who, int(figures["plate"]))
    elif kind == "lapse":
        figures["reason"] = _LAPSES[int(figures["reason"])]
    bodies = _bodies(known[who])
    return plain_event(time, kind, known[who].name, bodies[link] if bodies else None, figures)
