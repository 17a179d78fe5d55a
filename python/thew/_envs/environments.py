"""One character as a Gymnasium environment. `docs/gymnasium.md` gives the spaces and rewards."""

import math
from typing import Any, ClassVar, SupportsFloat, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray

from thew._analysis.verify import EARTH_GRAVITY
from thew._base.checks import Json, Numbers, choose, number, table, vector
from thew._base.geometry import in_heading, rotate
from thew._base.native import TICKS_PER_SECOND, SimulationError
from thew._envs.monitor import Monitor
from thew._model.intent_kinds import Move, Posture
from thew._model.percept import Percept
from thew._model.presets import Build, Controller, Source, Surface
from thew._model.scene import Scene
from thew._record.course import ticks_in
from thew._record.recording import Recording
from thew._sim.character import Character
from thew._sim.run import Run
from thew._sim.simulation import DEFAULT_RATE, Simulation
from thew._trials import bodies as trials

Floats: TypeAlias = NDArray[np.float32]

#: What an action of 1 asks for: the fields of `Move`, then those of `Posture`.
_INTENT_SCALES = np.array([2.0, 1.0, 1.5, 1.0, 0.8, 0.5, 0.8])
LARGEST_OBSERVATION = 1000.0
RENDER_MODES = ["rgb_array"]
_TOLERANCE = 0.5
_EFFORT_COST = 2.0
_PUSH_GAPS = (1.0, 4.0)


def _span(value: Any, field: str) -> tuple[float, float]:
    low, high = [number(value, field)] * 2 if np.ndim(value) == 0 else vector(value, field, [2])
    if low > high:
        raise ValueError(f"{field} must go from low to high, not {low:g} to {high:g}")
    return low, high


def step_length(rate: float) -> float:
    rate = number(rate, "rate")
    if not 1e-6 <= rate <= TICKS_PER_SECOND or round(TICKS_PER_SECOND / rate, 6) % 1:
        raise ValueError(f"rate must divide {TICKS_PER_SECOND} ticks a second, not {rate:g}")
    return 1 / rate


def own_body(percept: Percept) -> list[Any]:
    """The parts of an observation that tell a body of itself."""
    heading, weight = float(percept.heading), percept.mass * EARTH_GRAVITY
    pelvis = percept.orientation("pelvis")
    return [
        rotate(pelvis, (0, 0, 1), inverse=True),
        in_heading(percept.com_velocity, heading),
        rotate(pelvis, percept.root_velocity[3:], inverse=True),
        in_heading(percept.felt_force, heading) / weight,
        [percept.foot_force(side)[2] / weight for side in ("left", "right")],
        *(percept.q, percept.qd, percept.activation, percept.fatigue),
    ]


