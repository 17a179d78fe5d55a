"""`docs/gymnasium.md` gives the spaces and rewards."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

import gymnasium
import numpy as np
from pettingzoo import ParallelEnv

from thew._base.checks import Json, choose, table, vector
from thew._base.geometry import in_heading
from thew._base.native import TICKS_PER_SECOND, SimulationError
from thew._envs.environments import LARGEST_OBSERVATION, RENDER_MODES, Floats, own_body, step_length
from thew._envs.monitor import Monitor
from thew._model.intent_kinds import Assist, Evade, Fight, Guard, Move, Posture, Swing, Thrust
from thew._model.intents import Intent
from thew._model.percept import Percept
from thew._model.presets import Build, Controller, Source
from thew._model.weapon import Weapon
from thew._record.course import ticks_in
from thew._sim.simulation import Simulation
from thew._trials.bouts import NAMES, Referee, arena

_MOVE_SCALES = np.array([1.4, 0.8, 1.5])
_ACTS = (Swing, Thrust, Guard, Evade)
_ACTION_SIZE = 6 + len(_ACTS)
_WATCHED = ("spine_upper", "head", "hand_l", "hand_r")
_SEEN_SIZE = 2 + 3 * (len(_WATCHED) + 3)
_FACING = Assist(facing=True)


def _other(name: str) -> str:
    return NAMES[name == NAMES[0]]


def _seen(percept: Percept) -> Any:
    """The opponent and its weapon as they are believed to be, from the centre of mass."""
    other, weapon = _other(percept.name), f"{_other(percept.name)}/weapon"
    if other not in percept.others:
        return np.zeros(_SEEN_SIZE)
    armed = weapon in percept.props
    vectors = [percept.see(f"{other}/{segment}") - percept.com for segment in _WATCHED]
    vectors += [
        percept.see_velocity(other),
        percept.see(weapon) - percept.com if armed else np.zeros(3),
        percept.see_velocity(weapon) if armed else np.zeros(3),
    ]
    turned = [in_heading(each, float(percept.heading)) for each in vectors]
    return np.concatenate([[1, percept.age(other)], *turned])


class DuelEnv(ParallelEnv):  # type: ignore[misc]
    """Two equal bodies, "ada" and "bob". The first hit that injures wins.

    `ai` names one of them who is no agent, and fights by `Fight` under `ai_controller`.
    """

    metadata: ClassVar[Json] = {"name": "thew_duel_v0", "render_modes": RENDER_MODES}

    def __init__(
        self,
        *,
        ai: str | None = None,
        ai_controller: Source | Controller = "skilled",
        build: Source | Build = "human",
        controller: Source | Controller = "skilled",
        weapon: Source | Weapon = "longsword",
        assist: Assist = _FACING,
        rate: float = 20,
        duration: float = 30.0,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = render_mode and choose(render_mode, RENDER_MODES, "render_mode")
        if not isinstance(assist, Assist):
            raise TypeError(f"assist must be an Assist, not {assist!r}")
        self._ai = ai if ai is None else choose(ai, NAMES, "ai")
        self._fighters = [
            {
                "build": build,
                "weapon": weapon,
                "controller": ai_controller if name == self._ai else controller,
            }
            for name in NAMES
        ]
        self._assist = assist
        #: The length of a step, s.
        self.dt = step_length(rate)
        self._duration = ticks_in(duration, "duration") / TICKS_PER_SECOND
        self._monitor = Monitor(rate)
        self._random: np.random.Generator | None = None
        self._seeded = False
        self._referee = Referee()
        self._simulation = Simulation(arena(0, *self._fighters))
        self.possible_agents = [name for name in NAMES if name != self._ai]
        self.agents: list[str] = []
        size, most = len(self._observe(NAMES[0])), LARGEST_OBSERVATION
        box = gymnasium.spaces.Box
        self.observation_spaces = {name: box(-most, most, (size,)) for name in self.possible_agents}
        self.action_spaces = {name: box(-1, 1, (_ACTION_SIZE,)) for name in self.possible_agents}

    @property
    def simulation(self) -> Simulation:
        """That of the present episode."""
        return self._simulation

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.observation_spaces[choose(agent, self.possible_agents, "agent")]

    def action_space(self, agent: str) -> gymnasium.spaces.Box:
        return self.action_spaces[choose(agent, self.possible_agents, "agent")]

    def reset(
        self, seed: int | None = None, options: Json | None = None
    ) -> tuple[dict[str, Floats], dict[str, Json]]:
        """There are no options."""
        self._seeded |= seed is not None
        if seed is not None or self._random is None:
            self._random = np.random.default_rng(seed)
        self._simulation = Simulation(arena(int(self._random.integers(2**31)), *self._fighters))
        self._referee = Referee()
        self.agents = list(self.possible_agents)
        for name in NAMES:
            self._simulation[name].intend(Fight(_other(name)) if name == self._ai else self._assist)
        return {name: self._observe(name) for name in self.agents}, {
            name: {} for name in self.agents
        }

    def step(self, actions: Mapping[str, Floats]) -> tuple[Json, Json, Json, Json, Json]:
        """An agent that is given no action keeps its intents."""
        if not self.agents:
            raise gymnasium.error.ResetNeeded("call reset before step")
        given = table(actions, self.agents, "agent")
        chosen = {name: self._intents(name, action) for name, action in given.items()}
        for name, intents in chosen.items():
            for kind in _ACTS:
                if not any(isinstance(intent, kind) for intent in intents):
                    self._simulation[name].release(kind)
            self._simulation[name].intend(*intents)
        info: Json = {}
        try:
            bout = self._referee.verdict(self._simulation.run(self.dt, rate=1).events)
            info = {"winner": bout.winner} if bout else {}
        except SimulationError as error:
            info = {"error": str(error)}
        agents, ended = self.agents, bool(info)
        late = not ended and self._simulation.time >= self._duration
        self.agents = [] if ended or late else agents
        rewards = {info["winner"]: 1.0, _other(info["winner"]): -1.0} if "winner" in info else {}
        return (
            {name: self._observe(name) for name in agents},
            {name: rewards.get(name, 0.0) for name in agents},
            dict.fromkeys(agents, ended),
            dict.fromkeys(agents, late),
            {name: dict(info) for name in agents},
        )

    def render(self) -> Any:
        """With the `render_mode` "rgb_array", a picture of the present."""
        return self._monitor.picture(self._simulation) if self.render_mode else None

    def close(self) -> None:
        self._monitor.close()

    def __getstate__(self) -> Json:
        """Unless it was given a seed, a copy draws other episodes."""
        return {**vars(self), "_random": self._random if self._seeded else None}

    def _intents(self, name: str, action: Floats) -> list[Intent]:
        values = np.clip(vector(action, f"the action of {name}", [_ACTION_SIZE]), -1, 1)
        crouch, side, height = values[3:6]
        target = f"{_other(name)}/{'head' if height > 0 else 'spine_upper'}"
        angle = side * math.pi / 2
        acts = Swing(target, angle), Thrust(target), Guard(angle), Evade()
        intents: list[Intent] = [Move(*values[:3] * _MOVE_SCALES), Posture(max(crouch, 0))]
        return [*intents, acts[values[6:].argmax()]] if values[6:].max() > 0 else intents

    def _observe(self, name: str) -> Floats:
        percept, most = self._simulation[name].percept, LARGEST_OBSERVATION
        parts = [_seen(percept), [percept.com[2]], *own_body(percept)]
        observation: Floats = np.concatenate(parts).clip(-most, most).astype(np.float32)
        return observation
