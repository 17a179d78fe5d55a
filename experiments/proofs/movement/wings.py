"""The cases that ask what wings do: with no darkfire, unless a case says otherwise."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._base.native import TICKS_PER_SECOND
from thew._model.intent_kinds import Fly, Limp
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._proofs.harness.figures import (
    Figure,
    above,
    at_least,
    at_most,
    below,
    between,
    enough,
    equal,
    holds,
)
from thew._sim.character import Character
from thew._sim.run import Run
from thew._sim.simulation import Simulation
from thew._trials.bodies import NAME

CRUISE = 20.0
#: Faster than a glide sinks, so that the wings are never asked for thrust.
_NO_THRUST = -3.0
_HEIGHT = 500.0
_SETTLING = 18.0
HUMAN_POWER = 20.0


def wings_only(**fields: float) -> Build:
    return Build("angel", darkfire=0, **fields)


def thrown(
    build: Build | str,
    velocity: tuple[float, float, float] = (CRUISE, 0, 0),
    scene: Scene | None = None,
    height: float = _HEIGHT,
    fatigue: float = 0.0,
) -> tuple[Simulation, Character]:
    """Upright in the air, with any wings folded."""
    scene = scene or Scene()
    scene.add_character(NAME, build, position=(0, 0, height), velocity=velocity, fatigue=fatigue)
    simulation = Simulation(scene)
    return simulation, simulation[NAME]


def settled(
    build: Build | str, fly: Fly, scene: Scene | None = None
) -> tuple[Simulation, Character]:
    simulation, character = thrown(build, (fly.forward, 0, 0), scene)
    character.intend(fly)
    simulation.run(_SETTLING, record=False)
    return simulation, character


def bank(run: Run) -> Array:
    """Of the trunk, to the left."""
    left = np.array([rotate(each, (0, 1, 0)) for each in run[NAME].orientation("spine_lower")])
    angle: Array = -np.arcsin(left[:, 2])
    return angle


def work(run: Run) -> Array:
    """Since the start, in the columns of `power`, J. The run must hold every tick."""
    joules: Array = np.cumsum(run[NAME].power[1:], axis=0) / TICKS_PER_SECOND
    return joules


def energy_height(run: Run) -> Array:
    """The height that the body would have if it traded all its speed for it."""
    track = run[NAME]
    height: Array = track.com[:, 2] + np.square(track.com_velocity).sum(axis=1) / (
        2 * run.scene.gravity
    )
    return height


def climb_rate(run: Run) -> float:
    return float(np.polyfit(run.time, energy_height(run), 1)[0])


@cache
def glide_run(speed: float, power: float = Build("angel").wing_power) -> Run:
    simulation, _ = settled(wings_only(wing_power=power), Fly(speed, _NO_THRUST))
    return simulation.run(6, rate=TICKS_PER_SECOND)


def glide_ratio(run: Run) -> float:
    """Distance over the height lost, with any change of speed and the muscles' work as height."""
    track = run[NAME]
    distance = np.linalg.norm(np.diff(track.com[:, :2], axis=0), axis=1).sum()
    helped = max(work(run)[-1, 0], 0) / (track.mass * run.scene.gravity)
    height = energy_height(run)
    return float(distance / (height[0] - height[-1] + helped))


def lift_against_speed() -> tuple[Array, Array]:
    """One gliding pose, at one angle to the air, in one tick at each speed."""
    track = glide_run(CRUISE)[NAME]
    angles = zip(track.joint_names, track.q[-1], strict=True)
    pose = {name: angle for name, angle in angles if name.startswith("wing")}
    # The body is upright, and leads with its head.
    way = np.array([0.4, 0, 1]) / math.hypot(0.4, 1)
    speeds, lifts = np.arange(5.0, 35.0, 5.0), []
    for speed in speeds:
        scene = Scene()
        place, velocity = (0, 0, _HEIGHT), speed * way
        scene.add_character(NAME, wings_only(), position=place, velocity=velocity, pose=pose)
        force = Simulation(scene)[NAME].panel_forces.sum(axis=0)
        lifts.append(np.linalg.norm(force - way * (force @ way)))
    return speeds, np.array(lifts)


