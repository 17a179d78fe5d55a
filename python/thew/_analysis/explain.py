"""Why attempts fell short, read from a run's events, its contacts and the solve's active limits."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from thew._analysis.verify import EARTH_GRAVITY
from thew._base.checks import Array
from thew._model.events import Event
from thew._record.recorded import Recorded, Track

#: The kinds of finding that each come from one event.
EVENT_KINDS = (
    "slip",
    "knockback",
    "injury",
    "fall",
    "disarm",
    "guard_collapse",
    "knockout",
    "lapse",
    "damage",
    "stall",
    "burnout",
    "give_way",
    "performed",
)

#: By the number in the `curb` channel.
_CURBS = {
    1: "its legs go no faster",
    2: "its legs were too tired, hurt or weak for more",
    3: "it was crouching",
    4: "the ground had too little grip",
    5: "it was turning",
    6: "of a slope, steps or a wall ahead",
    7: "the ground would not bear harder footfalls",
    8: "something was in the way",
}
_CAUSES = {
    "knockback": "a knockback",
    "slip": "a slip",
    "landing": "a landing",
    "push": "a push",
    "injury": "an injury",
    "knockout": "a knockout",
    "stall": "a stall",
    "burnout": "its darkfire ran out",
    "give_way": "the ground gave way",
}
_DAMAGES = {
    "dent": "was dented",
    "crack": "cracked",
    "puncture": "was pierced",
    "buckle": "buckled",
    "strap": "broke a strap",
    "shed": "came off",
}
#: Seconds: spells closer than the first are one, and a fall's cause is no older than the second.
_SAME_SPELL = 1.0
_CAUSE_TIME = 2.5
#: The share of a muscle that is active or tired when it has nothing left to give.
_SPENT = 0.95
_WEARY = 0.3
#: The athlete's chance of a fall.
_IN_DANGER = 0.3
_AT_END_OF_RANGE = 0.04
#: Body weights.
_KNOCK = 0.3
_CHAFE = 0.04


@dataclass(frozen=True)
class Finding:
    """One thing that held a character back. `kind` is "slip", "knockback", "injury", "fall",
    "disarm", "guard_collapse", "knockout", "lapse", "damage", "stall", "burnout", "give_way",
    "performed", "pace", "strength", "range", "armour", "friction", "collision", "grounded",
    "stumble" or "skill".
    """

    time: float
    character: str
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.time:.2f} s: {self.text}"


class Explanation(tuple[Finding, ...]):
    """Findings in the order of time. It prints one on each line."""

    __slots__ = ()

    def __repr__(self) -> str:
        several = len({finding.character for finding in self}) > 1
        lines = [f"{f.character}, {f}" if several else str(f) for f in self]
        return "\n".join(lines) or "Nothing fell short."


def _spoken(name: str) -> str:
    side = {"_l": "left ", "_r": "right "}.get(name[-2:], "")
    return side + (name[:-2] if side else name).replace("_", " ")


def sentence_for(event: Event) -> str | None:
    """What an event of one of `EVENT_KINDS` says."""
    part = _spoken(event.segment or "")
    match event.kind:
        case "slip":
            needed = f"needed friction {event.needed:.2f}, had {event.friction:.2f}"
            why = needed if event.needed > event.friction else "it landed moving or was twisted"
            return f"{part} slipped on {event.surface}, {why}"
        case "knockback":
            return f"knocked back at {event.speed:.1f} m/s or more"
        case "injury":
            return f"{part} hurt by an impact, to severity {event.severity:.2f}"
        case "disarm":
            return f"{event.body} was torn from the {part}"
        case "guard_collapse":
            return f"the guard gave way to {event.other}, after {event.yielded:.2f} m"
        case "knockout":
            return "lost consciousness"
        case "lapse":
            return f"an intent lapsed, because {event.reason}"
        case "damage":
            return f"{event.plate} {_DAMAGES[event.damage]}"
        case "stall":
            return f"its wings stalled at {event.airspeed:.1f} m/s"
        case "burnout":
            return "its darkfire ran out"
        case "give_way":
            load = f"{event.force:.0f} N, where it bears {event.bearing:.0f}"
            return f"{event.surface} gave way under the {part}: {load}"
        case "performed" if not event.succeeded:
            is_overdue = event.figures.get("reason") == "its time ran out"
            how = "ran out of time before it was done" if is_overdue else "failed"
            return f"its move {how}, after {event.duration:.2f} s"
        case "fall":
            return f"fell at {event.speed:.1f} m/s"
    return None


def _from_events(run: Recorded, name: str) -> Iterator[Finding]:
    events = [event for event in run.events if event.character == name]
    for i, event in enumerate(events):
        if (text := sentence_for(event)) is None:
            continue
        if event.kind == "fall":
            recent = (e for e in events[:i] if e.time > event.time - _CAUSE_TIME)
            if cause := next((e for e in recent if e.kind in _CAUSES), None):
                text += f", {event.time - cause.time:.1f} s after {_CAUSES[cause.kind]}"
        yield Finding(event.time, name, event.kind, text)


def _spells(
    time: Array, holds: NDArray[np.bool_], least: float
) -> Iterator[tuple[NDArray[np.intp], str]]:
    """The frames of each spell in which it holds for `least` seconds, and how long in words."""
    frames = np.flatnonzero(holds)
    if len(frames) == 0 or len(time) < 2:
        return
    frame_time = (time[-1] - time[0]) / (len(time) - 1)
    for spell in np.split(frames, np.flatnonzero(np.diff(time[frames]) > _SAME_SPELL) + 1):
        if (seconds := len(spell) * frame_time) >= least:
            broken = spell[-1] - spell[0] >= 1.5 * len(spell)
            until = f" in all, until {time[spell[-1]]:.2f} s" if broken else ""
            yield spell, f"for {seconds:.2f} s{until}"


def _is_athletes(track: Track) -> NDArray[np.bool_]:
    """A run of an earlier release has no such channel."""
    if "fall_chance" not in track._channel_names():
        return np.zeros_like(track.fallen)
    return np.isfinite(track.fall_chance)


def _is_driven(track: Track) -> NDArray[np.bool_]:
    """Whether a skill has most of the body. A run of format 1 has no such channel."""
    if "skill_weight" not in track._channel_names():
        return np.zeros_like(track.fallen)
    driven: NDArray[np.bool_] = track.skill_weight.mean(axis=1) > 0.5
    return driven & ~_is_athletes(track)


def _from_driving(time: Array, track: Track) -> Iterator[tuple[int, str, str]]:
    driven = _is_driven(track)
    for spell, span in _spells(
        time, driven & np.isnan(track.skill_id) if driven.any() else driven, 0.1
    ):
        yield spell[0], "skill", f"lost its footing, and the floor's skill drove it {span}"
    if (strides := _is_athletes(track)).any():
        for spell, span in _spells(time, strides & (track.fall_chance > _IN_DANGER), 0.1):
            most = 100 * track.fall_chance[spell].max()
            yield spell[0], "stumble", f"stumbled {span}, with up to a {most:.0f}% chance of a fall"


def _from_limits(time: Array, track: Track) -> Iterator[tuple[int, str, str]]:
    """The first frame, the kind and the text of each. A body that is down has given up."""
    up, strides = ~track.fallen & ~_is_driven(track), _is_athletes(track)
    for number, reason in _CURBS.items():
        for spell, span in _spells(time, up & (track.curb == number), 0.25):
            asked = np.linalg.norm(track.move[spell, :2], axis=1).max()
            kept = np.linalg.norm(track.pace[spell[-1], :2])
            yield (
                spell[0],
                "pace",
                f"kept to {kept:.2f} of {asked:.2f} m/s {span}, because {reason}",
            )

    for m, muscle in enumerate(track.muscle_names):
        # The athlete gives all that it has in any sprint, so only a tired muscle is worth a word.
        is_weary = strides & (track.fatigue[:, m] > _WEARY)
        limited = is_weary | (track.torque_limited[:, m // 2] == (-1) ** m)
        spent = track.activation[:, m] + track.fatigue[:, m] > _SPENT
        for spell, span in _spells(time, up & limited & spent, 0.05):
            tired = track.fatigue[spell[-1], m]
            state = f", {100 * tired:.0f}% tired" if tired > 0.1 else ""
            yield spell[0], "strength", f"{_spoken(muscle)} had no more to give {span}{state}"

    ranges = track._description["joint_ranges"]
    stops = {(h["joint"], h["upper"]): h["parts"] for h in track._description["hindrances"]}
    for j, joint in enumerate(track.joint_names):
        at_end = np.abs(track.q[:, j, None] - ranges[j]).min(axis=1) < _AT_END_OF_RANGE
        held = np.abs(track.range_limited[:, j]) == 1
        for upper in (False, True):
            if (joint, upper) in stops:  # A goal beyond the range is brought in to its end.
                held |= np.abs(track.goal_q[:, j] - ranges[j][upper]) < _AT_END_OF_RANGE
        for spell, span in _spells(time, up & at_end & held, 0.3):
            angle = track.q[spell[0], j]
            if parts := stops.get((joint, bool(angle > np.mean(ranges[j])))):
                taut = set(parts) <= set(track.segment_names)
                why = "its mail was taut" if taut else " would meet ".join(parts)
                text = f"{_spoken(joint)} stopped at {np.degrees(angle):.0f}° {span}: {why}"
                yield spell[0], "armour", text
            else:
                yield spell[0], "range", f"{_spoken(joint)} was at the end of its range {span}"

    for s, segment in enumerate(track.segment_names):
        if segment.startswith(("foot", "toes")):
            load = track.contact_forces[:, s, 2] / (EARTH_GRAVITY * track.mass)
            holds = up & (track.friction_limited[:, s] == 1) & (load > _KNOCK)
            for spell, span in _spells(time, holds, 0.25):
                grip = track.grip[spell[-1], "lr".index(segment[-1])]
                text = f"{_spoken(segment)} held back {span}, trusting a friction of {grip:.2f}"
                yield spell[0], "friction", text
        else:
            force = np.linalg.norm(track.contact_forces[:, s], axis=1)
            for spell, _ in _spells(time, up & (force > _KNOCK * EARTH_GRAVITY * track.mass), 0):
                text = f"{_spoken(segment)} struck something, with {force[spell].max():.0f} N"
                yield spell[0], "collision", text


def _from_chafing(time: Array, track: Track) -> Iterator[tuple[int, str, str]]:
    if not track.plate_names:
        return
    parts, chafe = [*track.segment_names, *track.plate_names], track.chafe
    hard = ~track.fallen & (chafe[:, 2] > _CHAFE * EARTH_GRAVITY * track.mass)
    for pair in np.unique(chafe[hard, :2], axis=0):
        for spell, span in _spells(time, hard & (chafe[:, :2] == pair).all(axis=1), 0.15):
            first, second = (parts[int(part)] for part in pair)
            force = chafe[spell, 2].max()
            yield spell[0], "armour", f"{second} bore on {first} {span}, with up to {force:.0f} N"


def _from_flying(time: Array, track: Track) -> Iterator[tuple[int, str, str]]:
    stays = (track.fly[:, 1] >= 0) & track.contact_forces.any(axis=(1, 2))
    if not track.darkfire_vents.size:
        winged = track.panel_points.size
        why = "wings alone need a height to leap from" if winged else "it has no wings or darkfire"
        causes = {why: stays}
    else:
        out = track.darkfire_power == 0
        causes = {
            "its darkfire was suppressed": stays & out & (track.darkfire_reserve > 0),
            "its darkfire was too weak or too nearly spent": stays & ~out,
        }
    for why, holds in causes.items():
        for spell, span in _spells(time, holds, 1.0):
            yield spell[0], "grounded", f"did not take off {span}: {why}"


def explain(run: Recorded, names: list[str]) -> Explanation:
    findings: list[Finding] = []
    for name in names:
        findings += _from_events(run, name)
        for source in (_from_driving, _from_limits, _from_chafing, _from_flying):
            found = source(run.time, run[name])
            findings += [Finding(float(run.time[i]), name, kind, text) for i, kind, text in found]
    return Explanation(sorted(findings, key=lambda finding: finding.time))
