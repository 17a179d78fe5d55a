"""The cases that ask whether a character, or one who is helped, has anything that it should not."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import fields

from thew._base.checks import Array
from thew._model.intent_kinds import Assist, Evade, Posture, Swing
from thew._model.scene import Scene
from thew._model.terrain import Box
from thew._proofs.harness.figures import (
    Figure,
    count,
    equal,
)
from thew._sim.simulation import Simulation
from thew._trials.threats import KINDS, NAME, THREAT, random_threat, standing

_WATCHED = 96
_SETTINGS = [field.name for field in fields(Assist)]


def _experience(bearing: float | None, seed: int, screened: bool) -> tuple[bytes, bytes]:
    """All its percepts and all its excitations, until just before a threat would arrive."""
    scene = Scene()
    if screened:
        scene.add_terrain(Box(position=(0.7, 0), size=(0.05, 4, 3)))
    simulation = standing(scene)
    character = simulation[NAME]
    character.intend(Evade())
    if bearing is not None:
        simulation.spawn(THREAT, **random_threat(simulation, seed, 0.7, bearing).prop)
    percepts, excitations = b"", b""
    for _ in range(_WATCHED):
        simulation.step()
        percepts += character.percept._values.tobytes()
        excitations += character.excitation.tobytes()
    return percepts, excitations


def knowledge(_: str, quick: bool) -> Iterator[Figure]:
    seeds = range(len(KINDS) * (1 if quick else 5))
    for name, bearing, screened in (("from behind", math.pi, False), ("behind a wall", 0, True)):
        alone = _experience(None, 0, screened)
        others = [_experience(bearing, seed, screened) for seed in seeds]
        for i, what in enumerate(["a percept", "an excitation"]):
            yield count(f"threats {name} that change {what}", [o[i] != alone[i] for o in others], 0)
    alone = _experience(None, 0, False)
    seen = [_experience(0, seed, False) for seed in seeds]
    changed = [each[0] != alone[0] and each[1] != alone[1] for each in seen]
    yield count("threats in view that change both", changed, len(seeds))


def _exchange(assist: Assist | None, replayed: list[Array] | None) -> tuple[str, list[Array]]:
    """A hash of the whole motion as two fighters cut at each other, and the excitations."""
    scene = Scene()
    scene.add_character(NAME, weapon="longsword")
    scene.add_character("bob", weapon="longsword", position=(1.6, 0.3), facing=math.pi)
    simulation = Simulation(scene)
    character, digest, excitations = simulation[NAME], hashlib.sha256(), []
    if assist:
        character.intend(assist)
    character.intend(Posture(crouch=0.3))
    for tick in range(360):
        if tick == 20:
            character.release(Posture)
            simulation["bob"].intend(Swing(f"{NAME}/head"))
        if tick == 200:
            character.intend(Swing("bob"))
        if replayed:
            character.excite(replayed[tick])
        simulation.step()
        excitations.append(character.excitation.copy())
        for each in (character, simulation["bob"]):
            for channel in (each.qpos, each.qd, each.activation, each.fatigue, each.injury):
                digest.update(channel.tobytes())
    return digest.hexdigest(), excitations


def assistance(_: str, quick: bool) -> Iterator[Figure]:
    settings = [Assist(**{name: True}) for name in _SETTINGS]
    everything = Assist(**dict.fromkeys(_SETTINGS, True))
    unhelped = _exchange(None, None)[0]
    changed = sum(_exchange(each, None)[0] != unhelped for each in settings)
    yield equal("settings that change what the controller does", changed, len(settings))
    excitations = _exchange(everything, None)[1]
    hashes = {_exchange(each, excitations)[0] for each in (None, *settings, everything)}
    yield equal("hashes of one replay, under none, each and all", len(hashes), 1)
