"""A character in a running simulation."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from thew._channels import Channels
from thew._checks import Array, Numbers, about, choose, number, vector
from thew._intents import KINDS, Intent, intent_to_json, kind_of, slots_of
from thew._native import core
from thew._parameters import checked
from thew._presets import HUMAN, Build, Controller
from thew._snapshot import Member

if TYPE_CHECKING:
    from thew._simulation import Simulation

_CHANNELS = {row[0]: index for index, row in enumerate(core.channels(HUMAN))}


def push_input(
    segments: list[str], segment: object, force: object, duration: object, at: object, point: object
) -> dict[str, Any]:
    """The checked fields of a push."""
    with about("push"):
        if (seconds := number(duration, "duration")) <= 0:
            raise ValueError(f"duration must be above zero, not {seconds:g}")
        return {
            "action": "push",
            "segment": choose(segment, segments, "segment"),
            "force": vector(force, "force"),
            "duration": seconds,
            "at": number(at, "at"),
            "point": vector(point, "point"),
        }


class Character(Channels):
    """Get one with `sim["name"]`. Its arrays are copies of the present state."""

    def __init__(self, simulation: "Simulation", name: str) -> None:
        self._simulation = simulation
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    @property
    def build(self) -> Build:
        return self._member().entrance.build

    @property
    def controller(self) -> Controller:
        """The gains in use now."""
        who, entrance = self._member()
        return Controller(entrance.controller, **self._simulation._stage.native.gains(who))

    @property
    def mass(self) -> float:
        return self.build.mass

    @property
    def segment_names(self) -> list[str]:
        return self.build._body().segment_names

    @property
    def joint_names(self) -> list[str]:
        """The order of `q`, `qd` and `torque`."""
        return self.build._body().joint_names

    @property
    def muscle_names(self) -> list[str]:
        """The order of `excitation`, `activation` and `fatigue`. Joint i has 2i and 2i + 1."""
        return self.build._body().muscle_names

    @property
    def fallen(self) -> bool:
        """Whether its hips or its head are down."""
        return bool(self._read("fallen"))

    def jacobian(self, segment: str) -> Array:
        """From `root_velocity` and `qd`, joined, to a segment's velocity and angular velocity."""
        return self._simulation._stage.native.jacobian(self._member().id, self._segment(segment))

    def intend(self, *intents: Intent) -> None:
        """Hold these intents until they are released, or replaced by others of their kind."""
        for intent in intents:
            if isinstance(intent, type):
                name = kind_of(intent)
                raise TypeError(f"intend takes an intent, such as {name}(...), not its class")
        self._apply(action="intend", intents=[intent_to_json(intent) for intent in intents])

    def release(self, *intents: Intent | type[Intent]) -> None:
        """Let go of these kinds of intent, or of all. A `Reach` itself frees only its own hand."""
        slots = [slot for intent in intents or KINDS.values() for slot in slots_of(intent)]
        self._apply(action="release", slots=slots)

    def push(
        self,
        segment: str,
        force: Numbers,
        duration: float = 0.1,
        *,
        at: float | None = None,
        point: Numbers = (0, 0, 0),
    ) -> None:
        """Apply a world-frame force, N, from now or from the simulation time `at`.

        `point` is its offset from the segment's centre of mass, in the segment's frame.
        """
        start = self._simulation.time if at is None else at
        self._apply(**push_input(self.segment_names, segment, force, duration, start, point))

    def set_gains(self, controller: Controller | str | None = None, **gains: float) -> None:
        """Change some gains, after taking on all of `controller`'s if one is given."""
        base = {} if controller is None else Controller(controller)._numbers()
        self._apply(action="set_gains", gains={**base, **checked("controller", gains)})

    def set_strength(self, name: str, strength: float) -> None:
        """Scale the torque of one muscle, or of both of a joint's. 1 is as built."""
        joints, muscles = self.joint_names, self.muscle_names
        name = choose(name, joints + muscles, "joint or muscle")
        chosen = muscles[2 * joints.index(name) :][:2] if name in joints else [name]
        self._apply(action="set_strength", muscles=chosen, strength=number(strength, "strength"))

    def excite(self, excitation: Numbers | None) -> None:
        """Bypass the controller and hold one excitation for each muscle. None hands back to it."""
        if excitation is not None:
            excitation = vector(excitation, "excitation", [len(self.muscle_names)])
        self._apply(action="excite", excitation=excitation)

    def __repr__(self) -> str:
        return f"<Character {self._name!r}>"

    def _member(self) -> Member:
        if member := self._simulation._stage.cast.get(self._name):
            return member
        raise ValueError(f"character {self._name!r} is no longer in the simulation")

    def _apply(self, **change: Any) -> None:
        self._member()
        self._simulation._apply({**change, "character": self._name})

    def _channel_names(self) -> Collection[str]:
        return _CHANNELS

    def _read(self, channel: str) -> Array:
        return self._simulation._stage.native.read(self._member().id, _CHANNELS[channel])
