"""An attached model behaves as it does in MuJoCo alone."""

import copy
import os

import mujoco
import numpy as np
import pytest

import thew

ARM = """<body name="arm" pos="0 0 2" {body}><joint name="j" axis="0 1 0" {joint}/>
<geom type="capsule" size=".03" fromto="0 0 0 .6 0 0" {geom}/>{inside}</body>"""
HAND = '<body pos=".6 0 0"><joint axis="0 1 0"/><geom size=".05" pos="0 0 .3"/></body>'
SLIDE = """<geom name="floor" type="{kind}" size="9 9 .1" pos="0 0 {z}" friction=".1"/>
<body pos="0 0 {top}"><freejoint/><geom name="puck" type="box" size=".2 .2 .05"
friction=".3"/></body>"""
CUP = """<asset><mesh name="cup" vertex="0 0 0 .4 0 0 0 .4 0 0 0 .4 .05 .05 .05"
face="0 2 1 0 1 3 0 3 2 1 2 4 2 3 4 3 1 4" inertia="exact"/></asset>"""
LEANING = 'gravity="4 0 -9.81"'


def model(option="", flag="", world=None, rest="", **arm):
    world = world or ARM.format(**dict.fromkeys(["body", "joint", "geom", "inside"], "") | arm)
    options = f"<option {option}><flag {flag}/></option>"
    return f"<mujoco>{options}<worldbody>{world}</worldbody>{rest}</mujoco>"


def servo(settings):
    return f'<actuator><position joint="j" {settings}/></actuator>'


MODELS = {
    "pendulum": model(inside=HAND, geom='density="30"'),
    "stiff servo": model('integrator="implicitfast"', rest=servo('kp="2000" kv="200"')),
    "implicit": model('integrator="implicit"', inside=HAND),
    "discrete": model('integrator="discrete"', joint='stiffness="1e6"'),
    "short step": model('timestep="0.0002083333333333333"', joint='stiffness="1e6"'),
    "plastic": model(joint='stiffness="20" springyield="5" damping="1"'),
    "filter": model(
        rest='<actuator><general joint="j" dyntype="integrator" ctrlrange="-3 -2"/></actuator>'
    ),
    "own gravity": model('gravity="1 0 2"', inside=HAND, body='gravcomp=".5"'),
    "no gravity": model(flag='gravity="disable"', joint='stiffness="3" springref="40"'),
    "in water": model('density="1000" viscosity=".1" wind="1 0 0"'),
    "no limits": model(flag='constraint="disable"', joint='range="-5 5" frictionloss="9"'),
    "no springs": model(
        flag='spring="disable" damper="disable"', joint='stiffness="9" damping="9"'
    ),
    "no actuation": model('actuatorgroupdisable="2"', rest=servo('kp="20" group="2"')),
    "no contacts": model(flag='contact="disable"', world=SLIDE.format(kind="box", z=1, top=1.15)),
    "own friction": model(LEANING, world=SLIDE.format(kind="box", z=1, top=1.15)),
    "own floor": model(LEANING, world=SLIDE.format(kind="plane", z=0, top=0.05)),
    "own pair": model(
        LEANING,
        world=SLIDE.format(kind="box", z=1, top=1.15),
        rest='<contact><pair geom1="floor" geom2="puck" friction=".2 .2"/></contact>',
    ),
    "concave": model(inside='<geom type="mesh" mesh="cup" pos=".6 0 0"/>', rest=CUP),
}


@pytest.mark.parametrize("name", MODELS)
def test_it_moves_as_in_mujoco_and_restores_to_the_bit(name):
    alone = mujoco.MjModel.from_xml_string(MODELS[name])
    alone.opt.timestep = (
        min(alone.opt.timestep * 25 / 24, 1 / 480) if "short" not in name else 1 / 4800
    )
    data = mujoco.MjData(alone)
    mujoco.mj_step(alone, data, round(1 / alone.opt.timestep))

    scene = thew.Scene()
    scene.attach("it", MODELS[name])
    scene.add_character("ada", position=(0, 12))
    sim = thew.Simulation(scene)
    sim.run(0.5, record=False)
    twin, run = copy.deepcopy(sim), sim.run(0.5)
    assert sim.props["it"].qpos == pytest.approx(data.qpos, abs=0.01 if alone.nv == 6 else 1e-3)
    twin.run(0.5, record=False)
    assert twin.state_hash() == sim.state_hash()
    assert run.verify()
    _, exported = sim.to_mujoco()
    assert [*exported.act, *exported.plastic] == pytest.approx([*data.act, *data.plastic], abs=1e-4)


