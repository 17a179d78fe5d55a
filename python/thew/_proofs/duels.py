"""The cases of the duel: skill, getting up, speed and determinism."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from thew._bouts import NAMES, Bout, fight_out, lists
from thew._falls import PATIENCE, fallen, time_to_rise
from thew._intents import Evade
from thew._native import TICKS_PER_SECOND, mujoco
from thew._presets import Controller
from thew._proofs.report import Figure, at_least, below, equal, holds, not_run, noted
from thew._proofs.samples import FIRST_SEED, percent, resampled, spread, wilson
from thew._threats import NAME, standing

_ROLLED_OUT = 0.5
_WITS = ("sight_delay", "sight_noise", "motion_noise", "search_budget")


def _bout(seed: int, first: Controller, second: Controller) -> Bout:
    return fight_out(lists(seed, first, second))


def _falls(name: str, bouts: list[Bout]) -> Figure:
    falls = [bout.unforced_fall for bout in bouts]
    return below(f"{name} with an unforced fall, %", percent(falls), 5).within(wilson(falls))


def _match(seeds: range, weaker: Controller) -> tuple[list[Bout], list[bool]]:
    """They take turns at being the first. The list says which bouts `skilled` won."""
    sides = [(Controller(), weaker), (weaker, Controller())]
    bouts = spread(_bout, [(seed, *sides[seed % 2]) for seed in seeds])
    return bouts, [bout.winner == NAMES[seed % 2] for seed, bout in zip(seeds, bouts, strict=True)]


def skill(_: str, quick: bool) -> Iterator[Figure]:
    seeds, novice = range(FIRST_SEED, FIRST_SEED + (6 if quick else 100)), Controller("novice")
    bouts, wins = _match(seeds, novice)
    yield at_least("skilled beats novice, %", percent(wins), 80).within(wilson(wins))
    yield noted("  undecided after 30 s, %", percent([bout.winner is None for bout in bouts]))
    yield _falls("  bouts", bouts)
    wins = _match(seeds, Controller(**{name: getattr(novice, name) for name in _WITS}))[1]
    name = "one with only a novice's sight and search, %"
    yield noted(name, percent(wins)).within(wilson(wins))

    bouts = spread(_bout, [(seed, Controller(), Controller()) for seed in seeds])
    firsts = [bout.winner == NAMES[0] for bout in bouts if bout.winner]
    low, high = wilson(firsts)
    name = "skilled against skilled: the first wins, % of decided"
    yield Figure(name, percent(firsts), "50 in interval", low <= 50 <= high).within((low, high))
    yield noted("  undecided after 30 s, %", percent([bout.winner is None for bout in bouts]))
    yield _falls("  bouts", bouts)
    yield noted("  median length, s", float(np.median([bout.time for bout in bouts])))


def _rise(seed: int, build: str, weapon: str | None) -> float:
    return time_to_rise(fallen(seed, build=build, weapon=weapon))


def rising(_: str, quick: bool) -> Iterator[Figure]:
    def times(count: int, build: str, weapon: str | None = None) -> list[float]:
        return spread(_rise, [(FIRST_SEED + i, build, weapon) for i in range(count)])

    taken = times(6 if quick else 100, "human")
    stood = [each <= PATIENCE for each in taken]
    yield at_least("random falls: stands within 8 s, %", percent(stood), 90).within(wilson(stood))
    yield noted("  median time, s", float(np.median(taken)))
    for build, weapon in (
        () if quick else (("angel", None), ("demon", None), ("human", "longsword"))
    ):
        stood = [each <= PATIENCE for each in times(20, build, weapon)]
        yield noted(f"  {weapon or build}, %", percent(stood)).within(wilson(stood))


def _rollout_times() -> tuple[float, float]:
    """The least times of the same number of steps, with the controller and with none."""
    from mujoco import rollout

    simulation = standing()
    simulation.threads = 2
    candidates = [Evade(angle) for angle in np.linspace(-math.pi, math.pi, 32, endpoint=False)]
    model, data = simulation.to_mujoco()
    data.ctrl = 0
    whole = mujoco.mjtState.mjSTATE_FULLPHYSICS
    state = np.zeros(mujoco.mj_stateSize(model, whole))
    mujoco.mj_getState(model, data, state, whole)
    states, datas = np.tile(state, (len(candidates), 1)), [mujoco.MjData(model) for _ in range(2)]
    steps = round(_ROLLED_OUT / model.opt.timestep)
    controlled = bare = math.inf
    with rollout.Rollout(nthread=2) as engine:
        for _ in range(7):
            began = time.perf_counter()
            simulation.rollouts(NAME, candidates, _ROLLED_OUT, rate=10)
            between = time.perf_counter()
            engine.rollout(model, datas, states, nstep=steps)
            controlled = min(controlled, between - began)
            bare = min(bare, time.perf_counter() - between)
    return controlled, bare


def speed(_: str, quick: bool) -> Iterator[Figure]:
    name = "two searching fighters: simulated over real time"
    if (os.cpu_count() or 1) < 2:
        yield not_run(name, "needs two cores")
        return
    simulated, real = [], []
    for seed in range(FIRST_SEED, FIRST_SEED + (3 if quick else 20)):
        simulation = lists(seed, threads=2)
        began = time.perf_counter()
        simulated.append(fight_out(simulation).time)
        real.append(time.perf_counter() - began)
    figure = at_least(name, sum(simulated) / sum(real), 1)
    yield figure.within(resampled(np.divide, simulated, real))
    yield noted("  in the slowest bout", min(np.divide(simulated, real)))
    controlled, bare = _rollout_times()
    yield at_least("rollouts with the controller, over mujoco.rollout", bare / controlled, 0.6)
    yield noted("  ms for 32 of 0.5 s, with the controller", 1000 * controlled)
    yield noted("  and limp", 1000 * bare)
    simulation = standing()
    simulation[NAME].intend(Evade("left"))
    controlled, bare, _divergence = simulation._stage.native.measure_cost(TICKS_PER_SECOND // 2, 21)
    yield noted("  one dodge, over mj_step replaying its torques", bare / controlled)


def choices(seed: int, threads: int, duration: float) -> tuple[str, bytes, bool]:
    """The final hash, every candidate of every search, and whether there was any."""
    simulation = lists(seed, threads=threads)
    run = simulation.run(duration, rate=60)
    candidates = np.stack([run[name].candidates for name in NAMES])
    return simulation.state_hash(), candidates.tobytes(), bool(np.isfinite(candidates).any())


def determinism(_: str, quick: bool) -> Iterator[Figure]:
    seeds, duration = range(FIRST_SEED, FIRST_SEED + (1 if quick else 3)), 4.0
    alone = [choices(seed, 1, duration) for seed in seeds]
    yield holds("the fighters search", any(searched for *_, searched in alone))

    def differing(threads: int) -> int:
        return sum(choices(s, threads, duration) != a for s, a in zip(seeds, alone, strict=True))

    yield equal("duels whose choices differ on two threads", differing(2), 0)
    with ExitStack() as stack:
        for _core in range(os.cpu_count() or 1):
            spinner = stack.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: pass"])
            )
            stack.callback(spinner.kill)
        yield equal("  on three threads of a busy machine", differing(3), 0)
