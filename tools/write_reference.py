"""Writes docs/reference.md from what the core declares. With --check, only compares."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import thew
from thew._base.native import core
from thew._model.parameters import PARAMETERS, Parameter
from thew._model.presets import HUMAN, Preset

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"


def table(heading: str, note: str, columns: str, rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(f"{c:g}" if isinstance(c, float) else str(c) for c in cells) + " |"

    names = columns.split(", ")
    lines = [line(names), line(["---"] * len(names)), *map(line, rows)]
    return "\n\n".join(part for part in (f"## {heading}", note, "\n".join(lines)) if part)


def fields(heading: str, parameters: Iterable[Parameter], defaults: bool = True) -> str:
    rows = (
        [f"`{p.name}`", *[p.default] * defaults, p.unit, f"{p.lowest:g} to {p.highest:g}", p.help]
        for p in parameters
    )
    return table(heading, "", f"Name, {'Default, ' * defaults}Unit, Range, Meaning", rows)


def presets(kind: type[Preset]) -> Iterable[Sequence[object]]:
    usual = kind()._numbers()  # type: ignore[call-arg]
    for name in kind.presets():
        values = kind(name)._numbers().items()  # type: ignore[call-arg]
        colour = ("red", "green", "blue")
        changed = [f"{k} {v:g}" for k, v in values if v != usual[k] and k not in colour]
        yield [kind.__name__, f"`{name}`", ", ".join(changed) or "the defaults"]


def axes() -> Iterable[Sequence[object]]:
    for i, (name, joint) in enumerate(zip(HUMAN.joint_names, HUMAN.joints, strict=True)):
        if not name.endswith("_r"):
            span = f"{joint['min_angle']:g} to {joint['max_angle']:g}"
            muscles = (
                f"`{HUMAN.muscle_names[m]}` {HUMAN.muscles[m]['max_torque']:g}; "
                f"{HUMAN.muscles[m]['max_speed']:g}"
                for m in (2 * i, 2 * i + 1)
            )
            passive = (joint[field] for field in ("rest_angle", "stiffness", "damping"))
            yield [f"`{name}`", span, *passive, *muscles]


def gains() -> Iterable[str]:
    yield (
        "## Controller gains\n\nValues are for the human's leg length, and are scaled to other "
        "bodies by their units. [tuning.md](tuning.md#gains) says how to set them."
    )
    public = [gain for gain in PARAMETERS["controller"].values() if gain.public]
    for topic in dict.fromkeys(gain.topic for gain in public):
        yield "#" + fields(topic, (gain for gain in public if gain.topic == topic))


def page() -> str:
    kinds = (thew.Build, thew.Controller, thew.Surface, thew.Material)
    sections = [
        "# Reference\n\n`python tools/write_reference.py` writes this page from the core's tables.",
        table(
            "Channels",
            "Attributes of `sim[name]` and, with a frame axis in front, of `run[name]`. Vectors "
            "are in the world's frame.",
            "Name, Shape, Unit, Meaning",
            (
                [f"`{n}`", tuple(shape), unit, text]
                for n, shape, unit, text, _ in core.channels(HUMAN)
            ),
        ),
        table(
            "Props",
            "Attributes of `sim.props[name]` and `run.props[name]`, and then of the joints.",
            "Name, Unit, Meaning",
            (
                [f"`{n}`", unit, text]
                for n, _, unit, text in thew.Weapon()._rigid.columns() + core.joint_columns()
            ),
        ),
        table("Presets", "", "Kind, Name, Sets", (row for k in kinds for row in presets(k))),
        *(
            fields(kind.title(), PARAMETERS[kind].values())
            for kind in ("scene", "surface", "material", "weapon", "armour")
        ),
        table(
            "Weapon presets",
            "The balance is from the first hand.",
            "Name, Hold, Hands, Mass (kg), Length (m), Balance (m)",
            (
                [
                    f"`{name}`",
                    w.hold,
                    w.hands,
                    *(round(x, 2) for x in (w.mass, w.length, w.balance)),
                ]
                for name, w in ((name, thew.Weapon(name)) for name in thew.Weapon.presets())
            ),
        ),
        fields("Build", PARAMETERS["build"].values()),
        # A joint's or a muscle's defaults are its row in the body's table.
        fields("Joint overrides", PARAMETERS["joint"].values(), defaults=False),
        fields("Muscle overrides", PARAMETERS["muscle"].values(), defaults=False),
        table(
            "The human's joints and muscles",
            "Each `_l` has a mirrored `_r`. Muscles show torque in N·m, then top speed in rad/s.",
            "Joint, Range (rad), Rest, Stiffness, Damping, Raises the angle, Lowers it",
            axes(),
        ),
        *gains(),
    ]
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if parser.parse_args().check:
        sys.exit(PAGE.read_text("utf-8") != page())
    PAGE.write_text(page(), "utf-8")
