"""Makes a suit for one body, and puts a suit on any."""

import itertools
import math
from collections.abc import Iterable, Mapping

import numpy as np

from thew._blanks import Frame, blank, rivet
from thew._checks import Array, Json, about
from thew._native import core
from thew._parameters import PARAMETERS
from thew._pattern import ARM_ANGLES, sides_of, unsided
from thew._presets import Build

#: rad between the poses of a motion, by how many joints move in it.
_POSE_STEPS = (1.0, 0.08, 0.25, 0.45)
_MAIL_THICKNESS = 0.004
_MAIL_COLOUR = {"red": 0.4, "green": 0.41, "blue": 0.44}
_DRAPE = (-0.15, 2.4)
_MIRROR = np.array([1.0, -1.0, 1.0])
_DIGITS = 6


def pose_of(body: core.Body, angles: Mapping[str, float]) -> Array:
    """The neutral pose, changed by these angles. A joint that is named with no side is both."""
    pose, names = core.neutral_angles(body), body.joint_names
    if arm := {name: angles[name] for name in ARM_ANGLES if name in angles}:
        shoulder = core.shoulder_angles(body, *(arm.get(name, 0.0) for name in ARM_ANGLES))
        for side in "lr":
            first = names.index(f"shoulder_across_{side}")
            pose[first : first + 3] = shoulder
    for i, name in enumerate(names):
        pose[i] = angles.get(name, angles.get(unsided(name), pose[i]))
    return pose


def has_joints(body: core.Body, names: Iterable[str]) -> bool:
    """Not every body has those of wings."""
    return set(names) <= {*body.joint_names, *map(unsided, body.joint_names), *ARM_ANGLES}


def _poses(body: core.Body, motions: list[Json], ease: float) -> Array:
    neutral = core.neutral_angles(body)
    poses = [neutral]
    for motion in motions:
        if not has_joints(body, motion):
            continue
        step = _POSE_STEPS[sum(first != last for first, last in motion.values())]
        values = [
            np.linspace(first, last, math.ceil(abs(last - first) / step) + 1)
            for first, last in motion.values()
        ]
        for angles in itertools.product(*values):
            pose = pose_of(body, dict(zip(motion, angles, strict=True)))
            poses.append(neutral + ease * (pose - neutral))
    return np.array(poses)


def _workmanship(suit: Json) -> dict[str, float]:
    return {name: suit[name] for name in PARAMETERS["armour"]}


def _native_plates(plates: list[Json], frame: Frame) -> list[core.Plate]:
    """Each is stored from its anchor, which is wherever this body has it."""
    names, natives = [plate["name"] for plate in plates], []
    for plate in plates:
        link = frame.names.index(plate["segment"])
        anchor = frame.place(frame.names.index(plate["anchor"]), link)[0]
        rivets = []
        if plate["axis"]:
            follows = frame.joint_names.index(plate["follows"]) if plate["follows"] else -1
            pivot = anchor + plate["pivot"]
            rivets.append((False, pivot, plate["axis"], _DRAPE, follows, plate["ratio"]))
        natives.append(
            core.Plate(
                plate["name"],
                link,
                names.index(plate["on"]) if plate["on"] else -1,
                anchor + np.reshape(plate["facets"], (-1, 4, 3)),
                rivets,
                plate["thickness"],
                plate["material"],
                plate["straps"],
                plate["mail"],
            )
        )
    return natives


def _uncut(suit: Json, frame: Frame, height: float) -> list[tuple[Json, Array, list[bool]]]:
    """Each plate with no facets, its blank, and the ends from which that may be cut."""
    segments: dict[str, str] = {}
    uncut = []
    for design in suit["plates"]:
        segment = segments[design["name"]] = segments.get(design["on"], design["on"])
        link, anchor = frame.index(segment), frame.index(design["anchor"] or segment)
        thickness, material = design["thickness"] * suit["gauge"], design["material"]
        if design["mail"]:
            thickness = _MAIL_THICKNESS
            material = {**material, **_MAIL_COLOUR, "density": suit["mail_density"] / thickness}
        with about(f"plate {design['name']!r}"):
            lines = blank(frame, link, anchor, {**design, "thickness": thickness}, suit, height)
            hinge = rivet(frame, link, design, lines)
        for side in sides_of(segment):

            def sided(name: str, among: list[str], side: str = side) -> str:
                return name if name in among else unsided(name) + (side or "_l")

            flip = _MIRROR if side == "_r" else np.ones(3)
            pivot = hinge and flip * (hinge[0] - frame.place(anchor, link)[0])
            follows = "" if design["mail"] else design["follows"]
            plate = {
                "name": design["name"] + side,
                "segment": unsided(segment) + side,
                "anchor": sided(unsided(frame.names[anchor]), frame.names),
                "on": design["on"] + side if design["on"] in segments else "",
                "thickness": thickness,
                "material": material,
                "straps": design["straps"],
                "mail": design["mail"],
                "follows": follows and sided(follows, frame.joint_names),
                "ratio": design["ratio"],
                "pivot": [] if pivot is None else pivot.tolist(),
                "axis": (flip.prod() * flip * hinge[1]).tolist() if hinge else [],
                "facets": [],
            }
            ends = [design["cut"] in ("both", end) for end in ("start", "end")]
            uncut.append((plate, (flip * lines)[:: -1 if side == "_r" else 1], ends))
    return uncut


def fit(suit: Json, build: Build) -> Json:
    """The pattern, made for a build: its `pieces`, and the area of its mail by segment."""
    names = build._body().segment_names
    mail = {unsided(name) + side: 0.0 for name in suit["mail"] for side in sides_of(name)}
    mailed = dress(suit, {"pieces": [], "mail": mail}, build)
    frame = Frame(mailed)
    uncut = _uncut(suit, frame, build.height)
    natives = _native_plates([plate for plate, *_ in uncut], frame)
    blanks = [(native, *rest) for native, (_, *rest) in zip(natives, uncut, strict=True)]
    cut = core.trim(mailed, blanks, _poses(mailed, suit["motions"], suit["ease"]), 2 * suit["gap"])

    pieces: dict[str, Json] = {}
    for (plate, *_), facets in zip(uncut, cut, strict=True):
        if not facets:
            continue  # Nothing of it could stay out of the way.
        anchor = frame.place(names.index(plate["anchor"]), names.index(plate["segment"]))[0]
        corners = (np.array(facets) - anchor).round(_DIGITS).reshape(-1, 12).tolist()
        if plate["on"] and plate["on"] not in pieces:
            raise ValueError(f"plate {plate['name']!r} is on one that has been cut away altogether")
        pieces[plate["name"]] = {**plate, "facets": corners}
    areas = core.attire(mailed)["mail_areas"]
    made: Json = {
        "pieces": list(pieces.values()),
        "mail": {name: areas[names.index(name)] for name in mail},
    }
    attire = core.attire(dress(suit, made, build))
    for plate, lift, gap in zip(made["pieces"], attire["lifts"], attire["gaps"], strict=True):
        plate.update(lift=lift, gap=gap)
    return {**made, "build": build._to_json()}


def dress(suit: Json, made: Json, build: Build) -> core.Body:
    body, pieces = build._body(), made["pieces"]
    return core.dress(
        body,
        _workmanship(suit),
        _native_plates(pieces, Frame(body)),
        [plate["gap"] for plate in pieces if "gap" in plate],
        {body.segment_names.index(name): area for name, area in made["mail"].items()},
        suit["lames"] == "coupled",
    )
