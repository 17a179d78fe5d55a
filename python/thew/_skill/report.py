"""How a practice went."""

import json
import math
import os
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from thew._base.charts import new_figure, plain, save_figure
from thew._base.files import output_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_POINTS = 400


@dataclass(frozen=True, repr=False)
class PracticeReport:
    """A skill's `report`. It prints as a summary."""

    lessons: int
    #: The time that they took, s.
    seconds: float
    #: "lesson", then "success" and "harness" in the planning model, at up to 400 points.
    curves: dict[str, list[float]]
    #: Likewise the mean of each term of the cost.
    terms: dict[str, list[float]]
    #: How many cases were tried on MuJoCo afterwards. None of them was practised.
    trials: int = 0
    #: In how many of those the cost said that it was done. None if it has no `done`.
    successes: int | None = None
    #: How many ended with the body down, and how many hurt it.
    falls: int = 0
    injuries: int = 0

    @property
    def success(self) -> float:
        """The share of the trials on MuJoCo that succeeded, or NaN."""
        known = self.trials and self.successes is not None
        return (self.successes or 0) / self.trials if known else math.nan

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Chart the curves; to a file, if given."""
        target = None if path is None else output_path(path)
        figure = new_figure((11, 4), to_show=target is None)
        shares, terms = figure.subplots(1, 2)
        lessons = self.curves["lesson"]
        for name, label in [("success", "success in the planning model"), ("harness", "harness")]:
            if any(self.curves[name]):
                shares.plot(lessons, self.curves[name], label=label)
        if not math.isnan(self.success):
            shares.plot(self.lessons, self.success, "k*", markersize=12, label="success on MuJoCo")
        for index, (name, values) in enumerate(self.terms.items()):
            terms.plot(lessons, values, "-" if index < 10 else "--", label=plain(name))
        shares.set(xlabel="lesson", ylabel="share", ylim=(-0.03, 1.03))
        terms.set(xlabel="lesson", ylabel="cost of each second")
        terms.set_yscale("symlog", linthresh=0.01)
        for axes in (shares, terms):
            axes.grid(alpha=0.3)
            if axes.lines:
                axes.legend(fontsize="small", ncols=1 + len(axes.lines) // 8)
        if target is not None:
            save_figure(figure, target, dpi=110)
        return figure

    def __repr__(self) -> str:
        text = f"{self.lessons} lessons in {self.seconds / 60:.1f} minutes."
        if not self.trials:
            return text
        aim = "" if self.successes is None else f"{self.successes} succeeded, "
        return (
            f"{text} Of {self.trials} unseen cases on MuJoCo, {aim}"
            f"{self.falls} ended on the floor and {self.injuries} hurt the body."
        )

    def _to_text(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def _from_text(cls, text: str) -> Self:
        stored = json.loads(text)
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__})


def thinned(rows: list[list[float]]) -> list[list[float]]:
    """The means of runs of rows, as columns."""
    parts = np.array_split(np.array(rows), min(len(rows), _MOST_POINTS))
    return [[float(f"{x:.4g}") for x in row] for row in np.transpose([p.mean(0) for p in parts])]
