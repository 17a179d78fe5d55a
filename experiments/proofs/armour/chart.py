"""The picture of an armour proof: its assembly in motion, fitted above and poorly fitted below."""

import tempfile
from pathlib import Path

from PIL import Image

from thew._base.files import replacing
from thew._proofs.armour.envelope import CELLS
from thew._proofs.armour.specimens import specimens

_FRAMES = 4
_SIZE = (400, 600)


def draw_assembly(cell: str, path: Path) -> None:
    sheet = Image.new("RGB", (_FRAMES * _SIZE[0], 2 * _SIZE[1]))
    with tempfile.TemporaryDirectory() as folder:
        for row, specimen in enumerate(specimens(cell, next(iter(CELLS[cell].bodies)))):
            run, strip = specimen.coupled.run, Path(folder, f"{row}.png")
            run.video(
                strip, fps=_FRAMES - 1, size=_SIZE, overlays=["clearances"], start=0.5, end=1.5
            )
            with Image.open(strip) as frames:
                sheet.paste(frames, (0, row * _SIZE[1]))
    with replacing(path) as file:
        sheet.save(file, "png")
