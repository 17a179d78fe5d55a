"""A character in a running simulation."""

from collections.abc import Collection, Iterable
from typing import Any

from thew._base.checks import (
    Array,
    Numbers,
    about,
    choose,
    flag,
    number,
    positive,
    table,
    vector,
    within,
)
from thew._base.native import TICKS_PER_SECOND, core
from thew._model.armour import Armour
from thew._model.intent_kinds import KINDS
from thew._model.intents import Intent, intent_to_json, slots_of
from thew._model.objectives import Objective
from thew._model.percept import Outlook, Percept
from thew._model.presets import HUMAN, Build, Controller, Source
from thew._model.self_model import SelfModel
from thew._model.snapshot import Member
from thew._sim.hooks import Function, Level, excite_input, objectives_input
from thew._sim.owner import Owner
from thew._sim.prop import Prop

_CHANNELS = {row[0]: index for index, row in enumerate(core.channels(HUMAN))}


def push_input(
    segments: list[str], segment: object, force: object, duration: object, at: object, point: object
) -> dict[str, Any]:
    """The checked fields of a push."""
    with about("push"):
        return {
            "action": "push",
            "segment": choose(segment, segments, "segment"),
            "force": vector(force, "force"),
            "duration": positive(duration, "duration"),
            "at": number(at, "at"),
            "point": vector(point, "point"),
        }


def injury_input(segments: list[str], segment: object, severity: object) -> dict[str, Any]:
    """The checked fields of an injury."""
    with about("injure"):
        return {
            "action": "injure",
            "segment": choose(segment, segments, "segment"),
            "severity": within(severity, "severity", 0, 1),
        }


