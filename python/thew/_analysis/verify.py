"""Checks that a run is what its inputs give, and that nothing hidden moved its bodies."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thew._base.native import core
from thew._model.presets import HUMAN
from thew._record.recorded import Recorded, Track
from thew._record.replay import replay

EARTH_GRAVITY = 9.81

#: The most that any tick may leave unexplained: force as a share of body weight, torque as a
#: share of body weight times height, and shift of the centre of mass as a share of height.
FORCE_LIMIT = 0.005
TORQUE_LIMIT = 0.005
SHIFT_LIMIT = 0.001
#: Likewise the torque at any one joint, as a share of body weight times height.
JOINT_LIMIT = 1e-6

_MOST_FRAMES_IN_MEMORY = 50_000


@dataclass(frozen=True)
class Audit:
    """One character's worst tick. Forces are shares of its weight on Earth."""

    force: float
    torque: float
    shift: float
    #: The physics step's own error: known, and so no part of `force`. The worst, and the median.
    integration: float
    typical_integration: float
    joint: float = 0.0

    @property
    def holds(self) -> bool:
        limits = FORCE_LIMIT, TORQUE_LIMIT, SHIFT_LIMIT, JOINT_LIMIT
        return all(np.less((self.force, self.torque, self.shift, self.joint), limits))


def audit(track: Track) -> Audit:
    weight, height = track.mass * EARTH_GRAVITY, track._description["height"]
    frames = track.audit[np.isfinite(track.com[:, 0])] / [weight, weight * height, height, weight]
    if len(frames) == 0:
        return Audit(0.0, 0.0, 0.0, 0.0, 0.0)
    force, torque, shift, integration = map(float, frames.max(axis=0))
    joint = np.nanmax(getattr(track, "joint_audit", 0.0)) / (weight * height)
    return Audit(force, torque, shift, integration, float(np.median(frames[:, 3])), float(joint))


@dataclass(frozen=True)
class Verification:
    """True if the run reproduces and its audit holds. Print it for the report."""

    #: None if it was made by another build of Thew, whose bits this one cannot repeat.
    reproduces: bool | None
    finding: str
    audits: dict[str, Audit]

    def __bool__(self) -> bool:
        return self.reproduces is True and all(audit.holds for audit in self.audits.values())

    def __str__(self) -> str:
        width = max(map(len, ["character", *self.audits]))
        lines = [
            self.finding,
            "",
            "What muscles, gravity, contacts and declared forces leave unexplained, at worst:",
            f"{'character':{width}}  force, % weight  torque, % weight·height  shift, % height"
            "  at a joint, % weight·height         integrator, % weight: median, worst",
        ]
        for name, a in self.audits.items():
            lines.append(
                f"{name:{width}}  {100 * a.force:15.1e}  {100 * a.torque:23.1e}  "
                f"{100 * a.shift:15.1e}  {100 * a.joint:27.1e}  {'ok  ' if a.holds else 'FAIL'}   "
                f"{100 * a.typical_integration:.3f}, {100 * a.integration:.2f}"
            )
        lines.append(
            f"{'limit':{width}}  {100 * FORCE_LIMIT:15g}  {100 * TORQUE_LIMIT:23g}  "
            f"{100 * SHIFT_LIMIT:15g}  {100 * JOINT_LIMIT:27g}"
        )
        return "\n".join(lines)


def _first_difference(run: Recorded, again: Recorded) -> str | None:
    stored, new = (r._snapshot_index["snapshots"] for r in (run, again))
    for entry, other in zip(stored, new, strict=False):
        if entry.get("hash") != other["hash"]:
            time = other["tick"] / core.TICKS_PER_SECOND
            return f"the state at {time:g} s has the hash {other['hash']}, not {entry.get('hash')}"
    if (
        len(stored) != len(new)
        or run.names != again.names
        or not np.array_equal(run.time, again.time)
    ):
        return "its frames or its characters differ"
    for index in range(len(stored)):
        member = f"snapshots/{index}.npy"
        if not np.array_equal(run._members[member], again._members[member]):
            return f"its snapshot {index} differs"
    described = [member for member in again._members if member.startswith(("models/", "layouts/"))]
    if json.dumps([*run._members["revisions.json"]]) != json.dumps(
        [*again._members["revisions.json"]]
    ):
        return "its revisions.json differs"
    for member in described:
        if json.dumps(run._members[member]) != json.dumps(again._members[member]):
            return f"its {member} differs"
    if run._manifest["characters"] != again._manifest["characters"]:
        return "its description of the characters differs"
    for name in run:
        for channel, *_, source in core.channels(HUMAN):
            ours, theirs = (r._joined_channel("characters", name, channel) for r in (again, run))
            # The tick before the first frame is no part of the run, and a failed tick wipes
            # out what the one before it reported.
            kept = slice(1, -1 if run.error else None) if source == "report" else slice(None)
            if not np.array_equal(ours[kept], theirs[kept], equal_nan=True):
                return f"the recorded {channel} of {name!r} differs"
    if run._manifest["things"] != again._manifest["things"]:
        return "its description of the props differs"
    things = again._things
    for name, track in run._things.items():
        for channel in track._described()["channels"]:
            ours, theirs = things[name]._read(channel), track._read(channel)
            if not np.array_equal(ours, theirs, equal_nan=True):
                return f"the recorded {channel} of {name!r} differs"
    return None if run.events == again.events else "its events differ"


def verify(run: Recorded) -> Verification:
    recorded = {name: audit(run[name]) for name in run}
    if run._fingerprint != core.FINGERPRINT:
        maker = run._manifest["made_by"]
        finding = (
            f"Cannot verify: another build made this run (Thew {maker.get('thew')}, MuJoCo "
            f"{maker.get('mujoco')}, build {run._fingerprint}; this is build {core.FINGERPRINT}). "
            "The audit below is as recorded."
        )
        return Verification(None, finding, recorded)

    # One that may not fit in memory is simulated into a file.
    with tempfile.TemporaryDirectory() as folder:
        is_long = len(run.time) * len(run.names) > _MOST_FRAMES_IN_MEMORY
        return _compared(
            run, replay(run, Path(folder, "again.thew") if is_long else None), recorded
        )


def _compared(run: Recorded, again: Recorded, recorded: dict[str, Audit]) -> Verification:
    if difference := _first_difference(run, again):
        finding = f"Does not reproduce: {difference}. The audit below is as recorded."
        ours, theirs = (r._manifest["made_by"].get("platform") for r in (again, run))
        if ours != theirs:
            finding += f" It was made on {theirs}, and this is {ours}."
        return Verification(False, finding, recorded)
    hashes = again._snapshot_index["snapshots"]
    finding = (
        f"Reproduces: {len(hashes)} state hashes and {len(run.time)} frames are equal over "
        f"{run.duration:g} s. The last hash is {hashes[-1]['hash']}."
    )
    return Verification(True, finding, recorded)
