"""The seven criteria by which each assembly of armour is proved, fitted and poorly fitted."""

import math
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import thew
from thew._base.checks import Array
from thew._base.native import TICKS_PER_SECOND, core, mujoco
from thew._model.armour import Armour
from thew._model.intent_kinds import Limp, Posture
from thew._model.objectives import JointObjective
from thew._model.presets import Build
from thew._model.scene import Scene
from thew._proofs.armour import envelope
from thew._proofs.armour.envelope import CELLS
from thew._proofs.armour.rays import disagreements, drawn, struck
from thew._proofs.armour.specimens import APPROACH, Specimen, specimens
from thew._proofs.harness.figures import (
    Figure,
    at_least,
    at_most,
    enough,
    equal,
    holds,
)
from thew._proofs.harness.report import Case
from thew._sim.simulation import Simulation
from thew._trials.fixtures import NAME, afloat, dart, shoot

_RESTING = 0.3
_MM = 1000


def shape(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    worst = max(specimen.coupled.gauge.distortion, specimen.free.gauge.distortion)
    yield at_most("a facet moves in its plate, mm", _MM * worst, envelope.SHAPE)


def articulation(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    both = specimen.coupled, specimen.free
    reached = [math.degrees(e.angles[np.searchsorted(e.run.time, e.held) - 1]) for e in both]
    said = math.degrees(specimen.stop.angle)
    if poor:
        wanted = min(said, math.degrees(specimen.cell.angle))
        worst = max(abs(angle - wanted) for angle in reached)
        name = "muscles stop this far from where the fit report says, degrees"
        yield at_most(name, worst, envelope.POOR_STOP).noting(f"it says {said:.0f}°")
    else:
        wanted = math.degrees(specimen.cell.angle)
        name = f"{specimen.cell.motion} by muscle, degrees"
        yield enough(at_least(name, round(min(reached), 6), round(wanted)))
        poses = specimen.path[0]
        between = np.linspace(poses[:-1], poses[1:], 8, endpoint=False, axis=1)
        body = specimen.armour._on(specimen.build)
        block = core.first_block(body, between.reshape(-1, poses.shape[1]), True)
        yield holds("prescribed, it is clear at every eighth of a degree", block is None)
    if not poor and specimen.cell == CELLS["elbow"]:
        twist = specimen.coupled.run[NAME].joint_names.index("forearm_twist_l")
        rolls = [(e.run[NAME].q[:, twist].max(), -e.run[NAME].q[:, twist].min()) for e in both]
        yield enough(
            at_least("roll of the forearm each way, degrees", math.degrees(np.min(rolls)), 75)
        )
    gauges = [exercise.gauge for exercise in both]
    overlap = _MM * max(gauge.plate_overlap for gauge in gauges)
    yield at_most("plates overlap, mm", overlap, envelope.PLATE_OVERLAP[poor])
    overtravel = math.degrees(max(gauge.overtravel for gauge in gauges))
    yield at_most("a rivet passes its stop, degrees", overtravel, envelope.RIVET_OVERTRAVEL[poor])
    jitter = max(e.gauge.jitter(e.held - _RESTING, e.held) for e in both)
    yield at_most("jitter at rest, mm", _MM * jitter, envelope.JITTER)
    if not poor:
        apart = specimen.free.gauge.straying
        yield at_most("free lames part from coupled ones, mm", _MM * apart, envelope.AGREEMENT)


def contact(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    depth = max(specimen.coupled.gauge.flesh_overlap, specimen.free.gauge.flesh_overlap)
    yield at_most("a plate is in flesh, mm", _MM * depth, envelope.FLESH_OVERLAP[poor])
    run, wrong, covered = specimen.coupled.run, 0, []
    simulation = Simulation(run.scene)
    for time in (0.1, APPROACH + 0.5 * envelope.MOTION_TIMES[0]):
        simulation.restore(run.snapshot(min(time, run.time[-1])))
        rays = specimen.rays(simulation, 250)
        (hit, far), (seen, seen_far) = struck(simulation, rays), drawn(simulation, rays)
        wrong += disagreements(hit, seen, far - seen_far)
        # A wing that is in the way hides whether the body behind it is covered.
        reached = [name for name in hit if name and not name.startswith("wing")]
        covered += [name in specimen.armour.plate_names for name in reached]
    yield equal("of 500 rays, hit is not what is drawn", wrong, 0)
    name = f"rays at the {specimen.cell.segment.removesuffix('_l')} that meet a plate, %"
    yield at_least(name, 100 * np.mean(covered), specimen.cell.covered)


def _totals(simulation: Simulation) -> tuple[float, Array, float]:
    """Kinetic energy, momentum and mass, as MuJoCo has them."""
    model, data = simulation.to_mujoco()
    mujoco.mj_energyVel(model, data)
    mujoco.mj_subtreeVel(model, data)
    mass = model.body_mass.sum()
    return data.energy[1], mass * data.subtree_linvel[0], mass


def load(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    simulation = afloat(specimen.build, Armour(specimen.armour, lames="free"))
    character, (mass, speed) = simulation[NAME], envelope.BLOW
    character.intend(Limp())
    simulation.run(0.1, record=False)
    miscounted = _totals(simulation)[2] - specimen.build.mass - specimen.armour.mass
    yield at_most("mass is miscounted by, g", 1000 * abs(miscounted), 0.001)
    point, way = specimen.first_plate(simulation)
    ball = {"shape": "sphere", "radius": 0.02, "material": "steel", "mass": mass}
    simulation.spawn("ball", **ball, position=point - 0.08 * way, velocity=speed * way)
    before = _totals(simulation)
    specimen.tamper(simulation)
    totals: list[tuple[float, Array, float]] = []
    run = simulation.run(0.06, lambda each: totals.append(_totals(each)), rate=TICKS_PER_SECOND)
    parts = {part for e in run.events if e.kind == "hit" for part in (e.part, e.other_part)}
    yield holds("a ball of 50 J hits a plate", parts & set(specimen.armour.plate_names))
    passed_on = float(character.com_velocity @ way) * character.mass / (mass * speed)
    yield enough(at_least("the body takes of the ball's momentum, %", 100 * passed_on, 10))
    gain = max(energy for energy, *_ in totals[1:]) / before[0] - 1
    yield enough(at_most("energy is gained, %", 100 * gain, envelope.ENERGY_GAIN))
    drifts = [100 * np.linalg.norm(each[1] - before[1]) / (mass * speed) for each in totals]
    yield at_most("momentum drifts in the blow, %", drifts[1], envelope.MOMENTUM_DRIFT)
    yield at_most("momentum drifts in the 50 ms after it, %", drifts[-1], envelope.MOMENTUM_DRIFT)
    unexplained = run[NAME].audit[:, 0].max() / (9.81 * character.mass)
    yield at_most("unexplained force, % of weight", 100 * unexplained, envelope.AUDIT)


def _standing(build: Build, armour: Armour | None) -> Simulation:
    scene = Scene()
    scene.add_character(NAME, build, armour=armour)
    simulation = Simulation(scene)
    simulation.run(0.4, record=False)
    return simulation


def control(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    """Its own controller, standing, is asked for the motion; for a crouch, if that is a leg's."""
    simulation = _standing(specimen.build, specimen.armour)
    specimen.tamper(simulation)
    character, start, poses = simulation[NAME], simulation.snapshot(), specimen.path[0]
    still = simulation.run(0.1, rate=TICKS_PER_SECOND)[NAME].positions
    simulation.restore(start)
    motion = specimen.cell.motion
    if motion.startswith(("hip", "knee")):
        character.intend(Posture(crouch=1, lean_forward=0.3))
    else:
        asked = np.flatnonzero(np.abs(poses[-1] - poses[0]) > 0)
        names = character.joint_names
        character.objectives(
            [JointObjective(names[j], poses[-1, j], 40, frequency=8) for j in asked]
        )
    run = simulation.run(4, rate=TICKS_PER_SECOND)
    track = run[NAME]
    moved = np.linalg.norm(track.positions[: len(still)] - still, axis=2).max(axis=1) > 0.001
    ticks = moved.argmax() if moved.any() else len(still)
    yield at_most("it answers within, ticks", ticks, envelope.RESPONSE)
    harmed = track.fallen.any() or any(event.kind == "damage" for event in run.events)
    yield holds("it stays up, and its armour whole", not harmed)
    last = track.positions[-round(_RESTING * TICKS_PER_SECOND) :]
    yield at_most("a segment still moves, mm", _MM * np.ptp(last, axis=0).max(), 3)
    reached = specimen.angles_in(run)[-1]
    if poor:
        texts = " ".join(finding.text for finding in run.explain() if finding.kind == "armour")
        named = any(plate in texts for plate in specimen.armour.plate_names)
        stopped = specimen.is_blocked and reached > specimen.stop.angle - math.radians(
            envelope.POOR_STOP
        )
        figure = holds("if a plate stopped it, explain() names one", named or not stopped)
        yield figure.noting("" if stopped else "none did")


def persistence(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    simulation = afloat(specimen.build, specimen.armour)
    character, rays = simulation[NAME], specimen.rays(simulation, 60)
    character.intend(Limp())
    run = shoot(simulation, dart(*specimen.first_plate(simulation), speed=35, mass=0.2))
    damaged = character.armour
    assert damaged is not None
    yield holds("a dart damages it", damaged.condition)
    with tempfile.TemporaryDirectory() as folder:
        damaged.save(Path(folder, "suit.toml"))
        run.save(Path(folder, "run.thew"))
        loaded, verified = (
            Armour(Path(folder, "suit.toml")),
            thew.load(Path(folder, "run.thew")).verify(),
        )
    yield holds("the suit and the run come back whole from files", loaded == damaged and verified)

    def cover(simulation: Simulation) -> tuple[list[str | None], bytes]:
        names, distances = struck(simulation, rays)
        return names, distances.round(7).tobytes()

    second = afloat(specimen.build, loaded)
    worn, kept = cover(second), True
    for lames in ("free", "coupled"):
        second[NAME].wear(Armour(second[NAME].armour or loaded, lames=lames))
        specimen.tamper(second)
        kept &= second[NAME].armour == Armour(damaged, lames=lames) and cover(second) == worn
    yield holds("changing its lames keeps fit, damage and cover", kept)
    second[NAME].repair()
    as_new = cover(afloat(specimen.build, specimen.armour))
    mended = second[NAME].armour == specimen.armour and cover(second) == as_new
    yield holds("repair makes it as new", mended)


def cost(specimen: Specimen, poor: bool) -> Iterator[Figure]:
    simulations = [_standing(specimen.build, armour) for armour in (specimen.armour, None)]
    seconds = [math.inf, math.inf]
    for simulation in simulations:
        simulation[NAME].intend(thew.Move(forward=1))
        simulation.run(1, record=False)
    for _round in range(3):
        for i, simulation in enumerate(simulations):
            seconds[i] = min(seconds[i], simulation._stage.native.measure_cost(120, 1)[0])
    data = simulations[0].to_mujoco()[1]
    ratio = at_most("a walking tick, over a bare one", seconds[0] / seconds[1], envelope.COST)
    note = f"{2 * _MM * seconds[0]:.0f} ms a second, {data.ncon} contacts and {data.nefc} rows"
    yield ratio.timed().noting(note)


Criterion = Callable[[Specimen, bool], Iterator[Figure]]
CRITERIA: tuple[Criterion, ...] = (shape, articulation, contact, load, control, persistence, cost)


@dataclass(frozen=True)
class _Measure:
    cell: str
    criterion: Criterion

    def __call__(self, proportion: str, quick: bool) -> Iterator[Figure]:
        for poor, specimen in enumerate(specimens(self.cell, proportion)):
            for figure in self.criterion(specimen, bool(poor)):
                yield replace(figure, name=f"{'poor fit' if poor else 'fitted'}: {figure.name}")


def cases_of(cell: str) -> dict[str, Case]:
    return {
        criterion.__name__: Case(
            _Measure(cell, criterion), tuple(CELLS[cell].bodies), alone=True, sampled=True
        )
        for criterion in CRITERIA
    }
