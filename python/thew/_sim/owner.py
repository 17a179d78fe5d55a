"""What a character and a prop need of the simulation that they are in."""

from contextlib import AbstractContextManager
from typing import Protocol

from thew._base.checks import Json
from thew._model.stage import Stage
from thew._sim.hooks import Hooks


class Owner(Protocol):
    _stage: Stage
    _hooks: Hooks

    @property
    def time(self) -> float: ...

    def _turn(self) -> AbstractContextManager[None]: ...

    def _apply(self, change: Json) -> None: ...
