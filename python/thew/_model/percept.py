"""What a character knows at one instant."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from thew._base.checks import Array, choose, is_among
from thew._base.columns import Column, columns_of, row_size
from thew._base.native import TICKS_PER_SECOND, core
from thew._model.presets import HUMAN, Build
from thew._model.props import PropDef
from thew._model.self_model import SelfModel
from thew._model.snapshot import Member
from thew._model.stage import Stage


class Outlook(NamedTuple):
    """What all the percepts of one hook have in common, until the cast changes."""

    own: Member
    others: tuple[Member, ...]
    props: tuple[tuple[int, PropDef], ...]
    interval: float
    #: Where each part lies in the array that the core perceives.
    channels: dict[str, Column]
    model: slice

    @classmethod
    def of(cls, own: Member, stage: Stage, interval: float) -> "Outlook":
        others = tuple(member for member in stage.cast.values() if member.id != own.id)
        props = tuple((who, d) for who, d in stage.things.values() if isinstance(d, PropDef))
        return cls(own, others, props, interval, *_layout(own.definition.body()))


@lru_cache(maxsize=256)
def _layout(body: core.Body) -> tuple[dict[str, Column], slice]:
    columns = columns_of(channel for channel in core.channels(body) if channel[-1] == "percept")
    end = row_size(columns)
    return columns, slice(end, end + core.SelfModel.packed_size(body))


class Percept(SelfModel):
    """What a hook is given. It never changes, so it can be kept, and its arrays are read-only.

    It has a character's channels, less those that a body could not know.
    """

    def __init__(self, outlook: Outlook, tick: int, values: Array) -> None:
        """`values` is read-only."""
        # Past `__setattr__`, which would add a tenth to the cost of a call to a hook.
        self.__dict__.update(_outlook=outlook, _tick=tick, _values=values)

    _outlook: Outlook
    _tick: int
    _values: Array

    @property
    def name(self) -> str:
        return self._outlook.own.definition.name

    @property
    def build(self) -> Build:
        return self._outlook.own.definition.build

    @property
    def time(self) -> float:
        return self._tick / TICKS_PER_SECOND

    @property
    def dt(self) -> float:
        """The mean time between two calls of this hook, s."""
        return self._outlook.interval

    @property
    def others(self) -> list[str]:
        """The names of the other characters that it knows of."""
        return [m.definition.name for m in self._outlook.others if m.id in self._seen[:, 0]]

    @property
    def props(self) -> list[str]:
        """Likewise of the props and the weapons."""
        return [prop.name for who, prop in self._outlook.props if who in self._seen[:, 0]]

    def see(self, target: str) -> Array:
        """Where a segment such as "bob/head", or a prop, is believed to be. "bob" is the chest."""
        row = self._row(target)
        return self.position(target.partition("/")[2] or "spine_upper") if row is None else row[2:5]

    def see_velocity(self, target: str) -> Array:
        """How it was last seen to move. A segment has the velocity of its body as a whole."""
        row = self._row(target)
        return self.com_velocity if row is None else row[5:8]

    def age(self, target: str) -> float:
        """How old that sighting is, s."""
        row = self._row(target)
        return 0.0 if row is None else float(row[8])

    @property
    def _seen(self) -> Array:
        return self._values[self._outlook.model.stop :].reshape(-1, 9)

    def _row(self, target: str) -> Array | None:
        """None for itself. What it has not seen is refused just as what does not exist."""
        if not isinstance(target, str):
            raise TypeError(f'target must be a name such as "bob/head", not {target!r}')
        props = self.props
        name, slash, part = (target, "", "") if is_among(target, props) else target.partition("/")
        name = choose(name, [self.name, *self.others, *props], "character or prop in sight")
        if name == self.name:
            return None
        owners = {
            m.definition.name: (m.id, m.definition.build._body().segment_names)
            for m in self._outlook.others
        }
        owners |= {prop.name: (who, prop.rigid.bodies) for who, prop in self._outlook.props}
        who, parts = owners[name]
        rows: dict[int, Array] = {int(row[1]): row for row in self._seen if row[0] == who}
        if not slash and name in props:
            return rows[min(rows)]
        known = {parts[link]: row for link, row in rows.items() if parts}
        return known[choose(part if slash else "spine_upper", known, "segment")]

    def _equipment(self, name: str, channel: str) -> Array:
        if channel != "position":
            raise ValueError(f"a percept has only the position of its {name}")
        return self.see(choose(f"{self.name}/{name}", self.props, "prop"))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._outlook, self._tick, self._values)

    def __deepcopy__(self, memo: object) -> "Percept":
        return self

    def __repr__(self) -> str:
        return f"<Percept of {self.name!r} at {self.time:.3f} s>"

    @cached_property
    def _native_model(self) -> core.SelfModel:
        return core.SelfModel(self._dressed(), self._values[self._outlook.model])

    def _dressed(self) -> core.Body:
        return self._outlook.own.definition.body()

    def _model(self) -> core.SelfModel:
        return self._native_model

    def _interval(self) -> float:
        return self.dt

    def _channel_names(self) -> Collection[str]:
        return self._outlook.channels

    def _read(self, channel: str) -> Array:
        part, shape = self._outlook.channels[channel]
        return self._values[part] if len(shape) == 1 else self._values[part].reshape(shape)


def _property(channel: str) -> property:
    return property(lambda percept: percept._read(channel))


# A property is found several times faster than `__getattr__` is reached.
for _channel in _layout(HUMAN)[0].keys() - {"fallen", "conscious"}:
    setattr(Percept, _channel, _property(_channel))


def _unpickled(outlook: Outlook, tick: int, values: Array) -> Percept:
    values.flags.writeable = False
    return Percept(outlook, tick, values)
