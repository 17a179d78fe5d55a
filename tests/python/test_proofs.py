"""A sample of every proof is held to its records, and the records can catch a regression."""

import importlib.util
import json
import math
import runpy
from pathlib import Path

import pytest

import thew
from thew._cli.main import main
from thew._proofs.catalogue import PROOFS
from thew._proofs.harness import records
from thew._proofs.harness.figures import (
    above,
    at_least,
    at_most,
    below,
    between,
    count,
    enough,
    holds,
    not_run,
    share,
)
from thew._proofs.harness.records import Key, Record, accepted, failures, improved, load_records
from thew._proofs.harness.report import Case, keyed
from thew._proofs.harness.results import Origin, origins_in, provenance, results_in, save_results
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
    return list(failures("balance", results, own, True))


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


def verdicts(before, now, quick=False, proof="any"):
    kept = improved(proof, {}, [one(each) for each in before], False)
    return list(failures(proof, one(now), kept, quick))


@pytest.mark.parametrize(
    ("make", "runs", "passes", "fails"),
    [
        (lambda v: at_least("speed", v, 6.2), [4.5], [4.3, 9], [4.2, math.nan]),
        (lambda v: at_least("speed", v, 6.2), [6.3], [6.2], [6.19]),
        (lambda v: at_least("speed", v, 6), [10], [8.01], [7.99]),
        (lambda v: at_least("speed", v, 6.2), [4, 4.5, 5], [3.1], [2.9]),
        (lambda v: below("creep", v, 1), [0.07], [0.5], [0.55, math.inf]),
        (lambda v: enough(at_most("delay", v, 1)), [0.1], [0.99], [1.01]),
        (lambda v: enough(above("hits", v, 0)), [35], [1], [0]),
        (lambda v: between("cadence", v, 100, 122), [116], [100, 122], [99, 123]),
        (lambda v: between("knee", v, 94, 124), [82], [79, 110], [77, 141]),
        (lambda v: count("falls", [i < v for i in range(64)], 0), [5], [9], [10]),
        (lambda v: count("falls", [i < v for i in range(64)], 0), [0], [0], [1]),
        (lambda v: share("up", [i < v for i in range(3)], 95), [2], [1], [0]),
        (lambda v: holds("stays up", v), [True], [True], [False]),
        (lambda v: holds("stays up", v), [True, False, True], [True], [False]),
        (lambda v: below("time", v, 3), [math.inf], [math.inf, 1], []),
        (lambda v: below("cost", v, 6).timed(), [1], [5.9], [6.1]),
        (lambda v: below("cost", v, 1.8).timed(), [1.85], [5], []),
    ],
)
def test_a_figure_fails_only_beyond_its_record_and_its_noise(make, runs, passes, fails):
    found = {value: bool(verdicts(map(make, runs), make(value))) for value in passes + fails}
    assert found == dict.fromkeys(passes, False) | dict.fromkeys(fails, True)


def test_the_balance_proof_may_lose_no_margin():
    creep = [below("creep", value, 1) for value in (0.07, 0.08, 0.5)]
    assert [len(verdicts(creep[:1], now, proof="balance")) for now in creep] == [0, 0, 1]


def test_a_tolerance_that_covers_the_whole_range_is_refused_until_it_is_recorded_again():
    rolls = one(share("up", [True, True, False], 95))
    kept = dict.fromkeys(rolls, Record("≥ 95", 66.6667, 68.9))
    assert "covers its whole range" in next(failures("any", rolls, kept, True))
    assert not list(failures("any", rolls, improved("any", kept, [rolls], True), True))


