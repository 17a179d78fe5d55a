"""Develop the controllers of characters that are moved by muscles alone.

SI units and radians. World z is up. At `facing=0` a character looks along +x, with +y to its left.
"""

from thew import terrain
from thew._armour import Armour
from thew._batch import Batch
from thew._bench.chart import PushChart
from thew._bench.push import bench_push
from thew._character import Character
from thew._events import Event
from thew._fit_report import FitReport, Mobility
from thew._intents import (
    Assist,
    Drop,
    Evade,
    Face,
    Fight,
    Fly,
    Grab,
    Guard,
    Jump,
    Limp,
    Look,
    Move,
    Posture,
    Press,
    Reach,
    Roll,
    Swing,
    Throw,
    Thrust,
)
from thew._native import VERSION as __version__
from thew._native import SimulationError
from thew._objectives import JointObjective, PointObjective, TurnObjective
from thew._percept import Percept
from thew._presets import Build, Controller, Material, Surface
from thew._rollouts import Rollouts
from thew._run import Run, Track, load
from thew._scenario import Scenario
from thew._scene import Scene
from thew._simulation import Simulation
from thew._snapshot import Snapshot
from thew._sweep.origin import rerun
from thew._sweep.sweep import sweep
from thew._things import Prop, PropTrack, RayHit
from thew._tune.tune import Tuning, tune
from thew._weapon import Weapon

__all__ = [
    "Armour",
    "Assist",
    "Batch",
    "Build",
    "Character",
    "Controller",
    "Drop",
    "Evade",
    "Event",
    "Face",
    "Fight",
    "FitReport",
    "Fly",
    "Grab",
    "Guard",
    "JointObjective",
    "Jump",
    "Limp",
    "Look",
    "Material",
    "Mobility",
    "Move",
    "Percept",
    "PointObjective",
    "Posture",
    "Press",
    "Prop",
    "PropTrack",
    "PushChart",
    "RayHit",
    "Reach",
    "Roll",
    "Rollouts",
    "Run",
    "Scenario",
    "Scene",
    "Simulation",
    "SimulationError",
    "Snapshot",
    "Surface",
    "Swing",
    "Throw",
    "Thrust",
    "Track",
    "Tuning",
    "TurnObjective",
    "Weapon",
    "__version__",
    "bench_push",
    "load",
    "rerun",
    "sweep",
    "terrain",
    "tune",
]
