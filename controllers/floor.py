"""The cost of `floor.skill`, which every character has: fall softly, get up, and stand.

`experiments/practice/make.py floor` makes the skill again.
"""

import numpy as np

import thew


def floor(body: thew.TracedBody) -> None:
    stays_down = body.amount(0, 1) > 0.9
    body.cue(2 * stays_down)
    hips, head = (body.height(each) / body.hip_height for each in ("pelvis", "head"))

    body.stand(~stays_down)
    belly = (body.axis("pelvis", "x")[2] + body.axis("spine_upper", "x")[2]) / 2
    face_up = np.maximum(belly + body.ramp(hips, 0.9, 0.5), 0)
    body.want("turned_over", ~stays_down * face_up, weight=1.5)

    speed = np.linalg.norm(body.com_velocity)
    body.want("lying", stays_down * np.stack([np.maximum(head - 0.2, 0), speed]))
    lies_still = (head < 0.3) & (speed < 0.15)
    body.done(np.where(stays_down, lies_still, body.standing))

    plunge = np.minimum(body.velocity("head")[2] + 0.4, 0)
    body.want("head_clear", body.ramp(head, 0.45, 0.15) * plunge, weight=6)
    body.prefer("head_clear", ~stays_down * body.ramp(head, 0.22, 0.12), weight=0.5)
    for hand in ("hand_l", "hand_r"):
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("flat_hands", pressing * body.axis(hand, "z")[2], weight=1.5)


def with_care(body: thew.TracedBody) -> None:
    """Once it can get up at all, it is to spare its fingers and its head."""
    floor(body)
    for hand in ("hand_l", "hand_r"):
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("flat_hands", pressing * body.axis(hand, "z")[2], weight=7)
    body.prefer("head_clear", np.sqrt(np.minimum(body.load("head"), 0.3)), weight=4)


def without_harm(body: thew.TracedBody) -> None:
    """A blow to the head is a failure. A blade is kept off the floor and off its wielder."""
    with_care(body)
    body.failed(body.load("head") > 0.3)
    for side, hand in [("left", "hand_l"), ("right", "hand_r")]:
        grip = body.position(hand)
        blade = body.tip(side) - grip
        length = np.linalg.norm(blade)
        is_low = body.ramp(body.height(hand) + blade[2], 0.08, 0.03)
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("blade_clear", length * is_low * pressing, weight=10)
        body.prefer("blade_clear", np.cross(body.spin(hand), blade), weight=0.01)
        for part in ("head", "thigh_l", "thigh_r", "shin_l", "shin_r", "foot_l", "foot_r"):
            way = body.position(part) - grip
            along = np.clip(way @ blade / (blade @ blade + 1e-3), 0.2, 1)
            is_near = body.ramp(np.linalg.norm(way - along * blade), 0.25, 0.05)
            body.prefer("blade_clear", length * is_near, weight=1.5)


#: For each stage of its practice.
COSTS = [thew.Cost(each, name="floor", symmetric=True) for each in (floor, with_care, without_harm)]
