"""Develop the controllers of characters that are moved by muscles alone.

SI units and radians. World z is up. At `facing=0` a character looks along +x, with +y to its left.
"""

import typing as _typing

from thew import terrain as terrain
from thew._base.native import VERSION as _VERSION, SimulationError as SimulationError
from thew._base.old_modules import OldModules as _OldModules
from thew._model.armour import Armour as Armour
from thew._model.events import Event as Event
from thew._model.fit_report import FitReport as FitReport, Mobility as Mobility
from thew._model.intent_kinds import *  # noqa: F403
from thew._model.objectives import (
    JointObjective as JointObjective,
    PointObjective as PointObjective,
    TurnObjective as TurnObjective,
)
from thew._model.percept import Percept as Percept
from thew._model.presets import (
    Build as Build,
    Controller as Controller,
    Material as Material,
    Surface as Surface,
)
from thew._model.rollouts import Rollouts as Rollouts
from thew._model.scene import Scene as Scene
from thew._model.snapshot import Snapshot as Snapshot
from thew._model.things import RayHit as RayHit
from thew._model.weapon import Weapon as Weapon
from thew._practice.practise import practise as practise
from thew._record.recorded import PropTrack as PropTrack, Track as Track
from thew._sim.batch import Batch as Batch
from thew._sim.character import Character as Character
from thew._sim.prop import Prop as Prop
from thew._sim.run import Run as Run, load as load
from thew._sim.scenario import Scenario as Scenario
from thew._sim.simulation import Simulation as Simulation
from thew._skill.body import TracedBody as TracedBody
from thew._skill.quantity import Quantity as Quantity
from thew._skill.report import PracticeReport as PracticeReport
from thew._skill.skill import Cost as Cost, Skill as Skill
from thew._sweep.origin import rerun as rerun
from thew._sweep.sweep import sweep as sweep
from thew._tune.push_bench import bench_push as bench_push
from thew._tune.push_chart import PushChart as PushChart
from thew._tune.tune import Tuning as Tuning, tune as tune

__version__ = _VERSION

# A type checker could not work this out. It goes by each `as` above.
if not _typing.TYPE_CHECKING:
    __all__ = sorted({name for name in dir() if not name.startswith("_")} | {"__version__"})

_OldModules.install()
