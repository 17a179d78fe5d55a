"""The costs of the skills that every character has: falling, getting up and rolling.

`experiments/practice/make.py` makes `floor.skill` and `roll.skill` again from them.
"""

from collections.abc import Callable

import numpy as np

import thew

Part = Callable[[thew.TracedBody], None]

UP = np.array([0.0, 0.0, 1.0])
#: The segments that a blade must miss, each as a ball of this radius, m.
_IN_THE_WAY = {"head": 0.16, "spine_upper": 0.16, "pelvis": 0.16} | {
    f"{part}_{side}": radius
    for part, radius in [("thigh", 0.15), ("shin", 0.13), ("foot", 0.1)]
    for side in "lr"
}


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


def spare_fingers_and_head(body: thew.TracedBody) -> None:
    for hand in ("hand_l", "hand_r"):
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("flat_hands", pressing * body.axis(hand, "z")[2], weight=7)
    body.prefer("head_clear", np.sqrt(np.minimum(body.load("head"), 0.3)), weight=4)


def blade_of(body: thew.TracedBody, side: str) -> tuple[str, thew.Quantity]:
    """A hand, and the way from it to the point of its weapon, which is none if it is empty."""
    hand = f"hand_{side[0]}"
    return hand, body.tip(side) - body.position(hand)


def feel_blades(body: thew.TracedBody) -> None:
    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    felt = []
    for side, flip in [("left", 1), ("right", -1)]:
        hand, blade = blade_of(body, side)
        is_low = np.linalg.norm(blade) * body.ramp(body.height(hand) + blade[2], 0.5, 0)
        felt.append(
            2 * np.stack([blade @ ahead, flip * blade @ left, blade @ up, blade[2], is_low])
        )
    body.cue(felt[0] + felt[1])
    body.cue(felt[0] - felt[1], sided=True)


def do_no_harm(body: thew.TracedBody) -> None:
    """A blow to the head, a cut, or a wrench on a hilt costs for the rest of the episode.

    As failures they would teach it to stay down. The planning model has no contact between a
    weapon and its wielder, so cuts go by distance.
    """
    blows = body.ramp(body.load("head"), 0.12, 0.3) + body.ramp(body.load("head"), 0.3, 2)
    for side in ("left", "right"):
        hand, blade = blade_of(body, side)
        length, tip = np.linalg.norm(blade), body.height(hand) + blade[2]
        strain = length * np.where(tip < 0.07, 1, 0.3) * body.load(hand) / 0.1
        blows = blows + body.ramp(strain, 0.5, 1.2)
        body.want("blade_clear", length * body.ramp(tip, 0.25, 0), weight=1)
        body.prefer("blade_clear", np.cross(body.spin(hand), blade), weight=0.02)
        for part, radius in _IN_THE_WAY.items():
            way = body.position(part) - body.position(hand)
            # The hilt and the pommel may rest on a limb, but must not strike the head.
            nearest, depth = (-0.3, 0.03) if part == "head" else (0.2, -0.04)
            along = np.clip(way @ blade / (blade @ blade + 1e-3), nearest, 1)
            gap = np.linalg.norm(way - along * blade) - radius
            body.want("blade_clear", length * body.ramp(gap, 0.15, -0.05), weight=3)
            blows = blows + 0.5 * length * body.ramp(gap, depth, depth - 0.05)
    harm = np.log(1 + body.total(15 * blows * (body.time > 0.1)))
    body.cue(np.minimum(harm, 2))
    body.want("harm", np.sqrt(harm), weight=1.5)


def turn_along(body: thew.TracedBody, way: thew.Quantity) -> thew.Quantity:
    """How far the pelvis has turned about the level axis across `way`, rad.

    Its orientation gives that but for whole turns, and the sum of its spin settles those. That sum
    also bounds it, or a pirouette on the belly would pass for a roll.
    """
    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    leading = way[0] * ahead + way[1] * left
    angle = np.arctan2(way @ up - leading[2], way @ leading + up[2])
    first = body.most((body.time < 0.01) * (angle + 2 * np.pi * (angle < -0.8) + 1)) - 1
    roughly = first + body.total(body.spin("pelvis") @ np.cross(UP, way))
    turned: thew.Quantity = np.minimum(angle + 2 * np.pi * (roughly - angle > np.pi), roughly + 0.7)
    return turned


def roll(body: thew.TracedBody) -> None:
    """Once over along the ground, towards the `target`, and back on the feet."""
    towards = body.target((-0.6, -0.7, 0), (1.2, 0.7, 0)) * (1, 1, 0)
    way = towards / np.maximum(np.linalg.norm(towards), 1e-6)
    across = np.cross(UP, way)
    turned = turn_along(body, way)
    on_back = body.most(body.ramp(body.axis("spine_upper", "x")[2], -0.2, 0.8))
    is_over = body.most((turned > 5.2) & (on_back > 0.99))
    progress = np.where(is_over, 1, np.clip(turned / 5.2, -0.2, 0.7 + 0.3 * on_back))
    gone, strayed = body.com @ way, body.com @ across

    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    body.cue(1.5 * np.stack([way @ ahead, way @ up, across @ left]))
    body.cue(1.5 * np.stack([way @ left, across @ ahead, across @ up]), sided=True)
    body.cue([4 * progress - 2, 2 * is_over - 1, np.minimum(gone, 2) - 1])
    body.cue([way[0], 2 * on_back - 1])
    # A mirror cannot change the policy, so it has to be told which shoulder is to lead.
    body.cue([2 * strayed, way[1], np.where(way[1] > 0, 1, -1)], sided=True)

    rising = body.ramp(progress, 0.7, 1)
    body.want("turn", np.sqrt(1 - progress), weight=16)
    body.want("turn", np.sqrt(1 - rising), weight=8)
    body.want("turn", np.sqrt(1 - on_back), weight=3)
    body.stand(np.sqrt(rising))
    feet = (body.position("foot_l") + body.position("foot_r")) / 2
    length = np.linalg.norm(body.position("head") - feet) / body.stature
    arch = np.minimum(body.angle("lumbar_flex") + body.angle("chest_flex") - 0.3, 0)
    body.want("tuck", (1 - rising) * np.stack([4 * np.maximum(length - 0.5, 0), 2 * arch]))
    body.prefer("facing", is_over * (left - (0, 1, 0)), weight=0.2)
    body.want("line", np.minimum(np.maximum(abs(strayed) - 0.2 * gone, 0), 1.5), weight=2)
    body.want("far", np.minimum(gone - 1.2, 0), weight=0.7)
    body.done(is_over & body.standing)


def stage(move: Part, *cares: Part) -> thew.Cost:
    def cost(body: thew.TracedBody) -> None:
        for part in (move, feel_blades, *cares):
            part(body)

    return thew.Cost(cost, name=move.__name__, symmetric=True)


#: For each skill, the cost of each stage of its practice. Care comes once it can move at all.
COSTS = {
    "floor": [
        stage(floor),
        stage(floor, spare_fingers_and_head),
        stage(floor, spare_fingers_and_head, do_no_harm),
    ],
    "roll": [
        stage(roll, spare_fingers_and_head),
        stage(roll, spare_fingers_and_head, do_no_harm),
    ],
}
