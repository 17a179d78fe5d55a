"""Draws the README's picture, docs/images/showreel.gif: four runs side by side, in real time.

With `--stills FILE.png` it draws only a few frames, which is enough to judge the cameras.
"""

import argparse
import math
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import thew

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "showreel.gif"
WIDTH, HEIGHT = 320, 220  # Of each panel.
SECONDS = 3.5
FPS = 100 / 7  # A GIF counts in hundredths of a second.
COLOURS = 63


def shove() -> thew.Run:
    scene = thew.Scene()
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    sim["ada"].push("spine_upper", force=(-400, 0, 0), duration=0.25, at=0.2)
    sim["ada"].push("spine_upper", force=(450, 0, 0), duration=0.25, at=1.7)
    return sim.run(SECONDS)


def duel() -> thew.Run:
    scene = thew.Scene()
    scene.add_character("ada", weapon="longsword")
    red = thew.Build(red=0.62, green=0.2, blue=0.16)
    scene.add_character("bob", red, weapon="longsword", position=(2.1, 0), facing=math.pi)
    sim = thew.Simulation(scene)
    ada, bob = sim["ada"], sim["bob"]
    bob.intend(thew.Guard("high"))
    ada.intend(thew.Swing("bob/head", side="high"), thew.Evade())

    def answer(sim: thew.Simulation) -> bool:
        if round(sim.time / sim.dt) == 400:  # As the first cut lands.
            bob.release(thew.Guard)
            bob.intend(thew.Swing("ada/head", side="right"))
        return False

    sim.run(0.5, record=False)
    return sim.run(SECONDS, until=answer)


def knight() -> thew.Run:
    scene = thew.Scene()
    scene.add_character("ada", weapon="longsword", armour="full_suit")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Move(forward=2.8))
    sim.run(2.0, record=False)
    return sim.run(SECONDS)


def angel() -> thew.Run:
    scene = thew.Scene()
    scene.add_character("ada", "angel")
    sim = thew.Simulation(scene)
    sim["ada"].intend(thew.Fly(forward=4, climb=2))
    sim.run(1.5, record=False)
    sim["ada"].intend(thew.Fly(forward=16))
    sim.run(4.0, record=False)
    sim["ada"].intend(thew.Fly(forward=16, climb=0.5, turn=0.25))
    return sim.run(SECONDS)


@dataclass(frozen=True)
class Panel:
    caption: str
    simulate: Callable[[], thew.Run]
    azimuth: float


PANELS = [
    Panel("Two shoves, caught by steps", shove, 1.9),
    Panel("An exchange of cuts", duel, 1.6),
    Panel("A knight runs in jointed plate", knight, 2.3),
    Panel("An angel banks", angel, 2.6),
]


def film(panel: Panel, fps: float) -> list[Image.Image]:
    """Cut from a PNG strip, which keeps the colours that a GIF of each panel would lose."""
    run = panel.simulate()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "strip.png")
        run.video(path, fps=fps, size=(WIDTH, HEIGHT), azimuth=panel.azimuth)
        with Image.open(path) as strip:
            corners = [
                (x, y) for y in range(0, strip.height, HEIGHT) for x in range(0, strip.width, WIDTH)
            ]
            frames = [strip.crop((x, y, x + WIDTH, y + HEIGHT)) for x, y in corners]
    frames = frames[: int(SECONDS * fps)]
    font = ImageFont.load_default(13)
    for frame in frames:
        pen = ImageDraw.Draw(frame)
        pen.rectangle((0, HEIGHT - 20, WIDTH, HEIGHT), fill=(32, 36, 42))
        pen.text((8, HEIGHT - 18), panel.caption, "white", font)
    return frames


def tiled(images: list[Image.Image], columns: int) -> Image.Image:
    width, height = images[0].size
    sheet = Image.new("RGB", (columns * width, math.ceil(len(images) / columns) * height))
    for i, image in enumerate(images):
        sheet.paste(image, (i % columns * width, i // columns * height))
    return sheet


def write_gif(frames: list[Image.Image], path: Path) -> None:
    # With one palette and no dithering, most pixels stay as they were, and need not be stored.
    palette = tiled(frames[::6], 1).quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=round(1000 / FPS), loop=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stills", type=Path, metavar="FILE.png")
    stills = parser.parse_args().stills
    films = [film(panel, 2 if stills else FPS) for panel in PANELS]
    if stills:
        tiled([frame for frames in films for frame in frames], len(films[0])).save(stills)
    else:
        write_gif([tiled(list(frames), 2) for frames in zip(*films, strict=True)], PICTURE)
        print(f"Wrote {PICTURE}: {PICTURE.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
