import contextlib
import importlib
import json
import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.random import random
from pandas.testing import assert_frame_equal

import thew
from thew._cli.main import main
from thew._sweep import definition
from thew._sweep.definition import digest
from thew._sweep.figures import encode
from thew._sweep.workers import open_workers

serial = partial(thew.sweep, workers=1, progress=False)

SCENARIO = """
duration = 0.5
[[characters]]
name = "Ada"
build = "heavy.toml"
[[intents]]
kind = "Move"
[[pushes]]
segment = "spine_upper"
force = [0, 100, 0]
duration = 0.2
"""

SLOW_SWEEP = """
import os, sys, time, thew

def trial(x):
    with open("log", "a") as log:
        print(x, os.getpid(), file=log)
    while x >= 4 and os.path.exists("hold"):
        time.sleep(0.01)
    return x * x

try:
    table = thew.sweep(trial, {"x": range(8)}, store="s.sweep", workers=int(sys.argv[1]))
except KeyboardInterrupt as error:
    table = error.table
print(list(table["value"]), flush=True)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("heavy.toml").write_text("mass = 90")
    Path("s.toml").write_text(SCENARIO)


def wait_for(condition, patience=60):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def logged():
    lines = Path("log").read_text().splitlines() if Path("log").exists() else []
    return [tuple(map(int, line.split())) for line in lines]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@contextmanager
def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(*arguments, **options):
    with python(*arguments, **options) as process:
        return process.communicate(timeout=60)[0].strip()


def function_from(source, name="cell"):
    scope = {"__name__": "__main__"}
    exec(compile(source, name, "exec"), scope)
    return scope["trial"]


def shove(force, build, victim, seed):
    """The first process to reach the strong push while `victim` exists is killed."""
    if force == 300:
        with contextlib.suppress(FileNotFoundError):
            Path(victim).unlink()
            os.kill(os.getpid(), signal.SIGKILL)
    scene = thew.Scene()
    scene.add_character("ada", build=build)
    sim = thew.Simulation(scene)
    noise = np.random.default_rng(seed).normal()
    sim["ada"].push("spine_upper", force=(noise, force, 0), duration=0.1)
    return {"run": sim.run(0.2), "noise": noise, "global": random()}  # noqa: NPY002


def shoves(tmp_path, workers):
    builds = ["demon", thew.Build(mass=60), "ogre"]
    grid = {"force": [100, 300], "build": builds, "victim": [str(tmp_path / "victim")]}
    return thew.sweep(shove, grid, seeds=2, workers=workers, progress=False)


def test_two_cores_give_the_serial_table_even_if_a_worker_is_killed(tmp_path):
    expected = shoves(tmp_path, 1)
    assert expected["error"].notna().sum() == 4
    assert expected["final_y"].nunique() == 8 and expected["global"].nunique() == 2
    Path("victim").touch()
    assert_frame_equal(shoves(tmp_path, 2), expected, check_exact=True)
    assert not Path("victim").exists()


def test_dask_gives_the_serial_table_even_if_a_worker_is_killed(tmp_path):
    from distributed import Client, LocalCluster

    expected = shoves(tmp_path, 1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"allowed_failures": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        assert_frame_equal(shoves(tmp_path, client), expected, check_exact=True)
        Path("victim").touch()
        assert_frame_equal(shoves(tmp_path, cluster.scheduler_address), expected, check_exact=True)
        assert not Path("victim").exists()

        scenario, grid = thew.Scenario("s.toml"), {"scene.slope": [0, 0.1]}
        Path("heavy.toml").unlink()
        table = thew.sweep(scenario, grid, workers=client)
        assert_frame_equal(table, serial(scenario, grid), check_exact=True)
        assert table["error"].isna().all()

        table = thew.sweep(lambda x: x or os._exit(1), {"x": [0, 1, 2]}, workers=client)
        assert table["error"][0].startswith("Crash") and list(table["value"][1:]) == [1, 2]


def test_a_job_that_ends_its_process_fails_alone_and_workers_are_reused():
    def job(x):
        if x < 0:
            os.kill(os.getpid(), -x)
        return x or os._exit(3)

    with open_workers(2) as workers:
        results = dict(workers.map_unordered(job, [0, 1, -signal.SIGSEGV, 2, -signal.SIGKILL, 3]))
        assert [results[i].text for i in (1, 3, 5)] == [1, 2, 3]
        assert all(results[i].error.startswith("Crash") for i in (0, 2, 4))
        assert results[0].detail == "exit code 3" and "Segmentation" in results[2].detail
        pids = {
            pid.text
            for _ in range(3)
            for _, pid in workers.map_unordered(lambda _: os.getpid(), "abc")
        }
        assert len(pids) <= 2
    assert not any(map(is_running, pids))


def test_a_dropped_job_leaves_none_of_its_programs_running():
    def job(is_slow):
        if is_slow:
            subprocess.run(["sh", "-c", "sleep 60 & echo $$ $! > pids; mv pids log; wait"])
        while not Path("log").exists():
            time.sleep(0.01)

    with open_workers(2) as workers, closing(workers.map_unordered(job, [True, False])) as results:
        assert next(results)[0] == 1
    wait_for(lambda: not any(map(is_running, logged()[0])), patience=10)


def test_a_killed_sweep_resumes_and_leaves_no_worker():
    Path("sweep.py").write_text(SLOW_SWEEP)
    Path("hold").touch()
    with python("sweep.py", 2) as process:
        wait_for(lambda: len(logged()) == 6)
        process.kill()
    wait_for(lambda: not any(is_running(pid) for _, pid in logged()))
    Path("hold").unlink()
    assert output_of("sweep.py", 1) == str([x * x for x in range(8)])
    assert sorted(x for x, _ in logged()) == [0, 1, 2, 3, 4, 4, 5, 5, 6, 7]


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_returns_at_once_with_what_finished(workers):
    Path("sweep.py").write_text(SLOW_SWEEP)
    Path("hold").touch()
    with python("sweep.py", workers, start_new_session=True, stderr=subprocess.PIPE) as process:
        wait_for(lambda: len(logged()) == 4 + workers)
        began = time.monotonic()
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "[0, 1, 4, 9]\n"
        assert time.monotonic() - began < 1
        assert "Traceback" not in process.stderr.read()
    assert not any(is_running(pid) for _, pid in logged())


def test_only_new_trials_run():
    def trial(x, w, seed):
        with Path("log").open("a") as log:
            print(x, round(1e6 * w), seed, file=log)
        return x * w + seed

    run = partial(serial, trial, sample={"w": (0.01, 100, "log")}, store="s.sweep")
    small = run({"x": [1]}, samples=2)
    large = run({"x": np.array([2, 1])}, samples=3, seeds=2)
    assert len(logged()) == len(set(logged())) == len(large) == 12
    assert_frame_equal(large.loc[[6, 8]].reset_index(drop=True), small)


def test_a_variable_counts_as_it_is_now_and_no_trial_changes_it():
    settings = {"mass": 70}
    weigh = partial(serial, lambda: settings["mass"], store="s.sweep")
    serial(lambda mass: settings.update(mass=mass), {"mass": [80]})
    assert weigh()["value"][0] == 70
    settings["mass"] = 90
    assert weigh()["value"][0] == 90


STATEFUL = """
import itertools, numpy as np
rng, GAIN = np.random.default_rng(0), 1
def law(): return GAIN
class Counter:
    calls = 0
    def next(self):
        Counter.calls += 1
        return Counter.calls, rng.random()
