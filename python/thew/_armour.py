"""Armour: a pattern, the suit that is made from it, and that suit's condition."""

import json
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from thew._checks import Array, Json, about, choose, number, positive, table
from thew._fit_report import FitReport, survey
from thew._fitting import dress, fit, pose_of
from thew._native import core
from thew._parameters import PARAMETERS
from thew._pattern import (
    ARM_ANGLES,
    checked_mail,
    checked_motions,
    checked_plates,
    listed,
    unsided,
)
from thew._presets import Build, Preset, Source
from thew._suit_file import checked_condition, checked_fit, condition_arrays
from thew._toml import toml_lines, toml_value

_PATTERN = ("plates", "mail", "motions")
#: The fields that change what is made. Any other can be changed in a finished suit.
_MAKING = ("padding", "gap", "gauge", "ease", "mail_density", *_PATTERN)
_MOST_INCLUDED = 8
_NOTICEABLE = 0.001


@lru_cache(maxsize=64)
def _fitted(pattern: str, build: Build) -> str:
    return json.dumps(fit(json.loads(pattern), build))


@lru_cache(maxsize=64)
def _dressed(suit: str, build: Build) -> core.Body:
    values = json.loads(suit)
    return dress(values, values["fit"], build)


class Armour(Preset):
    """A pattern, or a suit that has been made from one: `Armour("arm", fitted_to="demon")`.

    A pattern is made to measure for whoever is given it. A suit keeps its shape on any body.
    `lames` is "coupled" to their joints or "free". `docs/armour.md` gives the format.
    """

    _kind = "armour"
    _folder = "armour"
    _tables = (*_PATTERN, "include", "lames", "fitted_to", "fit", "condition")

    def __init__(self, preset: "Source | Armour" = "full_suit", **overrides: Any) -> None:
        super().__init__(preset, overrides)

    @classmethod
    def _merged(cls, values: Json, overrides: Mapping[str, object], folder: Path = Path()) -> Json:
        fields = table(overrides, [*PARAMETERS["armour"], *cls._tables], "armour field")
        given = {key: fields.pop(key) for key in cls._tables if key in fields}
        merged = {**super()._merged(values, fields), **cls._pattern(values, given, folder)}
        merged["lames"] = choose(
            given.get("lames", values["lames"] or "coupled"), ["coupled", "free"], "lames"
        )
        for key in ("include", "fitted_to"):
            merged.pop(key, None)

        wearer = given.get("fitted_to")
        if "fit" in given:
            with about("fit"):
                merged.update(fit=checked_fit(given["fit"]), condition={})
        elif "fitted_to" in given and wearer is None:
            merged.update(fit={}, condition={})
        elif wearer is None and values["fit"] and any(merged[k] != values[k] for k in _MAKING):
            wearer = Build._from_json(values["fit"]["build"])
        if wearer is not None:
            build = Build._given(wearer, folder)
            pattern = {**merged, "fit": {}, "condition": {}, "lames": "coupled"}
            merged.update(fit=json.loads(_fitted(json.dumps(pattern), build)), condition={})
        if "condition" in given:
            with about("condition"):
                merged["condition"] = checked_condition(given["condition"], merged["fit"])
        return merged

    @classmethod
    def _pattern(cls, values: Json, given: Json, folder: Path) -> Json:
        """Its own lists, or else the preset's, after those of all that it includes."""
        lists = {key: listed(given.get(key, values[key] or []), key) for key in _PATTERN}
        with about("include"):
            names = listed(given.get("include", []), "include")
            if len(names) > _MOST_INCLUDED:
                raise ValueError(f"at most {_MOST_INCLUDED} patterns can be included")
            others = [cls._from_toml(name, folder)._values for name in names]
        whole = {k: [*(x for other in others for x in other[k]), *lists[k]] for k in _PATTERN}
        if not whole["plates"] and not whole["mail"]:
            raise ValueError("it has no [[plates]] and no mail")
        with about("mail"):
            mail = checked_mail(whole["mail"])
        return {
            "plates": checked_plates(whole["plates"], folder),
            "mail": mail,
            "motions": checked_motions(whole["motions"], folder),
        }

    def _table_lines(self) -> list[str]:
        values = self._values
        lines = [f"{key} = {toml_value(values[key])}" for key in ("lames", "mail")]
        lines += toml_lines("plates", values["plates"]) + toml_lines("motions", values["motions"])
        if made := values["fit"]:
            lines += ["", "[fit]", *(f"{k} = {toml_value(made[k])}" for k in ("build", "mail"))]
            lines += toml_lines("fit.pieces", made["pieces"])
            lines += ["", "[condition]"]
            lines += [f"{toml_value(k)} = {toml_value(v)}" for k, v in values["condition"].items()]
        return lines

    def __repr__(self) -> str:
        made = f" for {self.fitted_to!r}" if self._values["fit"] else ""
        return f"<Armour {self._label!r}{made}{', damaged' * bool(self._values['condition'])}>"

    @cached_property
    def _encoded(self) -> str:
        return json.dumps({**self._values, "condition": {}})

    @cached_property
    def _bodies(self) -> dict[Build, core.Body]:
        return {}

    def _for(self, build: Build) -> Self:
        """Itself if it is a suit, or else one that is made to measure."""
        return self if self._values["fit"] else type(self)(self, fitted_to=build)

    def _on(self, build: Build) -> core.Body:
        if build not in self._bodies:
            with about("armour"):
                self._bodies[build] = _dressed(self._for(build)._encoded, build)
        return self._bodies[build]

    def _wearer(self, build: "Source | Build | None") -> Build:
        return (self.fitted_to or Build()) if build is None else Build(build)

    @property
    def _pieces(self) -> list[Json]:
        pieces: list[Json] = self._for(Build())._values["fit"]["pieces"]
        return pieces

    def _condition(self) -> tuple[Array, Array]:
        return condition_arrays(self._values["condition"], self._pieces)

    @property
    def fitted_to(self) -> Build | None:
        """None for a pattern, whose other properties are those that it would have on the human."""
        return Build._from_json(self._values["fit"]["build"]) if self._values["fit"] else None

    @property
    def lames(self) -> str:
        return str(self._values["lames"])

    @property
    def plate_names(self) -> list[str]:
        return [plate["name"] for plate in self._pieces]

    @property
    def plates(self) -> list[dict[str, Any]]:
        """A copy of the pattern's tables, to change and give back as `plates`."""
        plates: list[Json] = json.loads(json.dumps(self._values["plates"]))
        return plates

    @property
    def condition(self) -> dict[str, dict[str, Any]]:
        """For each damaged plate: its `straps`, `crack`, `holes`, `buckled` and `dents`."""
        condition: Json = json.loads(json.dumps(self._values["condition"]))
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
        attire = core.attire(body)
        tight, loose = {}, {}
        for plate, lift, gap in zip(suit._pieces, attire["lifts"], attire["gaps"], strict=True):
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
            given = table(
                pose, [*dict.fromkeys([*joints, *map(unsided, joints)]), *ARM_ANGLES], "joint"
            )
            angles = pose_of(body, {joint: number(angle, joint) for joint, angle in given.items()})
        (gaps,) = core.gaps(body, angles[np.newaxis], positive(within, "within"))
        return {(parts[a], parts[b]): gap for (a, b), gap in sorted(gaps, key=lambda row: row[1])}
