"""Armour: a pattern, the suit that is made from it, and that suit's condition."""

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np

from thew._base.checks import Json, about, number, positive, table
from thew._base.host import PROGRAM
from thew._base.native import core
from thew._model.fit_report import FitReport, survey
from thew._model.presets import Build, Preset, Source

_NOTICEABLE = 0.001


class Armour(Preset):
    """A pattern, or a suit that has been made from one: `Armour("arm", fitted_to="demon")`.

    A pattern is made to measure for whoever is given it. A suit keeps its shape on any body.
    `lames` is "coupled" to their joints or "free". `docs/armour.md` gives the format.
    """

    _kind = "armour"

    def __init__(self, preset: "Source | Armour" = "full_suit", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    def __repr__(self) -> str:
        made = f" for {self.fitted_to!r}" if self._values["fit"] else ""
        return f"<Armour {self._label!r}{made}{', damaged' * bool(self._values['condition'])}>"

    @cached_property
    def _bodies(self) -> dict[Build, core.Body]:
        return {}

    def _for(self, build: Build) -> Self:
        """Itself if it is a suit, or else one that is made to measure."""
        return self if self._values["fit"] else type(self)(self, fitted_to=build)

    def _on(self, build: Build) -> core.Body:
        if build not in self._bodies:
            self._bodies[build] = core.body_of(build, self, PROGRAM)
        return self._bodies[build]

    def _wearer(self, build: "Source | Build | None") -> Build:
        return (self.fitted_to or Build()) if build is None else Build(build)

    @property
    def _pieces(self) -> list[Json]:
        pieces: list[Json] = self._for(Build())._values["fit"]["pieces"]
        return pieces

    @property
    def fitted_to(self) -> Build | None:
        """None for a pattern, whose other properties are those that it would have on the human."""
        return Build._made(**self._values["fit"]["build"]) if self._values["fit"] else None

    @property
    def lames(self) -> str:
        return str(self._values["lames"])

    @property
    def plate_names(self) -> list[str]:
        return [plate["name"] for plate in self._pieces]

    @property
    def plates(self) -> list[dict[str, Any]]:
        """A copy of the pattern's tables, to change and give back as `plates`."""
        plates: list[Json] = copy.deepcopy(self._values["plates"])
        return plates

    @property
    def condition(self) -> dict[str, dict[str, Any]]:
        """For each damaged plate: its `straps`, `crack`, `holes`, `buckled` and `dents`."""
        condition: Json = copy.deepcopy(self._values["condition"])
        return condition

    @property
    def mass(self) -> float:
        """With its mail, kg."""
        wearer = self._wearer(None)
        return self._on(wearer).mass - wearer.mass

    def report(self, build: "Source | Build | None" = None) -> FitReport:
        """How it fits a build, or its own, when it is undamaged."""
        wearer = self._wearer(build)
        suit = self._for(wearer)
        body = suit._on(wearer)
        fitted = core.fitted_armour(body)
        tight, loose = {}, {}
        for plate, lift, gap in zip(suit._pieces, fitted["lifts"], fitted["gaps"], strict=True):
            if lift - plate["lift"] >= _NOTICEABLE:
                tight[plate["name"]] = lift - plate["lift"]
            elif gap - plate["gap"] >= _NOTICEABLE:
                loose[plate["name"]] = gap - plate["gap"]
        motions = survey(body, [*body.segment_names, *suit.plate_names])
        return FitReport(motions, tight, loose, body.mass - wearer.mass)

    def clearances(
        self,
        pose: Mapping[str, float],
        build: "Source | Build | None" = None,
        *,
        within: float = 0.01,
    ) -> dict[tuple[str, str], float]:
        """In a prescribed pose, the gap of each pair that is this close, m. Nothing is simulated.

        A pair that touches or overlaps has 0 or less. A joint that is named with no side is both.
        """
        wearer = self._wearer(build)
        suit = self._for(wearer)
        body = suit._on(wearer)
        parts, joints = [*body.segment_names, *suit.plate_names], body.joint_names
        with about("pose"):
            both = (joint.removesuffix("_l").removesuffix("_r") for joint in joints)
            given = table(pose, [*joints, *both, *core.ARM_ANGLES], "joint")
            angles = core.pose_with(body, {joint: number(x, joint) for joint, x in given.items()})
        (gaps,) = core.gaps(body, angles[np.newaxis], positive(within, "within"))
        return {(parts[a], parts[b]): gap for (a, b), gap in sorted(gaps, key=lambda row: row[1])}
