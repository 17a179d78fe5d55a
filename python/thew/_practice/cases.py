"""The bodies and the starts that a skill is practised on, and its trials on MuJoCo."""

import math
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from thew._base.checks import Json, choose, table, within
from thew._base.native import SimulationError, core
from thew._model.armour import Armour
from thew._model.events import Event
from thew._model.intent_kinds import Move, Perform, Pursue
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._model.weapon import Weapon
from thew._sim.character import Character
from thew._sim.simulation import Simulation
from thew._skill.body import AMOUNT, TARGET
from thew._skill.skill import Skill, Wish
from thew._trials.bodies import shove
from thew._trials.falls import collapse
from thew._trials.threats import NAME

#: In the core's order.
STARTS = ("standing", "sprawled", "tumbling", "lying", "falling", "running")
_BODIES = 32
#: Practice and its trials draw from separate streams.
_PRACTICE, _TRIAL = range(2)
#: s beyond an episode's length, and s for which a body must then stay on its feet.
_GRACE, _AFTERWARDS = 2.0, 1.0
_HURT = 0.05
_MOST_DRAWS = 5
#: For each body, and the most states that are kept of each.
_SHOVES, _STATES = 4, 4
#: So that practice also sees falls that are taken over late.
_LATEST_CHANCE = 1.0

#: s for which a body has stood when its move begins.
_SETTLING = 0.3

_Made = TypeVar("_Made")
#: A body, and the states in which it has been seen.
BodySample = tuple[core.Simulation, list[core.StartState]]
#: It moves a body, and stops at each state that is worth starting from.
Watcher = Callable[[Simulation, np.random.Generator], Iterator[None]]


def _each(given: Any, kind: Any, field: str) -> tuple[Any, ...]:
    several = given if isinstance(given, list | tuple) else [given]
    if not several:
        raise ValueError(f"{field} cannot be an empty list")
    return tuple(None if each is None and kind is not Build else kind(each) for each in several)


def shares_of(starts: str | Mapping[str, float]) -> tuple[float, ...]:
    named = {choose(starts, STARTS, "start"): 1} if isinstance(starts, str) else starts
    shares = table(named, STARTS, "start")
    return tuple(within(shares.get(name, 0), name, 0, 1e6) for name in STARTS)


class Outcome(NamedTuple):
    succeeded: bool
    fell: bool
    hurt: bool
    #: Until the move ended.
    seconds: float


@dataclass(frozen=True)
class Cases:
    builds: tuple[Build, ...]
    armours: tuple[Armour | None, ...]
    weapons: tuple[Weapon | None, ...]
    shields: tuple[Weapon | None, ...]
    shares: tuple[float, ...]
    duration: float
    variety: float
    seed: int

    @staticmethod
    def bodies(build: Any, armour: Any, weapon: Any, shield: Any) -> tuple[Any, Any, Any, Any]:
        """Each is one or a list."""
        held = _each(weapon, Weapon, "weapon"), _each(shield, Weapon, "shield")
        return _each(build, Build, "build"), _each(armour, Armour, "armour"), *held

    def described(self) -> list[Any]:
        """All of it, as plain values."""
        presets = [*self.builds, None, *self.armours, None, *self.weapons, None, *self.shields]
        plain = [self.shares, self.duration, self.variety, self.seed]
        return [*(each and each._to_json() for each in presets), *plain]

    def env_config(
        self, harness: float, softness: float, stride: int, aids: Wish | None
    ) -> core.EnvConfig:
        seconds = [max(share * self.duration, 0.25) for share in (1, 0.5, 0.6, 1, 0.6, 1)]
        native = aids._native if aids else None
        return core.EnvConfig(self.shares, seconds, harness, self.variety, softness, stride, native)

    def samples(self, stage: int, threads: int) -> list[BodySample]:
        """Each build has its share. They stand, fall and run on MuJoCo, for those starts."""
        watchers = {"standing": _stands, "falling": _falls, "running": _strides}

        def sample(index: int) -> BodySample:
            random = np.random.default_rng([self.seed, _PRACTICE, stage, index])
            simulation = self._body(self.builds[index % len(self.builds)], random)
            wanted = {kind: w for kind, w in watchers.items() if self.shares[STARTS.index(kind)]}
            return sample_of(simulation, wanted, random)

        with closing(each_of(sample, max(_BODIES, len(self.builds)), threads)) as made:
            return list(made)

    def trials(self, skill: Skill, count: int, threads: int) -> Generator[Outcome, None, None]:
        return each_of(partial(self.trial, skill), count, threads)

    def trial(self, skill: Skill, index: int) -> Outcome:
        simulation, inputs = self.begin(skill, index)
        return self.attempt(simulation, Perform(skill, **inputs))

    def attempt(self, simulation: Simulation, intent: Perform | Pursue) -> Outcome:
        body = simulation[NAME]
        injury, began = body.injury, simulation.time
        body.intend(intent)
        try:
            ending = _ending(simulation, self.duration + _GRACE)
            was_up, seconds = not body.fallen, simulation.time - began
            simulation.run(_AFTERWARDS * (ending is not None), record=False)
        except SimulationError:
            return Outcome(False, True, True, simulation.time - began)
        succeeded = bool(ending) and not (was_up and body.fallen)
        is_hurt = bool((body.injury - injury).max() > _HURT)
        return Outcome(succeeded, bool(body.fallen), is_hurt, seconds)

    def begin(self, skill: Wish, index: int) -> tuple[Simulation, Json]:
        """A trial's start, and its target and amount. Sprawls and tumbles are only aids."""
        random = np.random.default_rng([self.seed, _TRIAL, index])
        simulation = self._body(self.builds[index % len(self.builds)], random)
        body = simulation[NAME]
        shares = np.array(self.shares) * [1, 1e-9, 1e-9, 1, 1, 1]
        start = STARTS[random.choice(len(STARTS), p=shares / shares.sum())]
        simulation.run(_SETTLING, record=False)
        if start in ("standing", "falling"):
            speed = random.uniform(0, 0.2) if start == "standing" else random.uniform(2.5, 4)
            shove(body, speed, random.uniform(0, math.tau))
            simulation.run(0.2, record=False)
        elif start == "running":
            body.intend(Move(random.uniform(1, 4)))
            simulation.run(random.uniform(4, 5), record=False)
            body.release(Move)
        else:
            collapse(simulation, random)
        drawn = random.uniform(*np.transpose(skill._native.inputs))
        (x, y, z), cosine, sine = drawn[TARGET], math.cos(body.heading), math.sin(body.heading)
        place = body.qpos[:2] + np.array([cosine * x - sine * y, sine * x + cosine * y])
        return simulation, {"target": (*place, z), "amount": drawn[AMOUNT]}

    def _body(self, build: Build, random: np.random.Generator) -> Simulation:
        """Armour cannot be fitted to every shape of body, so such a one is drawn again."""
        for _ in range(_MOST_DRAWS - 1):
            with suppress(ValueError):
                return self._varied(build, random)
        return self._varied(build, random)

    def _varied(self, build: Build, random: np.random.Generator) -> Simulation:
        size, bulk, limbs, quickness = 1 + self.variety * random.uniform(-1, 1, 4) * [
            0.12,
            0.2,
            0.05,
            0.15,
        ]
        armour = self.armours[random.integers(len(self.armours))]
        ranges = _ranges_of_a_build()
        factors = {"height": size, "mass": bulk * size**2, "wingspan": size}
        factors |= {"limb_length": limbs, "activation_speed": quickness}
        varied = {k: float(np.clip(f * getattr(build, k), *ranges[k])) for k, f in factors.items()}
        scene = Scene()
        scene.add_character(
            NAME,
            Build(build, **varied),
            armour=armour and Armour(armour, fitted_to=None),
            weapon=self.weapons[random.integers(len(self.weapons))],
            shield=self.shields[random.integers(len(self.shields))],
        )
        return Simulation(scene)


