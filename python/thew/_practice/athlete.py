"""Practises the athlete by a recipe, such as that of `controllers/athlete.py`."""

import json
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from thew._base.checks import choose
from thew._base.files import claiming, replacing
from thew._base.native import core
from thew._model.intent_kinds import Guard, Reach, Swing
from thew._model.scene import Scene
from thew._practice.cases import BodySample, Watcher, each_of, sample_of
from thew._sim.simulation import Simulation
from thew._trials.bodies import NAME, random_build, shove

#: In each environment.
_WORLDS = 64
#: Iterations from one checkpoint to the next. Each round has new episodes and a fresh optimizer.
_ROUND = 48
_POSES, _STUMBLES = 32, 12
_ACTIONS_A_MINUTE = 1800
#: The environments and the steps of the play that is reported after each round.
_PLAY = 16, 300

Settings = Mapping[str, Any]
#: The mean of each term on level ground, and on rough.
Log = tuple[dict[str, float], dict[str, float]]


@dataclass(frozen=True)
class Stage:
    millions: float
    #: Of 64 worlds each, and a multiple of 8.
    envs: int
    #: From the share of the stage that is done, the level, and the policy's learning rate, to the
    #: fields of the `PpoConfig`.
    ppo: Callable[[float, float, float], Settings]
    #: From the level to the fields of the `AthleteConfig`, with its `weights` by name.
    episodes: Callable[[float], Settings]


@dataclass(frozen=True)
class Recipe:
    #: Each build, or None for a random one, and its kit.
    bodies: Sequence[tuple[str | None, Settings]]
    stages: Sequence[Stage]
    #: From the level and the last iteration's terms to the next level, from 0 to 1.
    promote: Callable[[float, Log], float]
    #: The episodes in which falls are counted, with no noise.
    play: Settings


@dataclass
class Progress:
    seed: int = 0
    stage: int = 0
    #: Those of this stage.
    samples: int = 0
    level: float = 0.0
    #: What was printed after each round.
    history: list[str] = field(default_factory=list)


def _poses(simulation: Simulation, random: np.random.Generator) -> Iterator[None]:
    """It stands, and then the solve moves its arms as it does in play."""
    body = simulation[NAME]
    simulation.run(0.6, record=False)
    start, chest = simulation.snapshot(), body.position("spine_upper")
    for count in range(_POSES):
        side = random.choice(["left", "right", "high", "low"])
        if count >= _POSES // 4:
            if not body.holding.any():
                place = chest + random.uniform((0.1, -0.6, -0.4), (0.6, 0.6, 0.6))
                body.intend(Reach(random.choice(["left", "right"]), place))
            elif count % 3 == 2:
                simulation.restore(start)
                body.intend(Swing(np.add(chest, (1.15, 0, 0)), side) if count % 2 else Guard(side))
            simulation.run(0.22, until=lambda _: body.skill_weight.any(), record=False)
        if body.skill_weight.any():  # No pose may depend on the athlete that is shipped.
            simulation.restore(start)
        yield


def _stumbles(simulation: Simulation, random: np.random.Generator) -> Iterator[None]:
    """It stops as the solve hands a shoved body over."""
    body = simulation[NAME]
    simulation.run(0.6, record=False)
    start = simulation.snapshot()
    for _ in range(_STUMBLES):
        simulation.restore(start)
        shove(body, random.uniform(0.9, 1.8), random.uniform(0, math.tau))
        simulation.run(1.5, until=lambda _: body.skill_weight.any(), record=False)
        if body.skill_weight.any():
            yield


def rosters_of(recipe: Recipe, threads: int) -> core.Rosters:
    watchers: dict[str, Watcher] = {"standing": _poses, "falling": _stumbles}

    def sample(index: int) -> BodySample | None:
        (build, kit), random, scene = recipe.bodies[index], np.random.default_rng(index), Scene()
        try:
            scene.add_character(NAME, build or random_build(random), **kit)
        except ValueError:  # Armour does not fit every random body.
            return None
        return sample_of(Simulation(scene), watchers, random)

    with closing(each_of(sample, len(recipe.bodies), threads)) as made:
        return core.Rosters([each for each in made if each])


