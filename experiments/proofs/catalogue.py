"""What `thew prove` runs: for each proof, its cases in order."""

from collections.abc import Callable, Iterable
from typing import Any

from thew._proofs.armour import assemblies, suits as harness, wear
from thew._proofs.armour.envelope import CELLS
from thew._proofs.combat import clashes, dodges, duels, fairness, fencing, strikes, tunnelling
from thew._proofs.harness.figures import Figure
from thew._proofs.harness.noise import nudge_scenes
from thew._proofs.harness.report import BUILDS, Case
from thew._proofs.movement import (
    athletics,
    bodies,
    condition,
    darkfire,
    gaits,
    ground,
    play,
    random_bodies,
    reactions,
    wings,
)
from thew._proofs.practice import floor, model, moves, rolls
from thew._proofs.system import extension, guarantees, install, scripting, soak, viewing

nudge_scenes()


def _cases(
    *measures: Callable[[str, bool], Iterable[Figure]],
    subjects: tuple[str, ...] = ("human",),
    **options: Any,
) -> dict[str, Case]:
    """Each is named for its function."""
    return {measure.__name__: Case(measure, subjects, **options) for measure in measures}


PROOFS = {
    "balance": (
        _cases(bodies.standing, bodies.pushes, bodies.walking, bodies.limp, subjects=BUILDS)
        | _cases(bodies.endurance, guarantees.audit, guarantees.determinism, subjects=BUILDS)
        | _cases(random_bodies.random_bodies, alone=True)
        | _cases(guarantees.cost, subjects=BUILDS, alone=True)
        | _cases(install.install, subjects=("checkout",), alone=True)
    ),
    "locomotion": (
        _cases(gaits.speeds, gaits.sprint, gaits.walk, gaits.run, gaits.jumps)
        | _cases(reactions.pushes, reactions.response, reactions.consistency)
        | _cases(ground.terrain, ground.ice)
        | _cases(condition.builds, condition.fatigue, condition.injury, condition.skill)
    ),
    "athletics": (
        _cases(athletics.starts, athletics.stops, athletics.leaps, athletics.shoves)
        | _cases(athletics.climbs, athletics.curves, athletics.postures, athletics.worlds)
    ),
    "combat": (
        _cases(strikes.cut, strikes.accuracy, tunnelling.tunnelling)
        | _cases(strikes.charge, strikes.commitment, clashes.guard, clashes.bind)
        | _cases(strikes.fatigue, strikes.builds, clashes.shield, clashes.recovery)
        | _cases(clashes.cost, alone=True)
    ),
    "evasion": (
        _cases(dodges.search, dodges.hardships, dodges.weave, dodges.shielding, alone=True)
        | _cases(dodges.rolls, alone=True)
        | _cases(fairness.knowledge, fairness.assistance, alone=True)
    ),
    "duel": _cases(duels.skill, duels.rising, duels.speed, duels.determinism, alone=True),
    "play": _cases(play.falls, subjects=BUILDS, sampled=True) | _cases(play.hardships),
    "fight": _cases(fencing.stance, fencing.attacks, fencing.mishaps, alone=True),
    "flight": (
        _cases(wings.glide, wings.turns, wings.energy, subjects=("angel",))
        | _cases(wings.flapping, wings.failure, subjects=("angel",))
        | _cases(darkfire.hover, darkfire.landing, subjects=darkfire.FLIERS, sampled=True)
        | _cases(darkfire.sprint, subjects=darkfire.FLIERS)
        | _cases(darkfire.care, subjects=darkfire.FLIERS, sampled=True)
        | _cases(darkfire.course, subjects=("bare", "armoured"), sampled=True)
    ),
    "scripting": _cases(
        scripting.throughput, scripting.policy, scripting.interruption, scripting.tuning, alone=True
    )
    | _cases(viewing.viewing, alone=True),
    "extending": _cases(ground.stones, alone=True)
    | _cases(extension.extension, subjects=("checkout",), alone=True),
    "skills": (
        _cases(model.speed, model.drift, moves.practised, moves.pursued, alone=True)
        | _cases(floor.getting_up, floor.hardships, floor.falling, rolls.rolling, alone=True)
    ),
    "soak": _cases(soak.scenes, soak.melee, soak.growth, subjects=("all",), alone=True),
    **{cell: assemblies.cases_of(cell) for cell in CELLS},
}
PROOFS["elbow"] |= _cases(harness.straps, subjects=BUILDS, alone=True, sampled=True)
PROOFS["suit"] |= _cases(harness.mobility, subjects=BUILDS, alone=True, sampled=True)
PROOFS["suit"] |= _cases(
    harness.bodies, harness.coverage, harness.moving, harness.protection, harness.duel, alone=True
)
PROOFS["suit"] |= _cases(wear.wear, alone=True)
CHARTED = ("locomotion", "combat", "flight", *CELLS)
