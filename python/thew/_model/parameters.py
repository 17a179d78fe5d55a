"""The named numbers that the core declares, with their defaults, units and ranges."""

from dataclasses import dataclass

from thew._base.native import core


@dataclass(frozen=True)
class Parameter:
    """One field of a preset. A value from `lowest` to `highest` is accepted."""

    name: str
    default: float
    unit: str
    lowest: float
    highest: float
    help: str
    #: For a gain, the ability or the planner that it belongs to.
    topic: str = ""
    #: One that is not belongs to the inside of its ability, and may go in any release.
    public: bool = True


PARAMETERS = {
    kind: {row[0]: Parameter(*row) for row in rows} for kind, rows in core.parameters().items()
}


def defaults(kind: str) -> dict[str, float]:
    return {name: parameter.default for name, parameter in PARAMETERS[kind].items()}
