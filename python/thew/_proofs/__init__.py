"""What `thew prove` runs: for each proof, its cases in order."""

from thew._proofs import bodies, guarantees, install, scripting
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
    "scripting": {
        case.__name__: Case(case, alone=True, subjects=("human",))
        for case in (
            scripting.throughput,
            scripting.policy,
            scripting.interruption,
            scripting.tuning,
        )
    },
}
