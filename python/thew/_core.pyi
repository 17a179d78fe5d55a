# `make generate` writes this file.
from __future__ import annotations

import collections.abc
import enum
import types
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "ARM_ANGLES",
    "ATHLETE_TERMS",
    "CHARACTER_KEYS",
    "FINGERPRINT",
    "JOINT_KEYS",
    "LARGEST_MJCF",
    "LARGEST_SKILL",
    "LARGEST_TOML",
    "PROP_KEYS",
    "QUALITIES",
    "SHAPES",
    "TERMS",
    "TICKS_PER_SECOND",
    "AthleteConfig",
    "AthletePractice",
    "Body",
    "CharacterDef",
    "CostBuilder",
    "EnvConfig",
    "JointDef",
    "PpoConfig",
    "Practice",
    "PropDef",
    "Reader",
    "Rigid",
    "Rosters",
    "SceneDef",
    "SelfModel",
    "Simulation",
    "SimulationError",
    "Skill",
    "Source",
    "StartState",
    "TerrainDef",
    "advance_all",
    "athlete_notes",
    "body_of",
    "channels",
    "check_stored_mjcf",
    "check_toml",
    "checked_intent",
    "checked_parameters",
    "choose",
    "equipment_of",
    "event_kinds",
    "first_block",
    "fitted_armour",
    "floor_skill",
    "gaps",
    "has_joint",
    "intent_kinds",
    "joint_columns",
    "lend",
    "limit_vectors",
    "new_athlete",
    "new_checkpoint",
    "open_skill",
    "parameters",
    "pose_with",
    "preset_names",
    "read_character",
    "read_joint",
    "read_model",
    "read_preset",
    "read_prop",
    "read_setting",
    "read_terrain",
    "rigid_of",
    "skill_with_id",
    "solve_qp",
]

class SimulationError(RuntimeError):
    """
    The physics could not go on.

    The simulation stays at its last good tick. If it was recording, `run` holds the recording so far.
    """

    run = None

class Source(enum.Enum):
    FILE: typing.ClassVar[Source]
    PROGRAM: typing.ClassVar[Source]
    STORED: typing.ClassVar[Source]
    @classmethod
    def __new__(cls, value): ...

class Reader:
    def __init__(self, arg0: Source, arg1: str) -> None: ...

class Body:
    @property
    def heel_and_tip(
        self,
    ) -> tuple[
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 1]"],
        typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 1]"],
    ]: ...
    @property
    def joint_names(self) -> list[str]: ...
    @property
    def joints(self) -> list[typing.Any]: ...
    @property
    def mass(self) -> float: ...
    @property
    def muscle_count(self) -> int: ...
    @property
    def muscle_names(self) -> list[str]: ...
    @property
    def muscles(self) -> list[typing.Any]: ...
    @property
    def plate_names(self) -> list[str]: ...
    @property
    def segment_names(self) -> list[str]: ...

class Rigid:
    def columns(self) -> list[tuple[str, list[int], str, str]]: ...
    def extent(
        self, arg0: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 1]"]
    ) -> float: ...
    @property
    def bodies(self) -> list[str]: ...
    @property
    def com(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 1]"]: ...
    @property
    def inertia(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 3]"]: ...
    @property
    def mass(self) -> float: ...

class TerrainDef:
    pass

class CharacterDef:
    @property
    def body(self) -> Body: ...

class PropDef:
    @property
    def name(self) -> str: ...
    @property
    def rigid(self) -> Rigid: ...

class JointDef:
    @property
    def name(self) -> str: ...

class SceneDef:
    def add_character(self, arg0: CharacterDef) -> None: ...
    def add_terrain(self, arg0: collections.abc.Sequence[TerrainDef]) -> None: ...
    def add_thing(self, arg0: PropDef | JointDef) -> None: ...
    def copy(self) -> SceneDef: ...
    def level(
        self,
        arg0: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 1]"],
        arg1: typing.SupportsFloat | typing.SupportsIndex,
    ) -> float: ...

