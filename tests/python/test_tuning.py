import json
import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import thew
from thew._cli.main import main
from thew._trials import resistance
from thew._tune.scores import SCORES
from thew._tune.search import Search, ranges_of
from thew._tune.tune import HELD_OUT

ROOT = Path(__file__).parents[2]
SMALL = {"builds": ["human"], "phases": [], "fatigues": [], "workers": 1, "progress": False}
BOWL = {"workers": 1, "progress": False, "cases": 2, "held_out": 2}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_pushes(monkeypatch):
    monkeypatch.setattr("thew._tune.tune.push_resistance", lambda controller, seed: 1.0)


def bowl(controller, seed):
    with Path("seeds.txt").open("a") as log:
        print(seed, file=log)
    return math.log(controller.miss_cost / 20) ** 2 + (controller.hip_response - 5) ** 2


def seeds_tried():
    seeds = list(map(int, Path("seeds.txt").read_text().split()))
    Path("seeds.txt").write_text("")
    return seeds


@pytest.mark.usefixtures("no_pushes")
def test_the_search_finds_a_minimum_and_is_judged_on_other_seeds():
    gains = ["miss_cost", "Hip_Response"]
    result = thew.tune(gains, score=bowl, generations=20, output="out.toml", **BOWL)
    tuned = result.controller
    assert (tuned.miss_cost, tuned.hip_response) == pytest.approx((20, 5), rel=0.05)
    assert thew.Controller("out.toml") == tuned
    assert thew.Controller(tuned, miss_cost=1, hip_response=1) == thew.Controller(
        miss_cost=1, hip_response=1
    )
    assert result.scores.shape == (20, 8)
    assert result.held_out_score.tuned < 0.01 < result.held_out_score.start
    seeds = seeds_tried()
    assert len(set(seeds[:-4])) == 40
    assert max(seeds[:-4]) < HELD_OUT <= min(seeds[-4:])


@pytest.mark.usefixtures("no_pushes")
def test_a_longer_search_goes_on_from_the_store_to_the_same_end():
    settings = {"gains": {"miss_cost": (10, 500), "hip_response": None}, "score": bowl, **BOWL}
    whole = thew.tune(generations=6, **settings)
    thew.tune(generations=4, store="s.sweep", **settings)
    seeds_tried()
    resumed = thew.tune(generations=6, store="s.sweep", **settings)
    assert len(seeds_tried()) == 2 * 8 * 2 + 2
    assert resumed.controller == whole.controller
    assert np.array_equal(resumed.scores, whole.scores)


@pytest.mark.usefixtures("no_pushes")
def test_one_gain_can_be_tuned():
    result = thew.tune("hip_response", score=bowl, generations=12, **{**BOWL, "cases": 1})
    assert result.controller.hip_response == pytest.approx(5, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"gains": ["mis_cost"]}, "did you mean 'miss_cost'"),
        ({"gains": {"miss_cost": (0, 500)}}, "miss_cost must be from 1"),
        ({"gains": {"miss_cost": (1, 2)}}, "outside 1 to 2"),
        ({"gains": []}, "no gains"),
        ({"score": "pushes"}, "did you mean 'push'"),
        ({"spread": 0}, "spread"),
        ({"output": "a", "store": "a"}, "both"),
        ({"output": "a"}, "must end in .toml"),
        ({"start": "mine.toml", "output": Path("mine.toml")}, "is the start"),
    ],
)
def test_a_bad_search_is_refused(settings, message):
    Path("mine.toml").write_text("miss_cost = 50")
    with pytest.raises(ValueError, match=message):
        thew.tune(**settings)


@pytest.mark.usefixtures("no_pushes")
def test_a_failing_score_stops_the_search_with_its_traceback():
    with pytest.raises(RuntimeError, match="ZeroDivisionError") as caught:
        thew.tune(["miss_cost"], score=lambda controller, seed: 1 / 0, **BOWL)
    assert "<lambda>" in caught.value.__notes__[0]
    with pytest.raises(RuntimeError, match="a score must be finite"):
        thew.tune(["miss_cost"], score=lambda controller, seed: math.nan, **BOWL)


def test_the_judging_can_be_skipped():
    result = thew.tune("miss_cost", score=lambda *_: 1, generations=1, **BOWL | {"held_out": 0})
    assert np.isnan([*result.held_out_score, *result.held_out_push]).all()
    assert "held-out" not in str(result)


@pytest.mark.usefixtures("no_pushes")
def test_a_score_may_be_whether_it_fell():
    result = thew.tune("miss_cost", score=lambda _, seed: np.bool_(seed % 2), generations=1, **BOWL)
    assert result.held_out_score == (0.5, 0.5)


@pytest.mark.parametrize("name", SCORES)
def test_each_score_answers_to_the_gains_that_it_tunes(name):
    score, usual = SCORES[name], thew.Controller()
    for preset in thew.Controller.presets():
        assert list(ranges_of(score.gains, thew.Controller(preset))) == score.gains
    lowest = thew.Controller(**{gain: usual.fields()[gain].lowest for gain in score.gains})
    first = next(s for s in range(8) if score(usual, s) != score(lowest, s))
    assert math.isfinite(score(usual, first))


@pytest.mark.parametrize("build", ["demon", thew.Build(height=1.5, mass=50)])
def test_a_search_for_one_body_tries_no_other(build, monkeypatch):
    def measure(controller, seed, build):
        with Path("tried.txt").open("a") as log:
            print(build, file=log)
        return 1.0

    standard = replace(SCORES["push"], cases=(lambda c, build, _: measure(c, 0, build),))
    monkeypatch.setitem(SCORES, "push", standard)
    monkeypatch.setattr("thew._tune.tune.push_resistance", measure)
    for score in ("push", measure):
        thew.tune("miss_cost", score=score, build=build, generations=1, **BOWL)
    assert Path("tried.txt").read_text() == f"{thew.Build(build)}\n" * 2 * (8 * 2 + 4 * 2)


