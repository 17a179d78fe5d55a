"""Possible futures of one character, simulated in its private world."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thew._base.checks import Array
from thew._base.columns import Column, columns_of, cut_out, row_size
from thew._base.native import TICKS_PER_SECOND, core
from thew._model.channels import Channels
from thew._model.snapshot import Member
from thew._model.stage import Stage


@lru_cache(maxsize=256)
def _layout(body: core.Body) -> dict[str, Column]:
    return columns_of(core.channels(body))


def frame_size(member: Member) -> int:
    return row_size(_layout(member.definition.body()))


class Rollouts(Channels):
    """Trial futures of one character, from `Simulation.rollouts` or for a scorer.

    It has that character's channels, by candidate and then by frame.

    A rollout whose physics failed reads NaN from there on, and has -10 for every term.
    """

    def __init__(
        self,
        stage: Stage,
        member: Member,
        tick: int,
        stride: int,
        frames: Array,
        terms: Array,
        tried: Any,
    ) -> None:
        gains = stage.native.gains(member.id)
        self._definition = member.definition
        self._time = (tick + stride * np.arange(frames.shape[1])) / TICKS_PER_SECOND
        self._frames = frames
        self._terms = dict(zip(core.TERMS, terms.T, strict=True))
        self._weights = {term: gains[f"score_{term}"] for term in core.TERMS}
        self._tried = tried

    @property
    def time(self) -> Array:
        """Of each frame, on the simulation's clock."""
        return self._time

    @property
    def tried(self) -> Any:
        """The lists of intents that were given; or from a search, a `dodge` for each candidate."""
        return self._tried

    @property
    def terms(self) -> Mapping[str, Array]:
        """For each named term, a value for each candidate: 0 at best, and about -1 if bad."""
        return self._terms

    @property
    def scores(self) -> Array:
        """The sum of the terms, each times the character's gain `score_` and its name."""
        weighted = [self._weights[term] * values for term, values in self._terms.items()]
        total: Array = np.sum(weighted, axis=0)
        return total

    @property
    def fallen(self) -> NDArray[np.bool_]:
        return np.equal(self._read("fallen"), 1)

    @property
    def segment_names(self) -> list[str]:
        return self._definition.body().segment_names

    def __len__(self) -> int:
        return len(self._frames)

    def __repr__(self) -> str:
        return f"<{len(self)} Rollouts of {self._time[-1] - self._time[0]:.3f} s>"

    def _equipment(self, name: str, channel: str) -> Array:
        raise ValueError(f"a rollout has no track of the {name}; its `sweep` has the blade")

    def _channel_names(self) -> Collection[str]:
        return _layout(self._definition.body())

    def _read(self, channel: str) -> Array:
        return cut_out(self._frames, _layout(self._definition.body())[channel])
