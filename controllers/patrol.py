"""A policy: walk from post to post, and keep an eye on whoever is nearest."""

import math

import numpy as np

import thew


class Patrol:
    """Its attributes are its state, and go into snapshots."""

    def __init__(self, posts: list[tuple[float, float]], speed: float = 1.0) -> None:
        self.posts = np.array(posts)
        self.speed = speed
        self.visits = 0

    def __call__(self, percept: thew.Percept) -> list[thew.Move | thew.Look]:
        to_post = self.posts[self.visits % len(self.posts)] - percept.com[:2]
        if np.linalg.norm(to_post) < 0.4:
            self.visits += 1
        bearing = math.remainder(math.atan2(to_post[1], to_post[0]) - percept.heading, math.tau)
        move = thew.Move(forward=self.speed * max(math.cos(bearing), 0), turn=1.5 * bearing)
        if not percept.others:
            return [move]
        nearest = min(percept.others, key=lambda n: np.linalg.norm(percept.see(n) - percept.com))
        return [move, thew.Look(f"{nearest}/head")]


def install(character: thew.Character) -> None:
    character.policy(Patrol([(3, 0), (3, 3), (0, 3), (0, 0)]), rate=50)
