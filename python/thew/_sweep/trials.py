"""The two kinds of trial: a function, and a scenario."""

import inspect
import os
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from thew._base.checks import Json, about, choose
from thew._base.user_code import load_function
from thew._sim.run import Run
from thew._sim.scenario import Scenario
from thew._sweep.points import Point
from thew._sweep.variation import check_paths, self_contained, varied


class Trial(ABC):
    #: The seed when none is asked for.
    seed: int

    def resolve(self, parameters: Json) -> Json:
        """The parameters as a worker needs them."""
        return parameters

    @abstractmethod
    def __call__(self, point: Point) -> object: ...

    @property
    @abstractmethod
    def definition(self) -> object:
        """All that decides its result, besides the point."""


def seed_global_streams(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed if seed < 2**32 else divmod(seed, 2**32))  # noqa: NPY002


class _Function(Trial):
    def __init__(
        self, function: Callable[..., object], names: Collection[str], seeded: bool
    ) -> None:
        self._function = function
        signature = inspect.signature(function)
        named = {
            name: parameter
            for name, parameter in signature.parameters.items()
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        }
        takes_any = any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values())
        self._takes_seed = "seed" in named or (takes_any and seeded)
        default = named["seed"].default if "seed" in named else 0
        self.seed = default if isinstance(default, int) and 0 <= default < 2**63 else 0
        with about(getattr(function, "__name__", "the trial")):
            for name in names:
                if name not in named and not takes_any:
                    meant = choose(name, named, "parameter")
                    raise ValueError(f"unknown parameter {name!r}; did you mean {meant!r}?")
            signature.bind(**dict.fromkeys([*names, *["seed"] * self._takes_seed]))

    def __call__(self, point: Point) -> object:
        arguments = dict(point.parameters)
        if self._takes_seed:
            arguments["seed"] = point.seed
        seed_global_streams(point.seed)
        return self._function(**arguments)

    @property
    def definition(self) -> object:
        return self._function, self._takes_seed


class _Scenario(Trial):
    def __init__(self, scenario: Scenario, names: Collection[str]) -> None:
        self._content = scenario._content
        self.seed = scenario.scene.seed
        check_paths(self._content, names)

    def resolve(self, parameters: Json) -> Json:
        return self_contained(self._content, parameters)

    def __call__(self, point: Point) -> Run:
        seed_global_streams(point.seed)  # For its measure.
        return varied(self._content, point.parameters, point.seed).run()

    @property
    def definition(self) -> object:
        return self._content


def trial_of(source: Any, names: Collection[str], seeded: bool) -> Trial:
    """Refuses parameters that the trial does not have."""
    if isinstance(source, str | os.PathLike):
        text = os.fspath(source)
        is_code = text.endswith(".py") or ".py:" in text
        source = load_function(text) if is_code else Scenario(text)
    if isinstance(source, Scenario):
        return _Scenario(source, names)
    if callable(source):
        return _Function(source, names, seeded)
    raise TypeError(f"trial must be a function, a Scenario or a scenario's file, not {source!r}")