def test_the_standard_score_prefers_the_default_to_timid_steps():
    """With no athlete to save either."""
    default = thew.Controller(stumble_speed=5, stumble_reach=2)
    timid = thew.Controller(default, reach_forward=0.3, reach_backward=0.3, reach_sideways=0.3)
    score = SCORES["balance"]
    seeds = {case: score.cases.index(case) for case in score.cases}
    usual = {case: score(default, seed) for case, seed in seeds.items()}
    assert all(0 <= value < math.inf for value in usual.values())
    pushes = [case for case in seeds if "push" in repr(case)]
    assert sum(usual[case] for case in pushes) < sum(score(timid, seeds[case]) for case in pushes)


@pytest.mark.usefixtures("short_ladder")
def test_the_tune_command_writes_a_controller_file(capsys):
    Path("mine.py").write_text("def score(c, seed):\n    return abs(c.step_width - 0.25)\n")
    options = "--score mine.py:score --generations 8 --cases 1 --held-out 1 --workers 1 -q"
    assert main(["tune", "step_width=0.1:0.3", *options.split()]) == 0
    assert thew.Controller("tuned.toml").step_width == pytest.approx(0.25, abs=0.01)
    assert "held-out largest push" in capsys.readouterr().out
    assert main(["tune", "step_width=0.1", *options.split()]) == 2
    assert main(["tune", "--start", "tuned.toml"]) == 2


def test_the_largest_push_is_below_the_first_fall(monkeypatch):
    simulation = resistance.ready(thew.Controller(), thew.Build())
    monkeypatch.setattr(resistance, "_survives", lambda _, speed, __: not 0.63 < speed < 0.75)
    assert resistance.largest_push(simulation, 0) == 0.625


@pytest.mark.parametrize(("phase", "swinging"), [(0.3, "foot_r"), (0.8, "foot_l")])
def test_a_phase_counts_from_the_left_foots_landing(phase, swinging):
    ada = resistance.ready(thew.Controller(), thew.Build(), phase=phase)["ada"]
    assert ada.contact_force(swinging)[2] == 0


@pytest.mark.usefixtures("short_ladder")
def test_a_users_controller_is_measured_beside_the_baseline(capsys):
    own = ROOT / "controllers/ankle_strategy.py"
    options = "--builds human --phases 0 --fatigues --directions 1 --workers 1 -q --store b.sweep"
    assert main(["bench", "push", "skilled", str(own), *options.split()]) == 0
    curves = json.loads(Path("push.json").read_text())["curves"]
    found = {(c["controller"], c["phase"]): c["speeds"][0] for c in curves}
    assert 0 < found["pose-holding PD", None] < 0.6 < 1 < found["skilled", None]
    assert 0 < found["ankle_strategy", None] < 0.6 < found["skilled", 0]
    assert found["ankle_strategy", 0] is None
    assert Path("push.png").stat().st_size > 10_000
    assert "ankle_strategy" in capsys.readouterr().out


class Statue:
    def __init__(self, start):
        self.pose = start.q


@pytest.mark.parametrize("hook", [lambda percept: thew.Move(percept.com[0]), Statue])
def test_a_bare_hook_is_not_measured_as_the_default_controller(hook):
    with pytest.raises(RuntimeError, match="changed nothing"):
        thew.bench_push(hook, directions=1, baseline=False, **SMALL)


def test_a_controller_that_draws_from_the_global_generator_gets_the_same_draws(tmp_path):
    def install(character):
        with (tmp_path / "draws").open("a") as draws:
            print(random.random(), file=draws)
        character.intend(thew.Limp())

    thew.bench_push(install, directions=2, baseline=False, **SMALL)
    assert (tmp_path / "draws").read_text().split() == [str(random.Random(0).random())] * 2


@pytest.mark.usefixtures("short_ladder")
def test_a_changed_controller_is_not_read_from_the_store():
    settings = {**SMALL, "directions": 1, "baseline": False, "store": "b.sweep"}
    limp = thew.bench_push({"mine": lambda c: c.intend(thew.Limp())}, **settings)
    stiff = thew.bench_push({"mine": thew.Controller(reach_forward=0.3)}, **settings)
    assert not limp.curves[0].speeds[0]
    assert stiff.curves[0].least > 0.2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"phases": [50]}, "below 1"),
        ({"builds": []}, "one build"),
        ({"directions": 0}, "directions"),
        ({"controllers": "skiled"}, "did you mean 'skilled'"),
    ],
)
def test_a_bad_benchmark_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        thew.bench_push(**settings)


@pytest.mark.parametrize("population", [8, 48, 200])
@pytest.mark.parametrize("names", [["feel_lag"], ["feel_lag", "lean_lag"]])
def test_a_search_finds_the_bottom_of_a_bowl_with_any_population(names, population):
    start = thew.Controller()
    best = {name: 2 * getattr(start, name) for name in names}

    def bowl(controller):
        return sum(np.log(getattr(controller, name) / at) ** 2 for name, at in best.items())

    ranges = {name: (at / 4, 2 * at) for name, at in best.items()}
    search = Search(start, ranges, population, 0.2, seed=1)
    for _ in range(15):
        centre = search.tell([bowl(candidate) for candidate in search.ask()])
    assert bowl(centre) < 1e-3
