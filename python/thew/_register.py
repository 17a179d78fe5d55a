"""The names that are taken in a scene or a simulation, and the limits on their number."""

from collections import Counter
from collections.abc import Iterable

from thew._checks import fold
from thew._designs import Design
from thew._entrance import Entrance

#: What one of each sort is called, what several are, and how many there can be.
_CHARACTER = "character", "characters", 1000
_THING = "prop or a joint", "props and joints", 5000


class Register:
    def __init__(self, present: Iterable[Entrance | Design] = ()) -> None:
        self._taken: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        for each in present:
            self.enter(each)

    def enter(self, newcomer: Entrance | Design) -> None:
        """It needs a name of its own, and must not be one too many."""
        sort, plural, most = _CHARACTER if isinstance(newcomer, Entrance) else _THING
        if other := self._taken.get(key := fold(newcomer.name)):
            raise ValueError(f"there is already a {other}")
        # Equipment comes and goes with its character.
        counts = "/" not in newcomer.name
        if counts and self._counts[sort] == most:
            raise ValueError(f"a scene holds at most {most} {plural}")
        self._taken[key] = f"{sort} named {newcomer.name!r}"
        self._counts[sort] += counts
