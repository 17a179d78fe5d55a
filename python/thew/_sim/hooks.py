"""Users' functions that are called as a simulation runs. What they return is an input to it."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np

from thew._base.checks import Json, number, vector
from thew._base.native import TICKS_PER_SECOND
from thew._model.intents import Intent, intent_to_json, slots_of
from thew._model.objectives import Objective, objective_to_json
from thew._model.percept import Outlook, Percept
from thew._model.rollouts import Rollouts
from thew._model.snapshot import Member
from thew._model.stage import Stage

Level: TypeAlias = Literal["policy", "objectives", "excite", "correct", "scorer"]
Function: TypeAlias = Callable[[Any], Any]

LEVELS = get_args(Level)

_NEVER = 2**62

#: The hooks that this thread is inside. One may look ahead on a copy of its simulation, and there
#: its own copy is not called, or it would look ahead in turn without end.
_inside: ContextVar[tuple[object, ...]] = ContextVar("inside", default=())


@dataclass(slots=True)
class Hook:
    member: Member
    level: Level
    function: Function
    rate: float
    #: The tick of its first call, and of its next.
    start: int
    due: int
    #: The places that a policy's last intents hold.
    slots: list[str]
    outlook: Outlook

    def to_row(self) -> tuple[Any, ...]:
        """What a pickle keeps: nothing that depends on Thew's classes or on its channels."""
        timing = self.rate, self.start, self.due
        return self.member.definition.name, self.level, self.function, *timing, self.slots

    @classmethod
    def from_row(cls, row: tuple[Any, ...], stage: Stage) -> Self:
        name, level, function, rate, start, due, slots = row
        member = stage.cast[name]
        outlook = Outlook.of(member, stage, 1 / rate)
        return cls(member, level, function, rate, start, due, slots, outlook)

    @property
    def identity(self) -> object:
        """The same for its copies."""
        function = getattr(self.function, "func", self.function)
        code = getattr(function, "__code__", None) or type(function).__qualname__
        return self.member.definition.name, self.level, code

    def first_call_after(self, tick: int) -> int:
        calls = math.floor((tick - self.start) * self.rate / TICKS_PER_SECOND) + 1
        return max(self.start + math.ceil(calls * TICKS_PER_SECOND / self.rate), tick + 1)


def _several(given: object, single: type, what: str) -> list[Any]:
    if isinstance(given, single):
        return [given]
    if type(given) is list or (isinstance(given, Iterable) and not isinstance(given, str | dict)):
        return list(given)
    raise TypeError(f"expected {what}, a list of them or None, not {given!r}")


def objectives_input(given: object) -> Json:
    objectives = [] if given is None else _several(given, Objective, "an objective")
    return {"action": "set_objectives", "objectives": list(map(objective_to_json, objectives))}


def excite_input(level: Level, given: object, member: Member) -> Json:
    field = "excitation" if level == "excite" else "correction"
    count = member.definition.body().muscle_count
    return {"action": level, field: None if given is None else vector(given, field, [count])}


