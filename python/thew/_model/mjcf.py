"""MJCF that comes from a user or from a run file."""

import math
import os
from pathlib import Path
from xml.etree import ElementTree

from thew._base.files import read_text

_LARGEST = 2**24
#: The time that MuJoCo takes to make copies, and to solve for them, goes with their square.
_MOST_COPIES = 5000
_MOST_ELEMENTS = 50_000
#: Numbers, texels or bytes that a model asks for by a size, and does not spell out.
_MOST_RESERVED = 2**26
#: For each tag, the attributes whose product is what it reserves, and the bytes of each unit.
_RESERVING = {
    "texture": (["width", "height"], 4),
    "hfield": (["nrow", "ncol"], 16),
    "numeric": (["size"], 8),
    "size": (["nuserdata"], 8),
}
#: Attributes that reserve room for each of many things.
_COUNTS = ("nkey", "nuser_", "nsample", "dim", "nchannel", "actdim")
_MOST_COUNT = 1000


def _parsed(mjcf: str) -> ElementTree.Element:
    if "<!ENTITY" in mjcf:
        raise ValueError("the model cannot declare XML entities")
    try:
        return ElementTree.fromstring(mjcf)
    except ElementTree.ParseError as error:
        raise ValueError(f"the model is not XML: {error}") from None


def _numbers(element: ElementTree.Element, *attributes: str) -> list[float]:
    """At least 1 each. MuJoCo refuses what is not a number."""
    words = " ".join(element.get(name, "") for name in attributes).split()
    try:
        return [max(1, abs(float(word))) for word in words]
    except ValueError:
        return []


def _reserved(element: ElementTree.Element) -> float:
    if element.tag == "mesh" and "builtin" in element.attrib:
        # A sphere's number is how often each face is split in four. Others give a resolution.
        most = min(max(_numbers(element, "params"), default=1), 1e6)
        return 1e4 * (4 ** min(most, 20) if element.get("builtin") == "sphere" else most**2 / 10)
    attributes, unit = _RESERVING.get(element.tag, ([], 0))
    if element.tag == "texture" and element.get("type") != "2d":
        attributes, unit = ["width", "width"], 6 * unit
    return unit * math.prod(_numbers(element, *attributes))


def _check_expansion(root: ElementTree.Element, most_elements: float, most_reserved: float) -> None:
    copies = elements = reserved = 0.0
    waiting = [(root, 1.0)]
    while waiting:
        element, times = waiting.pop()
        if element.tag in ("replicate", "composite", "flexcomp"):
            times *= math.prod(_numbers(element, "count"))
        elements += times
        copies += times - 1
        reserved += times * _reserved(element)
        waiting += [(child, times) for child in element]
        for name in element.attrib:
            if name.startswith(_COUNTS) and math.prod(_numbers(element, name)) > _MOST_COUNT:
                raise ValueError(f"{name} can be at most {_MOST_COUNT}")
    if copies > _MOST_COPIES or elements > most_elements:
        raise ValueError(
            f"a model can have at most {_MOST_ELEMENTS} elements, of which {_MOST_COPIES} are "
            f"copies, and this would have {elements:.0f}"
        )
    if reserved > most_reserved:
        raise ValueError(
            f"a model's textures, fields and meshes can take at most {_MOST_RESERVED >> 20} MiB"
        )


def check_attachable(mjcf: str) -> None:
    """A few bytes can ask MuJoCo for millions of things."""
    if len(mjcf) > _LARGEST:
        raise ValueError(f"a model can be at most {_LARGEST >> 20} MiB")
    _check_expansion(_self_contained(mjcf), _MOST_ELEMENTS, _MOST_RESERVED)


def check_stored(mjcf: str) -> None:
    """That of a whole scene, which spells out all but the assets of its attached models."""
    _check_expansion(_self_contained(mjcf), math.inf, 4 * _MOST_RESERVED + 8 * len(mjcf))


def _self_contained(mjcf: str) -> ElementTree.Element:
    """It is stored in runs, and opening a run must not make MuJoCo read other files."""
    root = _parsed(mjcf)
    for element in root.iter():
        outside = element.tag in ("extension", "plugin")
        if outside or any(key.startswith("file") for key in element.attrib):
            raise ValueError(
                f"<{element.tag}> refers to something outside the model; "
                "give meshes by their vertices, and use no include or plugin"
            )
    return root


def read_mjcf(source: object, folder: Path = Path()) -> str:
    """From the text itself, or from the path of a file."""
    if isinstance(source, str) and source.lstrip().startswith("<"):
        return source.strip()
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"mjcf must be XML text or the path of a file, not {source!r}")
    return read_text(folder / Path(source).expanduser(), _LARGEST).strip()
