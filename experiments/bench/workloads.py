"""The scenes whose cost is measured. `docs/performance.md` says why these, and no others."""

import math
from dataclasses import dataclass
from typing import Literal

from thew._model.armour import Armour
from thew._model.intent_kinds import Fight, Limp, Move
from thew._model.scene import Scene
from thew._sim.simulation import Simulation
from thew._trials import bodies as trials

_WALKING_SPEED = 1.2
_APART = 4.0
_ROW = 10
#: Seconds in which a limp body comes to rest.
_DYING = 8.0
_RING_RADII = {"jostle": 1.6, "fight": 1.65, "pile": 0.95}


@dataclass(frozen=True)
class Workload:
    #: Walkers are far apart. The others start in a ring, facing its centre.
    motion: Literal["walk", "jostle", "fight", "pile"] = "walk"
    count: int = 1
    build: str = "human"
    armour: str | None = None
    lames: str = "coupled"
    weapon: str | None = None
    shield: str | None = None
    #: Further bodies that lie at rest, out of the way.
    dead: int = 0
    threads: int = 1
    quality: str = "high"
    #: Rollout steps a tick for each fighter's search. None leaves the default.
    budget: int | None = None
    #: One core, and no vector code of Thew's own.
    minimum: bool = False
    recorded: bool = False
    drawn: bool = False
    #: Whether to replay the motion with bare `mj_step` too. It must have no push and no weapon.
    replayed: bool = False

    def suit(self) -> Armour | None:
        return Armour(self.armour, lames=self.lames, fitted_to=self.build) if self.armour else None

    def scene(self) -> Scene:
        scene, suit = Scene(), self.suit()
        for i in range(self.count):
            if self.motion == "walk":
                place, facing = _in_grid(i), 0.0
            else:
                angle, radius = math.tau * i / self.count, _RING_RADII[self.motion]
                place = radius * math.cos(angle), radius * math.sin(angle)
                facing = angle - math.pi
            equipment = self.weapon, self.shield, suit
            scene.add_character(f"c{i}", self.build, "skilled", place, facing, *equipment)
        for i in range(self.dead):
            scene.add_character(f"dead{i}", position=_in_grid(3 * _ROW + i))
        return scene

    def simulation(self) -> Simulation:
        return Simulation(self.scene(), threads=self.threads, quality=self.quality)

    def settle(self, simulation: Simulation) -> None:
        """Let the dead fall, and come to rest."""
        for i in range(self.dead):
            simulation[f"dead{i}"].intend(Limp())
        simulation.run(_DYING if self.dead else 0.0, record=False)

    def begin(self, simulation: Simulation) -> None:
        """Give the intents, and run until the motion is under way."""
        for i in range(self.count):
            character = simulation[f"c{i}"]
            if self.motion == "pile":
                trials.shove(character, 1.5, float(character.heading))
                character.intend(Limp())
            elif self.motion == "fight":
                if self.budget is not None:
                    character.set_gains(search_budget=self.budget)
                character.intend(Fight(f"c{(i + 1) % self.count}"))
            else:
                character.intend(Move(_WALKING_SPEED))
        simulation.run(2.0 if self.motion == "walk" else 1.0, record=False)


def _in_grid(index: int) -> tuple[float, float]:
    return _APART * (index % _ROW), _APART * (index // _ROW)


_SWORD = "longsword"

#: Each differs from one of the others in one input.
WORKLOADS = {
    "walker": Workload(replayed=True),
    "walker, medium quality": Workload(quality="medium"),
    "walker, low quality": Workload(quality="low"),
    "2 walkers": Workload(count=2),
    "8 walkers": Workload(count=8),
    "24 walkers": Workload(count=24),
    "64 walkers": Workload(count=64),
    "64 walkers, two threads": Workload(count=64, threads=2, replayed=True),
    "100 walkers": Workload(count=100),
    "100 walkers, low quality": Workload(count=100, quality="low"),
    "angel": Workload(build="angel"),
    "demon": Workload(build="demon"),
    "hybrid": Workload(build="hybrid"),
    "longsword": Workload(weapon=_SWORD),
    "sword and shield": Workload(weapon="arming_sword", shield="heater"),
    "mail shirt": Workload(armour="mail_shirt"),
    "elbows": Workload(armour="elbow"),
    "elbows, free lames": Workload(armour="elbow", lames="free"),
    "arms": Workload(armour="arm"),
    "cuirass": Workload(armour="cuirass"),
    "suit": Workload(armour="full_suit"),
    "suit, free lames": Workload(armour="full_suit", lames="free"),
    "8 suits": Workload(count=8, armour="full_suit"),
    "8 jostling": Workload("jostle", 8),
    "pile of 8": Workload("pile", 8),
    "melee of 4": Workload("fight", 4, weapon=_SWORD, threads=2),
    "duel": Workload("fight", 2, weapon=_SWORD, threads=2),
    "duel, minimum spec": Workload("fight", 2, weapon=_SWORD, minimum=True),
    "duel, budget 4": Workload("fight", 2, weapon=_SWORD, threads=2, budget=4),
    "duel, no search": Workload("fight", 2, weapon=_SWORD, threads=2, budget=0),
    "duel, low quality": Workload("fight", 2, weapon=_SWORD, threads=2, quality="low"),
    "duel in suits": Workload("fight", 2, armour="full_suit", weapon=_SWORD, threads=2),
    "duel, 50 dead": Workload("fight", 2, weapon=_SWORD, threads=2, dead=50),
    "duel, recorded": Workload("fight", 2, weapon=_SWORD, threads=2, recorded=True),
    "duel, recorded and drawn": Workload(
        "fight", 2, weapon=_SWORD, threads=2, recorded=True, drawn=True
    ),
    "suit, drawn": Workload(armour="full_suit", drawn=True),
    "8 walkers, drawn": Workload(count=8, drawn=True),
}
QUICK = ("walker", "8 walkers", "elbows", "suit", "pile of 8", "duel", "duel, minimum spec")
