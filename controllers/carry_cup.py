"""Extra objectives: hold the right hand out, level and steady, whatever the legs are doing."""

import math

import numpy as np

import thew


def carry_cup(percept: thew.Percept) -> list[thew.PointObjective | thew.JointObjective]:
    size, heading = percept.build.height, percept.heading
    ahead = np.array([math.cos(heading), math.sin(heading), 0])
    right = np.array([math.sin(heading), -math.cos(heading), 0])
    place = percept.com + size * (0.2 * ahead + 0.12 * right)
    place[2] = 0.64 * size  # Fixed in the world, so the arm takes up the bounce of each step.
    travel = percept.com_velocity * (1, 1, 0)
    return [
        thew.PointObjective("hand_r", place, weight=(10, 10, 60), velocity=travel),
        thew.JointObjective("wrist_flex_r", 0.0),
    ]


def install(character: thew.Character) -> None:
    character.objectives(carry_cup)