class BalanceEnv(gymnasium.Env[Floats, Floats]):
    """Stand still, through random pushes at the chest of `push` m/s."""

    metadata: ClassVar[Json] = {"render_modes": RENDER_MODES, "render_fps": 40}  # type: ignore[misc]

    def __init__(
        self,
        actions: str = "intents",
        *,
        build: Source | Build = "human",
        controller: Source | Controller = "skilled",
        ground: Source | Surface = "stone",
        push: float | Numbers = (0.0, 1.0),
        rate: float = 40,
        duration: float = 10.0,
        record: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = render_mode and choose(render_mode, RENDER_MODES, "render_mode")
        self._by_intents = choose(actions, ["intents", "excitations"], "actions") == "intents"
        self._scene = Scene(ground)
        self._scene.add_character(trials.NAME, build, controller)
        self._push = _span(push, "push")
        #: The length of a step, s.
        self.dt = step_length(rate)
        self.metadata = {**self.metadata, "render_fps": rate}  # type: ignore[misc]
        self._monitor = Monitor(rate)
        self._duration = ticks_in(duration, "duration") / TICKS_PER_SECOND
        self._record = bool(record)
        self._speeds = (0.0, 0.0)
        self._speed = self._next_push = 0.0
        self._recording: Recording | None = None
        self._started = self._seeded = False

        self._simulation = Simulation(self._scene)
        self._start = self._simulation.snapshot()
        size = len(self._observe(self._character.percept))
        most = LARGEST_OBSERVATION
        self.observation_space = gymnasium.spaces.Box(-most, most, (size,))
        self.action_space = (
            gymnasium.spaces.Box(-1, 1, _INTENT_SCALES.shape)
            if self._by_intents
            else gymnasium.spaces.Box(0, 1, (len(self._character.muscle_names),))
        )

    @property
    def simulation(self) -> Simulation:
        """Its character is named "ada"."""
        return self._simulation

    @property
    def _character(self) -> Character:
        return self._simulation[trials.NAME]

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """`options` may give this episode's `speed`.

        If a recorded episode was cut short from outside, its run is in this `info["run"]`.
        """
        chosen = table(options or {}, ["speed"], "option")
        speeds = _span(chosen.get("speed", self._speeds), "speed")
        super().reset(seed=seed)
        self._seeded |= seed is not None
        cut_short = self._end_recording()
        self._simulation.restore(self._start)
        if self._record:
            self._recording = self._simulation._start_recording(DEFAULT_RATE)
            self._guard(True)
        self._speed = self.np_random.uniform(*speeds)
        self._next_push = self.np_random.uniform(*_PUSH_GAPS)
        self._started = True
        info = {"run": cut_short} if cut_short and cut_short.duration else {}
        return self._observe(self._character.percept), info

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Json]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("call reset before step")
        self._act(action)
        if self._simulation.time >= self._next_push:
            self._next_push += self.np_random.uniform(*_PUSH_GAPS)
            speed, direction = (
                self.np_random.uniform(*self._push),
                self.np_random.uniform(0, math.tau),
            )
            if speed:
                trials.shove(self._character, speed, direction)
        info: Json = {}
        try:
            self._guard(False)
            self._simulation.run(self.dt, record=False)
        except SimulationError as error:
            info["error"] = str(error)
        finally:
            self._guard(self._recording is not None)
        percept = self._character.percept
        ended = percept.fallen or "error" in info
        late = not ended and self._simulation.time >= self._duration
        if (ended or late) and (run := self._end_recording()):
            info["run"] = run
        return self._observe(percept), 0.0 if ended else self._reward(percept), ended, late, info

    def render(self) -> Any:
        """With the `render_mode` "rgb_array", a picture of the present."""
        return self._monitor.picture(self._simulation) if self.render_mode else None

    def close(self) -> None:
        self._monitor.close()

    def __getstate__(self) -> Json:
        """A copy goes on from the same state, and records from its next reset.

        Unless it was given a seed, it draws other pushes and speeds.
        """
        random = {} if self._seeded else {"_np_random": None, "_np_random_seed": None}
        return {**vars(self), "_recording": None, **random}

    def _guard(self, is_on: bool) -> None:
        """A recorded episode is one run, which anyone else who moved its time would spoil."""
        self._simulation._running = is_on

    def _end_recording(self) -> Run | None:
        self._guard(False)
        recording, self._recording = self._recording, None
        return None if recording is None else self._simulation._end_recording(recording, None)

    def _act(self, action: Floats) -> None:
        assert self.action_space.shape is not None
        values = np.array(vector(action, "action", self.action_space.shape))
        if not self._by_intents:
            self._character.excite(values.clip(0, 1))
            return
        forward, left, turn, crouch, *angles = values.clip(-1, 1) * _INTENT_SCALES
        self._character.intend(Move(forward, left, turn), Posture(max(crouch, 0), *angles))

    def _observe(self, percept: Percept) -> Floats:
        heading = float(percept.heading)
        parts = [
            [self._speed, math.cos(heading), math.sin(heading), percept.com[2]],
            *own_body(percept),
        ]
        most = LARGEST_OBSERVATION
        observation: Floats = np.concatenate(parts).clip(-most, most).astype(np.float32)
        return observation

    def _reward(self, percept: Percept) -> float:
        x, y, _ = percept.com_velocity
        tracking = math.exp(-((x - self._speed) ** 2 + y**2) / _TOLERANCE**2)
        effort = float(np.mean(percept.activation**2))
        return (1 + tracking) / 2 * math.exp(-_EFFORT_COST * effort)


class WalkEnv(BalanceEnv):
    """Travel along +x at a `speed` that is drawn for each episode. The rest is `BalanceEnv`'s."""

    def __init__(
        self,
        actions: str = "intents",
        *,
        speed: float | Numbers = (0.5, 1.4),
        push: float | Numbers = 0.0,
        **settings: Any,
    ) -> None:
        super().__init__(actions, push=push, **settings)
        self._speeds = _span(speed, "speed")


class KeepRun(gymnasium.Wrapper[Floats, Floats, Floats, Floats], RecordConstructorArgs):
    """It lies outside `gymnasium.make`'s time limit, to end the recording when that does."""

    def __init__(self, env: gymnasium.Env[Floats, Floats]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)

    def step(self, action: Floats) -> tuple[Floats, SupportsFloat, bool, bool, Json]:
        observation, reward, ended, late, info = self.env.step(action)
        assert isinstance(self.unwrapped, BalanceEnv)
        if late and (run := self.unwrapped._end_recording()):
            info["run"] = run
        return observation, reward, ended, late, info
