"""Gymnasium environments: `gymnasium.make("thew.gym:Thew/Walk-v0", actions="excitations")`."""

from thew._base.extras import require as _require

_require("gym", "thew.gym")

from gymnasium import register as _register  # noqa: E402
from gymnasium.envs.registration import WrapperSpec as _WrapperSpec  # noqa: E402

from thew._envs.environments import BalanceEnv, WalkEnv  # noqa: E402

__all__ = ["BalanceEnv", "WalkEnv"]

_WRAPPERS = (_WrapperSpec("KeepRun", "thew._envs.environments:KeepRun", {}),)
_register("Thew/Balance-v0", "thew.gym:BalanceEnv", additional_wrappers=_WRAPPERS)
_register("Thew/Walk-v0", "thew.gym:WalkEnv", additional_wrappers=_WRAPPERS)
