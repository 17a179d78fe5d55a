"""What `thew prove` runs: for each proof, its cases in order."""

from thew._proofs import bodies, guarantees, install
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
}
