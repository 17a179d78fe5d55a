"""MJCF that comes from a user or from a run file."""

import os
from pathlib import Path
from xml.etree import ElementTree

from thew._files import read_text

_LARGEST = 2**24


def check_self_contained(mjcf: str) -> None:
    """It is stored in runs, and opening a run must not make MuJoCo read other files."""
    try:
        elements = list(ElementTree.fromstring(mjcf).iter())
    except ElementTree.ParseError as error:
        raise ValueError(f"the model is not XML: {error}") from None
    for element in elements:
        outside = element.tag in ("extension", "plugin")
        if outside or any(key.startswith("file") for key in element.attrib):
            raise ValueError(
                f"<{element.tag}> refers to something outside the model; "
                "give meshes by their vertices, and use no include or plugin"
            )


def read_mjcf(source: object, folder: Path = Path()) -> str:
    """From the text itself, or from the path of a file."""
    if isinstance(source, str) and source.lstrip().startswith("<"):
        return source.strip()
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"mjcf must be XML text or the path of a file, not {source!r}")
    return read_text(folder / Path(source).expanduser(), _LARGEST).strip()
