"""The native simulation, with the definitions of its cast.

An input is a JSON table with an `action`. Each change that a user makes goes through `apply`, so
a log of them replays a run.
"""

import copy
from collections.abc import Iterable
from dataclasses import replace

from thew._base.checks import Json, choose
from thew._base.host import STORED, file_reader
from thew._base.native import core
from thew._model.armour import Armour
from thew._model.characters import CharacterDef
from thew._model.props import PropDef, Thing, ThingDef, thing_from_json
from thew._model.scene import Scene
from thew._model.snapshot import Member, Snapshot
from thew._skill.skill import wish_of

#: A log may be of an earlier release.
_LOG = file_reader()


def _hex(state_hash: int) -> str:
    return f"{state_hash:016x}"


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene = copy.copy(scene)
        self.native = core.Simulation(scene._native)
        self.cast: dict[str, Member] = {}
        #: Props are in the core's order, and so are joints.
        self.things: dict[str, Thing] = {}
        self._follow([*scene._characters.values(), *scene._things.values()])

    @property
    def props(self) -> list[PropDef]:
        return [each for _, each in self.things.values() if isinstance(each, PropDef)]

    @property
    def work(self) -> int:
        """About how many characters' worth a tick costs."""
        return len(self.cast) + len(self.things) // 4 + 1

    def known(self) -> dict[int, CharacterDef | ThingDef]:
        """All that is in it, by id."""
        return dict([*self.cast.values(), *self.things.values()])

    def member(self, name: object) -> Member:
        if isinstance(name, str) and name in self.cast:
            return self.cast[name]
        return self.cast[choose(name, self.cast, "character")]

    def state_hash(self) -> str:
        return _hex(self.native.hash())

    def snapshot(self) -> Snapshot:
        names, sizes, values, state_hash, next_id, ids = self.native.save()
        cast, things = tuple(self.cast.values()), tuple(self.things.values())
        state = self.native.tick(), names, sizes, values, _hex(state_hash)
        skills = tuple(wish_of(core.skill_with_id(each)) for each in sorted(ids))
        return Snapshot(self.scene, cast, things, next_id, *state, _skills=skills)

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot._scene != self.scene:
            raise ValueError(
                f"the snapshot is of another scene: {snapshot._scene!r}, which differs from "
                f"this simulation's {self.scene!r} in its settings, terrain, characters or props. "
                "Use Simulation(snapshot.scene)"
            )
        self.native.restore(
            [(who, each.native) for who, each in snapshot._cast],
            [(who, each.native) for who, each in snapshot._things],
            snapshot._next_id,
            snapshot._names,
            snapshot._sizes,
            snapshot._values,
            snapshot._fingerprint == core.FINGERPRINT,
            STORED,
        )
        self.cast = {member.definition.name: member for member in snapshot._cast}
        self.things = {thing.definition.name: thing for thing in snapshot._things}

    def apply(self, change: Json) -> None:
        if change["action"] == "spawn":
            newcomer = self.newcomer(change)
            self.native.spawn(newcomer.native)
            self._follow([newcomer])
        else:
            self.native.apply(change, _LOG)
            if change["action"] == "remove":
                self._follow([])

    def newcomer(self, change: Json) -> CharacterDef | PropDef:
        """What an input spawns."""
        if "prop" not in change:
            return CharacterDef.read(change["entrance"], STORED)
        prop = thing_from_json({**change["prop"], "is": "prop"}, self.scene._native)
        assert isinstance(prop, PropDef)
        return prop

    def wear(self, member: Member, armour: Armour | None) -> None:
        """It changes the size of a frame, and so is no input that a recording could log."""
        dressed = replace(member.definition, armour=armour, tailored=False)
        self.native.wear(member.id, dressed.native)
        self.cast[dressed.name] = Member(member.id, dressed)

    def _follow(self, newcomers: Iterable[CharacterDef | ThingDef]) -> None:
        """Catches up with the core's cast."""
        known = {each.name: each for each in self.known().values()}
        for each in newcomers:
            brought = each.equipment() if isinstance(each, CharacterDef) else []
            known |= {one.name: one for one in [each, *brought]}
        self.cast, self.things = {}, {}
        for name, who in sorted(self.native.ids().items(), key=lambda pair: pair[1]):
            if isinstance(definition := known[name], CharacterDef):
                self.cast[name] = Member(who, definition)
            else:
                self.things[name] = Thing(who, definition)