def glide(_: str, quick: bool) -> Iterator[Figure]:
    run = glide_run(CRUISE)
    ratio = at_least(f"glide ratio at {CRUISE:g} m/s", glide_ratio(run), 6)
    yield ratio.noting(f"it sinks at {-climb_rate(run):.2g} m/s")
    yield below("the glide's speed varies by, m/s", np.ptp(_speeds(run)), 1)
    weak = glide_run(CRUISE, HUMAN_POWER)
    yield at_least(f"glide ratio with a human's {HUMAN_POWER:g} W/kg", glide_ratio(weak), 6)
    speeds, lifts = lift_against_speed()
    power = np.polyfit(np.log(speeds), np.log(lifts), 1)[0]
    yield between("lift goes with speed to the power of", power, 1.99, 2.01)
    simulation, character = thrown("angel", scene=Scene(air_density=0))
    character.intend(Fly(CRUISE))
    yield equal("lift without air, N", np.abs(simulation.run(2)[NAME].wing_force).max(), 0)


def _speeds(run: Run) -> Array:
    speeds: Array = np.linalg.norm(run[NAME].com_velocity[:, :2], axis=1)
    return speeds


def turn_run(speed: float, turn: float) -> Run:
    simulation, character = settled(wings_only(), Fly(speed))
    character.intend(Fly(speed, 0, turn))
    simulation.run(12, record=False)
    return simulation.run(8, rate=30)


def radii(run: Run) -> tuple[float, float]:
    """That of the path, and what its bank gives, m."""
    velocity = run[NAME].com_velocity
    rate = np.polyfit(run.time, np.unwrap(np.arctan2(velocity[:, 1], velocity[:, 0])), 1)[0]
    speed = _speeds(run).mean()
    return speed / rate, speed**2 / (run.scene.gravity * math.tan(bank(run).mean()))


TURNS = ((20.0, 0.25), (20.0, -0.15), (23.0, 0.15), (23.0, -0.3))


def turns(_: str, quick: bool) -> Iterator[Figure]:
    for speed, turn in TURNS[: 1 if quick else None]:
        flown, banked = radii(turn_run(speed, turn))
        name = f"{turn:g} rad/s at {speed:g} m/s: radius over v²/(g tan bank)"
        yield between(name, flown / banked, 0.85, 1.15).noting(f"{abs(flown):.0f} m")


def unaccounted(run: Run) -> float:
    """The work of muscles and darkfire, less the gain and the losses, in percent of that work."""
    muscles, darkfire, *others = work(run)[-1]
    gain = run[NAME].energy[-1] - run[NAME].energy[0]
    return float(100 * abs(muscles + darkfire + sum(others) - gain) / abs(muscles + darkfire))


@cache
def climb_run(darkfire: bool) -> Run:
    fly = Fly(6, 3) if darkfire else Fly(CRUISE, 1)
    simulation, _ = settled("angel" if darkfire else wings_only(), fly)
    return simulation.run(10, rate=TICKS_PER_SECOND)


def burnout_run() -> Run:
    simulation, character = thrown(Build("demon", darkfire_reserve=400), (0, 0, 0))
    character.intend(Fly(climb=3))
    return simulation.run(10, rate=30)


def _climb_when_tired(fatigue: float, **fields: float) -> float:
    simulation, character = thrown(wings_only(**fields), fatigue=fatigue)
    character.intend(Fly(CRUISE, 1))
    simulation.run(_SETTLING, record=False)
    return climb_rate(simulation.run(8, rate=30))


