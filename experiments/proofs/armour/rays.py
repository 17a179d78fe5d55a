"""Compares what rays hit in a simulation with what they meet in its picture."""

import numpy as np

from thew._base.checks import Array
from thew._display.frames import RunFrames
from thew._proofs.armour import envelope
from thew._sim.simulation import Simulation
from thew._trials.fixtures import NAME


def struck(simulation: Simulation, rays: Array) -> tuple[list[str | None], Array]:
    """For each ray, the plate or else the segment that it meets, and how far off."""
    hits = [simulation.raycast(ray[:3], ray[3:]) for ray in rays]
    names = [(hit.plate or hit.name.removeprefix(f"{NAME}/")) if hit else None for hit in hits]
    return names, np.array([hit.distance if hit else -1.0 for hit in hits])


def drawn(simulation: Simulation, rays: Array) -> tuple[list[str | None], Array]:
    """The same in the viewer's picture of a recording."""
    run = simulation.run(0)
    hits = RunFrames(run).picture(simulation.time).trace(rays)
    plates, segments = run[NAME].plate_names, [*run[NAME].segment_names, "terrain"]
    names = [
        None if far < 0 else plates[int(plate)] if plate >= 0 else segments[int(segment)]
        for far, segment, plate in hits
    ]
    return names, hits[:, 0]


def disagreements(hit: list[str | None], seen: list[str | None], apart: Array) -> int:
    """How many rays meet something other than what is drawn, or meet it elsewhere."""
    rays = zip(hit, seen, 1000 * np.abs(apart), strict=True)
    return sum(bool(a != b or gap > envelope.DRAWN) for a, b, gap in rays)