"""


@pytest.fixture
def mine(tmp_path):
    for name in ("mine", "lazy"):
        Path(f"{name}.py").write_text(STATEFUL)
    sys.path.insert(0, str(tmp_path))
    yield importlib.import_module("mine")
    del sys.modules["mine"]


@pytest.mark.parametrize("workers", [1, 2])
def test_every_trial_starts_from_the_same_state(mine, workers):
    def trial(x):
        import mine as again

        mine.GAIN += x
        lazy = importlib.import_module("lazy")
        return mine.law(), again.law(), *mine.Counter().next(), *lazy.Counter().next()

    mine.GAIN, draw = 10, np.random.default_rng(0).random()
    table = thew.sweep(trial, {"x": range(5)}, workers=workers, progress=False)
    assert list(table["value"]) == [(10 + x, 10 + x, 1, draw, 1, draw) for x in range(5)]
    assert thew.rerun(table, 3) == table["value"][3]
    assert (mine.GAIN, mine.Counter().next(), mine.rng.random() != draw) == (10, (1, draw), True)
    assert sys.modules["mine"] is mine and "lazy" not in sys.modules


def test_a_row_that_runs_again_gives_the_users_own_classes(mine):
    table = serial(lambda: {"object": mine.Counter()})
    assert isinstance(thew.rerun(table, 0)["object"], mine.Counter)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_edit_to_code_that_is_reached_by_name_or_imported_late_counts(mine, workers):
    def trial(name):
        return getattr(mine, name)(), getattr(importlib.import_module("lazy"), name)()

    run = partial(thew.sweep, trial, {"name": ["law"]}, store="s.sweep", workers=workers)
    assert run()["value"][0] == (1, 1)
    mine.GAIN = 2
    assert run()["value"][0] == (2, 1)
    Path("lazy.py").write_text("def law(): return 333")
    assert run()["value"][0] == (2, 333)


def test_an_edit_to_any_file_that_a_trial_read_counts_and_the_old_row_is_kept():
    def trial(name):
        with Path("log").open("a") as log:
            print(1, file=log)
        Path("scratch").write_text(str(time.time()))
        Path("scratch").read_text()
        return thew.Build(name + ".toml").mass + float(np.loadtxt("extra.txt"))

    run, values = partial(serial, trial, {"name": ["heavy"]}, store="s.sweep"), []
    for mass, extra in [(90, 1), (90, 1), (80, 1), (80, 2), (90, 1)]:
        Path("heavy.toml").write_text(f"mass = {mass}")
        Path("extra.txt").write_text(str(extra))
        values.append(run()["value"][0])
    assert (values, len(logged())) == ([91, 91, 81, 82, 91], 3)


def test_what_has_no_pickle_is_never_trusted(capsys):
    with closing(sqlite3.connect(":memory:")) as database:
        run = partial(serial, lambda: database.total_changes, store="s.sweep", progress=True)
        assert run()["value"][0] == 0
        database.executescript("CREATE TABLE t (x); INSERT INTO t VALUES (1)")
        assert run()["value"][0] == 1
    assert "has no pickle" in capsys.readouterr().err


def test_thews_own_build_counts_and_a_worker_must_have_the_same(monkeypatch):
    run = partial(thew.sweep, lambda: time.time_ns(), store="s.sweep", progress=False)
    first = run(workers=2)["value"][0]
    assert run(workers=1)["value"][0] == first
    monkeypatch.setattr(definition.core, "FINGERPRINT", "of other presets")
    with pytest.raises(ImportError, match="another Thew"):
        run(workers=2)
    assert run(workers=1)["value"][0] != first


def test_an_edit_to_an_installed_library_counts():
    Path("site-packages").mkdir()
    code = """import thew, lib
