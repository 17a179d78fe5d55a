"""Some costs to start from: `thew practise controllers/moves.py:high_kick`."""

import numpy as np

import thew


def high_kick(body: thew.TracedBody) -> None:
    """The right foot goes above the chest, and the body stands again."""
    foot, chest = body.position("foot_r"), 0.72 * body.stature
    short = np.maximum(chest + 0.1 - body.most(foot[2]), 0)
    body.want("high", body.ramp(body.time, 0.5, 1) * np.sqrt(short), weight=12)
    out = body.ramp(body.time, 0.4, 0.8) * body.ramp(body.time, 1.3, 0.9)
    body.want("ahead", out * np.minimum(foot[0] - 0.6, 0), weight=10)
    body.want("planted", body.position("foot_l") - (0.05, 0.1, 0.04), weight=4)
    body.want("upright", np.minimum(body.height("head") / body.stature - 0.8, 0), weight=30)
    body.stand(body.ramp(body.time, 1.0, 1.6))
    body.done((short < 0.1) & body.standing)
    body.failed(body.fallen)


def crawl(body: thew.TracedBody) -> None:
    """Two metres on hands and knees, and the body stands again."""
    down = body.ramp(body.time, 0.1, 1.1) * body.ramp(body.time, 5.8, 5)
    going = body.ramp(body.time, 1, 1.4) * body.ramp(body.time, 5.2, 4.8)
    beat = going * np.stack([np.sin(7 * body.time), -np.cos(7 * body.time)])
    body.cue([*(2 * beat), 2 * down, body.ramp(body.time, 4.2, 6)])
    for hand, leg, (lift, reach) in [("hand_l", "r", beat), ("hand_r", "l", -beat)]:
        ahead = body.position(hand)[0] - body.position("pelvis")[0]
        body.want("hands", down * (ahead - 0.55 - 0.17 * reach), weight=15)
        body.want("hands", down**2 * (body.height(hand) - 0.1 * np.maximum(lift, 0)), weight=40)
        body.want("knees", down * (body.angle(f"knee_{leg}") - 1.6 - 0.4 * reach), weight=2)
        body.want("knees", down * (body.angle(f"hip_flex_{leg}") - 1.4 - 0.4 * reach), weight=2)
    for part in ("pelvis", "spine_upper", "head"):
        body.want("back", down**2 * (body.height(part) / body.hip_height - 0.56), weight=20)
    body.want("face_down", down * (body.axis("spine_upper", "x") - (0, 0, -1)), weight=2)
    body.want("onward", going * (body.com_velocity[:2] - (0.7, 0)), weight=8)
    body.stand(1 - down)
    is_low = body.height("head") < 0.9 * body.hip_height
    body.done((body.total(is_low * body.com_velocity[0]) > 2) & body.standing)


def leap(body: thew.TracedBody) -> None:
    """Both feet leave the ground, and the body comes to a stand on a mark."""
    mark = body.target((0.7, -0.2, 0), (1.1, 0.2, 0))[:2]
    feet = [body.position("foot_l"), body.position("foot_r")]
    gone, aloft = body.ramp(body.time, 0.6, 1.1), body.ramp(abs(body.time - 0.85), 0.2, 0.1)
    for foot in feet:
        body.want("travel", foot[0] - gone * mark[0], weight=10)
        body.want("aloft", aloft * np.minimum(foot[2] - 0.25, 0), weight=100)
    body.want("mark", body.com[:2] - body.ramp(body.time, 0.4, 1.3) * mark, weight=8)
    body.stand(body.ramp(body.time, 1.1, 1.7))
    has_flown = body.most(np.minimum(feet[0][2], feet[1][2]) > 0.12)
    body.done(has_flown & body.standing & (np.linalg.norm(body.com[:2] - mark) < 0.2))
    body.failed(body.fallen)


def lunge(body: thew.TracedBody) -> None:
    """The right hand comes within 15 cm of a point 1.5 m ahead, and the body stands again."""
    out = body.ramp(body.time, 0.4, 1.0) * body.ramp(body.time, 1.7, 1.3)
    miss = body.position("hand_r") - (1.5, -0.15, 1.15)
    body.want("hand", out * miss, weight=30)
    body.want("rear_foot", body.position("foot_l") - (0.05, 0.1, 0.04), weight=6)
    stepped = body.ramp(body.time, 0.4, 0.9) * body.ramp(body.time, 2.1, 1.6)
    body.want("front_foot", body.position("foot_r")[0] - 0.9 * stepped, weight=12)
    body.want("upright", np.minimum(body.height("head") / body.stature - 0.7, 0), weight=60)
    body.stand(body.ramp(body.time, 1.6, 2.4))
    body.done(body.most(np.linalg.norm(miss) < 0.15) & body.standing)
    body.failed(body.fallen)


def touch_the_floor(body: thew.TracedBody) -> None:
    """The right hand comes within 15 cm of the floor, and the body stands again."""
    down = body.ramp(body.time, 0.1, 0.9) * body.ramp(body.time, 1.9, 1.3)
    body.want("hand", down * (body.height("hand_r") - 0.05), weight=30)
    for foot in ("foot_l", "foot_r"):
        body.want("planted", body.height(foot) - 0.04, weight=30)
    body.want("over_the_feet", body.com[:2] - (0.05, 0), weight=30)
    body.stand(body.ramp(body.time, 1.3, 2.0))
    body.done(body.most(body.height("hand_r") < 0.15) & body.standing)
    body.failed(body.fallen)


def side_step(body: thew.TracedBody) -> None:
    """The body comes to a stand half a metre to its left."""
    body.want("lead", body.position("foot_l")[1] - 0.1 - 0.5 * body.ramp(body.time, 0.3, 0.7), 15)
    body.want("trail", body.position("foot_r")[1] + 0.1 - 0.5 * body.ramp(body.time, 0.8, 1.2), 15)
    body.stand()
    body.done((abs(body.com[1] - 0.5) < 0.12) & body.standing)
    body.failed(body.fallen)
