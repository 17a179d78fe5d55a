"""The cases of the duel: skill, getting up, speed and determinism."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from thew._base.native import mujoco
from thew._model.intent_kinds import Evade
from thew._model.presets import Controller
from thew._proofs.harness.figures import (
    MACHINE_NOISE,
    Figure,
    at_least,
    at_most,
    enough,
    equal,
    holds,
    not_run,
    share,
)
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._trials.bouts import NAMES, Bout, fight_out, lists
from thew._trials.falls import PATIENCE, fallen, time_to_rise
from thew._trials.threats import NAME, standing

_ROLLED_OUT = 0.5
_WITS = ("sight_delay", "sight_noise", "motion_noise", "search_budget")


def _bout(seed: int, first: Controller, second: Controller) -> Bout:
    return fight_out(lists(seed, first, second))


def _endings(name: str, bouts: list[Bout]) -> Iterator[Figure]:
    undecided = share(f"{name}: undecided after 30 s", [b.winner is None for b in bouts], under=10)
    yield undecided.noting(f"the median bout lasts {np.median([b.time for b in bouts]):.2g} s")
    yield share(f"{name}: an unforced fall", [bout.unforced_fall for bout in bouts], under=5)


def _match(seeds: range, weaker: Controller) -> tuple[list[Bout], list[bool]]:
    """They take turns at being the first. The list says which bouts `skilled` won."""
    sides = [(Controller(), weaker), (weaker, Controller())]
    bouts = spread(_bout, [(seed, *sides[seed % 2]) for seed in seeds])
    return bouts, [bout.winner == NAMES[seed % 2] for seed, bout in zip(seeds, bouts, strict=True)]


def skill(_: str, quick: bool) -> Iterator[Figure]:
    seeds, novice = range(FIRST_SEED, FIRST_SEED + (6 if quick else 100)), Controller("novice")
    bouts, wins = _match(seeds, novice)
    yield share("skilled beats novice", wins, least=80)
    yield from _endings("skilled against novice", bouts)
    wins = _match(seeds, Controller(**{name: getattr(novice, name) for name in _WITS}))[1]
    yield share("skilled beats one with only a novice's sight and search", wins, least=75)

    bouts = spread(_bout, [(seed, Controller(), Controller()) for seed in seeds])
    firsts = [bout.winner == NAMES[0] for bout in bouts if bout.winner]
    # Between equals, this is over 1.96 by chance in one run of twenty.
    lead = abs(2 * sum(firsts) - len(firsts)) / math.sqrt(len(firsts)) if firsts else math.nan
    even = enough(at_most("between equals: one side's lead, in standard errors", lead, 1.96))
    yield replace(even, noise=1.0).noting(f"the first wins {sum(firsts)} of {len(firsts)}")
    yield from _endings("between equals", bouts)


def _rise(seed: int, build: str, weapon: str | None) -> float:
    return time_to_rise(fallen(seed, build=build, weapon=weapon))


def rising(_: str, quick: bool) -> Iterator[Figure]:
    for name, build, weapon in [
        ("human", "human", None),
        ("angel", "angel", None),
        ("demon", "demon", None),
        ("human with a longsword", "human", "longsword"),
    ]:
        seeds = range(FIRST_SEED, FIRST_SEED + (6 if quick else 100))
        taken = spread(_rise, [(seed, build, weapon) for seed in seeds])
        stood = share(f"{name}: stands within 8 s of a fall", [t <= PATIENCE for t in taken], 90)
        times = [each for each in taken if each <= PATIENCE]
        yield stood.noting(f"in {np.median(times):.2g} s at the median" if times else "")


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
    pace, slowest = sum(simulated) / sum(real), min(np.divide(simulated, real))
    yield at_least(name, pace, 1).timed(MACHINE_NOISE * pace).noting(f"{slowest:.3g} at the least")
    controlled, bare = _rollout_times()
    ratio = at_least("rollouts with the controller, over mujoco.rollout", bare / controlled, 0.6)
    yield ratio.timed().noting(f"{1e3 * controlled:.0f} and {1e3 * bare:.0f} ms for 32 of 0.5 s")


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
        yield equal(
            "duels whose choices differ on three threads of a busy machine", differing(3), 0
        )