print(thew.sweep(lambda: lib.f(), store="s.sweep", workers=1, progress=False)["value"][0])"""
    for value in (1, 22):
        Path("site-packages/lib.py").write_text(f"def f(): return {value}")
        assert output_of("-c", code, env=os.environ | {"PYTHONPATH": "site-packages"}) == str(value)


def test_threads_of_a_dask_worker_keep_their_seeds_and_an_adaptive_cluster_grows():
    from distributed import Client, LocalCluster

    def trial():
        time.sleep(0.2)
        return random()  # noqa: NPY002

    local = {"processes": False, "n_workers": 0, "dashboard_address": None}
    with LocalCluster(threads_per_worker=2, **local) as cluster, Client(cluster) as client:
        adaptive = cluster.adapt(minimum=1, maximum=2, interval="100ms", target_duration="500ms")
        table = thew.sweep(trial, seeds=16, workers=client, progress=False)
        assert max(advice.get("n", 1) for _, advice in adaptive.log) == 2
    assert list(table["value"]) == [np.random.RandomState(seed).rand() for seed in range(16)]


PROPS = """duration = 0
scene = {{ slope = {slope}, ground = {{ friction = {friction} {look} }} }}
props = [
  {{ name = "post", shape = "box", size = [1, 1, {tall}], position = [5, 0], motion = "static" }},
  {{ name = "bag", shape = "sphere", radius = 0.2, position = [0, 0, {z}] }},
  {{ name = "ball", shape = "sphere", radius = 0.2, material = "cork.toml" {place} }},
]
joints = [
  {{ name = "rope", kind = "rope", first = "bag", second_anchor = [0, 0, 3] }},
  {{ name = "pin", kind = "ball", first = "bag" {anchor} }},
]
"""


@pytest.mark.parametrize("look", ["", ", apparent_friction = 0.9"])
def test_what_follows_from_a_swept_value_follows_as_it_would_in_the_file(look):
    Path("cork.toml").write_text("density = 200")
    first = {"slope": 0, "friction": 0.9, "tall": 0.4, "z": 1.4, "place": "", "anchor": ""}
    Path("p.toml").write_text(PROPS.format(look=look, **first))
    grid = {"scene.slope": [0.2], "scene.ground.friction": [0.3], "props.post.size.z": [1.0]}
    grid |= {
        "props.bag.position.z": [0.5],
        "props.ball.position.x": [2],
        "joints.pin.anchor.y": [1],
    }
    table = serial("p.toml", grid)
    edits = {"slope": 0.2, "friction": 0.3, "tall": 1.0, "z": 0.5}
    edits |= {"place": ", position = [2, 0]", "anchor": ", anchor = [0, 1, 0.5]"}
    Path("p.toml").write_text(PROPS.format(look=look, **edits))
    assert thew.rerun(table, 0).scene == thew.Scenario("p.toml").scene


def test_each_trial_gets_its_own_copy_of_an_object_in_the_grid():
    def trial(hook, x, lock):
        hook.calls += x
        return hook.calls

    grid = {"hook": [SimpleNamespace(calls=0)], "x": [1, 2, 3], "lock": [threading.Lock()]}
    table = serial(trial, grid)
    assert list(table["value"]) == [1, 2, 3]
    assert thew.rerun(table, 1) == 2


def test_samples_follow_their_ranges():
    space = {"u": (2, 4), "w": (1e-4, 1, "log"), "c": ["a", (1, 2)]}
    table = serial(lambda u, w, c: None, sample=space, samples=400)
    assert table["u"].between(2, 4).all() and table["u"].mean() == pytest.approx(3, abs=0.1)
    assert np.log10(table["w"]).mean() == pytest.approx(-2, abs=0.2)
    assert set(table["c"]) == {"a", (1, 2)}
    other = serial(lambda u, w, c: None, sample=space, samples=1, sample_seed=1)
    assert other["u"][0] != table["u"][0]


SOURCE = """
import dataclasses, functools, logging, threading, numpy as np
GAINS, NAMES, LOCK, LOG = {"p": np.array([2.0])}, {"a", "b", "c"}, threading.Lock(), logging.root
UNUSED = 0
@dataclasses.dataclass
class Law:
    offset: float = 3
    def __call__(self, x): return x + self.offset
