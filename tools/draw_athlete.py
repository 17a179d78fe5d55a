"""Draws docs/images/athlete.png: a strip of frames each of a start, a turn, a stop and a jump."""

import math
import tempfile
from pathlib import Path

from draw_showreel import tiled
from PIL import Image

import thew

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "athlete.png"
SIZE = 128, 176
FRAMES = 8
#: Each intent, the seconds before it is filmed, and those of the film.
ROWS: list[tuple[thew.Move | thew.Jump, float, float]] = [
    (thew.Move(forward=6), 0, 1.2),
    (thew.Move(forward=4.5, turn=1.6), 1.5, 0.6),
    (thew.Move(), 0, 1.6),
    (thew.Jump(), 0, 1.2),
]


def strip(sim: thew.Simulation, seconds: float) -> Image.Image:
    azimuth = sim["ada"].heading + math.pi / 2
    run = sim.run(seconds, rate=120)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "strip.png")
        run.video(path, fps=(FRAMES - 0.5) / seconds, size=SIZE, azimuth=azimuth, overlays=())
        with Image.open(path) as frames:
            return frames.convert("RGB")


def main() -> None:
    scene = thew.Scene()
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    rows = []
    for intent, wait, seconds in ROWS:
        sim.run(1.0 if isinstance(intent, thew.Jump) else 0.1, record=False)
        sim["ada"].intend(intent)
        sim.run(wait, record=False)
        rows.append(strip(sim, seconds))
    tiled(rows, 1).quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
