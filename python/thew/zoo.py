"""A duel as a PettingZoo parallel environment: `thew.zoo.DuelEnv(ai="bob")`."""

from thew._base.extras import require as _require

_require("zoo", "thew.zoo")

from thew._envs.duel_environment import DuelEnv  # noqa: E402

__all__ = ["DuelEnv"]