def test_a_trade_keeps_the_best_and_holds_later_runs_to_the_new_value():
    def speed(value):
        return one(at_least("speed", value, 6.2))

    def values(kept):
        return [(r.best, r.accepted, r.reason) for r in kept.values()]

    kept = accepted("any", improved("any", {}, [speed(5.5)], False), [speed(4)], False, "why")
    assert values(kept) == [(5.5, 4, "why")]
    assert [len(list(failures("any", speed(v), kept, False))) for v in (4, 3.5)] == [0, 1]
    assert values(accepted("any", kept, [speed(3.9)], False, "no need")) == [(5.5, 4, "why")]
    assert values(improved("any", kept, [speed(5)], False)) == [(5.5, 5, "why")]
    assert values(improved("any", kept, [speed(6)], False)) == [(6, None, "")]
    assert not accepted("any", kept, [one(holds("other", True))], False, "why").keys() & kept.keys()


@pytest.mark.parametrize(
    ("proof", "case", "value", "limit", "is_taken"),
    [
        ("balance", "standing", 2, 1, True),
        ("balance", "standing", 2, 3, False),
        ("balance", "audit", 0.9, 1, True),
        ("balance", "audit", 2, 1, False),
        ("duel", "determinism", 2, 1, False),
        ("combat", "tunnelling", 2, 1, False),
        ("soak", "scenes", 2, 1, False),
    ],
)
def test_no_trade_changes_a_target_or_breaks_a_law(proof, case, value, limit, is_taken):
    key = Key(case, "error", "human")
    kept = improved(proof, {}, [{key: below("error", 0.1, 1)}], False)
    now = {key: below("error", value, limit)}
    assert list(failures(proof, now, kept, False))
    traded = accepted(proof, kept, [now], False, "why")
    assert (not list(failures(proof, now, traded, False))) == is_taken == (traded != kept)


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
        kept = improved("any", kept, [one(at_least("speed", each, 6.2))], False)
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
    records.save_records("light", False, improved("light", {}, [results], False))
    status, printed = prove(0)
    assert (status, "weighing, demon: mass: 128, for < 100" in printed) == (0, True)
    status, printed = prove(10)
    assert (status, "weighing, demon: mass: 138, where the best is 128" in printed) == (1, True)


@pytest.mark.parametrize(
    "name", [n for n in [*PROOFS, "bench"] if (RESULTS / f"{n}.json").exists()]
)
def test_the_stored_results_are_within_their_records(name):
    results = results_in(json.loads((RESULTS / f"{name}.json").read_text()))
    assert list(failures(name, results, load_records(name, False), False)) == []


def test_a_case_that_is_run_again_leaves_the_others_with_their_builds(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("prove", RESULTS.parent / "prove.py")
    spec.loader.exec_module(prove := importlib.util.module_from_spec(spec))
    monkeypatch.setattr(prove, "HERE", tmp_path)
    (tmp_path / "results").mkdir()
    skill, speed = (Key(case, "fine", "human") for case in ("skill", "speed"))
    both = dict.fromkeys([skill, speed], holds("fine", True).timed())
    save_results(both, prove.path_of("duel"), dict.fromkeys(both, Origin("older", "abacus")))
    prove.keep("duel", {speed: holds("fine", False)}, {})
    document = json.loads(prove.path_of("duel").read_text())
    assert [figure.value for figure in results_in(document).values()] == [True, False]
    origins = origins_in(document)
    assert (origins[skill], origins[speed].build) == (("older", "abacus"), provenance()["build"])


def test_a_trade_is_in_the_manual_with_its_reason(tmp_path, monkeypatch):
    (tmp_path / "quick").mkdir()
    monkeypatch.setattr(records, "FOLDER", tmp_path)
    trade = Record("≥ 6.2", 5.5, 0.1, 4, "It no longer falls, at any speed.")
    records.save_records("play", True, {Key("falls", "speed", "human"): trade})
    text = runpy.run_path(RESULTS.parents[1] / "tools/write_results.py")["trades"]()
    assert trade.reason in text
    assert "| human | speed | 5.5 | 4 | ≥ 6.2 |" in text


def test_the_interval_of_a_count_is_garwoods():
    assert poisson(0) == pytest.approx((0, 3.69), abs=0.03)
    assert poisson(10) == pytest.approx((4.80, 18.39), abs=0.03)