@cache
def _ranges_of_a_build() -> dict[str, tuple[float, float]]:
    return {row[0]: (row[3], row[4]) for row in core.parameters()["build"]}


def each_of(job: Callable[[int], _Made], count: int, threads: int) -> Generator[_Made, None, None]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(job, range(count))
    finally:
        pool.shutdown(cancel_futures=True)


def sample_of(
    simulation: Simulation, watchers: Mapping[str, Watcher], random: np.random.Generator
) -> BodySample:
    native, start, states = simulation._stage.native, simulation.snapshot(), []
    for kind, watch in watchers.items():
        states += [core.StartState(native, STARTS.index(kind)) for _ in watch(simulation, random)]
        simulation.restore(start)
    return native, states


def _stands(simulation: Simulation, _: np.random.Generator) -> Iterator[None]:
    for _state in range(2):
        simulation.run(_SETTLING, record=False)
        yield


def _is_floored(body: Character) -> bool:
    return bool(body.skill_weight.any() and np.isnan(body.fall_chance))


def _falls(simulation: Simulation, random: np.random.Generator) -> Iterator[None]:
    """It stops at moments after hard shoves, until just before a skill would take the body over."""
    body, start = simulation[NAME], simulation.snapshot()
    for _ in range(_SHOVES):
        simulation.restore(start)
        body.set_gains(None, lost_chance=_LATEST_CHANCE)
        shove(body, random.uniform(1.6, 3.8), random.uniform(0, math.tau))
        wait = random.uniform(0.15, 0.25)
        for _ in range(_STATES):
            before, began = simulation.snapshot(), simulation.time
            simulation.run(wait, until=lambda _: _is_floored(body), record=False)
            if _is_floored(body):
                free = simulation.time - began - Simulation.dt
                simulation.restore(before)
                simulation.run(max(free, 0), record=False)
                yield
                break
            yield
            wait = 0.15


def _strides(simulation: Simulation, random: np.random.Generator) -> Iterator[None]:
    """It stops at moments of a walk or a run."""
    body = simulation[NAME]
    body.intend(Move(random.uniform(1, 4)))
    simulation.run(2.5, record=False)
    for _ in range(3 * _STATES):
        simulation.run(random.uniform(0.05, 0.2), record=False)
        if _is_floored(body) or body.fallen:
            return
        yield


def _ending(simulation: Simulation, patience: float) -> bool | None:
    """Whether the move succeeded, once it has ended."""
    ends: list[Event] = []

    def has_ended(simulation: Simulation) -> bool:
        ends.extend(event for event in simulation.events if event.kind == "performed")
        return bool(ends)

    simulation.run(patience, until=has_ended, record=False)
    return bool(ends[0].succeeded) if ends else None
