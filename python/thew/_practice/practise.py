"""`thew.practise`."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from thew._base.checks import about, flag, positive, whole, within
from thew._base.files import open_ordinary, replacing
from thew._base.native import core
from thew._model.presets import Source
from thew._practice.cases import Cases, shares_of
from thew._sim.simulation import MOST_THREADS
from thew._skill.body import TracedBody
from thew._skill.report import PracticeReport, thinned
from thew._skill.skill import Cost, Skill, as_wish, skill_path, wish_of
from thew._sweep.workers import progress_bar

#: The share of the lessons at which each term ends, and the ticks in its steps.
#: Each term has new bodies.
_TERMS = ((0.3, 2), (0.6, 2), (0.8, 1), (1.0, 1))
#: How much longer the mean lesson takes than one of the first term.
_LATER_LESSONS = 1.15
_FEWEST_LESSONS = 10
_SECONDS_PER_CHECKPOINT = 30
_LARGEST_CHECKPOINT = 2**28


@dataclass
class _Progress:
    """With its pupil, all that a practice goes on from."""

    key: str
    #: None until the first term has shown how many fit in the time.
    lessons: int | None
    seconds: float = 0.0
    #: For each lesson: its number, its success, its harness and its terms.
    rows: list[list[float]] = field(default_factory=list)

    def report(self, names: list[str]) -> PracticeReport:
        lesson, success, harness, *terms = thinned(self.rows)
        curves = {"lesson": lesson, "success": success, "harness": harness}
        named = dict(zip(names, terms, strict=True))
        return PracticeReport(len(self.rows), self.seconds, curves, named)


class _Course:
    def __init__(self, progress: _Progress, pupil: bytes, checkpoint: Path | None) -> None:
        self.progress, self.pupil, self.checkpoint = progress, pupil, checkpoint

    def keep(self, practice: core.Practice) -> None:
        self.pupil = practice.pupil(json.dumps(vars(self.progress)))
        if self.checkpoint:
            with replacing(self.checkpoint) as file:
                file.write(self.pupil)

    def learn(self, begin: Callable[[int, bytes], core.Practice], seconds: float, bar: Any) -> None:
        progress = self.progress
        for term, (end, _) in enumerate(_TERMS):
            if not self._is_before(end, seconds):
                continue
            began, kept = time.monotonic() - progress.seconds, time.monotonic()
            practice = begin(term, self.pupil)
            try:
                while self._is_before(end, seconds):
                    count = len(progress.rows)
                    # Nothing in the first term depends on how much is done.
                    success, harness, terms = practice.learn(
                        term and count / (progress.lessons or 1)
                    )
                    progress.rows.append([count + 1, success, harness, *terms])
                    progress.seconds = time.monotonic() - began
                    bar.total = progress.lessons or max(self._lessons_in(seconds), count + 1)
                    bar.set_postfix_str(f"cost {sum(terms):.3g}, success {success:.0%}", False)
                    bar.update()
                    if time.monotonic() > kept + _SECONDS_PER_CHECKPOINT:
                        self.keep(practice)
                        kept = time.monotonic()
            finally:
                self.keep(practice)

    def _lessons_in(self, seconds: float) -> int:
        each = _LATER_LESSONS * self.progress.seconds / len(self.progress.rows)
        return max(int(seconds / each), _FEWEST_LESSONS)

    def _is_before(self, end: float, seconds: float) -> bool:
        """The number of lessons is fixed so that asking for that number gives the same skill."""
        progress, count = self.progress, len(self.progress.rows)
        if progress.lessons is None and count and count >= end * self._lessons_in(seconds):
            progress.lessons = max(int(count / end), _FEWEST_LESSONS)
        return progress.lessons is None or count < end * progress.lessons


#: The last practice that was interrupted, for the same call to go on with.
_unfinished: dict[str, _Course] = {}


def _resumed(key: str, checkpoint: Path | None) -> _Course | None:
    if checkpoint is None or not checkpoint.exists():
        return _unfinished.get(key)
    with open_ordinary(checkpoint, _LARGEST_CHECKPOINT) as file, about(checkpoint):
        pupil = file.read()
        progress = _Progress(**json.loads(core.open_skill(pupil)[1]))
        if progress.key != key:
            raise ValueError(
                "it holds an unfinished practice of another cost or with other settings; "
                "repeat that one, delete the file, or give another output"
            )
    return _Course(progress, pupil, checkpoint)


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
    at first. Beyond `softness`, a second's cost counts only by its logarithm.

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
        aids = within(harness, "harness", 0, 0.95), positive(softness, "softness")
        seconds = 60 * within(minutes, "minutes", 1e-3, 1e5)
        lessons = None if lessons is None else whole(lessons, "lessons", _FEWEST_LESSONS, 10**7)
        trials = whole(trials, "trials", 0, 10**6)
        usable = len(os.sched_getaffinity(0)) if threads is None else threads
        cores = whole(usable, "threads", 1, MOST_THREADS)
        path = None if output is None else skill_path(output)
        first = task if base is None else as_wish(base, takes_cost=False)
        if flag(from_nothing, "from_nothing") and base is not None:
            raise ValueError("it cannot start both from a base and from nothing")

    settings = (
        task._native.id,
        cases.described(),
        aids,
        from_nothing or first._native.id,
        lessons or seconds,
    )
    key = hashlib.sha256(repr(settings).encode()).hexdigest()
    checkpoint = path and path.with_name(f"{path.name}.part")
    course = _resumed(key, checkpoint) or _Course(
        _Progress(key, lessons),
        core.new_pupil(
            task._native, None if from_nothing else first._native, cases.drill(*aids, 1), seed
        ),
        checkpoint,
    )

    def begin(term: int, pupil: bytes) -> core.Practice:
        drill = cases.drill(*aids, _TERMS[term][1])
        return core.Practice(pupil, cases.trainees(term, cores), drill, seed, cores)

    _unfinished.clear()
    _unfinished[key] = course
    with progress_bar(lessons or 0, "lesson", progress, len(course.progress.rows)) as bar:
        course.learn(begin, seconds, bar)
    skill = wish_of(core.open_skill(course.pupil)[0])
    assert isinstance(skill, Skill)
    names = [name + " (a manner)" * is_manner for name, is_manner in skill._native.terms]
    skill._report = _tried(skill, course.progress.report(names), cases, trials, cores, progress)
    if path and checkpoint:
        skill.save(path)
        checkpoint.unlink(missing_ok=True)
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
