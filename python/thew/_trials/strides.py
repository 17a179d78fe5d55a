"""Gait analysis of a recording on level ground, as a laboratory would do it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from thew._base.checks import Array
from thew._base.geometry import rotate
from thew._sim.run import Run
from thew._trials.bodies import NAME

#: Body weights. A force plate's usual threshold is 20 N.
CONTACT = 0.03
#: A lift or a touch shorter than this, s, is a bounce or a scuff.
_SHORTEST = 0.05
_SIDES = ("left", "right")


@dataclass(frozen=True)
class Stride:
    """Frames from a foot's landing, through its lift, to its next landing."""

    side: str
    landing: int
    lift: int
    end: int

    @property
    def stance(self) -> slice:
        return slice(self.landing, self.lift)

    @property
    def whole(self) -> slice:
        return slice(self.landing, self.end)


class Gait:
    """The whole strides of both feet in a run, which should have a frame for each tick."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.track = run[NAME]
        self._dt = float(run.time[1] - run.time[0])
        weight = self.track.mass * run.scene.gravity
        #: Each foot's vertical force, in body weights.
        self.load = {side: self.track.foot_force(side)[:, 2] / weight for side in _SIDES}

    @cached_property
    def strides(self) -> list[Stride]:
        return [stride for side in _SIDES for stride in self._strides_of(side)]

    def _strides_of(self, side: str) -> list[Stride]:
        down = np.flatnonzero(self.load[side] > CONTACT)
        groups = np.split(down, np.flatnonzero(np.diff(down) * self._dt > _SHORTEST) + 1)
        stances = [(g[0], g[-1] + 1) for g in groups if len(g) * self._dt > _SHORTEST and g[0] > 0]
        return [
            Stride(side, int(landing), int(lift), int(end))
            for (landing, lift), (end, _) in pairwise(stances)
        ]

    def angle(self, joint: str, side: str) -> Array:
        return self.track.q[:, self.track.joint_names.index(f"{joint}_{side[0]}")]

    def end_of_sole(self, side: str, tip: bool) -> Array:
        """Where the heel is, or the tip of the toes."""
        segment = f"{'toes' if tip else 'foot'}_{side[0]}"
        turned = rotate(self.track.orientation(segment), self._heel_and_tip[tip])
        return self.track.position(segment) + turned

    @cached_property
    def _heel_and_tip(self) -> tuple[Array, Array]:
        return self.run.scene._characters[NAME].build._body().heel_and_tip

    def cadence(self) -> float:
        """Steps in a minute."""
        return float(120 / (self._dt * np.mean([s.end - s.landing for s in self.strides])))

    def duty(self, side: str | None = None) -> float:
        """The share of a stride that a foot is on the ground."""
        chosen = [s for s in self.strides if side in (None, s.side)]
        return float(np.mean([(s.lift - s.landing) / (s.end - s.landing) for s in chosen]))

    def mean_curve(self, values: dict[str, Array], stance_only: bool = False) -> Array:
        """Each side's values at each hundredth of its stride or stance, averaged over strides."""
        parts = [values[s.side][s.stance if stance_only else s.whole] for s in self.strides]
        phase = np.linspace(0, 1, 101)
        curve: Array = np.mean(
            [np.interp(phase, np.linspace(0, 1, len(p)), p) for p in parts], axis=0
        )
        return curve

    def joint_curve(self, joint: str) -> Array:
        return self.mean_curve({side: self.angle(joint, side) for side in _SIDES})

    def peak_load(self) -> float:
        """The highest of any one frame."""
        return max(float(self.load[s.side][s.stance].max()) for s in self.strides)

    def humps(self) -> tuple[float, float, float]:
        """The mean force's peak in early stance, its least in the middle, and its late peak."""
        force = self.mean_curve(self.load, stance_only=True)
        return float(force[10:40].max()), float(force[35:65].min()), float(force[60:].max())

    def straightest_knee(self) -> float:
        """The least bend of the knee from 30% to 80% of the stance, rad."""
        knees = {side: self.angle("knee", side) for side in _SIDES}
        return float(self.mean_curve(knees, stance_only=True)[30:80].min())

    def toe_clearance(self) -> Array:
        """In each swing, the least height of the toes' tip from 30% to 75% of the way, m."""
        tips = {side: self.end_of_sole(side, tip=True)[:, 2] for side in _SIDES}
        swings = [tips[s.side][s.lift : s.end] for s in self.strides]
        return np.array([w[int(0.3 * len(w)) : int(0.75 * len(w)) + 1].min() for w in swings])

    def strike_pitch(self) -> float:
        """How far the toes are above the heel at landing, as an angle."""
        along = {
            side: self.end_of_sole(side, True) - self.end_of_sole(side, False) for side in _SIDES
        }
        soles = np.array([along[s.side][s.landing] for s in self.strides])
        return float(np.arcsin(soles[:, 2] / np.linalg.norm(soles, axis=1)).mean())

    def arm_swing(self) -> tuple[float, float]:
        """The worse side's correlation of its hand with its foot, along the way; and the lesser
        range of a hand, m.
        """
        hips = self.track.position("pelvis")[:, 0]
        pairs = [
            [self.track.position(f"{part}_{s}")[:, 0] - hips for part in ("hand", "foot")]
            for s in "lr"
        ]
        return (
            max(float(np.corrcoef(hand, foot)[0, 1]) for hand, foot in pairs),
            min(float(np.ptp(hand)) for hand, _ in pairs),
        )

    def skating(self) -> Array:
        """For each stance, the path over the ground of whatever part of the sole bore the load, m.

        The foot and the toes each count by their share of it.
        """
        slides = {side: self.slides(side) for side in _SIDES}
        return np.array([slides[s.side][s.stance].sum() for s in self.strides])

    def slides(self, side: str) -> Array:
        """The same for each frame, since the one before."""
        slides, loads = np.zeros((2, len(self.run.time)))
        for segment in (f"foot_{side[0]}", f"toes_{side[0]}"):
            place, turn = self.track.position(segment), self.track.orientation(segment)
            point = self.track.contact_points[1:, self.track._segment(segment)]
            local = rotate(turn[1:], point - place[1:], inverse=True)
            moved = point - (place[:-1] + rotate(turn[:-1], local))
            load = self.track.contact_force(segment)[1:, 2]
            slides[1:] += np.nan_to_num(np.linalg.norm(moved[:, :2], axis=1)) * load
            loads[1:] += load
        return np.where(self.load[side] > 0.1, slides / np.maximum(loads, 1e-9), 0)
