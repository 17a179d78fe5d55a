"""The case that tries the default gains on random bodies, and on ground that no other names."""

import math
from collections.abc import Iterator

import numpy as np

import thew
from thew._proofs.harness.figures import Figure, share
from thew._proofs.harness.samples import spread
from thew._trials import bodies as trials


def stands_again(
    build: thew.Build, rng: np.random.Generator, speed: float, **ground: float
) -> bool:
    scene = thew.Scene(thew.Surface(friction=ground.get("friction", 0.9)), ground.get("slope", 0))
    result = trials.push_trial(build, speed, rng.uniform(0, 2 * math.pi), duration=6, scene=scene)
    return not result.fell and result.recovery < 6


def keeps_walking(build: thew.Build, rng: np.random.Generator, speed: float) -> bool:
    simulation, character = trials.alone(build)
    character.intend(thew.Move(1.0))
    trials.shove(character, speed, rng.uniform(0, 2 * math.pi), at=rng.uniform(3, 4))
    return not simulation.run(8, rate=10)[trials.NAME].fallen.any()


def walks(build: thew.Build, speed: float, slope: float = 0) -> bool:
    result = trials.walk_trial(build, thew.Move(speed), 10, scene=thew.Scene(slope=slope))
    return not result.fell and abs(result.forward / speed - 1) < 0.1


def needs_no_step(build: thew.Build, rng: np.random.Generator) -> bool:
    return trials.push_trial(build, 0.2, rng.uniform(0, 2 * math.pi), duration=2.5).steps == 0


def follows_anything(build: thew.Build, rng: np.random.Generator) -> bool:
    """Six random intents, each given on top of those before it."""
    simulation, character = trials.alone(build)
    for _ in range(6):
        near = rng.uniform([-1, -1, 0.2], [2, 1, 2]) + character.com * [1, 1, 0]
        far = rng.uniform([-5, -5, 0], [5, 5, 3])
        intents = [
            thew.Move(*rng.uniform([-1, -0.7, -1.5], [2, 0.7, 1.5])),
            thew.Move(),
            thew.Posture(*rng.uniform([0, -0.4, -0.4, -0.8], [1, 1, 0.4, 0.8])),
            thew.Reach(rng.choice(["left", "right"]), near),
            thew.Face(far),
            thew.Look(far),
        ]
        character.intend(intents[rng.integers(len(intents))])
        simulation.run(rng.uniform(1, 2.5), record=False)
    return not character.fallen


def outcomes(seed: int) -> dict[str, bool]:
    rng = np.random.default_rng([seed, 1])
    build = trials.random_build(rng)
    slope = math.radians(10)
    return {
        "0.2 m/s push needs no step": needs_no_step(build, rng),
        "0.8 m/s push, stands again": stands_again(build, rng, 0.8),
        "1.1 m/s push, stands again": stands_again(build, rng, 1.1),
        "0.8 m/s push on a 10° slope": stands_again(build, rng, 0.8, slope=slope),
        "0.5 m/s push at friction 0.3": stands_again(build, rng, 0.5, friction=0.3),
        "0.5 m/s push while walking": keeps_walking(build, rng, 0.5),
        "0.8 m/s push while walking": keeps_walking(build, rng, 0.8),
        "walks at 1.4 m/s, within 10%": walks(build, 1.4),
        "walks at 0.9 m/s up or down 10°": walks(build, 0.9, rng.choice([-slope, slope])),
        "stays up through six random intents": follows_anything(build, rng),
    }


def random_bodies(_: str, quick: bool) -> Iterator[Figure]:
    results = spread(outcomes, [[seed] for seed in range(4 if quick else 100)])
    for name in results[0]:
        yield share(name, [result[name] for result in results], least=97)