class Hooks:
    """Those of one simulation: at most one for each character and level."""

    def __init__(self, stage: Stage, apply: Callable[[Json], None]) -> None:
        self._stage = stage
        self._apply = apply
        self._hooks: dict[tuple[int, Level], Hook] = {}
        #: The level of the hook that is running.
        self.calling: Level | None = None

    def __iter__(self) -> Iterator[Hook]:
        return iter(self._hooks.values())

    def add(self, member: Member, level: Level, function: object, rate: object) -> None:
        """It takes the place of the one that is there, and is first called before the next tick."""
        if not callable(function):
            given = "rollouts" if level == "scorer" else "a percept"
            raise TypeError(f"a {level} must be a function of {given}, not {function!r}")
        if not 1e-6 <= (rate := number(rate, "rate")) <= TICKS_PER_SECOND:
            raise ValueError(
                f"rate must be above 0 and at most {TICKS_PER_SECOND} calls a second, not {rate:g}"
            )
        function = function() if isinstance(function, type) else function
        if not callable(function):
            raise TypeError(f"{type(function).__name__} needs a __call__(self, percept)")
        tick, old = self._stage.native.tick(), self._hooks.get((member.id, level))
        outlook = Outlook.of(member, self._stage, 1 / rate)
        self._hooks[member.id, level] = Hook(
            member, level, function, rate, tick, tick, old.slots if old else [], outlook
        )

    def remove(self, member: Member, level: Level) -> None:
        """A policy's intents go with it."""
        if level == "scorer":
            self._stage.native.keep_rollouts(member.id, False)
        if (hook := self._hooks.pop((member.id, level), None)) and hook.slots:
            self._release(hook, hook.slots)

    def replace(self, hooks: Iterable[Hook]) -> None:
        self._hooks = {(hook.member.id, hook.level): hook for hook in hooks}

    def follow_cast(self) -> None:
        """Those of characters that have gone are dropped, and the rest are brought up to date."""
        cast = {(who, definition.name) for who, definition in self._stage.cast.values()}
        self.replace(hook for hook in self if (hook.member.id, hook.member.definition.name) in cast)
        for hook in self:
            hook.member = self._stage.cast[hook.member.definition.name]
            hook.outlook = Outlook.of(hook.member, self._stage, 1 / hook.rate)

    def follow_time(self) -> None:
        """Keep to their beats after a jump in time."""
        for hook in self:
            hook.due = hook.first_call_after(self._stage.native.tick() - 1)

    def call(self, tick: int) -> int:
        """Call those that are due, and return the tick at which one is due next."""
        while True:
            # A hook may add and remove hooks, so each pass looks afresh.
            soonest = _NEVER
            for hook in self._hooks.values():
                if hook.due <= tick:
                    break
                soonest = min(soonest, hook.due)
            else:
                return soonest
            self._call(hook, tick)

    def settle(self) -> None:
        """Call the scorers that are due. A snapshot does not hold the rollouts that they judge."""
        tick = self._stage.native.tick()
        for hook in list(self):
            if hook.level == "scorer" and hook.due <= tick and not self.calling:
                self._call(hook, tick)

    def _score(self, hook: Hook) -> int | None:
        """The best candidate, if a search has just ended."""
        native, member = self._stage.native, hook.member
        native.keep_rollouts(member.id, True)
        if (concluded := native.concluded(member.id)) is None:
            return None
        rollouts = Rollouts(self._stage, member, *concluded)
        scores = np.asarray(hook.function(rollouts))
        if scores.shape != (len(rollouts),) or scores.dtype.kind not in "fiub":
            raise ValueError(f"a scorer must return {len(rollouts)} numbers, not {scores!r}")
        return int(np.argmax(np.where(np.isnan(scores), -np.inf, scores)))

    def _call(self, hook: Hook, tick: int) -> None:
        if (identity := hook.identity) in (outer := _inside.get()):
            hook.due = hook.first_call_after(tick)
            return
        self.calling, token = hook.level, _inside.set((*outer, identity))
        try:
            if hook.level == "scorer":
                output = self._score(hook)
            else:
                values = self._stage.native.perceive(hook.member.id)
                output = hook.function(Percept(hook.outlook, tick, values))
            successor = self._hooks.get((hook.member.id, hook.level))
            if successor:
                self._take(successor, output)
        except Exception as error:
            name, time = hook.member.definition.name, tick / TICKS_PER_SECOND
            error.add_note(f"in the {hook.level} hook of {name!r}, at {time:g} s")
            raise
        finally:
            self.calling = None
            _inside.reset(token)
        # One that hands over to another has had this tick's turn.
        if successor:
            successor.due = successor.first_call_after(tick)

    def _take(self, hook: Hook, output: object) -> None:
        name = hook.member.definition.name
        if hook.level == "objectives":
            self._apply({**objectives_input(output), "character": name})
        elif hook.level in ("excite", "correct"):
            self._apply({**excite_input(hook.level, output, hook.member), "character": name})
        elif hook.level == "scorer":
            if output is not None:
                self._apply({"action": "choose", "character": name, "candidate": output})
        elif output is not None:
            stored, slots = [], []
            for intent in _several(output, Intent, "an intent"):
                stored.append(intent_to_json(intent))
                slots += slots_of(intent)
            if stored:
                self._apply({"action": "intend", "character": name, "intents": stored})
            if slots != hook.slots:
                self._release(hook, [slot for slot in hook.slots if slot not in slots])
                hook.slots = slots

    def _release(self, hook: Hook, slots: Iterable[str]) -> None:
        if slots := list(slots):
            name = hook.member.definition.name
            self._apply({"action": "release", "character": name, "slots": slots})