class Character(SelfModel):
    """Get one with `sim["name"]`. Its arrays are copies of the present state."""

    def __init__(self, simulation: Owner, name: str) -> None:
        self._simulation = simulation
        self._name = name

    @property
    def name(self) -> str:
        return self._name

    @property
    def build(self) -> Build:
        return self._member().definition.build

    @property
    def controller(self) -> Controller:
        """The gains in use now."""
        who, definition = self._member()
        return Controller(definition.controller, **self._simulation._stage.native.gains(who))

    @property
    def armour(self) -> Armour | None:
        """Its suit in its present condition, as a value to save or to put on another."""
        if (suit := self._member().definition.armour) is None:
            return None
        return Armour(suit, condition=self._simulation._stage.native.condition(self._member().id))

    @property
    def plate_names(self) -> list[str]:
        """The order of `plate_poses`, `plate_condition` and `plate_loads`."""
        return self._member().definition.plate_names

    @property
    def percept(self) -> Percept:
        """What a hook would be given now."""
        stage, member = self._simulation._stage, self._member()
        outlook = Outlook.of(member, stage, 1 / TICKS_PER_SECOND)
        return Percept(outlook, stage.native.tick(), stage.native.perceive(member.id))

    def intend(self, *intents: Intent) -> None:
        """Hold these intents until they are released, or replaced by others of their kind."""
        self._apply(action="intend", intents=[intent_to_json(intent) for intent in intents])

    def release(self, *intents: Intent | type[Intent]) -> None:
        """Let go of these kinds of intent, or of all. One that names a hand frees only that."""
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
        checked = Controller("skilled", **gains)
        names = table(gains, checked.fields(), "gain")
        self._apply(
            action="set_gains", gains=base | {name: checked._values[name] for name in names}
        )

    def set_strength(self, name: str, strength: float) -> None:
        """Scale the torque of one muscle, or of both of a joint's. 1 is as built."""
        self._apply(action="set_strength", muscles=[name], strength=number(strength, "strength"))

    def injure(self, segment: str, severity: float) -> None:
        """Set a segment's injury, from 0 for none to 1.

        The muscles of the joints at both its ends lose that share of their strength, and the
        planner spares a leg that hurts.
        """
        self._apply(**injury_input(self.segment_names, segment, severity))

    def suppress(self, suppressed: bool = True) -> None:
        """Put out its darkfire, or with False let it burn again."""
        self._apply(action="suppress", suppressed=flag(suppressed, "suppressed"))

    def wear(self, armour: Source | Armour | None) -> None:
        """Change into a suit, with its damage, or into a pattern that is made to measure."""
        with self._simulation._turn(), about("wear"):
            suit = None if armour is None else Armour(armour)._for(self.build)
            self._simulation._stage.wear(self._member(), suit)
            self._simulation._hooks.follow_cast()

    def refit(self) -> None:
        """Have its armour made anew for its own body, from the same pattern."""
        self.wear(Armour(self._suit("refit"), fitted_to=None))

    def repair(self, *plates: str) -> None:
        """Make these plates, or all, as good as new. One that has come off goes back on."""
        with about("repair"):
            names = [choose(name, self._suit("repair").plate_names, "plate") for name in plates]
            repaired = self._simulation._stage.native.repaired(self._member().id, names)
        self._apply(action="set_condition", **repaired)

    def _suit(self, action: str) -> Armour:
        if (suit := self.armour) is None:
            raise ValueError(f"{action}: {self._name!r} wears no armour")
        return suit

    def policy(self, function: Function | None, rate: float = 50) -> None:
        """Call `function(percept)` `rate` times a second, and hold the intents that it returns.

        They replace all that it returned before, unless it returns None. None in place of the
        function removes it, and releases its intents.
        """
        if function is None:
            self._unhook("policy")
        else:
            self._hook("policy", function, rate)

    def objectives(
        self,
        objectives: Function | Objective | Iterable[Objective] | None,
        rate: float = TICKS_PER_SECOND,
    ) -> None:
        """Hold these objectives, or those that a function of the percept returns. None ends it."""
        if callable(objectives):
            self._hook("objectives", objectives, rate)
        else:
            self._apply(**objectives_input(objectives))
            self._unhook("objectives")

    def excite(self, excitation: Function | Numbers | None, rate: float = TICKS_PER_SECOND) -> None:
        """Bypass the controller with an excitation for each muscle, or a function of the percept
        that returns them. None hands back to the controller.
        """
        if callable(excitation):
            self._hook("excite", excitation, rate)
        else:
            self._apply(**excite_input("excite", excitation, self._member()))
            self._unhook("excite")

    def correct(
        self, correction: Function | Numbers | None, rate: float = TICKS_PER_SECOND
    ) -> None:
        """Add a number from -1 to 1 to the controller's excitation of each muscle, or those that a
        function of the percept returns. The sum is kept from 0 to 1. None ends it.
        """
        if callable(correction):
            self._hook("correct", correction, rate)
        else:
            self._apply(**excite_input("correct", correction, self._member()))
            self._unhook("correct")

    def scorer(self, function: Function | None) -> None:
        """Have `function(rollouts)` score the candidates of each search. The highest is taken.

        None goes back to the weighted terms.
        """
        if function is None:
            self._unhook("scorer")
        else:
            self._hook("scorer", function, TICKS_PER_SECOND)

    def __repr__(self) -> str:
        return f"<Character {self._name!r}>"

    def _member(self) -> Member:
        if member := self._simulation._stage.cast.get(self._name):
            return member
        raise ValueError(f"character {self._name!r} is no longer in the simulation")

    def _apply(self, **change: Any) -> None:
        self._member()
        self._simulation._apply({**change, "character": self._name})

    def _hook(self, level: Level, function: Function, rate: float) -> None:
        with self._simulation._turn():
            self._simulation._hooks.add(self._member(), level, function, rate)

    def _unhook(self, level: Level) -> None:
        with self._simulation._turn():
            self._simulation._hooks.remove(self._member(), level)

    def _dressed(self) -> core.Body:
        return self._member().definition.body()

    def _model(self) -> core.SelfModel:
        return self.percept._model()

    def _equipment(self, name: str, channel: str) -> Array:
        return Prop(
            self._simulation, choose(f"{self._name}/{name}", self._simulation._stage.things, "prop")
        )._read(channel)

    def _channel_names(self) -> Collection[str]:
        return _CHANNELS

    def _read(self, channel: str) -> Array:
        return self._simulation._stage.native.read(self._member().id, _CHANNELS[channel])