def energy(_: str, quick: bool) -> Iterator[Figure]:
    for darkfire, name in ((False, "on wings"), (True, "on darkfire")):
        run = climb_run(darkfire)
        yield at_most(f"a climb {name}: work unaccounted for, %", unaccounted(run), 5)
        power = work(run)[-1, :2].sum() / run.duration / run[NAME].mass
        rate = above(f"a climb {name}: rate, m/s", climb_rate(run), 0.5)
        yield rate.noting(f"{power:.0f} W/kg")
    run = burnout_run()
    out = next((event.time for event in run.events if event.kind == "burnout"), math.inf)
    rising = run[NAME].com_velocity[:, 2] > 0
    ends = rising[(run.time > 1) & (run.time < out - 2)].all() and not rising[run.time > out].any()
    yield holds("an empty reserve ends a climb", ends and 3 < out < run.duration)
    yield enough(below("wings that are 45% tired climb at, m/s", _climb_when_tired(0.45), 0))
    if not quick:
        name = f"fresh wings with a human's {HUMAN_POWER:g} W/kg climb at, m/s"
        yield enough(below(name, _climb_when_tired(0, wing_power=HUMAN_POWER), 0))


@cache
def level_run(mass: float, gusts: float) -> Run:
    simulation, _ = settled(wings_only(mass=mass), Fly(CRUISE), Scene(gusts=gusts))
    return simulation.run(10, rate=TICKS_PER_SECOND)


def flapping(_: str, quick: bool) -> Iterator[Figure]:
    build = Build("angel")
    run = level_run(build.mass, 0)
    height = run[NAME].com[:, 2]
    lost = at_most("height lost in 10 s of level flight, m", height[0] - height.min(), 0.5)
    yield lost.noting(f"{work(run)[-1, 0] / run.duration / build.mass:.0f} W/kg")
    yield at_least("speed at its end, over the start", _speeds(run)[-1] / _speeds(run)[0], 0.97)
    if not quick:
        height = level_run(build.mass, 2)[NAME].com[:, 2]
        yield at_most("height lost in gusts of 2 m/s, m", height[0] - height.min(), 0.5)


@cache
def stall_run() -> Run:
    simulation, character = thrown(wings_only(), (4, 0, 0))
    character.intend(Fly(CRUISE))
    return simulation.run(20, rate=30)


def _off_ballistic(run: Run) -> float:
    """How far the body ends from where gravity and the air alone would take it, m."""
    track, dt = run[NAME], 1 / TICKS_PER_SECOND
    pull = (track.wing_force + track.drag_force)[1:] / track.mass - (0, 0, run.scene.gravity)
    velocity = track.com_velocity[0] + np.cumsum(pull, axis=0) * dt
    way = (velocity - 0.5 * pull * dt).sum(axis=0) * dt
    return float(np.linalg.norm(track.com[0] + way - track.com[-1]))


def failure(_: str, quick: bool) -> Iterator[Figure]:
    run = stall_run()
    track, stalls = run[NAME], [event.time for event in run.events if event.kind == "stall"]
    yield holds("at 4 m/s the wings stall", stalls and stalls[0] < 2)
    late = run.time > run.duration - 3
    flies = abs(track.com_velocity[late, 2].mean()) < 1 and np.abs(bank(run)[late]).max() < 0.3
    recovers = holds("it recovers from the stall to level flight", flies)
    yield recovers.noting(f"{np.ptp(track.com[:, 2]):.0f} m lower")

    simulation, character = settled(wings_only(), Fly(CRUISE))
    start = simulation.snapshot()
    yield below("whole wings roll the body in 1 s by, rad", np.ptp(bank(simulation.run(1))), 0.05)
    for side, name, sign in (("l", "left", 1), ("r", "right", -1)):
        simulation.restore(start)
        character.injure(f"wing_outer_{side}", 0.7)
        roll = bank(simulation.run(1))
        rolled = (sign * (roll - roll[0])).max()
        yield enough(above(f"a torn {name} tip rolls it to that side by, rad", rolled, 0.2))

    for build in ("angel", "demon"):
        for cause in ("limp", "suppressed"):
            simulation, character = thrown(build, (5, 0, 0))
            character.intend(Fly(5))
            simulation.run(3, record=False)
            character.intend(Limp()) if cause == "limp" else character.suppress()
            run = simulation.run(2, rate=TICKS_PER_SECOND)
            name = f"{cause} {build}: off a fall through the air in 2 s, m"
            yield below(name, _off_ballistic(run), 0.1)
            dropped = run[NAME].com[0, 2] - run[NAME].com[-1, 2]
            yield enough(above(f"{cause} {build}: height lost in 2 s, m", dropped, 5))
