"""The scene of `duel.cpp`. The two print the same hits and the same hash."""

import math

import thew

scene = thew.Scene(seed=7)
scene.add_terrain(thew.terrain.Stairs(6, rise=0.1, tread=0.6, width=3))
scene.add_character("ada", position=(0.25, 0), weapon="longsword", armour="full_suit")
scene.add_character(
    "bob", position=(2.75, 0), facing=math.pi, weapon="mace", shield="heater", armour="full_suit"
)
scene.add_prop(
    "barrel", "cylinder", radius=0.2, length=0.6, material="wood", mass=20, position=(1.5, 1.1)
)
scene.add_prop("spare", weapon="arming_sword", position=(-1.5, 0.5))

sim = thew.Simulation(scene)
sim["ada"].intend(thew.Fight("bob"))
sim["bob"].intend(thew.Fight("ada"))
events: list[thew.Event] = []
for tick in range(1200):
    if tick == 720:
        sim["ada"].push("spine_upper", (100, 0, 0), 0.2)
    sim.step()
    events += sim.events
for hit in (event for event in events if event.kind == "hit"):
    print(f"{hit.time:.3f} s: {hit.body} meets {hit.other} with {hit.energy:.1f} J")
print("hash", sim.state_hash())
