"""What `thew prove` runs: for each proof, its cases in order."""

from thew._proofs import (
    assemblies,
    bodies,
    clashes,
    condition,
    darkfire,
    dodges,
    duels,
    fairness,
    gaits,
    ground,
    guarantees,
    harness,
    install,
    reactions,
    scripting,
    soak,
    strikes,
    tunnelling,
    wings,
)
from thew._proofs.envelope import CELLS
from thew._proofs.report import Case

PROOFS = {
    "balance": {
        "standing": Case(bodies.standing),
        "pushes": Case(bodies.pushes),
        "walking": Case(bodies.walking),
        "limp": Case(bodies.limp),
        "endurance": Case(bodies.endurance),
        "audit": Case(guarantees.audit),
        "determinism": Case(guarantees.determinism),
        "cost": Case(guarantees.cost, alone=True),
        "install": Case(install.install, alone=True, subjects=("checkout",)),
    },
    "locomotion": {
        case.__name__: Case(case, subjects=("human",))
        for case in (
            *(gaits.speeds, gaits.sprint, gaits.walk, gaits.run, gaits.jumps),
            *(reactions.pushes, reactions.response, reactions.consistency),
            *(ground.terrain, ground.ice),
            *(condition.builds, condition.fatigue, condition.injury, condition.skill),
        )
    },
    "combat": {
        case.__name__: Case(case, subjects=("human",), alone=case is clashes.cost)
        for case in (
            *(
                strikes.cut,
                strikes.accuracy,
                tunnelling.tunnelling,
                strikes.charge,
                strikes.commitment,
            ),
            *(
                clashes.guard,
                clashes.bind,
                strikes.fatigue,
                strikes.builds,
                clashes.shield,
                clashes.cost,
            ),
        )
    },
    "evasion": {
        case.__name__: Case(case, alone=True, subjects=("human",))
        for case in (
            dodges.search,
            dodges.hardships,
            dodges.weave,
            dodges.roll,
            fairness.knowledge,
            fairness.assistance,
        )
    },
    "duel": {
        case.__name__: Case(case, alone=True, subjects=("human",))
        for case in (duels.skill, duels.rising, duels.speed, duels.determinism)
    },
    "flight": {
        **{
            case.__name__: Case(case, subjects=("angel",))
            for case in (wings.glide, wings.turns, wings.energy, wings.flapping, wings.failure)
        },
        **{
            case.__name__: Case(case, subjects=darkfire.FLIERS, sampled=True)
            for case in (darkfire.hover, darkfire.landing, darkfire.sprint, darkfire.care)
        },
        "course": Case(darkfire.course, subjects=("bare", "armoured"), sampled=True),
    },
    "scripting": {
        case.__name__: Case(case, alone=True, subjects=("human",))
        for case in (
            scripting.throughput,
            scripting.policy,
            scripting.interruption,
            scripting.tuning,
        )
    },
    "soak": {
        case.__name__: Case(case, alone=True, subjects=("all",))
        for case in (soak.scenes, soak.melee, soak.growth)
    },
}
PROOFS |= {cell: assemblies.cases_of(cell) for cell in CELLS}
PROOFS["elbow"]["straps"] = Case(harness.straps, alone=True, sampled=True)
PROOFS["suit"] |= {
    "mobility": Case(harness.mobility, alone=True, sampled=True),
    **{
        case.__name__: Case(case, alone=True, subjects=("human",))
        for case in (
            harness.bodies,
            harness.coverage,
            harness.moving,
            harness.protection,
            harness.duel,
        )
    },
}