def test_its_world_is_terrain_until_it_is_removed():
    scene = thew.Scene()
    scene.attach(
        "stage", '<mujoco><worldbody><geom type="box" size="3 1 .1"/></worldbody></mujoco>'
    )
    scene.add_character("ada")
    sim = thew.Simulation(scene)
    standing = sim["ada"].com[2]
    assert scene.level(0, 0) == pytest.approx(0.1)
    assert sim.rollouts("ada", [[]]).com[0, -1, 2] == pytest.approx(standing, abs=0.005)
    sim.remove("stage")
    assert not sim.run(2)["ada"].fallen.any()
    assert sim.rollouts("ada", [[]]).com[0, -1, 2] == pytest.approx(standing - 0.1, abs=0.02)
    assert sim.spawn("bob", position=(2, 0)).com[2] == pytest.approx(standing - 0.1, abs=0.002)


def test_its_own_parts_may_start_inside_each_other_but_not_inside_others():
    fruit = """<mujoco><worldbody><body name="apple" pos="0 0 1"><freejoint/><geom size=".1"/>
    </body><body pos=".17 0 1"><freejoint/><geom size=".1"/></body></worldbody></mujoco>"""
    scene = thew.Scene()
    scene.attach("fruit", fruit)
    thew.Simulation(scene).run(0.1)
    scene.add_prop("ball", "sphere", radius=0.1, position=(-0.1, 0, 1))
    with pytest.raises(ValueError, match="fruit/apple"):
        thew.Simulation(scene)


def test_mujoco_prints_and_writes_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    scene = thew.Scene()
    scene.attach("it", model('timestep="0.005" cone="pyramidal"', joint='springref="nan"'))
    with pytest.raises(ValueError, match="MuJoCo refused"):
        scene.attach("memory stack", model(geom='mass="-1"'))
    assert (os.listdir(), capfd.readouterr()) == ([], ("", ""))  # noqa: PTH208


def test_a_users_callbacks_act_on_their_models_and_not_on_thews(sim):
    sim.run(0.1, record=False)
    calls = []
    for setter in (mujoco.set_mjcb_control, mujoco.set_mjcb_passive, mujoco.set_mjcb_contactfilter):
        own = mujoco.MjModel.from_xml_string(model(world=SLIDE.format(kind="box", z=1, top=1.1)))
        setter(lambda *_: calls.append(1) or 0)
        try:
            twin = thew.Simulation(sim.scene)
            twin.run(0.1, record=False)
            assert (twin.state_hash(), calls) == (sim.state_hash(), [])
            mujoco.mj_step(own, mujoco.MjData(own))
            assert calls
            calls.clear()
        finally:
            setter(None)


@pytest.mark.parametrize(
    "part",
    [
        '<worldbody><replicate count="3000"><replicate count="3000"><geom size="1"/></replicate></replicate></worldbody>',  # noqa: E501
        '<worldbody><composite type="cable" count="100000 1 1"/></worldbody>',
        '<worldbody><flexcomp name="f" count="900 900 900"/></worldbody>',
        '<asset><texture name="t" builtin="flat" width="40000" height="40000"/></asset>',
        '<asset><hfield name="h" nrow="40000" ncol="40000" size="1 1 1 1"/></asset>',
        '<asset><mesh name="m" builtin="supersphere" params="30000 1 1"/></asset>',
        '<size nuserdata="2000000000"/>',
        '<size nkey="100000000"/>',
    ],
)
def test_a_few_bytes_cannot_ask_for_millions_of_things(part):
    with pytest.raises(ValueError, match="at most"):
        thew.Scene().attach("it", f"<mujoco>{part}</mujoco>")


def test_a_ray_meets_the_hull_that_collides():
    scene = thew.Scene()
    scene.attach(
        "it", model(world='<body pos="0 0 1"><geom type="mesh" mesh="cup"/></body>', rest=CUP)
    )
    hit = thew.Simulation(scene).raycast((1, 1, 2), -np.ones(3))
    assert hit.point == pytest.approx([0.4 / 3, 0.4 / 3, 1 + 0.4 / 3], abs=1e-6)
