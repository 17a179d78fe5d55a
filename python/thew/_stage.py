"""The native simulation with the names of its cast, and every input that it takes.

An input is a JSON table with an `action`. Each change that a user makes goes through `apply`, so
a log of them replays a run.
"""

import copy
from collections.abc import Callable

from thew._checks import Json, choose
from thew._intents import Target
from thew._native import TICKS_PER_SECOND, core
from thew._objectives import objective_from_json
from thew._scene import Entrance, Scene, check_name_is_free
from thew._snapshot import SNAPSHOT_VERSION, Member, Snapshot


def _hex(state_hash: int) -> str:
    return f"{state_hash:016x}"


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene = copy.copy(scene)
        self.native = core.Simulation(scene._settings, scene.wind, scene._native_terrain())
        self.cast: dict[str, Member] = {}
        self._next_id = 0
        self._add(list(scene._entrances.values()))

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
            self.scene, cast, self._next_id, tick, names, sizes, values, _hex(state_hash)
        )

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot._version != SNAPSHOT_VERSION:
            raise ValueError(f"snapshot version {snapshot._version} needs a newer Thew")
        if snapshot._scene != self.scene:
            raise ValueError(
                f"the snapshot is of another scene: {snapshot._scene!r}, which differs from "
                f"this simulation's {self.scene!r} in its settings, terrain or characters"
            )
        cast = [member.native() for member in snapshot._cast]
        with_memory = snapshot._fingerprint == core.FINGERPRINT
        self.native.restore(cast, snapshot._names, snapshot._sizes, snapshot._values, with_memory)
        self.cast = {member.entrance.name: member for member in snapshot._cast}
        self._next_id = snapshot._next_id

    def apply(self, change: Json) -> None:
        action = change["action"]
        if action == "spawn":
            self._add([Entrance.from_json(change["entrance"])])
            return
        who, entrance = self.member(change["character"])
        if action == "remove":
            self.native.remove(who)
            del self.cast[entrance.name]
        elif action == "intend":
            intents = self.native.intents(who)
            for intent in change["intents"]:
                self._hold(intents, intent)
            self.native.set_intents(who, intents)
        elif action == "release":
            intents = self.native.intents(who)
            for slot in change["slots"]:
                _RELEASES[slot](intents)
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
        elif action == "excite":
            self.native.set_excitation(who, change["excitation"])
        else:
            raise ValueError(f"unknown input {action!r}")

    def _add(self, entrances: list[Entrance]) -> None:
        for entrance in entrances:
            check_name_is_free(entrance.name, self.cast)
        members = [Member(self._next_id + i, entrance) for i, entrance in enumerate(entrances)]
        self.native.add([(member.native(), member.entrance.start()) for member in members])
        self.cast.update({member.entrance.name: member for member in members})
        self._next_id += len(members)

    def _target(self, target: Target) -> core.Target:
        if not isinstance(target, str):
            return core.Target(target)
        name, slash, segment = target.partition("/")
        who, entrance = self.member(name)
        segments = entrance.build._body().segment_names
        segment = choose(segment, segments, "segment") if slash else "spine_upper"
        return core.Target(who, segments.index(segment))

    def _hold(self, intents: core.Intents, intent: Json) -> None:
        match intent["kind"]:
            case "Move":
                intents.set_move(intent["forward"], intent["left"], intent["turn"])
            case "Posture":
                leans = intent["lean_forward"], intent["lean_left"]
                intents.set_posture(intent["crouch"], *leans, intent["twist"])
            case "Face":
                intents.set_face(self._target(intent["target"]))
            case "Look":
                intents.set_look(self._target(intent["target"]))
            case "Reach":
                setters = {"left": intents.set_reach_left, "right": intents.set_reach_right}
                setters[intent["hand"]](self._target(intent["target"]))
            case "Jump":
                intents.set_jump(intent["effort"])
            case "Limp":
                intents.set_limp(True)
            case kind:
                raise ValueError(f"unknown intent {kind!r}")


_RELEASES: dict[str, Callable[[core.Intents], None]] = {
    "Move": lambda intents: intents.set_move(0, 0, 0),
    "Posture": lambda intents: intents.set_posture(0, 0, 0, 0),
    "Face": lambda intents: intents.set_face(None),
    "Look": lambda intents: intents.set_look(None),
    "Reach/left": lambda intents: intents.set_reach_left(None),
    "Reach/right": lambda intents: intents.set_reach_right(None),
    "Jump": lambda intents: intents.set_jump(None),
    "Limp": lambda intents: intents.set_limp(False),
}
