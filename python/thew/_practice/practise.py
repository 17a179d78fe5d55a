"""`thew.practise`."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from thew._base.checks import about, flag, positive, table, whole, within
from thew._base.files import claiming, open_ordinary, replacing
from thew._base.native import core
from thew._model.presets import Source
from thew._practice.cases import Cases, shares_of
from thew._sim.simulation import MOST_THREADS
from thew._skill.body import TracedBody
from thew._skill.report import PracticeReport, thinned
from thew._skill.skill import Cost, Skill, as_wish, skill_path, wish_of
from thew._sweep.workers import progress_bar

#: The share of the lessons at which each stage ends, and the ticks in its steps.
#: Each stage has new bodies.
_STAGES = ((0.3, 2), (0.6, 2), (0.8, 1), (1.0, 1))
#: How much longer the mean lesson takes than one of the first stage.
_LATER_LESSONS = 1.15
_FEWEST_LESSONS = 10
#: Lessons from one checkpoint to the next: at least so many, and as many for each second of an
#: episode as let several of those run their course.
_ROUND, _ROUND_FOR_A_SECOND = 64, 4
_LARGEST_CHECKPOINT = 2**28

#: From a body to its "boldness" and its "harness".
Aids = Callable[[TracedBody], Mapping[str, Any]]


@dataclass
class _Progress:
    """With the core's checkpoint, all that a practice goes on from."""

    key: str
    #: None until the first stage has shown how many fit in the time.
    lessons: int | None
    seconds: float = 0.0
    #: For each lesson: its number, its success, its harness and its terms.
    rows: list[list[float]] = field(default_factory=list)

    def report(self, names: list[str]) -> PracticeReport:
        lesson, success, harness, *terms = thinned(self.rows)
        curves = {"lesson": lesson, "success": success, "harness": harness}
        named = dict(zip(names, terms, strict=True))
        return PracticeReport(len(self.rows), self.seconds, curves, named)

    def lessons_in(self, seconds: float) -> int:
        each = _LATER_LESSONS * self.seconds / len(self.rows)
        return max(int(seconds / each), _FEWEST_LESSONS)

    def is_before(self, end: float, seconds: float) -> bool:
        """The number of lessons is fixed so that asking for that number gives the same skill."""
        count = len(self.rows)
        if self.lessons is None and count and count >= end * self.lessons_in(seconds):
            self.lessons = max(int(count / end), _FEWEST_LESSONS)
        return self.lessons is None or count < end * self.lessons


def _progress_in(checkpoint: bytes) -> _Progress:
    return _Progress(**json.loads(core.open_skill(checkpoint)[1]))


