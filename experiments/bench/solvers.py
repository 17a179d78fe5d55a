"""The whole-body solve against DAQP and ProxQP, on programs taken from real motions.

Those solvers take hard rows, so each program is recast for them, as kindly as can be: a soft
equality goes into the Hessian, and a limit gets a slack variable only if the answer leans on it.
Each solver is timed by its own clock, with its factoring, and keeps its best of several starts.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from thew._base.checks import Array, Json
from thew._base.native import TICKS_PER_SECOND
from thew._model.intent_kinds import Move, Swing
from thew._model.objectives import JointObjective
from thew._model.scene import Scene
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials

#: Of an answer's largest number.
AGREEMENT = 1e-6
#: A row with no more compliance than this is a physical limit.
_HARD = 1e-9
_FAR = 1e20
_REPEATS = 5
# DAQP's marks for a row.
_ACTIVE, _AT_LOWER, _EQUALITY = 1, 2, 5


class Program(NamedTuple):
    """Minimise x'Hx/2 - g'x, with lower <= rows · x <= upper."""

    hessian: Array
    gradient: Array
    rows: Array
    lower: Array
    upper: Array
    #: For each row, the side that it was on in the solve before.
    guess: Array


def hardened(
    hessian: Array,
    gradient: Array,
    rows: Array,
    bounds: Array,
    guess: Array,
    sides: Array,
    *,
    exact: bool,
) -> Program:
    """The same minimum with no soft row. Its slack variables come last.

    Unless it is `exact`, physical limits get no slack. That is smaller, but wrong if they conflict.
    """
    lower, upper, compliance = bounds.T
    soft, equal = compliance > _HARD, lower == upper
    folded = soft & equal
    weighted = rows[folded].T / compliance[folded]
    slackened = np.flatnonzero((soft | exact) & ~folded & (equal | (sides != 0)))
    slacks = np.zeros((len(rows), len(slackened)))
    slacks[slackened, range(len(slackened))] = np.sqrt(compliance[slackened])
    whole = np.eye(len(gradient) + len(slackened))
    whole[: len(gradient), : len(gradient)] = hessian + weighted @ rows[folded]
    return Program(
        whole,
        np.concatenate([gradient + weighted @ lower[folded], np.zeros(len(slackened))]),
        np.hstack([rows, slacks])[~folded],
        lower[~folded].clip(-_FAR, _FAR),
        upper[~folded].clip(-_FAR, _FAR),
        guess[~folded],
    )


def _daqp(program: Program, _: Array | None) -> tuple[Array, float]:
    import daqp

    hessian, gradient, rows, lower, upper, guess = program
    cold = np.where(lower == upper, _EQUALITY, 0)
    warm = np.where(guess == 0, cold, _ACTIVE + _AT_LOWER * (guess < 0))
    least, answer = math.inf, np.full(len(gradient), np.nan)
    for marks in (cold, warm) * _REPEATS:
        found, _cost, flag, info = daqp.solve(
            hessian, -gradient, rows, upper, lower, marks.astype(np.intc), primal_tol=1e-7
        )
        if flag > 0 and (seconds := info["setup_time"] + info["solve_time"]) < least:
            least, answer = seconds, found
    return answer, least


def _proxqp(program: Program, before: Array | None) -> tuple[Array, float]:
    from proxsuite import proxqp

    hessian, gradient, rows, lower, upper, _ = program
    equal = lower == upper
    least, answer = math.inf, np.full(len(gradient), np.nan)
    for guess in (None, before):
        solver = proxqp.dense.QP(len(gradient), equal.sum(), (~equal).sum())
        solver.settings.compute_timings = True
        solver.settings.eps_abs = 1e-9
        solver.settings.eps_primal_inf = solver.settings.eps_dual_inf = 0  # None is infeasible.
        solver.settings.max_iter = 50
        solver.settings.max_iter_in = 200
        limits = rows[~equal], lower[~equal], upper[~equal]
        solver.init(hessian, -gradient, rows[equal], lower[equal], *limits)
        solver.solve(guess, None, None)
        solved = solver.results.info.status == proxqp.PROXQP_SOLVED
        if solved and (seconds := 1e-6 * solver.results.info.run_time) < least:
            least, answer = seconds, np.array(solver.results.x)
    return answer, least


_Solver = Callable[[Program, Array | None], tuple[Array, float]]
_RIVALS: dict[str, _Solver] = {"DAQP": _daqp, "ProxQP": _proxqp}


def _best(solve: _Solver, programs: list[Program], solution: Array) -> tuple[float, float]:
    """The error and the time on the first program that agrees with us, or else on the last."""
    for program in programs:
        # Our own answer stands in for the one before: no guess could be better.
        guess = np.pad(solution, (0, len(program.gradient) - len(solution)))
        answer, seconds = solve(program, guess)
        error = np.abs(answer[: len(solution)] - solution).max() / max(np.abs(solution).max(), 1)
        if error < AGREEMENT:
            break
    return error, seconds


def _motions() -> Iterator[Simulation]:
    """A walk, a run, a stagger and a cut, each under way. An objective keeps the athlete out."""
    for speed in (1.2, 3.0):
        simulation, character = trials.alone("human")
        character.intend(Move(speed))
        character.objectives(JointObjective("lumbar_twist", 0.0))
        simulation.run(3.0, record=False)
        yield simulation
    simulation, character = trials.alone("human")
    trials.shove(character, 0.6, 1.0)
    yield simulation
    scene = Scene()
    scene.add_character(trials.NAME, weapon="longsword")
    simulation = Simulation(scene)
    simulation[trials.NAME].intend(Swing((1.2, 0, 1.4)))
    yield simulation


def compare_solvers(stride: int) -> Json:
    """On every `stride`th tick of a second of each motion. A solve that fails has no time."""
    times: dict[str, list[float]] = {name: [] for name in ("Thew", "Thew, cold", *_RIVALS)}
    errors: dict[str, list[float]] = {name: [] for name in _RIVALS}
    for simulation in _motions():
        stage = simulation._stage
        identity = stage.member(trials.NAME).id
        for *posed, solution, warm, cold in stage.native.measure_solves(
            identity, TICKS_PER_SECOND, stride, _REPEATS
        ):
            times["Thew"].append(warm)
            times["Thew, cold"].append(cold)
            programs = [hardened(*posed, exact=exact) for exact in (False, True)]
            for name, solve in _RIVALS.items():
                error, seconds = _best(solve, programs, solution)
                errors[name].append(error)
                times[name].append(seconds)
    return {
        "programs": len(times["Thew"]),
        "median_us": {
            name: 1e6 * float(np.median([*filter(math.isfinite, each)]))
            for name, each in times.items()
        },
        "unsolved": {name: int(np.isnan(each).sum()) for name, each in errors.items()},
        "agreeing": {name: int(np.less(each, AGREEMENT).sum()) for name, each in errors.items()},
        "worst_error": {name: float(np.nanmax(each)) for name, each in errors.items()},
    }