class Simulation:
    def __init__(self, arg0: SceneDef) -> None: ...
    def advance(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def apply(self, arg0: typing.Any, arg1: Reader) -> None: ...
    def concluded(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> typing.Any: ...
    def condition(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> typing.Any: ...
    def events(self) -> typing.Any: ...
    def export(self) -> tuple: ...
    def gains(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> typing.Any: ...
    def groups(self) -> list[tuple[list[int], bool]]: ...
    def hash(self) -> int: ...
    def ids(self) -> dict[str, int]: ...
    def imagined(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: typing.SupportsInt | typing.SupportsIndex,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def inject_hidden_spring(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.SupportsInt | typing.SupportsIndex,
        arg2: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def inject_hidden_wrench(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[6, 1]"],
    ) -> None: ...
    def keep_rollouts(
        self, arg0: typing.SupportsInt | typing.SupportsIndex, arg1: bool
    ) -> None: ...
    def measure_cost(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple: ...
    def measure_reduced_model(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple: ...
    def measure_solves(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.SupportsInt | typing.SupportsIndex,
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: typing.SupportsInt | typing.SupportsIndex,
    ) -> list: ...
    def mjcf(self) -> str: ...
    def overlap_sphere(self, arg0: typing.Any, arg1: typing.Any, arg2: typing.Any) -> list[str]: ...
    def perceive(
        self, arg0: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def positions(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...
    def quality(self) -> str: ...
    def raycast(
        self,
        arg0: typing.Any,
        arg1: typing.Any,
        arg2: typing.SupportsFloat | typing.SupportsIndex,
        arg3: typing.Any,
    ) -> (
        tuple[
            str,
            typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 1]"],
            typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 1]"],
            float,
            str | None,
        ]
        | None
    ): ...
    def read(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: typing.SupportsInt | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def read_frame(
        self, arg0: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def read_thing(
        self, arg0: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    def repaired(
        self, arg0: typing.SupportsInt | typing.SupportsIndex, arg1: collections.abc.Sequence[str]
    ) -> typing.Any: ...
    def restore(
        self,
        arg0: collections.abc.Sequence[
            tuple[typing.SupportsInt | typing.SupportsIndex, CharacterDef]
        ],
        arg1: collections.abc.Sequence[
            tuple[typing.SupportsInt | typing.SupportsIndex, PropDef | JointDef]
        ],
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: collections.abc.Sequence[str],
        arg4: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        arg5: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        arg6: bool,
        arg7: Reader,
    ) -> None: ...
    def roll_out(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: collections.abc.Sequence[typing.Any],
        arg2: typing.SupportsInt | typing.SupportsIndex,
        arg3: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple: ...
    def save(
        self,
    ) -> tuple[list[str], list[int], numpy.typing.NDArray[numpy.float64], int, int, set[str]]: ...
    def set_threads(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def spawn(self, arg0: CharacterDef | PropDef) -> None: ...
    def start_recording(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    def take_effort(self) -> dict: ...
    def take_frames(self, arg0: bool) -> tuple: ...
    def take_profile(self, arg0: bool) -> list[tuple[str, float]]: ...
    def threads(self) -> int: ...
    def tick(self) -> int: ...
    def wear(self, arg0: typing.SupportsInt | typing.SupportsIndex, arg1: CharacterDef) -> None: ...

class SelfModel:
    @staticmethod
    def packed_size(arg0: Body) -> int: ...
    def __init__(
        self, arg0: Body, arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64]
    ) -> None: ...
    def actuation(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def bias(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...
    def capacity(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...
    def excitation_for(
        self,
        arg0: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
        arg1: typing.SupportsFloat | typing.SupportsIndex,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...
    def jacobian(
        self, arg0: typing.SupportsInt | typing.SupportsIndex
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def mass(self) -> float: ...
    def mass_matrix(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, n]"]: ...
    def passive_torque(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...

class Skill:
    def to_bytes(self, arg0: str) -> bytes: ...
    @property
    def has_aim(self) -> bool: ...
    @property
    def id(self) -> str: ...
    @property
    def inputs(
        self,
    ) -> typing.Annotated[list[typing.Annotated[list[float], "FixedSize(2)"]], "FixedSize(16)"]: ...
    @property
    def is_practised(self) -> bool: ...
    @property
    def name(self) -> str: ...
    @property
    def terms(self) -> list[tuple[str, bool]]: ...

class CostBuilder:
    def __init__(self) -> None: ...
    def apply(
        self, arg0: str, arg1: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> int: ...
    def constant(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> int: ...
    def cue(self, arg0: typing.SupportsInt | typing.SupportsIndex, arg1: bool) -> None: ...
    def done(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def failed(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def finish(self, arg0: typing.Any, arg1: bool, arg2: bool) -> Skill: ...
    def inputs(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: collections.abc.Sequence[
            typing.Annotated[
                collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
                "FixedSize(2)",
            ]
        ],
    ) -> list[int]: ...
    def most(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> int: ...
    def read(self, arg0: str, arg1: typing.Any) -> list[int]: ...
    def stand(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def total(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> int: ...
    def want(
        self,
        arg0: typing.Any,
        arg1: typing.SupportsFloat | typing.SupportsIndex,
        arg2: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        arg3: bool,
    ) -> None: ...

class EnvConfig:
    def __init__(
        self,
        arg0: typing.Annotated[
            collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex], "FixedSize(6)"
        ],
        arg1: typing.Annotated[
            collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex], "FixedSize(6)"
        ],
        arg2: typing.SupportsFloat | typing.SupportsIndex,
        arg3: typing.SupportsFloat | typing.SupportsIndex,
        arg4: typing.SupportsFloat | typing.SupportsIndex,
        arg5: typing.SupportsInt | typing.SupportsIndex,
        arg6: Skill | None,
    ) -> None: ...

class StartState:
    def __init__(
        self, arg0: Simulation, arg1: typing.SupportsInt | typing.SupportsIndex
    ) -> None: ...

class Practice:
    def __init__(
        self,
        arg0: bytes,
        arg1: collections.abc.Sequence[tuple[Simulation, collections.abc.Sequence[StartState]]],
        arg2: EnvConfig,
        arg3: typing.SupportsInt | typing.SupportsIndex,
        arg4: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def checkpoint(self, arg0: str) -> bytes: ...
    def iterate(
        self, arg0: typing.SupportsFloat | typing.SupportsIndex
    ) -> tuple[float, float, list[float]]: ...

class PpoConfig:
    def __init__(self) -> None: ...
    @property
    def advantage_bands(self) -> int: ...
    @advantage_bands.setter
    def advantage_bands(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def advantage_squash(self) -> float: ...
    @advantage_squash.setter
    def advantage_squash(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def clip(self) -> float: ...
    @clip.setter
    def clip(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def critic_epochs(self) -> int: ...
    @critic_epochs.setter
    def critic_epochs(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def critic_rate(self) -> float: ...
    @critic_rate.setter
    def critic_rate(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def desired_kl(self) -> float: ...
    @desired_kl.setter
    def desired_kl(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def discount(self) -> float: ...
    @discount.setter
    def discount(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def easy_action(self) -> float: ...
    @easy_action.setter
    def easy_action(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def entropy_bonus(self) -> float: ...
    @entropy_bonus.setter
    def entropy_bonus(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def epochs(self) -> int: ...
    @epochs.setter
    def epochs(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def failure_penalty(self) -> float: ...
    @failure_penalty.setter
    def failure_penalty(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def highest_value(self) -> float: ...
    @highest_value.setter
    def highest_value(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def kl_adaptation(self) -> float: ...
    @kl_adaptation.setter
    def kl_adaptation(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def largest_advantage(self) -> float: ...
    @largest_advantage.setter
    def largest_advantage(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def largest_value_error(self) -> float: ...
    @largest_value_error.setter
    def largest_value_error(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def least_std(self) -> float: ...
    @least_std.setter
    def least_std(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def lowest_value(self) -> float: ...
    @lowest_value.setter
    def lowest_value(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def minibatch(self) -> int: ...
    @minibatch.setter
    def minibatch(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def most_std(self) -> float: ...
    @most_std.setter
    def most_std(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def shards(self) -> int: ...
    @shards.setter
    def shards(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def std_rate(self) -> float: ...
    @std_rate.setter
    def std_rate(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def steps(self) -> int: ...
    @steps.setter
    def steps(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def trace_decay(self) -> float: ...
    @trace_decay.setter
    def trace_decay(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def value_trace_decay(self) -> float: ...
    @value_trace_decay.setter
    def value_trace_decay(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def whiten_every(self) -> int: ...
    @whiten_every.setter
    def whiten_every(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...

class AthleteConfig:
    def __init__(self) -> None: ...
    @property
    def crouching(self) -> float: ...
    @crouching.setter
    def crouching(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def jumping(self) -> float: ...
    @jumping.setter
    def jumping(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def leaning(self) -> float: ...
    @leaning.setter
    def leaning(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def lending(self) -> float: ...
    @lending.setter
    def lending(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def life(self) -> float: ...
    @life.setter
    def life(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def push(self) -> float: ...
    @push.setter
    def push(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def retrying(self) -> float: ...
    @retrying.setter
    def retrying(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def roughness(self) -> float: ...
    @roughness.setter
    def roughness(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def sidestep(self) -> float: ...
    @sidestep.setter
    def sidestep(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def slippery(self) -> float: ...
    @slippery.setter
    def slippery(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def styled(self) -> float: ...
    @styled.setter
    def styled(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def top_speed(self) -> float: ...
    @top_speed.setter
    def top_speed(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def turn(self) -> float: ...
    @turn.setter
    def turn(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def unusual(self) -> float: ...
    @unusual.setter
    def unusual(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def variety(self) -> float: ...
    @variety.setter
    def variety(self, arg0: typing.SupportsFloat | typing.SupportsIndex) -> None: ...
    @property
    def weights(self) -> typing.Annotated[list[float], "FixedSize(33)"]: ...
    @weights.setter
    def weights(
        self,
        arg0: typing.Annotated[
            collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex], "FixedSize(33)"
        ],
    ) -> None: ...

class Rosters:
    def __init__(
        self,
        arg0: collections.abc.Sequence[tuple[Simulation, collections.abc.Sequence[StartState]]],
    ) -> None: ...

class AthletePractice:
    def __init__(
        self,
        arg0: bytes,
        arg1: Rosters,
        arg2: AthleteConfig,
        arg3: typing.SupportsInt | typing.SupportsIndex,
        arg4: typing.SupportsInt | typing.SupportsIndex,
        arg5: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def checkpoint(self, arg0: str) -> bytes: ...
    def iterate(
        self, arg0: AthleteConfig, arg1: PpoConfig
    ) -> typing.Annotated[list[typing.Annotated[list[float], "FixedSize(33)"]], "FixedSize(2)"]: ...
    def play(
        self, arg0: typing.SupportsInt | typing.SupportsIndex
    ) -> typing.Annotated[list[typing.Annotated[list[float], "FixedSize(33)"]], "FixedSize(2)"]: ...
    @property
    def rate(self) -> float: ...

def advance_all(
    arg0: collections.abc.Sequence[tuple[typing.Any, typing.SupportsInt | typing.SupportsIndex]],
    arg1: typing.SupportsInt | typing.SupportsIndex,
) -> list[str | None]: ...
def athlete_notes(arg0: bytes) -> str: ...
def body_of(arg0: typing.Any, arg1: typing.Any, arg2: Reader) -> Body: ...
def channels(arg0: Body) -> list: ...
def check_stored_mjcf(arg0: str) -> None: ...
def check_toml(arg0: str) -> None: ...
def checked_intent(arg0: typing.Any) -> typing.Any: ...
def checked_parameters(arg0: str, arg1: typing.Any) -> typing.Any: ...
def choose(arg0: typing.Any, arg1: typing.Any, arg2: str) -> int: ...
def equipment_of(arg0: str, arg1: typing.Any, arg2: Reader) -> PropDef: ...
def event_kinds() -> dict[str, list[str]]: ...
def first_block(
    arg0: Body, arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"], arg2: bool
) -> tuple[int, typing.Annotated[list[int], "FixedSize(2)"]] | None: ...
def fitted_armour(arg0: Body) -> dict: ...
def floor_skill() -> Skill: ...
def gaps(
    arg0: Body,
    arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
    arg2: typing.SupportsFloat | typing.SupportsIndex,
) -> list[list[tuple[typing.Annotated[list[int], "FixedSize(2)"], float]]]: ...
def has_joint(arg0: Body, arg1: str) -> bool: ...
def intent_kinds() -> typing.Any: ...
def joint_columns() -> list[tuple[str, list[int], str, str]]: ...
def lend(arg0: types.ModuleType) -> None: ...
def limit_vectors(arg0: typing.SupportsInt | typing.SupportsIndex) -> int: ...
def new_athlete(arg0: typing.SupportsInt | typing.SupportsIndex) -> bytes: ...
def new_checkpoint(
    arg0: Skill,
    arg1: Skill | None,
    arg2: typing.SupportsFloat | typing.SupportsIndex,
    arg3: typing.SupportsInt | typing.SupportsIndex,
    arg4: str,
) -> bytes: ...
def open_skill(arg0: bytes) -> tuple[Skill, str]: ...
def parameters() -> typing.Any: ...
def pose_with(
    arg0: Body, arg1: collections.abc.Mapping[str, typing.SupportsFloat | typing.SupportsIndex]
) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...
def preset_names(arg0: str) -> list[str]: ...
def read_character(arg0: typing.Any, arg1: Reader) -> tuple[CharacterDef, typing.Any]: ...
def read_joint(
    arg0: typing.Any, arg1: typing.Any, arg2: SceneDef
) -> tuple[JointDef, typing.Any]: ...
def read_model(arg0: typing.Any, arg1: typing.Any) -> tuple[PropDef, typing.Any]: ...
def read_preset(arg0: str, arg1: typing.Any, arg2: Reader) -> typing.Any: ...
def read_prop(
    arg0: typing.Any, arg1: typing.Any, arg2: SceneDef, arg3: Reader
) -> tuple[PropDef, typing.Any]: ...
def read_setting(arg0: typing.Any, arg1: Reader) -> tuple[SceneDef, typing.Any]: ...
def read_terrain(arg0: typing.Any, arg1: Reader) -> tuple[TerrainDef, typing.Any]: ...
def rigid_of(arg0: typing.Any, arg1: Reader) -> Rigid: ...
def skill_with_id(arg0: str) -> Skill: ...
def solve_qp(
    arg0: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    arg1: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
    arg2: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, 1]"],
    arg3: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
    arg4: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[m, n]"],
) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[m, 1]"]: ...

ARM_ANGLES: list = ["arm_plane", "arm_raise", "arm_turn"]
ATHLETE_TERMS: list = [
    "miss",
    "near",
    "astray",
    "jump",
    "height",
    "posture",
    "beat",
    "lift",
    "hurry",
    "overlap",
    "impact",
    "landing",
    "strike",
    "skate",
    "cocked",
    "gather",
    "effort",
    "work",
    "chest",
    "pelvis",
    "sway",
    "head",
    "pose",
    "slip",
    "jerk",
    "fidget",
    "scuff",
    "strain",
    "bent",
    "width",
    "whirl",
    "arms",
    "fallen",
]
CHARACTER_KEYS: list = [
    "name",
    "build",
    "controller",
    "position",
    "facing",
    "pose",
    "velocity",
    "fatigue",
    "weapon",
    "shield",
    "hand",
    "armour",
]
FINGERPRINT: str
JOINT_KEYS: list = [
    "kind",
    "first",
    "second",
    "anchor",
    "second_anchor",
    "axis",
    "length",
    "stiffness",
    "damping",
    "max_force",
]
LARGEST_MJCF: int = 16777216
LARGEST_SKILL: int = 67108864
LARGEST_TOML: int = 33554432
PROP_KEYS: list = [
    "shape",
    "radius",
    "size",
    "length",
    "axis",
    "vertices",
    "width",
    "thickness",
    "start",
    "parts",
    "weapon",
    "material",
    "mass",
    "position",
    "facing",
    "orientation",
    "motion",
    "velocity",
    "spin",
    "damping",
    "spin_damping",
    "gravity_scale",
    "lock_rotation",
    "layer",
    "ignores",
    "suppresses",
]
QUALITIES: list = ["high", "medium", "low"]
SHAPES: list = ["sphere", "box", "capsule", "cylinder", "convex", "blade"]
TERMS: list = [
    "clearance",
    "exposure",
    "balance",
    "support",
    "weapon_control",
    "counterattack",
    "energy",
    "reachability",
]
TICKS_PER_SECOND: int = 240