@functools.cache
def helper(x, scale=5):
    return helper(x - 1) if x > 9 else Law()(x) * scale
def trial(x):
    with LOCK, open("log", "a") as log:
        print(x, file=log)
    LOG.debug(x)
    return helper(x) * GAINS["p"][0] + sum(1 for n in NAMES if n in {"a", "z", "y"})
"""


@pytest.mark.parametrize(
    "change", [("2.0", "2.5"), ("= 3", "= 4"), ("x +", "x -"), ("=5", "=6"), ('"c"', '"z"')]
)
def test_a_changed_definition_runs_afresh_and_the_old_one_is_kept(change):
    run = partial(serial, grid={"x": [1, 2]}, store="s.sweep")
    first = run(function_from(SOURCE))
    assert not run(function_from(SOURCE.replace(*change)))["value"].equals(first["value"])
    same = "\n# Moved.\n" + SOURCE.replace("UNUSED = 0", "UNUSED = 1")
    same = same.replace("def trial(x):", "def trial(x):\n    # Now with a comment.\n")
    assert_frame_equal(run(function_from(same, "other cell")), first)
    assert len(logged()) == 4


def test_a_digest_is_the_same_in_any_process():
    code = f"{SOURCE}\nfrom thew._sweep.definition import digest; print(digest(trial))"
    found = {output_of("-c", code, env={**os.environ, "PYTHONHASHSEED": s}) for s in "12"}
    assert len(found) == 1 and len(found.pop()) == 32


def test_workers_run_a_module_as_it_is_in_memory(tmp_path, monkeypatch):
    Path("sweep_helpers.py").write_text("GAIN = 1\ndef law(x): return GAIN * x")
    monkeypatch.syspath_prepend(tmp_path)
    helpers = importlib.import_module("sweep_helpers")
    run = partial(thew.sweep, lambda x: helpers.law(x), {"x": [3]}, store="s.sweep")
    try:
        assert run(workers=1)["value"][0] == 3
        helpers.GAIN = 2
        Path("sweep_helpers.py").unlink()
        assert run(workers=2)["value"][0] == 6
    finally:
        del sys.modules["sweep_helpers"]


def test_preset_files_and_the_measure_are_part_of_the_definition():
    def weigh():
        return thew.Scenario("s.toml").run()

    def masses(factor):
        options = {"store": "s.sweep", "measure": lambda run: run["ada"].mass * factor}
        return [serial(trial, **options)["value"][0] for trial in ("s.toml", weigh)]

    assert masses(1) == pytest.approx([90, 90])
    assert masses(2) == pytest.approx([180, 180])
    Path("heavy.toml").write_text("mass = 80")
    assert masses(2) == pytest.approx([160, 160])
    assert digest(thew.Build(mass=60)) != digest(thew.Build(mass=61))


def test_a_scenarios_row_equals_the_edited_file():
    changes = {
        "characters.ada.build.mass": 70,
        "characters.ada.build": "demon",
        "characters.0.controller.step_width": 0.22,
        "characters.ada.position.y": 1,
        "Scene.Slope": 0.05,
        "intents.0.forward": 0.5,
        "pushes.0.force": (50, 0, 0),
        "pushes.0.force.y": 150,
    }
    table = serial("s.toml", {path: [value] for path, value in changes.items()}, seeds=[7])
    edited = SCENARIO.replace("[0, 100, 0]", "[50, 150, 0]").replace('e"', 'e"\nforward = 0.5')
    own = '{preset = "demon", mass = 70}\nposition = [0, 1]\n'
    own += 'controller = {preset = "skilled", step_width = 0.22}'
    Path("e.toml").write_text(edited.replace('"heavy.toml"', own) + "[scene]\nslope=0.05\nseed=7")
    expected, run = thew.Scenario("e.toml").run(), thew.rerun(table, 0)
    assert run.scene == expected.scene
    assert np.array_equal(run["ada"].q, expected["ada"].q)
    assert table["final_y"][0] == expected["ada"].com[-1, 1]


def test_figures_keep_their_types_through_the_store():
    def trial(x):
        figures = {"n": np.int64(x), "ok": np.bool_(x), "v": np.ones(2), "in": {"t": (1, np.inf)}}
        return {**figures, "x": x, "error": 1 / x}

    table = serial(trial, {"x": [0, 1]}, store="s.sweep")
    assert list(table) == ["x", "seed", "n", "ok", "v", "in.t", "result.error", "error"]
    assert list(table["error"]) == ["ZeroDivisionError: division by zero", None]
    assert list(table[table["ok"]].index) == [1] and table["in.t"][1] == (1, np.inf)
    assert_frame_equal(serial(trial, {"x": [0, 1]}, store="s.sweep"), table)
    assert "'value' is a Scene" in serial(lambda: thew.Scene())["error"][0]


def test_no_figure_hides_another_but_a_trials_own_replaces_a_measured_one(sim):
    assert "both named 'a.b'" in serial(lambda: {"a.b": 1, "a": {"b": 2}})["error"][0]
    run = sim.run(0)
    for result in ({"run": run, "steps": 7}, {"steps": 7, "run": run}):
        assert json.loads(encode(result, None))["steps"] == 7


def test_failures_are_stored_until_they_are_retried(capsys, monkeypatch):
    run = partial(serial, lambda: os.environ["DATA"], store="s.sweep")
    assert run()["error"][0].startswith("KeyError")
    monkeypatch.setenv("DATA", "here")
    assert run(progress=True)["error"][0]
    assert "retry_failed=True" in capsys.readouterr().err
    assert run(retry_failed=True)["value"][0] == run()["value"][0] == "here"


def test_any_row_runs_again_from_a_rearranged_table():
    scale = [1]

    def trial(x, seed):
        return repr(x), scale[0] / x + seed

    table = serial(trial, {"x": [0, 1, 2.5]}, seeds=2)
    with pytest.raises(ZeroDivisionError):
        thew.rerun(table, 0)
    joined = pd.concat([table[table["x"] > 0], serial(trial, {"x": [4.0]})], ignore_index=True)
    joined = pickle.loads(pickle.dumps(joined.sort_values("x", ascending=False)))
    assert [thew.rerun(joined, i) for i in joined.index] == list(joined["value"])
    with pytest.raises(KeyError, match="no row"):
        thew.rerun(table, 6)
    with pytest.raises(ValueError, match="does not know its trial"):
        thew.rerun(pd.concat([table, serial(lambda x: 0, {"x": [1]})]), 2)
    scale[0] = 2
    with pytest.warns(UserWarning, match="has changed"):
        thew.rerun(table, 2)


def test_a_file_that_is_not_a_store_is_refused_and_left_whole():
    serial(lambda: 1, store="newer")
    for name, statement in [("newer", "PRAGMA user_version = 3"), ("db", "CREATE TABLE t (x)")]:
        with closing(sqlite3.connect(name)) as database:
            database.execute(statement)
    Path("byte").write_text("x")
    for name in ("newer", "db", "s.toml", "byte"):
        before = Path(name).read_bytes()
        with pytest.raises(ValueError, match=f"{name} is (not a sweep's|a store of version 3)"):
            serial(lambda: 1, store=name)
        assert Path(name).read_bytes() == before


def test_a_store_survives_a_cut_off_write():
    run = partial(serial, function_from(SOURCE), {"x": [1, 2]}, store="s.sweep")
    first = run()
    cut_off = """import os, sqlite3
