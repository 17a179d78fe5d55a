"""What happened in a simulation."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from thew._base.checks import Json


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
