"""The cases of a user's own moves, whose costs are in `controllers/moves.py`."""

import runpy
import time
from collections.abc import Iterator

from thew._model.intent_kinds import Pursue
from thew._practice.cases import Cases, shares_of
from thew._practice.practise import practise
from thew._proofs.harness.figures import (
    MACHINE_NOISE,
    Figure,
    at_least,
    at_most,
    not_run,
    share,
)
from thew._proofs.harness.samples import FIRST_SEED
from thew._proofs.system.install import find_checkout
from thew._skill.skill import Cost

#: For each move: the length of an episode, and the lessons.
PRACTISED = {"high_kick": (3, 500), "crawl": (8, 800), "leap": (3, 600)}
PURSUED = ("lunge", "touch_the_floor", "side_step")
_VARIETY = 0.4


def _cost(name: str) -> Cost | None:
    if (checkout := find_checkout()) is None:
        return None
    return Cost(runpy.run_path(str(checkout / "controllers/moves.py"))[name])


def practised(_: str, quick: bool) -> Iterator[Figure]:
    for name, (duration, lessons) in PRACTISED.items():
        if quick or (cost := _cost(name)) is None:
            yield not_run(name, "not with --quick" if quick else "needs a checkout")
            continue
        skill = practise(cost, duration=duration, lessons=lessons, threads=2, progress=False)
        report = skill.report
        assert report is not None and report.successes is not None
        truths = [trial < report.successes for trial in range(report.trials)]
        note = f"{report.falls} ended on the floor, {report.injuries} were hurt"
        yield share(f"{name}: succeeds", truths, 90).noting(note)
        minutes = report.seconds / 60
        yield at_most(f"{name}: minutes of practice", minutes, 10).timed(MACHINE_NOISE * minutes)


def pursued(_: str, quick: bool) -> Iterator[Figure]:
    bare = Cases.bodies("human", None, None, None)
    cases = Cases(*bare, shares_of("standing"), 3, _VARIETY, FIRST_SEED)
    for name in PURSUED:
        if (cost := _cost(name)) is None:
            yield not_run(name, "needs a checkout")
            continue
        truths, searched, taken = [], 0.0, 0.0
        for index in range(3 if quick else 100):
            simulation, inputs = cases.begin(cost, index)
            simulation.threads = 2
            began = time.perf_counter()
            outcome = cases.attempt(simulation, Pursue(cost, **inputs))
            taken, searched = taken + time.perf_counter() - began, searched + outcome.seconds
            truths.append(outcome.succeeded)
        yield share(f"{name}: succeeds", truths, 80)
        pace = searched / taken
        yield at_least(f"{name}: over real time, on two cores", pace, 1).timed(MACHINE_NOISE * pace)
