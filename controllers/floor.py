"""The costs of the skills that every character has: falling, getting up and rolling.

`experiments/practice/make.py` makes `floor.skill` and `roll.skill` again from them.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

import thew

#: A `thew.Quantity`, which NumPy's stubs take for an array or a number.
Amount: TypeAlias = Any
#: A part of a cost. It returns the harm that is being done.
Part = Callable[[thew.TracedBody], Amount]

UP = np.array([0.0, 0.0, 1.0])
#: The segments that a blade must miss, each as a ball of this radius, m.
_IN_THE_WAY = {"head": 0.16, "spine_upper": 0.16, "pelvis": 0.16} | {
    f"{part}_{side}": radius
    for part, radius in [("thigh", 0.13), ("shin", 0.11), ("toes", 0.1), ("foot", 0.1)]
    for side in "lr"
}


def over(value: Amount, limit: float) -> Amount:
    return np.maximum(value - limit, 0)


@cache
def has_settled(body: thew.TracedBody) -> Amount:
    """Whether it has been slow. Until then it is falling, and may be as quick as it can."""
    return body.most(np.linalg.norm(body.com_velocity) < 0.6)


@cache
def stays_down(body: thew.TracedBody, most_amount: float) -> Amount:
    is_told = body.amount(0, most_amount) > 0.75
    lowness = np.minimum(body.height("pelvis"), body.height("head")) / body.hip_height
    return is_told & body.most(lowness < 0.4)


@cache
def time_stuck(body: thew.TracedBody) -> Amount:
    """For how long it has lain without turning onto its front, s."""
    is_low = body.height("pelvis") < 0.35 * body.hip_height
    return body.total(has_settled(body) * is_low * (body.axis("spine_upper", "x")[2] > -0.5))


def stiffness(body: thew.TracedBody) -> Amount:
    """1 if its hips cannot bend enough for a deep squat, as in a full suit."""
    return body.ramp(body.limits("hip_flex_l")[1], 1.85, 1.7)


def rise_like_a_person(body: thew.TracedBody, share: thew.Quantity, stiff: Amount = 0) -> Amount:
    """Once the hips are up, the chest comes up too, and a sole is put under the body.

    It returns how far the body rises as a toddler does instead: hips first, on straight legs
    that are wide apart. One that is `stiff` has no other way.
    """
    misses = []
    for foot in ("foot_l", "foot_r"):
        away = np.linalg.norm((body.position(foot) - body.com)[:2])
        misses.append(0.2 * (1 - body.axis(foot, "z")[2]) + over(away, 0.15))
    hips, upright = body.height("pelvis") / body.hip_height, body.axis("spine_upper", "z")[2]
    stoop, is_up = body.ramp(upright, 0.9, -0.1), body.ramp(hips, 0.35, 0.47)
    body.want("feet", share * np.sqrt(1 - is_up * over(1 - np.minimum(*misses), 0)), weight=6)
    body.want("tall", share * np.sqrt(1 - is_up * (1 - 0.6 * stoop * (1 - stiff))), weight=2.5)

    straddle = over(body.angle("hip_abduct_l") + body.angle("hip_abduct_r"), 0.7)
    straight = over(1.4 - np.maximum(body.angle("knee_l"), body.angle("knee_r")), 0)
    arched = body.ramp(hips, 0.5, 0.75) * body.ramp(upright, 0.55, 0.2)
    toddling = 0.25 * (arched * straight + is_up * straddle) * (1 - stiff)
    body.want("toddling", share * has_settled(body) * np.sqrt(toddling), weight=16)
    return toddling


def floor(body: thew.TracedBody, most_amount: float = 1, stiff: Amount = 0) -> Amount:
    """It stands. With an `amount` of 1, it lies down at ease once its hips or head were low."""
    hips, head = (body.height(each) / body.hip_height for each in ("pelvis", "head"))
    lies = stays_down(body, most_amount)
    speed, is_calm = np.linalg.norm(body.com_velocity), has_settled(body)
    body.cue([2 * lies, 2 * is_calm, np.minimum(time_stuck(body), 2)])

    body.stand(~lies)
    belly = (body.axis("pelvis", "x")[2] + body.axis("spine_upper", "x")[2]) / 2
    face_up = np.maximum(belly + body.ramp(hips, 0.9, 0.5), 0)
    body.want("turned_over", ~lies * face_up, weight=1.5)
    toddling = rise_like_a_person(body, ~lies, stiff)

    ends = [over(body.height(part), 0.13) for part in ("head", "foot_l", "foot_r")]
    ends += [over(body.height(part), 0.2) for part in ("pelvis", "shin_l", "shin_r")]
    body.want("lying", lies * is_calm * np.stack(ends), weight=12)
    body.want("lying", lies * np.stack([np.sqrt(speed), np.sqrt(ends[0] * 5) * is_calm]))
    body.done(np.where(lies, (head < 0.22) & (speed < 0.15), body.standing))

    plunge = np.minimum(body.velocity("head")[2] + 0.25, 0)
    body.want("head_clear", body.ramp(head, 0.45, 0.15) * plunge, weight=6)
    body.prefer("head_clear", ~lies * body.ramp(head, 0.22, 0.12), weight=0.5)
    for hand in ("hand_l", "hand_r"):
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("flat_hands", pressing * body.axis(hand, "z")[2], weight=1.5)

    return (
        is_calm * (body.time > 0.4) * (0.5 * over(hips - head - 0.3 * stiff, 0.15) + 0.3 * toddling)
    )


def hurry(body: thew.TracedBody, time_weight: float = 8) -> Amount:
    """Time counts until the head is up, but not so much that it should leap."""
    speed, stuck = np.linalg.norm(body.com_velocity), time_stuck(body)
    hips, head = (body.height(each) / body.hip_height for each in ("pelvis", "head"))
    rises = ~stays_down(body, 1)
    body.want("time", rises * np.sqrt(body.ramp(head, 1.7, 1.5)), weight=time_weight)
    # A bridge raises the hips over the feet too, but leads nowhere.
    supine = body.ramp(body.axis("spine_upper", "x")[2], -0.2, 0.6)
    body.want("turned_over", rises * np.sqrt(supine * (1 + 2 * body.ramp(hips, 0.3, 0.47))), 5)

    is_calm = has_settled(body) * body.ramp(stuck, 1.4, 0.7)
    body.prefer("haste", is_calm * over(speed, 1.3), weight=4)
    for part in ("head", "foot_l", "foot_r", "hand_l", "hand_r"):
        body.prefer("haste", is_calm * over(np.linalg.norm(body.velocity(part)), 3), weight=0.2)
    return 0.5 * has_settled(body) * np.minimum(over(speed, 1.8), 1)


def get_up(body: thew.TracedBody) -> Amount:
    """One that cannot yet stand would dive, if that gave it a chance to be told to lie."""
    return floor(body, most_amount=0)


def blade_of(body: thew.TracedBody, side: str) -> tuple[str, Amount, Amount]:
    """A hand, the way from it to the point of its weapon, and that point's velocity from the hand.

    Both are zero for an empty hand.
    """
    hand = f"hand_{side[0]}"
    blade = body.tip(side) - body.position(hand)
    return hand, blade, np.cross(body.spin(hand), blade)


def feel_blades(body: thew.TracedBody) -> None:
    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    felt = []
    for side, flip in [("left", 1), ("right", -1)]:
        hand, blade, swing = blade_of(body, side)
        is_low = np.linalg.norm(blade) * body.ramp(body.height(hand) + blade[2], 0.5, 0)
        own = [
            each
            for way in (blade, 0.2 * swing)
            for each in (way @ ahead, flip * way @ left, way @ up, way[2])
        ]
        felt.append(2 * np.stack([*own, is_low, np.minimum(body.grip(side), 1.2)]))
    body.cue(felt[0] + felt[1])
    body.cue(felt[0] - felt[1], sided=True)


def spare_the_head(body: thew.TracedBody) -> Amount:
    blows = body.ramp(body.impact("head"), 0.25, 0.6) + body.ramp(body.impact("head"), 0.6, 4)
    blows = blows + body.ramp(body.load("head"), 0.15, 0.4)
    body.prefer("head_clear", np.sqrt(over(np.minimum(body.load("head"), 0.3), 0.07)), weight=4)
    return blows


def brush_the_head(body: thew.TracedBody) -> Amount:
    """In a roll it may touch."""
    return body.ramp(body.impact("head"), 0.8, 3) + 0.5 * body.ramp(body.load("head"), 0.5, 1.5)


@cache
def passing(body: thew.TracedBody, side: str, part: str, radius: float) -> tuple[Amount, Amount]:
    """How far a blade is from a part of the body, and how fast it moves there."""
    hand, blade, swing = blade_of(body, side)
    way = body.position(part) - body.position(hand)
    # The hilt and the pommel may rest on a limb, but must not strike the head.
    nearest = -0.3 if part == "head" else 0.15
    along = np.clip(way @ blade / (blade @ blade + 1e-3), nearest, 1)
    gap = np.linalg.norm(way - along * blade) - radius
    return gap, np.linalg.norm(body.velocity(hand) + along * swing - body.velocity(part))


def take_care(body: thew.TracedBody, of_the_head: Part = spare_the_head) -> Amount:
    """Of the head, the fingers and a weapon."""
    blows = of_the_head(body)
    for side in ("left", "right"):
        hand, blade, swing = blade_of(body, side)
        pressing = np.sqrt(np.minimum(body.load(hand), 0.3))
        body.prefer("flat_hands", pressing * body.axis(hand, "z")[2], weight=7)

        length, tip = np.linalg.norm(blade), body.height(hand) + blade[2]
        point = body.velocity(hand) + swing
        blows = blows + 2 * body.ramp(body.grip(side), 0.6, 1.5)
        # A fist that leans on its hilt is soon twisted off it.
        blows = blows + 0.5 * length * body.ramp(body.load(hand), 0.05, 0.35)
        body.want(
            "blade_clear", length * body.ramp(tip, 0.4, 0.05) * over(-point[2], 0.8), weight=1
        )
        body.prefer("blade_clear", swing, weight=0.03)
        for part, radius in _IN_THE_WAY.items():
            gap, slash = passing(body, side, part, radius)
            body.want("blade_clear", length * body.ramp(gap, 0.12, -0.05), weight=1)
            blows = blows + 0.4 * length * body.ramp(gap, 0.03, -0.02) * body.ramp(slash, 0.8, 2.5)
    return blows * (body.time > 0.1)


def mind_the_edge(body: thew.TracedBody, blows: Amount = 0) -> Amount:
    """A sharp one cuts at a low speed."""
    for side, other in [("left", "r"), ("right", "l")]:
        length = np.linalg.norm(blade_of(body, side)[1])
        arm = {f"upper_arm_{other}": 0.12, f"lower_arm_{other}": 0.1, f"hand_{other}": 0.06}
        for part, radius in (_IN_THE_WAY | arm).items():
            gap, slash = passing(body, side, part, radius)
            blows = blows + 1.2 * length * body.ramp(gap, 0.04, -0.02) * body.ramp(slash, 0.6, 2)
        blows = blows + 3 * body.ramp(body.grip(side), 0.7, 1.5)
    return blows * (body.time > 0.1)


def take_more_care(body: thew.TracedBody) -> Amount:
    return mind_the_edge(body, 4 * body.ramp(body.impact("head"), 0.2, 0.6))


def lie_flat(body: thew.TracedBody) -> Amount:
    """One that is propped on a shoulder topples onto its head as it relaxes."""
    on_edge = over(0.85 - abs(body.axis("spine_upper", "x")[2]), 0)
    propped = 5 * over(body.height("spine_upper"), 0.15)
    body.want(
        "lying", stays_down(body, 1) * has_settled(body) * np.stack([on_edge, propped]), weight=3
    )
    return 0


def hold_the_hilt_up(body: thew.TracedBody) -> None:
    """A pommel or a cross that bears any weight twists the hilt out of the fist."""
    for side in ("left", "right"):
        hand, blade, _ = blade_of(body, side)
        is_armed = body.ramp(np.linalg.norm(blade), 0.1, 0.5)
        lowest = body.height(hand) + np.minimum(-0.2 * blade[2], -0.1)
        body.want("blade_clear", is_armed * body.ramp(lowest, 0.12, -0.05), weight=2)
        pressing = is_armed * np.minimum(body.load(hand), 0.3)
        body.prefer("blade_clear", np.sqrt(pressing), weight=10)
        body.prefer("blade_clear", np.sqrt(body.ramp(body.grip(side), 0.35, 1.5)), weight=5)


def turn_along(body: thew.TracedBody, way: thew.Quantity) -> Amount:
    """How far the pelvis has turned about the level axis across `way`, rad.

    Its orientation gives that but for whole turns, and the sum of its spin settles those. That sum
    also bounds it, or a pirouette on the belly would pass for a roll.
    """
    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    leading = way[0] * ahead + way[1] * left
    angle = np.arctan2(way @ up - leading[2], way @ leading + up[2])
    spin = body.spin("pelvis") @ np.cross(UP, way)
    is_tumbling = (spin > 1.5) & (body.height("pelvis") < 0.6 * body.hip_height)
    is_ending = angle < np.where(is_tumbling, 0.4, -0.8)
    first = body.most((body.time < 0.01) * (angle + 2 * np.pi * is_ending + 1)) - 1
    roughly = first + body.total(spin)
    turned: thew.Quantity = np.minimum(angle + 2 * np.pi * (roughly - angle > np.pi), roughly + 0.7)
    return turned


def curl_up(body: thew.TracedBody, share: Amount, progress: Amount) -> None:
    feet = [body.position("foot_l"), body.position("foot_r")]
    length = np.linalg.norm(body.position("head") - (feet[0] + feet[1]) / 2) / body.stature
    arch = np.minimum(body.angle("lumbar_flex") + body.angle("chest_flex") - 0.6, 0)
    body.want("tuck", share * np.stack([5 * over(length, 0.45), 2 * arch]))
    knees = [np.minimum(body.angle(knee) - 1.9, 0) for knee in ("knee_l", "knee_r")]
    has_begun = body.ramp(progress, 0.1, 0.3)
    body.want("tuck", has_begun * share * np.stack(knees), weight=1)
    body.want("tuck", has_begun * over(np.linalg.norm(feet[0] - feet[1]), 0.5), weight=15)
    behind = np.linalg.norm((body.com - (feet[0] + feet[1]) / 2)[:2])
    body.want("balance", body.ramp(progress, 0.7, 1) * over(behind, 0.08), weight=10)


def way_to_roll(body: thew.TracedBody) -> Amount:
    towards = body.target((-0.8, -0.7, 0), (1.2, 0.7, 0)) * (1, 1, 0)
    return towards / np.maximum(np.linalg.norm(towards), 1e-6)


def roll(body: thew.TracedBody, time_weight: float = 0, line_weight: float = 0) -> Amount:
    """Once over along the ground, towards the `target`, and back on the feet."""
    way = way_to_roll(body)
    across = np.cross(UP, way)
    # Some episodes count as over from the start, or it would forget how to stand.
    turned = np.where(body.amount(0, 1) > 0.85, 2 * np.pi, turn_along(body, way))
    aloft = over(body.height("spine_upper") / body.hip_height, 0.3)
    supine = body.axis("spine_upper", "x")[2] - 3 * aloft
    on_back = body.most(
        np.maximum(body.ramp(supine, -0.2, 0.8), (body.time < 0.01) & (turned > 1.8))
    )
    hips, head = (body.height(each) / body.hip_height for each in ("pelvis", "head"))
    face_up = over(body.axis("spine_upper", "x")[2] + body.ramp(hips, 0.9, 0.5), 0) / 2
    is_round = body.most((turned > 5.2) & (on_back > 0.99))
    is_over = body.most(is_round & (face_up < 0.2))
    progress = np.where(is_round, 1, np.clip(turned / 5.2, -0.2, 0.7 + 0.3 * on_back))
    # Where it has got to once it is up cannot be mended by walking.
    travel = body.com_velocity * ~body.most(is_over & (head > 1.35))
    gone, strayed = body.total(travel @ way), body.total(travel @ across)

    ahead, left, up = (body.axis("pelvis", each) for each in "xyz")
    body.cue(1.5 * np.stack([way @ ahead, way @ up, across @ left]))
    body.cue(1.5 * np.stack([way @ left, across @ ahead, across @ up]), sided=True)
    body.cue(
        [4 * progress - 2, is_round + is_over - 1, np.minimum(gone, 2) - 1, 0.7 * travel @ way]
    )
    body.cue([way[0], 2 * on_back - 1, 0.4 * body.spin("pelvis") @ across])
    # A mirror cannot change the policy, so it has to be told which shoulder is to lead.
    body.cue([2 * strayed, travel @ across, way[1], np.where(way[1] > 0, 1, -1)], sided=True)

    rising = body.ramp(progress, 0.7, 1)
    body.want("turn", np.sqrt(1 - progress), weight=24)
    # It outweighs all that rising brings with it, or the body would stay short of that.
    body.want("turn", np.sqrt(1 - rising), weight=28)
    body.want("turn", np.sqrt(1 - on_back), weight=3)
    body.want("turn", np.sqrt(1 - rising * (1 - face_up)), weight=16)
    # Head over heels, it would lose its speed as the hips come down, and stop on its back.
    is_down = body.ramp(head, 1.0, 0.6) * (1 - rising) * body.ramp(way[0], -0.8, -0.3)
    aslant = abs(across @ body.axis("spine_upper", "z"))
    body.want("aslant", is_down * over(0.65 - aslant, 0), weight=15)
    # It would otherwise turn round, and make a roll back out of one forward.
    body.want("facing", (1 - is_over) * over(0.4 * way[0] ** 2 - way[0] * (across @ left), 0), 60)
    body.stand(np.sqrt(rising))
    body.want("tall", np.sqrt(body.ramp(head, 1.5, 0.9)) * rising, weight=8)
    body.want("time", np.sqrt(1 - is_round * body.ramp(head, 1.1, 1.5)), weight=time_weight)
    toddling = rise_like_a_person(body, is_over)
    curl_up(body, np.maximum(1 - rising, body.ramp(hips, 0.45, 0.25)), progress)
    body.want("line", np.sqrt(np.clip(abs(strayed) - 0.35 * gone, 0.01, 2)), weight=4)
    body.want("line", np.sqrt(body.ramp(abs(strayed) - 0.25 * gone, 0.02, 0.4)), line_weight)
    body.want("far", np.clip(gone - 1, -2, 0), weight=1)
    for hand in ("hand_l", "hand_r"):
        body.prefer("haste", over(np.linalg.norm(body.velocity(hand) - body.com_velocity), 2), 0.3)
    body.done(is_over & body.standing)
    return 0.3 * is_over * toddling


def face_onward(body: thew.TracedBody) -> Amount:
    """It comes up facing much as it began."""
    body.want("facing", over(0.5 - body.axis("pelvis", "y")[1], 0), weight=3)
    return 0


def brake_first(body: thew.TracedBody) -> Amount:
    """A run that is off the line has to be stopped on the feet, as a back has no grip."""
    way, velocity = way_to_roll(body), body.com_velocity
    along, aside = velocity @ way, velocity @ np.cross(UP, way)
    astray = np.linalg.norm(np.stack([aside, np.minimum(along, 0)]))
    body.want("brake", np.sqrt(over(astray, 0.4)) * body.ramp(body.time, 1.4, 1), weight=60)
    gone, strayed = (body.total(each * (body.time < 1.8)) for each in (along, aside))
    body.want("line", np.sqrt(body.ramp(abs(strayed) - 0.4 * gone, 0, 1.5)), weight=20)
    body.want("far", np.sqrt(body.ramp(gone, 0.7, -1)), weight=24)
    return 0


def strike_the_head(body: thew.TracedBody) -> Amount:
    knock = body.impact("head")
    blows = body.ramp(knock, 0.25, 0.6) + 3 * body.ramp(knock, 0.6, 8)
    return (body.time > 0.1) * (blows + body.ramp(body.load("head"), 0.2, 0.45))


def dive_on_the_head(body: thew.TracedBody) -> Amount:
    """From a run, it is the quickest way into a roll."""
    return 4 * body.ramp(body.impact("head"), 0.8, 5) + body.ramp(body.load("head"), 0.7, 3)


def keep_the_back_straight(body: thew.TracedBody, share: Amount = 1) -> Amount:
    """The plates of a waist catch on each other when it is fully bent."""
    body.want("hunched", share * over(body.angle("lumbar_flex"), 0.45), weight=120)
    return 0


def floor_in_plate(body: thew.TracedBody) -> Amount:
    stiff, hips = stiffness(body), body.height("pelvis") / body.hip_height
    keep_the_back_straight(body, 0.3 + 0.7 * stiff)
    body.want("tall", stiff * ~stays_down(body, 1) * np.sqrt(body.ramp(hips, 0.8, 0.4)), weight=12)
    # From a deep squat on its toes, it could not rock back onto its heels.
    knees = np.minimum(body.angle("knee_l"), body.angle("knee_r"))
    body.want("squat", stiff * np.sqrt(body.ramp(knees, 1.3, 2.3)), weight=35)
    return floor(body, stiff=stiff)


def spare_the_straps(body: thew.TracedBody) -> Amount:
    """An arched back that is also wrung tears a fauld off, as a thrown thigh does a tasset."""
    wrung = abs(body.angle("lumbar_bend")) + abs(body.angle("lumbar_twist"))
    arched = body.ramp(body.angle("lumbar_flex"), 0.0, -0.25)
    body.want("wrenched", np.sqrt(arched * body.ramp(wrung, 0.1, 0.5)), weight=20)
    for hip in ("hip_flex_l", "hip_flex_r"):
        is_near = body.ramp(body.limits(hip)[1] - body.angle(hip), 0.5, 0.1)
        body.prefer("haste", stiffness(body) * is_near * over(body.speed(hip), 2.5), weight=3)
    return 0


def remember(body: thew.TracedBody, name: str, harm: Amount, weight: float) -> None:
    """Harm costs for the rest of the episode. As a failure, it would teach a body to stay down."""
    done = np.log(1 + body.total(15 * harm))
    body.cue(np.minimum(done, 2))
    body.want(name, np.sqrt(done), weight=weight)


def stage(
    name: str,
    *parts: Part,
    harm_weight: float = 1.5,
    grave: dict[Part, float] | None = None,
    feels: Part | None = None,
) -> thew.Cost:
    """Each `grave` harm is counted by itself, with a weight, so that no other can hide it."""

    def cost(body: thew.TracedBody) -> None:
        remember(body, "harm", sum(part(body) for part in parts), harm_weight)
        feel_blades(body)
        hold_the_hilt_up(body)
        for part, weight in (grave or {}).items():
            remember(body, part.__name__, part(body), weight)
        if feels:
            body.cue(2 * feels(body))

    return thew.Cost(cost, name=name, symmetric=True)


_CARE_IN_A_ROLL = partial(take_care, of_the_head=brush_the_head)
_ROLL_FROM_A_RUN = (
    partial(roll, time_weight=30, line_weight=16),
    _CARE_IN_A_ROLL,
    face_onward,
    mind_the_edge,
    brake_first,
)


def aids(body: thew.TracedBody) -> dict[str, Amount]:
    """It explores twice as boldly on the floor as on its feet. The harness is slack while it lies
    on its back, or it would only be dragged into sitting.
    """
    hips, belly = body.height("pelvis") / body.hip_height, body.axis("spine_upper", "x")[2]
    return {
        "boldness": 1 + np.clip(2 - 2.7 * hips, 0, 1),
        "harness": np.maximum(3.8 * hips - 0.8, -0.5 * belly),
    }


#: For each skill, the cost of each stage of its practice. Care comes once it can move at all.
COSTS = {
    "floor": [
        stage("floor", get_up),
        stage("floor", floor, take_care, hurry),
        stage("floor", floor, take_care, partial(hurry, time_weight=18), take_more_care, lie_flat),
        stage(
            "floor",
            floor,
            take_care,
            partial(hurry, time_weight=14),
            lie_flat,
            keep_the_back_straight,
            grave={strike_the_head: 8, mind_the_edge: 6},
        ),
        stage(
            "floor",
            floor_in_plate,
            take_care,
            partial(hurry, time_weight=18),
            lie_flat,
            grave={strike_the_head: 9, mind_the_edge: 8},
            feels=stiffness,
        ),
        stage(
            "floor",
            floor_in_plate,
            take_care,
            partial(hurry, time_weight=26),
            lie_flat,
            spare_the_straps,
            grave={strike_the_head: 10, mind_the_edge: 10},
            feels=stiffness,
        ),
    ],
    "roll": [
        stage("floor", get_up),
        stage("roll", roll, _CARE_IN_A_ROLL, harm_weight=3),
        stage("roll", partial(roll, time_weight=30), _CARE_IN_A_ROLL, face_onward, harm_weight=3),
        stage(
            "roll",
            partial(roll, time_weight=30, line_weight=8),
            _CARE_IN_A_ROLL,
            face_onward,
            mind_the_edge,
            harm_weight=4,
        ),
        stage("roll", *_ROLL_FROM_A_RUN, harm_weight=6),
        stage("roll", *_ROLL_FROM_A_RUN, harm_weight=8, grave={dive_on_the_head: 30}),
    ],
}
