"""What armour is held to: its tolerances, and the poses and loads within which they apply.

Plates are rigid within this envelope. Elastic flex is outside it, and is not modelled.
"""

import math
from typing import NamedTuple

from thew._model.presets import Build

# Tolerances, in mm and degrees. A pair is for a fitted assembly, and for one that is blocked.
SHAPE = 0.001
POOR_STOP = 10.0
PLATE_OVERLAP = (0.1, 1.0)
FLESH_OVERLAP = (1.5, 5.0)
RIVET_OVERTRAVEL = (1.0, 2.0)
JITTER = 0.2
#: Between a free lame and the same one coupled.
AGREEMENT = 6.0
#: Between what is drawn and what is hit.
DRAWN = 0.01
#: Percent: of a blow's energy, of its momentum, and of the body's weight.
ENERGY_GAIN = 1.0
MOMENTUM_DRIFT = 0.5
AUDIT = 0.5
#: Ticks.
RESPONSE = 8
COST = 6.0

# Loads.
#: N·m with which a blocked joint is pressed.
PRESS = 20.0
#: s in which a whole motion is made, slowly and fast.
MOTION_TIMES = (0.9, 0.35)
#: kg and m/s of a steel ball.
BLOW = (1.0, 10.0)

PROPORTIONS = {
    "human": Build(),
    "angel": Build("angel"),
    "demon": Build("demon"),
    "small": Build(height=1.55, mass=48),
    "stout": Build(height=1.7, mass=105, limb_length=0.95),
}
WINGED = {
    "angel": PROPORTIONS["angel"],
    "small": Build("angel", height=1.6, mass=60, wingspan=5.4),
    "stout": Build("angel", height=1.75, mass=120, limb_length=0.95, wingspan=7.5),
}


class Cell(NamedTuple):
    """One assembly, and the pose that it must reach."""

    patterns: tuple[str, ...]
    #: Of the fit report.
    motion: str
    angle: float
    #: The segment whose joint it is about, and the side of that which it covers, in its frame.
    segment: str
    outside: tuple[float, float, float]
    #: The least share of rays from that side that must meet a plate, percent.
    covered: float
    bodies: dict[str, Build] = PROPORTIONS


CELLS = {
    "elbow": Cell(("elbow",), "elbow flexion", math.radians(135), "lower_arm_l", (-1, 0, 0), 90),
    "shoulder": Cell(
        ("arm",), "shoulder abduction", math.radians(100), "shoulder_l", (0, 1, 0), 50
    ),
    "waist": Cell(("cuirass",), "trunk flexion", math.radians(70), "spine_upper", (1, 0, 0), 50),
    "hip": Cell(("cuirass", "legs"), "hip flexion", math.radians(90), "thigh_l", (1, 0, 0), 50),
    "neck": Cell(("cuirass", "helmet"), "neck flexion", math.radians(25), "head", (1, 0, 0), 70),
    "wing": Cell(
        ("cuirass",), "wing spreading", math.radians(85), "spine_upper", (-1, 0, 0), 50, WINGED
    ),
    "suit": Cell(("full_suit",), "knee flexion", math.radians(120), "shin_l", (1, 0, 0), 80),
}
