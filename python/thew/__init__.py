"""Develop the controllers of characters that are moved by muscles alone.

SI units and radians. World z is up. At `facing=0` a character looks along +x, with +y to its left.
"""

from thew import terrain
from thew._base.native import VERSION as __version__
from thew._base.native import SimulationError
from thew._base.old_modules import OldModules as _OldModules
from thew._model import intent_kinds as _intent_kinds
from thew._model.armour import Armour
from thew._model.events import Event
from thew._model.fit_report import FitReport, Mobility
from thew._model.intent_kinds import *  # noqa: F403
from thew._model.objectives import JointObjective, PointObjective, TurnObjective
from thew._model.percept import Percept
from thew._model.presets import Build, Controller, Material, Surface
from thew._model.rollouts import Rollouts
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._model.things import RayHit
from thew._model.weapon import Weapon
from thew._record.recorded import PropTrack, Track
from thew._sim.batch import Batch
from thew._sim.character import Character
from thew._sim.prop import Prop
from thew._sim.run import Run, load
from thew._sim.scenario import Scenario
from thew._sim.simulation import Simulation
from thew._sweep.origin import rerun
from thew._sweep.sweep import sweep
from thew._tune.push_bench import bench_push
from thew._tune.push_chart import PushChart
from thew._tune.tune import Tuning, tune

__all__ = [
    "Armour",
    "Batch",
    "Build",
    "Character",
    "Controller",
    "Event",
    "FitReport",
    "JointObjective",
    "Material",
    "Mobility",
    "Percept",
    "PointObjective",
    "Prop",
    "PropTrack",
    "PushChart",
    "RayHit",
    "Rollouts",
    "Run",
    "Scenario",
    "Scene",
    "Simulation",
    "SimulationError",
    "Snapshot",
    "Surface",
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
__all__ += _intent_kinds.__all__

_OldModules.install()
