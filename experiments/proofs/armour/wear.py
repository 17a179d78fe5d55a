"""The case that asks whether a suit that fits survives its wearer's own movement."""

from collections.abc import Iterator
from dataclasses import dataclass

from thew._model.intent_kinds import Move
from thew._proofs.harness.figures import Figure, below, equal
from thew._proofs.harness.samples import FIRST_SEED, spread
from thew._proofs.movement.play import falls_in_a_life
from thew._proofs.practice.floor import lying
from thew._sim.simulation import Simulation
from thew._trials.threats import NAME, standing

#: N with which two plates that press on each other count as locked.
_LOCKED = 1000.0


@dataclass
class _Wear:
    straps: int = 0
    shed: int = 0
    #: Seconds.
    lock: float = 0.0
    longest_lock: float = 0.0

    def watch(self, simulation: Simulation) -> bool:
        damage = [event.damage for event in simulation.events if event.kind == "damage"]
        self.straps += damage.count("strap")
        self.shed += damage.count("shed")
        first, _, force = simulation[NAME].chafe[:3]
        is_locked = force > _LOCKED and first >= len(simulation[NAME].segment_names)
        self.lock = self.lock + simulation.dt if is_locked else 0.0
        self.longest_lock = max(self.longest_lock, self.lock)
        return False


def _played(seed: int) -> _Wear:
    simulation, seen = standing(armour="full_suit", weapon="longsword"), _Wear()
    falls_in_a_life(simulation, seed, watch=seen.watch)
    return seen


def _risen(seed: int) -> _Wear:
    simulation, seen = lying("in a full suit", seed), _Wear()
    simulation[NAME].intend(Move(0.3))
    simulation.run(4, until=seen.watch, record=False)
    return seen


def wear(build: str, quick: bool) -> Iterator[Figure]:
    lives, rises = (2, 2) if quick else (60, 100)
    for what, trial, count in [("lives of play", _played, lives), ("rises", _risen, rises)]:
        name, seen = f"in {count} {what}", spread(trial, [(FIRST_SEED + i,) for i in range(count)])
        yield equal(f"{name}: straps that break", sum(each.straps for each in seen), 0)
        yield equal(f"{name}: plates that are shed", sum(each.shed for each in seen), 0)
        longest = max(each.longest_lock for each in seen)
        yield below(f"{name}: the longest that two plates press with over 1 kN, s", longest, 1)
