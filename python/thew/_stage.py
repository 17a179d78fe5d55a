"""The native simulation with the names of its cast, and every input that it takes.

An input is a JSON table with an `action`. Each change that a user makes goes through `apply`, so
a log of them replays a run.
"""

import copy
import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from thew._armour import Armour
from thew._checks import Json, choose, is_among
from thew._designs import Design, JointDesign, PropDesign, Thing, design_from_json
from thew._entrance import Entrance
from thew._intents import Target
from thew._native import TICKS_PER_SECOND, core
from thew._native_intents import hold
from thew._objectives import objective_from_json
from thew._register import Register
from thew._scene import Scene
from thew._snapshot import Member, Snapshot

_STILL = (0, 0, 0)


def _hex(state_hash: int) -> str:
    return f"{state_hash:016x}"


def _natives(things: Sequence[Thing]) -> tuple[list[core.Prop], list[core.Joint]]:
    ids = {design.name: thing_id for thing_id, design in things}
    return (
        [design.native(i) for i, design in things if isinstance(design, PropDesign)],
        [design.native(i, ids) for i, design in things if isinstance(design, JointDesign)],
    )


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene = copy.copy(scene)
        self.native = core.Simulation(
            scene._settings, scene.wind, scene._native_terrain, scene.seed
        )
        self.cast: dict[str, Member] = {}
        #: Props are in the core's order, and so are joints.
        self.things: dict[str, Thing] = {}
        self._next_id = 0
        self._add(list(scene._entrances.values()), list(scene._designs.values()))

    @property
    def props(self) -> list[PropDesign]:
        return [design for _, design in self.things.values() if isinstance(design, PropDesign)]

    @property
    def work(self) -> int:
        """About how many characters' worth a tick costs."""
        return len(self.cast) + len(self.things) // 4 + 1

    def known(self) -> dict[int, Entrance | Design]:
        """All that is in it, by id."""
        return dict([*self.cast.values(), *self.things.values()])

    def member(self, name: object) -> Member:
        if isinstance(name, str) and name in self.cast:
            return self.cast[name]
        return self.cast[choose(name, self.cast, "character")]

    def state_hash(self) -> str:
        return _hex(self.native.hash())

    def snapshot(self) -> Snapshot:
        names, sizes, values, state_hash = self.native.save()
        cast, tick = tuple(self.cast.values()), self.native.tick()
        return Snapshot(
            self.scene,
            cast,
            tuple(self.things.values()),
            self._next_id,
            tick,
            names,
            sizes,
            values,
            _hex(state_hash),
        )

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot._scene != self.scene:
            raise ValueError(
                f"the snapshot is of another scene: {snapshot._scene!r}, which differs from "
                f"this simulation's {self.scene!r} in its settings, terrain, characters or props. "
                "Use Simulation(snapshot.scene)"
            )
        cast = [member.native() for member in snapshot._cast]
        self.native.restore(
            cast,
            *_natives(snapshot._things),
            snapshot._names,
            snapshot._sizes,
            snapshot._values,
            snapshot._fingerprint == core.FINGERPRINT,
        )
        self.cast = {member.entrance.name: member for member in snapshot._cast}
        self.things = {thing.design.name: thing for thing in snapshot._things}
        self._next_id = snapshot._next_id

    def apply(self, change: Json) -> None:
        action = change["action"]
        if action == "spawn" and "prop" in change:
            self._add([], [design_from_json(change["prop"], self.scene)])
        elif action == "spawn":
            self._add([Entrance.from_json(change["entrance"])], [])
        elif action == "remove":
            self._remove(change["character"])
        elif action == "set_quality":
            self.native.set_quality(core.QUALITIES.index(change["quality"]))
        elif action == "drive":
            self.native.drive(self.things[change["prop"]].id, change["velocity"], change["spin"])
        else:
            self._instruct(self.member(change["character"]), change)

    def redress(self, member: Member, armour: Armour | None) -> None:
        """It changes the size of a frame, and so is no input that a recording could log."""
        entrance = replace(member.entrance, armour=armour, tailored=False)
        self.native.redress(member.id, entrance.body())
        self.cast[entrance.name] = Member(member.id, entrance)
        self._age(self.cast[entrance.name])

    def _age(self, member: Member) -> None:
        """Gives a suit that has just been put on the damage that it came with."""
        if (armour := member.entrance.armour) and armour.condition:
            self.native.set_condition(member.id, *armour._condition())

    def intents_with(self, member: Member, given: list[Json]) -> core.Intents:
        """Those that a character would hold if it were given these."""
        intents = self.native.intents(member.id)
        hold(intents, given, self)
        return intents

    def _instruct(self, member: Member, change: Json) -> None:
        action, (who, entrance) = change["action"], member
        if action == "intend":
            self.native.set_intents(who, self.intents_with(member, change["intents"]))
        elif action == "release":
            intents = self.native.intents(who)
            for slot in change["slots"]:
                intents.release(slot.split("/")[0], int(slot.endswith("right")))
            self.native.set_intents(who, intents)
        elif action == "set_objectives":
            objectives = map(objective_from_json, change["objectives"])
            self.native.set_goals(who, [each._native(entrance.build) for each in objectives])
        elif action == "push":
            segment = entrance.build._body().segment_names.index(change["segment"])
            now = self.native.tick() / TICKS_PER_SECOND
            # A time that was added up in floats may lie a rounding error in the past.
            start = now if abs(change["at"] - now) < 1e-9 else change["at"]
            self.native.push(
                who, segment, change["force"], change["point"], start, change["duration"]
            )
        elif action == "set_gains":
            self.native.set_gains(who, change["gains"])
        elif action == "set_strength":
            muscles = entrance.build._body().muscle_names
            for muscle in change["muscles"]:
                self.native.set_strength(who, muscles.index(muscle), change["strength"])
        elif action == "injure":
            segment = entrance.build._body().segment_names.index(change["segment"])
            self.native.set_injury(who, segment, change["severity"])
        elif action == "set_condition":
            self.native.set_condition(who, np.reshape(change["plates"], (-1, 4)), change["dents"])
        elif action == "suppress":
            self.native.suppress(who, bool(change["suppressed"]))
        elif action == "choose":
            self.native.choose(who, change["candidate"])
        elif action == "excite":
            self.native.set_excitation(who, change["excitation"])
        else:
            raise ValueError(f"unknown input {action!r}")

    def _add(self, entrances: list[Entrance], designs: list[Design]) -> None:
        Register([*self.known().values(), *entrances, *designs])
        ids = itertools.count(self._next_id)
        members = [Member(next(ids), entrance) for entrance in entrances]
        hands = [[Thing(next(ids), d) if d else None for d in e.equipment()] for e in entrances]
        loose = [Thing(next(ids), design) for design in designs]
        props, joints = _natives(loose)
        fields = (design.fields for design in designs if isinstance(design, PropDesign))
        self.native.add(
            [
                (
                    m.native(),
                    m.entrance.start(),
                    [_natives([thing])[0][0] if thing else None for thing in held],
                )
                for m, held in zip(members, hands, strict=True)
            ],
            [
                (p, f.get("velocity", _STILL), f.get("spin", _STILL))
                for p, f in zip(props, fields, strict=True)
            ],
            joints,
        )
        self.cast.update({member.entrance.name: member for member in members})
        for thing in [*filter(None, itertools.chain(*hands)), *loose]:
            self.things[thing.design.name] = thing
        self._next_id = next(ids)
        for member in members:
            self._age(member)

    def _remove(self, name: str) -> None:
        """A character takes its equipment with it, and a prop its joints."""
        gone = [
            other
            for other, (_, design) in self.things.items()
            if name in (other, other.partition("/")[0])
            or (isinstance(design, JointDesign) and name in design.ends)
        ]
        members = [] if name in self.things else [self.member(name)]
        self.native.remove([*(m.id for m in members), *(self.things[other].id for other in gone)])
        for other in gone:
            del self.things[other]
        for member in members:
            del self.cast[member.entrance.name]

    def target(self, target: Target) -> core.Target:
        if not isinstance(target, str):
            return core.Target(target)
        props = {prop.name: prop for prop in self.props}
        if props and is_among(target, props):
            return core.Target(self.things[choose(target, props, "prop")].id, 0)
        name, slash, part = target.partition("/")
        if name not in self.cast:
            name = choose(name, [*self.cast, *props], "character or prop" if props else "character")
        if name in props:
            bodies = props[name].rigid.bodies
            return core.Target(self.things[name].id, bodies.index(choose(part, bodies, "body")))
        who, entrance = self.cast[name]
        segments = entrance.build._body().segment_names
        segment = choose(part, segments, "segment") if slash else "spine_upper"
        return core.Target(who, segments.index(segment))
