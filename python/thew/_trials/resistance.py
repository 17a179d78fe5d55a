"""The largest push that one body survives from one direction. `docs/tuning.md` is the protocol."""

import math
from collections.abc import Callable
from typing import TypeAlias

from thew._base.native import SimulationError
from thew._model.intent_kinds import Move
from thew._model.presets import Build, Controller
from thew._sim.character import Character
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials

#: Gains, or a function that puts hooks on a character.
Contender: TypeAlias = Controller | Callable[[Character], object]

WALKING_SPEED = 1.0
SETTLING = 1.0
LEAD_IN = 5.0
WATCHED = 3.0
RUNG = 0.1
HALVINGS = 2
MOST = 5.0


def _install(install: Callable[[Character], object], simulation: Simulation) -> None:
    """A hook would take a character for a percept, and leave the default gains to be measured."""
    before = simulation.state_hash()
    returned = install(simulation[trials.NAME])
    if returned is not None and not any(simulation._hooks) and simulation.state_hash() == before:
        raise TypeError(
            f"it returned a {type(returned).__name__} and changed nothing; give a function that "
            "puts the hook on a character, such as: def install(character): character.excite(hook)"
        )


def ready(
    contender: Contender,
    build: Build,
    fatigue: float = 0.0,
    phase: float | None = None,
    speed: float = WALKING_SPEED,
) -> Simulation | None:
    """A body at the instant of the push: standing, or at a share of a stride after the left foot
    lands. None if it falls first, or is asked to walk and does not.
    """
    gains = contender if isinstance(contender, Controller) else "skilled"
    simulation, character = trials.alone(build, gains, fatigue=fatigue)
    if not isinstance(contender, Controller):
        _install(contender, simulation)
    if phase is None:
        simulation.run(SETTLING, record=False)
        return None if character.fallen else simulation
    character.intend(Move(speed))
    events = simulation.run(LEAD_IN, rate=1).events
    strikes = [e.time for e in events if (e.kind, e.segment) == ("step", "foot_l")]
    if len(strikes) < 3 or character.fallen:
        return None
    stride = strikes[-1] - strikes[-2]
    simulation.run((strikes[-1] + phase * stride - simulation.time) % stride, record=False)
    return simulation


def _survives(simulation: Simulation, speed: float, direction: float) -> bool:
    character = simulation[trials.NAME]
    trials.shove(character, speed, direction)
    try:
        for _ in range(round(WATCHED / 0.1)):
            simulation.run(0.1, record=False)
            if character.fallen:
                return False
    except SimulationError:
        return False
    return True


def _trial_of(simulation: Simulation, direction: float) -> Callable[[float], bool]:
    """Whether the body, as it is now, survives a push of some speed."""
    start = simulation.snapshot()
    direction += float(simulation[trials.NAME].heading)

    def survives(speed: float) -> bool:
        simulation.restore(start)
        return _survives(simulation, speed, direction)

    return survives


def _bisected(survives: Callable[[float], bool], low: float, high: float, halvings: int) -> float:
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (middle, high) if survives(middle) else (low, middle)
    return round(low, 6)


def share_survived(simulation: Simulation, speed: float, direction: float) -> float:
    """Roughly how much it can take of a push that fells it, from 0 to 1."""
    return _bisected(_trial_of(simulation, direction), 0, speed, 6) / speed


def largest_push(simulation: Simulation, direction: float) -> float:
    """The change of velocity, m/s, just below the first that fells the body.

    `direction` is from its heading. Survival is not monotonic, so a bisection alone could land on a
    lucky push above several falls.
    """
    survives = _trial_of(simulation, direction)
    rungs = (RUNG * i for i in range(1, round(MOST / RUNG) + 1))
    if (high := next((speed for speed in rungs if not survives(speed)), math.inf)) > MOST:
        return MOST
    return _bisected(survives, high - RUNG, high, HALVINGS)
