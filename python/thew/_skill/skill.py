"""`thew.Cost` and `thew.Skill`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from thew._base.checks import about, flag
from thew._base.files import open_ordinary, output_path, replacing, user_path
from thew._base.native import core
from thew._skill.body import TracedBody
from thew._skill.report import PracticeReport


class Wish:
    """What a cost and a skill have in common. Two are equal if all their content is."""

    _native: core.Skill

    @property
    def name(self) -> str:
        return self._native.name

    @property
    def terms(self) -> list[str]:
        """The names of what it wants, in the order of the channel `cost_terms`."""
        return [name for name, is_manner in self._native.terms if not is_manner]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wish) and other._native.id == self._native.id

    def __hash__(self) -> int:
        return hash(self._native.id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}, which wants {', '.join(self.terms)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return wish_from_bytes, (self._to_bytes(),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _to_json(self) -> str:
        return SkillId(self)

    def _to_bytes(self) -> bytes:
        return self._native.to_bytes("")


class SkillId(str):
    """The core knows a skill by this, for as long as anything holds the skill. So this does."""

    __slots__ = ("wish",)
    wish: Wish

    def __new__(cls, wish: Wish) -> Self:
        made = super().__new__(cls, wish._native.id)
        made.wish = wish
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return SkillId, (self.wish,)


class Cost(Wish):
    """What a body should want, as a `function` of a `TracedBody`. That is called only once.

    Unless `manners` is false, it also prefers ease, soft landings and no harm to itself. If the
    mirror image of a good movement is as good, `symmetric` halves the practice. The policy is then
    told nothing of the time, the place, the target or the amount but what `cue` gives it.
    """

    def __init__(
        self,
        function: Callable[[TracedBody], object],
        *,
        name: str | None = None,
        manners: bool = True,
        symmetric: bool = False,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a Cost needs a function of a body, not {function!r}")
        name = getattr(function, "__name__", "cost") if name is None else name
        if function(body := TracedBody()) is not None:
            raise TypeError(f"{name} must return nothing; it says what it wants with body.want")
        with about(name):
            options = flag(manners, "manners"), flag(symmetric, "symmetric")
            self._native = body._builder.finish(name, *options)


class Skill(Wish):
    """A practised policy, with its cost. `thew.practise` makes one, and this opens its file."""

    _report: PracticeReport | None = None

    def __init__(self, path: str | os.PathLike[str]) -> None:
        path = user_path(path)
        with open_ordinary(path, core.LARGEST_SKILL) as file, about(path):
            self._read(file.read())
            if not self._native.is_practised:
                raise ValueError("it holds a cost that has not been practised")

    @property
    def report(self) -> PracticeReport | None:
        """How its practice went, if that is known."""
        return self._report

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.skill` file. If that fails, a file that was there stays whole."""
        with replacing(skill_path(path)) as file:
            file.write(self._to_bytes())

    def _to_bytes(self) -> bytes:
        return self._native.to_bytes(self._report._to_text() if self._report else "")

    def _read(self, data: bytes) -> None:
        self._native, notes = core.open_skill(data)
        try:
            self._report = PracticeReport._from_text(notes) if notes else None
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            raise ValueError(f"the skill is damaged at its report ({error})") from None


def skill_path(path: object) -> Path:
    return output_path(path, ".skill", ".safetensors")


def wish_of(native: core.Skill) -> Wish:
    made = object.__new__(Skill if native.is_practised else Cost)
    made._native = native
    return made


def wish_from_bytes(data: bytes) -> Wish:
    skill = object.__new__(Skill)
    skill._read(data)
    return skill if skill._native.is_practised else wish_of(skill._native)


def as_wish(given: Any, takes_cost: bool) -> Wish:
    """From one of them, a skill's path, or where a cost will do its function."""
    if isinstance(given, Wish | SkillId):
        return given if isinstance(given, Wish) else given.wish
    if isinstance(given, str | os.PathLike):
        return Skill(given)
    if callable(given) and takes_cost:
        return Cost(given)
    wanted = "a Cost, its function or a Skill" if takes_cost else "a Skill or its file"
    raise TypeError(f"expected {wanted}, not {given!r}")
