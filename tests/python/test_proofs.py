"""A sample of every proof is held to its records, and the records can catch a regression."""

import json
import math
from pathlib import Path

import pytest

import thew
from thew._cli.main import main
from thew._proofs.catalogue import PROOFS
from thew._proofs.harness import records
from thew._proofs.harness.figures import (
    at_least,
    at_most,
    below,
    between,
    count,
    enough,
    holds,
    not_run,
)
from thew._proofs.harness.records import Key, failures, improved, load_records
from thew._proofs.harness.report import Case, keyed
from thew._proofs.harness.results import results_in
from thew._proofs.harness.samples import poisson
from thew._trials import bodies as trials

RESULTS = Path(__file__).parents[2] / "experiments/results"


@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", PROOFS)
def test_a_sample_is_no_worse_than_its_records(name):
    assert main(["prove", name, "--quick"]) == 0


def balance_failures(case):
    results = keyed(case, {"human": PROOFS["balance"][case].figures("human", True)})
    own = {k: r for k, r in load_records("balance", True).items() if k.subject == "human"}
    return list(failures(results, own, True))


@pytest.mark.parametrize("factor", [2 / 3, 4 / 3])
@pytest.mark.parametrize(
    "gains", ["ankle_response", "ankle_response hip_response", "shortest_swing"]
)
def test_balance_gains_that_are_off_by_a_third_fail(gains, factor, monkeypatch):
    detuned = thew.Controller(
        **{gain: factor * getattr(thew.Controller(), gain) for gain in gains.split()}
    )
    alone = trials.alone
    monkeypatch.setattr(trials, "alone", lambda build, *_, **__: alone(build, detuned))
    assert balance_failures("pushes")


def test_a_hidden_spring_fails(monkeypatch):
    plain = thew.Simulation.__init__

    def with_spring(sim, *arguments, **keywords):
        plain(sim, *arguments, **keywords)
        ada = sim["ada"]
        sim._stage.native.inject_hidden_spring(
            ada._member().id, ada.joint_names.index("elbow_r"), 0.1
        )

    monkeypatch.setattr(thew.Simulation, "__init__", with_spring)
    assert any("torque at a joint" in failure for failure in balance_failures("audit"))


def one(figure):
    return {Key("case", figure.name, "human"): figure}


def verdicts(before, now, quick=False):
    return list(failures(one(now), improved({}, [one(each) for each in before], False), quick))


@pytest.mark.parametrize(
    ("make", "runs", "passes", "fails"),
    [
        (lambda v: at_least("speed", v, 6.2), [4.5], [4.3, 9], [4.2, math.nan]),
        (lambda v: at_least("speed", v, 6.2), [6.3], [6.2], [6.19]),
        (lambda v: at_least("speed", v, 6.2), [4, 4.5, 5], [3.1], [2.9]),
        (lambda v: below("creep", v, 1), [0.07], [0.08], [0.5, math.inf]),
        (lambda v: enough(at_most("delay", v, 1)), [0.1], [0.99], [1.01]),
        (lambda v: between("cadence", v, 100, 122), [116], [100, 122], [99, 123]),
        (lambda v: between("knee", v, 94, 124), [82], [79, 110], [77, 141]),
        (lambda v: count("falls", [i < v for i in range(64)], 0), [5], [9], [10]),
        (lambda v: count("falls", [i < v for i in range(64)], 0), [0], [0], [1]),
        (lambda v: holds("stays up", v), [True], [True], [False]),
        (lambda v: below("time", v, 3), [math.inf], [math.inf, 1], []),
    ],
)
def test_a_figure_fails_only_beyond_its_record_and_its_noise(make, runs, passes, fails):
    found = {value: bool(verdicts(map(make, runs), make(value))) for value in passes + fails}
    assert found == dict.fromkeys(passes, False) | dict.fromkeys(fails, True)


def test_a_figure_cannot_slip_its_record():
    speed = at_least("speed", 4.5, 6.2)
    assert "its target was ≥ 6.2" in verdicts([speed], at_least("speed", 4.5, 4))[0]
    unrecorded, unmeasured = verdicts([speed], at_least("pace", 4.5, 6.2))
    assert ("no record" in unrecorded, "not measured" in unmeasured) == (True, True)
    assert verdicts([speed], not_run("speed", "needs two cores")) == []


def test_only_a_whole_run_judges_a_time():
    usual, slow = (below("cost", value, 1.8).timed() for value in (1.6, 5))
    assert (len(verdicts([usual], slow)), len(verdicts([usual], slow, quick=True))) == (1, 0)


@pytest.mark.parametrize(("value", "best"), [(3, 4.5), (4.6, 4.5), (5.5, 5.5)])
def test_a_record_moves_only_for_a_gain_beyond_the_noise(value, best):
    kept = {}
    for each in (4.5, value):
        kept = improved(kept, [one(at_least("speed", each, 6.2))], False)
    assert [record.best for record in kept.values()] == [best]


def test_the_command_lists_a_miss_and_fails_only_for_a_regression(monkeypatch, capsys, tmp_path):
    def prove(extra):
        case = Case(
            lambda build, _: [below("mass", thew.Build(build).mass + extra, 100)], alone=True
        )
        monkeypatch.setitem(PROOFS, "light", {"weighing": case})
        return main(
            ["prove", "light", "-o", str(tmp_path / "results.json")]
        ), capsys.readouterr().out

    (tmp_path / "whole").mkdir()
    monkeypatch.setattr(records, "FOLDER", tmp_path)
    assert prove(0)[0] == 1
    results = results_in(json.loads((tmp_path / "results.json").read_text()))
    records.save_records("light", False, improved({}, [results], False))
    status, printed = prove(0)
    assert (status, "weighing, demon: mass: 128, for < 100" in printed) == (0, True)
    status, printed = prove(10)
    assert (status, "weighing, demon: mass: 138, where the best is 128" in printed) == (1, True)


def test_the_stored_results_are_whole_of_one_build_and_within_their_records():
    documents = {
        name: json.loads((RESULTS / f"{name}.json").read_text()) for name in [*PROOFS, "bench"]
    }
    assert len({document["build"] for document in documents.values()}) == 1
    for name, document in documents.items():
        results, kept = results_in(document), load_records(name, False)
        assert (results.keys(), list(failures(results, kept, False))) == (kept.keys(), [])
        assert {key.case for key in results} == set(PROOFS.get(name, ["ratios"]))


def test_the_interval_of_a_count_is_garwoods():
    assert poisson(0) == pytest.approx((0, 3.69), abs=0.03)
    assert poisson(10) == pytest.approx((4.80, 18.39), abs=0.03)
