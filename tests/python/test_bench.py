import json

import numpy as np
import pytest
from PIL import Image

from thew._base.native import core
from thew._bench import costs, paths, solvers
from thew._bench.frames import measure
from thew._bench.workloads import QUICK, WORKLOADS, Workload
from thew._cli.main import main
from thew._proofs.harness.results import provenance


def test_the_command_writes_counts_and_stages_that_add_up(tmp_path, capsys):
    results, plot = tmp_path / "costs.json", tmp_path / "costs.png"
    options = ["--quick", "--only", "Walker", "2 walkers", "-o", str(results), "--plot", str(plot)]
    assert main(["bench", *options]) == 0
    assert "a walker over bare mj_step" in capsys.readouterr().out
    with Image.open(plot) as picture:
        assert picture.width > 1000

    stored = json.loads(results.read_text())
    assert stored["build"] == provenance()["build"]
    one, two = stored["rows"].values()
    assert one["replay"]["divergence"] == 0
    assert two["contacts_per_step"] == pytest.approx(2 * one["contacts_per_step"], rel=0.1)
    assert two["iterations_per_step"] == pytest.approx(2 * one["iterations_per_step"], rel=0.2)
    for row in (one, two):
        assert (row["steps_per_frame"], row["allocations_per_frame"], row["fallen"]) == (8, 0, 0)
        assert row["constraints_per_step"] + 1e-9 >= 3 * row["contacts_per_step"] > 3
        assert row["pivots_per_solve"] is None  # The athlete has every joint.
        assert 0 < row["deepest_overlap_mm"] < 10
        assert min(row["stage_ms"].values()) > 0


@pytest.mark.usefixtures("unpainted")
def test_a_drawn_workload_counts_its_shapes_and_a_recorder_is_seen_to_allocate():
    row = measure(Workload(armour="elbow", recorded=True, drawn=True), 0.2)
    assert row["drawing"]["shapes"] > 22 + row["plates"] > 22
    assert row["allocations_per_frame"] > 0


def test_every_workload_is_a_scene_and_none_is_there_twice():
    assert len(set(WORKLOADS.values())) == len(WORKLOADS)
    assert set(QUICK) <= set(WORKLOADS)
    for workload in WORKLOADS.values():
        assert len(workload.scene()._characters) == workload.count + workload.dead


def test_a_ratio_needs_its_baseline():
    duel = {"frame_ms": {"median": 1.0, "p99": 4.0}}
    rows = {"duel": duel, "duel, 50 dead": {"over_baseline": 1.2}, "suit": {}}
    figures = list(costs.ratios(rows))
    assert [(f.value, f.is_met) for f in figures] == [(4, False), (pytest.approx(20), True)]


def test_every_width_of_vector_scores_dodges_to_the_same_bits():
    for simulation in paths.threatened(6):
        who, scores = simulation["ada"]._member().id, []
        for width in (1, 4, 8):
            with paths.vectors(width):
                scores.append(simulation._stage.native.measure_reduced_model(who, 1)[2])
        assert scores[0] == scores[1] == scores[2]
        # Some of them are hit, which costs far more than any effort.
        assert np.ptp(scores[0]) > 1


def test_a_program_with_soft_rows_keeps_its_minimum_when_it_is_hardened():
    rng = np.random.default_rng(2)
    root, rows = rng.normal(size=(6, 6)), rng.normal(size=(8, 6))
    hessian, gradient = root @ root.T + np.eye(6), 10 * rng.normal(size=6)
    bounds = np.array([[0.1, 0.1, 0.5], [0.2, 0.2, 1e-10], *[[-0.1, 0.1, 0.3]] * 5, [-1, 1, 1e-10]])
    ours = core.solve_qp(range(-1, 5), hessian, gradient, rows, bounds)
    broken = np.abs(rows @ ours) > bounds[:, 1]
    assert broken[2:7].any()
    for exact in (False, True):
        program = solvers.hardened(
            hessian, gradient, rows, bounds, np.zeros(8), broken, exact=exact
        )
        for solve in solvers._RIVALS.values():
            np.testing.assert_allclose(solve(program, None)[0][:6], ours, atol=1e-6)


def test_daqp_gives_our_answers_to_the_programs_of_real_motions(monkeypatch):
    monkeypatch.delitem(solvers._RIVALS, "ProxQP")
    compared = solvers.compare_solvers(stride=40)
    assert (compared["programs"], compared["unsolved"]["DAQP"]) == (24, 0)
    assert compared["worst_error"]["DAQP"] < 1e-5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--only", "walkr"], "walker"),
        (["--plot", "costs.txt"], "kind of picture"),
        (["--only", "solvers", "--plot", "costs.png"], "needs a workload"),
        (["-o", "nowhere/costs.json"], "nowhere"),
        (["--quick", "push"], "after the word push"),
    ],
)
def test_bad_options_are_refused_before_any_work(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["bench", *words]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out