class _Course:
    """It goes in rounds, each from the last one's checkpoint. One that is cut short is done again,
    so the skill does not depend on where that was.
    """

    def __init__(self, checkpoint: bytes, path: Path | None) -> None:
        self.checkpoint, self.path = checkpoint, path

    def keep(self, checkpoint: bytes) -> None:
        self.checkpoint = checkpoint
        if self.path:
            with replacing(self.path) as file:
                file.write(checkpoint)

    def learn(
        self, begin: Callable[[int, bytes], core.Practice], every: int, seconds: float, bar: Any
    ) -> _Progress:
        progress = _progress_in(self.checkpoint)
        for stage, (end, _) in enumerate(_STAGES):
            while progress.is_before(end, seconds):
                began = time.monotonic() - progress.seconds
                practice = begin(stage, self.checkpoint)
                for count in range(len(progress.rows), (len(progress.rows) // every + 1) * every):
                    # Nothing in the first stage depends on how much is done.
                    done = stage and count / (progress.lessons or 1)
                    success, harness, terms = practice.iterate(done)
                    progress.rows.append([count + 1, success, harness, *terms])
                    progress.seconds = time.monotonic() - began
                    bar.total = progress.lessons or max(progress.lessons_in(seconds), count + 1)
                    bar.set_postfix_str(f"cost {sum(terms):.3g}, success {success:.0%}", False)
                    bar.update()
                    if not progress.is_before(end, seconds):
                        break
                self.keep(practice.checkpoint(json.dumps(vars(progress))))
        return progress


#: The last practice that was interrupted, for the same call to go on with.
_unfinished: dict[str, _Course] = {}


def _resumed(key: str, path: Path | None) -> _Course | None:
    if path is None or not path.exists():
        return _Course(_unfinished[key].checkpoint, path) if key in _unfinished else None
    with open_ordinary(path, _LARGEST_CHECKPOINT) as file, about(path):
        checkpoint = file.read()
        if _progress_in(checkpoint).key != key:
            raise ValueError(
                "it holds an unfinished practice of another cost or with other settings; "
                "repeat that one, delete the file, or give another output"
            )
    return _Course(checkpoint, path)


def _traced(aids: Aids) -> Cost:
    """The core takes them as the cues of a cost."""
    if not callable(aids):
        raise TypeError(f"aids must be a function of a body, not {aids!r}")

    def cost(body: TracedBody) -> None:
        given = table(aids(body), ("boldness", "harness"), "aid")
        for name in ("boldness", "harness"):
            body._builder.cue(body._one(given.get(name, 1), name), False)
        body.want("nothing", 0 * body.time)

    return Cost(cost, name="aids", manners=False)


def practise(
    cost: Cost | Skill | Callable[[TracedBody], object],
    *,
    build: Any = "human",
    armour: Any = None,
    weapon: Any = None,
    shield: Any = None,
    starts: str | Mapping[str, float] = "standing",
    duration: float = 4.0,
    variety: float = 0.4,
    harness: float = 0.0,
    aids: Aids | None = None,
    softness: float = 4.0,
    base: Skill | Source | None = None,
    from_nothing: bool = False,
    minutes: float = 5.0,
    lessons: int | None = None,
    trials: int = 100,
    seed: int = 0,
    threads: int | None = None,
    output: Source | None = None,
    progress: bool = True,
) -> Skill:
    """Learn a skill from a cost in the planning model, and then try it on MuJoCo.

    It starts from a policy that can stand, from that of the skill `base`, or `from_nothing`. Given
    a skill for its cost, it goes on from that.

    `build`, `armour`, `weapon` and `shield` are each one or a list. `starts` is "standing",
    "running", "sprawled", "tumbling", "lying" or "falling", or a dict of their shares, and an
    episode lasts up to `duration` seconds. `variety`, from 0 to 1, varies the body's size,
    strength, fatigue and injuries, and the ground. A `harness` bears up to that share of the weight
    at first. `aids` is a function of a body, like a cost, that returns a dict of two quantities:
    "harness" scales that share at each instant, and "boldness" the noise with which it explores.
    Beyond `softness`, a second's cost counts only by its logarithm.

    It takes about `minutes`, or else exactly `lessons`; the same lessons and `seed` give the same
    skill on any number of `threads`. Then come the `trials`, whose result is in the skill's
    `report`. After Ctrl-C the same call goes on. With an `output`, it does so from another process
    too, and the skill is saved there.
    """
    with about("practise"):
        task = as_wish(cost, takes_cost=True)
        seed = whole(seed, "seed", 0, 2**32 - 1)
        ranges = within(duration, "duration", 0.5, 600, "s"), within(variety, "variety", 0, 1)
        bodies = Cases.bodies(build, armour, weapon, shield)
        cases = Cases(*bodies, shares_of(starts), *ranges, seed)
        easing = within(harness, "harness", 0, 0.95), positive(softness, "softness")
        traced = None if aids is None else _traced(aids)
        seconds = 60 * within(minutes, "minutes", 1e-3, 1e5)
        lessons = None if lessons is None else whole(lessons, "lessons", _FEWEST_LESSONS, 10**7)
        trials = whole(trials, "trials", 0, 10**6)
        usable = len(os.sched_getaffinity(0)) if threads is None else threads
        cores = whole(usable, "threads", 1, MOST_THREADS)
        path = None if output is None else skill_path(output)
        first = task if base is None else as_wish(base, takes_cost=False)
        if flag(from_nothing, "from_nothing") and base is not None:
            raise ValueError("it cannot start both from a base and from nothing")

    start = from_nothing or first._native.id
    settings = task._native.id, cases.described(), easing, start, lessons or seconds
    key = hashlib.sha256(repr((*settings, traced._native.id) if traced else settings).encode())
    fresh = _Progress(key.hexdigest(), lessons)
    samples = lru_cache(1)(partial(cases.samples, threads=cores))

    def begin(stage: int, checkpoint: bytes) -> core.Practice:
        config = cases.env_config(*easing, _STAGES[stage][1], traced)
        return core.Practice(checkpoint, samples(stage), config, seed, cores)

    with claiming(path, "Another practice is making it") if path else nullcontext():
        part = path and path.with_name(f"{path.name}.part")
        policy, notes = None if from_nothing else first._native, json.dumps(vars(fresh))
        course = _resumed(fresh.key, part) or _Course(
            core.new_checkpoint(task._native, policy, easing[0], seed, notes), part
        )
        _unfinished.clear()
        _unfinished[fresh.key] = course
        every = max(_ROUND, round(_ROUND_FOR_A_SECOND * cases.duration))
        done = len(_progress_in(course.checkpoint).rows)
        with progress_bar(lessons or 0, "lesson", progress, done) as bar:
            learnt = course.learn(begin, every, seconds, bar)
        skill = wish_of(core.open_skill(course.checkpoint)[0])
        assert isinstance(skill, Skill)
        names = [name + " (a manner)" * is_manner for name, is_manner in skill._native.terms]
        skill._report = _tried(skill, learnt.report(names), cases, trials, cores, progress)
        if path and part:
            skill.save(path)
            part.unlink(missing_ok=True)
    _unfinished.clear()
    if progress:
        print(skill.report)
    return skill


def _tried(
    skill: Skill, report: PracticeReport, cases: Cases, count: int, threads: int, shown: bool
) -> PracticeReport:
    outcomes = []
    with (
        progress_bar(count, "trial", shown and count > 0) as bar,
        closing(cases.trials(skill, count, threads)) as trials,
    ):
        for outcome in trials:
            outcomes.append(outcome)
            bar.update()
    successes = sum(each.succeeded for each in outcomes)
    falls, injuries = sum(each.fell for each in outcomes), sum(each.hurt for each in outcomes)
    known = successes if skill._native.has_aim else None
    return replace(report, trials=count, successes=known, falls=falls, injuries=injuries)