def _filled(config: Any, settings: Settings) -> Any:
    for name, value in settings.items():
        if name == "weights":
            named = {choose(term, core.ATHLETE_TERMS, "term"): w for term, w in value.items()}
            value = [named.get(term, 0) for term in core.ATHLETE_TERMS]
        setattr(config, name, value)
    return config


def _named(means: Any) -> Log:
    level, rough = (dict(zip(core.ATHLETE_TERMS, map(float, row), strict=True)) for row in means)
    return level, rough


def _falls(log: Log) -> str:
    return "{:.3f}, rough {:.2f}".format(*(_ACTIONS_A_MINUTE * each["fallen"] for each in log))


class _Course:
    def __init__(self, recipe: Recipe, checkpoint: bytes, progress: Progress, threads: int) -> None:
        self.recipe, self.checkpoint, self.progress = recipe, checkpoint, progress
        self.threads, self.rosters = threads, rosters_of(recipe, threads)

    def _begin(self, episodes: Settings, envs: int, seed: int) -> core.AthletePractice:
        config = _filled(core.AthleteConfig(), episodes)
        return core.AthletePractice(self.checkpoint, self.rosters, config, envs, seed, self.threads)

    def learn_a_round(self) -> None:
        progress = self.progress
        logs: list[Any] = []
        stage = self.recipe.stages[progress.stage]
        seeds = np.random.SeedSequence([progress.seed, progress.stage, progress.samples])
        episodes, first, began = stage.episodes(progress.level), progress.samples, time.monotonic()
        practice = self._begin(episodes, stage.envs, int(seeds.generate_state(1)[0]))
        while len(logs) < _ROUND and (done := progress.samples / 1e6 / stage.millions) < 1:
            episodes = stage.episodes(progress.level)
            ppo = _filled(core.PpoConfig(), stage.ppo(done, progress.level, practice.rate))
            logs.append(practice.iterate(_filled(core.AthleteConfig(), episodes), ppo))
            progress.level = self.recipe.promote(progress.level, _named(logs[-1]))
            progress.samples += stage.envs * _WORLDS * ppo.steps
        speed = (progress.samples - first) / (time.monotonic() - began)

        self.checkpoint, log = practice.checkpoint(""), _named(np.mean(logs, axis=0))
        played = _named(self._begin(self.recipe.play, _PLAY[0], 0).play(_PLAY[1]))
        costs = {k: w * (5 * log[0][k] + 3 * log[1][k]) / 8 for k, w in episodes["weights"].items()}
        progress.history.append(
            f"stage {progress.stage} {progress.samples / 1e6:.0f}M level {progress.level:.2f} "
            f"falls/min {_falls(log)}; in play {_falls(played)}; cost {sum(costs.values()):.2f} | "
            + " ".join(f"{k} {100 * cost:.0f}" for k, cost in costs.items() if abs(cost) > 0.005)
        )
        print(f"{speed / 1e3:.1f}k/s rate {practice.rate:.1e}", progress.history[-1], flush=True)
        if progress.samples >= 1e6 * stage.millions:
            progress.stage, progress.samples = progress.stage + 1, 0
        self.checkpoint = practice.checkpoint(json.dumps(asdict(progress)))


def practise_athlete(
    recipe: Recipe, path: Path, *, base: Path | None = None, seed: int = 0, threads: int = 1
) -> None:
    """Goes on from the checkpoint at `path`, or else from `base` at the full level, or else from
    nothing. Each checkpoint is a gait that can be shipped. The result is the same on any threads
    and lanes, and wherever it was interrupted.
    """
    with claiming(path, "Another practice is making it"):
        if path.exists():
            checkpoint = path.read_bytes()
            progress = Progress(**json.loads(core.athlete_notes(checkpoint)))
        else:
            checkpoint = base.read_bytes() if base else core.new_athlete(seed)
            progress = Progress(seed, level=float(base is not None))
        course = _Course(recipe, checkpoint, progress, threads)
        while progress.stage < len(recipe.stages):
            course.learn_a_round()
            with replacing(path) as file:
                file.write(course.checkpoint)
