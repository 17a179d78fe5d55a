"""An angel takes off, flies a course of five waypoints and lands: bare, and then in a full suit.

python examples/flight_course.py        # writes flight_bare.thew and flight_armoured.thew
thew view flight_armoured.thew
"""

import math

import numpy as np

import thew

WAYPOINTS = np.array([(30, 0, 8), (110, 10, 20), (170, 70, 25), (120, 140, 15), (50, 140, 5)])
CRUISE = 17.0
#: A waypoint counts as passed within this distance, m.
NEAR = 5.0


def towards(
    waypoint: np.ndarray, place: np.ndarray, velocity: np.ndarray, speed: float
) -> thew.Fly:
    way = waypoint - place
    distance = math.hypot(way[0], way[1])
    moving = math.hypot(velocity[0], velocity[1])
    track = math.atan2(velocity[1], velocity[0]) if moving > 1 else math.atan2(way[1], way[0])
    off = math.remainder(math.atan2(way[1], way[0]) - track, math.tau)
    # It slows down for a waypoint that lies inside its turn.
    speed = min(speed, math.sqrt(2 * distance / max(abs(math.sin(off)), 1e-3)))
    seconds = max(distance / max(moving, 5), 1)
    return thew.Fly(forward=speed, climb=1.3 * way[2] / seconds, turn=0.8 * off)


def fly_course(armour: str | None = None) -> thew.Run:
    scene = thew.Scene(gusts=1.5)
    scene.add_character("ada", build="angel", armour=armour)
    sim = thew.Simulation(scene)
    ada, ahead = sim["ada"], list(WAYPOINTS)
    ada.intend(thew.Fly(climb=2))

    def pilot(sim: thew.Simulation) -> bool:
        """Steers ten times a second. Ends the run once the body stands still again."""
        if ahead and sim.time > 1:
            if np.linalg.norm(ahead[0] - ada.com) < NEAR:
                ahead.pop(0)
            if not ahead:
                ada.release(thew.Fly)
            elif round(sim.time / sim.dt) % 24 == 0:
                speed = CRUISE if len(ahead) > 1 else 10
                ada.intend(towards(ahead[0], ada.com, ada.com_velocity, speed))
        still = np.linalg.norm(ada.com_velocity) < 0.02 and not ada.darkfire_force.any()
        return bool(not ahead and still and ada.contact_forces.any())

    return sim.run(90, until=pilot, rate=30)


if __name__ == "__main__":
    for name, suit in [("bare", None), ("armoured", "full_suit")]:
        run = fly_course(suit)
        run.save(f"flight_{name}.thew")
        reserve = run["ada"].darkfire_reserve
        print(f"{name}: {run.duration:.0f} s, {(reserve[0] - reserve.min()) / 1000:.0f} kJ burnt")
