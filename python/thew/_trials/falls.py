"""Random falls, and getting up from them."""

import math
from typing import Any

import numpy as np

from thew._model.intent_kinds import Limp, Move
from thew._sim.simulation import Simulation
from thew._trials.bodies import UPRIGHT_HEAD_SHARE, shove
from thew._trials.threats import NAME, standing

PATIENCE = 8.0

_STAYS_UP_FOR = 1.5
_MOST_DRAWS = 10


def fallen(seed: int, **character: Any) -> Simulation:
    """A body that is down and still, after a shove of 1 to 4 m/s from any side.

    It goes limp for a moment after a shove that it could survive. A fall that knocks it out, or
    that it saves, is drawn again.
    """
    random, simulation = np.random.default_rng([9, seed]), standing(**character)
    start, body = simulation.snapshot(), simulation[NAME]
    while not (body.fallen and body.conscious):
        simulation.restore(start)
        speed = random.uniform(1, 4)
        shove(body, speed, random.uniform(0, math.tau))
        if speed < 3:
            body.intend(Limp())
            simulation.run(random.uniform(0.3, 0.7), record=False)
            body.release(Limp)
        simulation.run(2.2, record=False)
    return simulation


def collapse(simulation: Simulation, random: np.random.Generator) -> None:
    """Lays a body on the floor, unhurt and with all that it holds, by a shove and slack muscles."""
    body = simulation[NAME]
    start, held = simulation.snapshot(), body.holding.any()
    for _ in range(_MOST_DRAWS):
        simulation.restore(start)
        shove(body, random.uniform(0.3, 1.5), random.uniform(0, math.tau))
        body.excite(random.uniform(0, 0.04, len(body.muscle_names)))
        simulation.run(2.2, record=False)
        if body.conscious and body.holding.any() == held:
            break
    body.excite(None)
    for segment in body.segment_names:
        body.injure(segment, 0)


def time_to_rise(simulation: Simulation) -> float:
    """From being asked to walk until it stands tall, if it then stays up; otherwise infinite."""
    body, began = simulation[NAME], simulation.time
    tall = UPRIGHT_HEAD_SHARE * Simulation(simulation.scene)[NAME].position("head")[2]
    body.intend(Move(forward=0.3))
    while simulation.time - began < PATIENCE - 1e-9:
        simulation.run(0.05, record=False)
        if body.position("head")[2] > tall:
            taken = simulation.time - began
            if not simulation.run(_STAYS_UP_FOR, rate=10)[NAME].fallen.any():
                return taken
    return math.inf