database = sqlite3.connect("s.sweep")
database.execute("PRAGMA cache_size = 1")
database.execute("UPDATE trials SET figures = zeroblob(1000000)")
os._exit(0)"""
    output_of("-c", cut_off)
    assert Path("s.sweep").stat().st_size > 1000000
    assert_frame_equal(run(), first)
    assert len(logged()) == 2


def test_a_store_that_is_opened_during_a_trial_is_none_of_its_inputs():
    def trial(x):
        return serial(lambda y: -y, {"y": [x]}, store="inner.sweep")["value"][0]

    serial(trial, {"x": [1, 2]}, store="s.sweep")
    with closing(sqlite3.connect("s.sweep")) as database:
        assert database.execute("SELECT DISTINCT files FROM trials").fetchall() == [("{}",)]


def test_two_sweeps_share_a_store():
    tables = []

    def run():
        tables.append(serial(lambda x: -x, {"x": range(40)}, store="s.sweep"))

    threads = [threading.Thread(target=run) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_frame_equal(*tables)
    with closing(sqlite3.connect("s.sweep")) as database:
        assert database.execute("SELECT count(*) FROM trials").fetchone() == (40,)


@pytest.mark.parametrize(
    ("trial", "options", "message"),
    [
        ("s.toml", {"grid": {"characters.ada.build.mas": [1]}}, "did you mean 'mass'"),
        ("s.toml", {"grid": {"characters.bob.facing": [1]}}, "unknown character 'bob'"),
        ("s.toml", {"grid": {"characters.ada.build": ["deamon"]}}, "did you mean 'demon'"),
        ("s.toml", {"grid": {"pushes.1.force": [1]}}, "unknown index of pushes"),
        ("s.toml", {"grid": {"scene": [1]}}, "name a part"),
        ("s.toml", {"grid": {"scene.slope": [0], "scene.SLOPE": [0]}}, "the same as"),
        (lambda mass: 0, {"grid": {"mas": [1]}}, "did you mean 'mass'"),
        (lambda mass: 0, {}, "missing a required argument: 'mass'"),
        (lambda x: 0, {"grid": {"x": "abc"}}, "x: expected a list"),
        (lambda x: 0, {"grid": {"x": []}}, "no values"),
        (lambda x: 0, {"sample": {"x": (0, 1)}}, "go together"),
        (lambda x: 0, {"sample": {"x": (0, 1, "log")}, "samples": 1}, "above 0"),
        (lambda: 0, {"seeds": 0}, "seeds must be from 1"),
        (lambda: 0, {"workers": 0}, "at least 1"),
        (lambda: 0, {"workers": "many"}, "workers must be"),
        (function_from(SOURCE), {"grid": {"x": [1]}, "workers": 2}, "cannot be sent.*lock"),
        (3, {}, "trial must be"),
    ],
)
def test_bad_input_is_refused_before_any_trial(trial, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        serial(trial, **options)


def test_the_command_resumes_and_saves_a_row(capsys):
    command = ["sweep", "s.toml", "--grid", "pushes.0.force=[0,50,0],[90,0,0]", "--workers", "1"]
    command += ["--sample", "characters.ada.build.mass=60:80", "--samples", "2"]
    assert main(command) == 0
    assert "0/4" in capsys.readouterr().err
    assert main(command) == 0
    assert "0/4" not in capsys.readouterr().err
    table = pd.read_csv("s.csv", index_col="row")
    assert main([*command, "--row", "3", "--save", "row.thew"]) == 0
    assert thew.load("row.thew")["ada"].com[-1, 0] == pytest.approx(table["final_x"][3], 1e-9)


def test_the_command_takes_a_function_and_names_bad_input(capsys):
    Path("trials.py").write_text("def invert(x):\n    return 1 / x")
    Path("broken.py").write_text("\nundefined")
    command = ["sweep", "trials.py:invert", "--grid", "x=0,4", "--workers", "1", "-q"]
    assert main(command) == 1
    assert pd.read_csv("trials-invert.csv")["value"][1] == 0.25
    assert main([*command, "--row", "0"]) == 1
    assert "line 2, in invert" in capsys.readouterr().err
    for arguments, message in [
        (["trials.py:invrt"], "did you mean 'invert'"),
        (["trials.py"], "as in trials.py:shove"),
        (["broken.py:f"], "broken.py, line 2: NameError"),
        (["s.toml", "--grid", "duration"], "NAME=VALUES"),
        (["s.toml", "--row", "1"], "from 0 to 0"),
        (["s.toml", "-o", "s.toml"], "must end in .csv"),
    ]:
        assert main(["sweep", *arguments]) == 2
        assert message in capsys.readouterr().err


def test_the_csv_holds_every_number_of_an_array_and_no_formula():
    Path("trials.py").write_text(
        "import numpy as np\n"
        "def f(row):\n"
        "    return {'long': np.arange(1200) / 3, 'pair': (np.eye(2), 1), '=odd': chr(0xDC80)}"
    )
    texts = ["'=1+1", "Zoë", "'-x", "a,b", "-1", "'@A1"]
    grid = 'row==1+1,Zoë,-x,"a,b",-1,@A1'
    assert main(["sweep", "trials.py:f", "--grid", grid, "--workers", "1", "-q"]) == 0
    table = pd.read_csv("trials-f.csv", index_col=0)
    assert list(table["row"]) == texts
    assert json.loads(table["long"][0]) == list(np.arange(1200) / 3)
    assert json.loads(table["pair"][0]) == [[[1, 0], [0, 1]], 1]
    assert "'=odd" in table
    with closing(sqlite3.connect("trials-f.sweep")) as database:
        assert database.execute("SELECT parameters FROM trials").fetchone() == ('{"row": "=1+1"}',)


ORDINARY = """
import dataclasses, pickle, typing
T, P, Mass = typing.TypeVar("T"), typing.ParamSpec("P"), typing.NewType("Mass", float)
@dataclasses.dataclass
class Settings(typing.Generic[T]):
    mass: T
class Unused:
    answer = 40
def passed(function: typing.Callable[P, T]) -> typing.Callable[P, T]:
    return function
def trial(x):
    settings, function = pickle.loads(pickle.dumps((Settings(Mass(x)), passed)))
    other = pickle.loads(b"c" + __name__.encode() + b"\\nUnused\\n.")
    return function(settings.mass) + other.answer + (type(settings) is Settings)
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_a_trial_can_use_type_variables_and_pickle_its_own_classes(tmp_path, monkeypatch, workers):
    (tmp_path / f"ordinary_{workers}.py").write_text(ORDINARY)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module(f"ordinary_{workers}")
    table = thew.sweep(module.trial, {"x": [1, 2]}, workers=workers, progress=False)
    assert table["value"].tolist() == [42, 43]
    assert sys.modules[module.__name__] is module


def test_a_script_can_pickle_its_own_classes_in_a_trial(tmp_path):
    script = ORDINARY.replace(" + other.answer", "").replace("    other =", "    #")
    script += "import thew\nprint(*thew.sweep(trial, {'x': [1, 2]}, workers=2)['value'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split()[-2:] == ["2", "3"], done.stderr
