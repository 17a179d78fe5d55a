"""The elbow fails each criterion when it is broken on purpose."""

from dataclasses import replace

import pytest

import thew
from thew._proofs.armour import assemblies
from thew._proofs.armour.specimens import specimens


def failures(criterion, specimen, poor=False):
    return [figure.name for figure in criterion(specimen, poor) if not figure.is_met]


def elbow():
    return specimens("elbow", "human")[0]


def set_condition(sim, **condition):
    ada = sim["ada"]
    scene = thew.Scene()
    scene.add_character("ada", ada.build, armour=thew.Armour(ada.armour, condition=condition))
    other = thew.Simulation(scene)["ada"]
    plates, dents = other.plate_condition.tolist(), other.dents.tolist()
    ada._apply(action="set_condition", plates=plates, dents=dents)


def remade(**fields):
    return replace(elbow(), armour=thew.Armour(elbow().armour, **fields))


def tampered(tamper):
    return replace(elbow(), tamper=tamper)


def bend_a_facet(sim):
    set_condition(sim, rerebrace_l={"dents": [0.0002, 0, 0]})


def add_a_hidden_force(sim):
    sim._stage.native.inject_hidden_wrench(0, (0, 0, 0, 0, 0, 500))


def cut_the_straps(sim):
    set_condition(sim, vambrace_l={"straps": 0})


@pytest.mark.parametrize(
    ("criterion", "broken", "failure"),
    [
        (assemblies.shape, lambda: tampered(bend_a_facet), "a facet moves"),
        (assemblies.articulation, lambda: remade(ease=0.7), "by muscle"),
        (assemblies.contact, lambda: remade(plates=elbow().armour.plates[:2]), "meet a plate"),
        (assemblies.load, lambda: tampered(add_a_hidden_force), "unexplained force"),
        (assemblies.control, lambda: tampered(cut_the_straps), "its armour whole"),
        (assemblies.persistence, lambda: tampered(lambda sim: sim["ada"].repair()), "keeps fit"),
    ],
    ids=["shape", "articulation", "contact", "load", "control", "persistence"],
)
def test_a_broken_assembly_fails(criterion, broken, failure):
    assert failure not in " ".join(failures(criterion, elbow()))
    assert failure in " ".join(failures(criterion, broken()))
