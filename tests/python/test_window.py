"""Drives the real window under Xvfb with real key and mouse events."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import thew
from thew._base.native import draw
from thew._cli.main import main
from thew._display.options import Look
from thew._trials import bodies as trials
from thew._viewer.live import Live
from thew._viewer.window import open_window

# Small, because the tests draw in software.
SIZE = (880, 700)


def start_xvfb(*options):
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        "1280x800x24",
        "-noreset",
        *options,
    ]
    server = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
    os.close(write)
    with os.fdopen(read) as number:
        return server, f":{number.readline().strip()}"


@pytest.fixture(scope="module")
def display():
    server, name = start_xvfb()
    yield name
    server.terminate()
    server.wait()


@pytest.fixture(autouse=True)
def desktop(display, unpainted, tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def painted(desktop, monkeypatch):
    monkeypatch.delenv("LP_NO_RAST")


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class User:
    """Someone at a window. Time passes for it only in `wait`."""

    def __init__(self, source, overlays=(), ghost=None, follow=None, bindings=None):
        names = source.names if isinstance(source, thew.Run) else source.simulation.names
        look = Look.of(names, SIZE, "orbit", follow, overlays)
        self.window, self.session = open_window(source, "test", look, ghost, bindings)
        self.id = xdotool("search", "--sync", "--name", "test - Thew")
        xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)
        self.window.frame(0)
        self.click("shadows")

    def __getitem__(self, key):
        return self.window.describe()[key]

    @property
    def sim(self):
        return self.session.live.simulation

    def do(self, *arguments):
        xdotool(*arguments)
        self.window.frame(0)

    def wait(self, seconds, frame=0.25):
        for _ in range(round(seconds / frame)):
            self.window.frame(frame)

    def point_at(self, place, share=0.5):
        if isinstance(place, str):
            left, top, right, bottom = self["widgets"][place]
            pixel = left + share * (right - left), (top + bottom) / 2
        else:
            pixel = self.window.pixel_of(place) if len(place) == 3 else place
        self.do("mousemove", *(round(x) for x in pixel))
        self.window.frame(0)

    def click(self, place, share=0.5):
        self.point_at(place, share)
        self.do("mousedown", 1)
        self.do("mouseup", 1)
        self.window.frame(0)

    def key(self, name):
        self.do("keydown", name)
        self.do("keyup", name)

    def type(self, text):
        for letter in text:
            self.key({".": "period", " ": "space"}.get(letter, letter))

    def focus_elsewhere(self):
        self.do("windowfocus", xdotool("search", "--maxdepth", "0", "--name", ""))

    def pixels(self):
        """The picture alone, without the panels."""
        assert "LP_NO_RAST" not in os.environ, "use the fixture `painted`"
        width, height, data = self.window.screenshot()
        image = np.frombuffer(data, np.uint8).reshape(height, width, 3)[::-1]
        return image[: height - 100, 292:].astype(int)

    def inputs(self):
        def summary(change):
            what = change.get("slots") or [i["kind"] for i in change.get("intents", [])]
            return " ".join([change["character"], change["action"], *what])

        return [summary(change) for change in self.session.live.inputs]


@pytest.fixture
def at():
    users = []
    yield lambda *arguments, **keywords: users.append(User(*arguments, **keywords)) or users[-1]
    xdotool("keyup", "w", "keyup", "x", "keyup", "i", "mouseup", 1, "mouseup", 3)
    for user in users:
        user.window.close()


@pytest.fixture
def player(at, sim):
    return at(Live(sim.snapshot()))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    sim, ada = trials.alone("human")
    ada.push("spine_upper", (300, 0, 0), 0.2, at=1.0)
    sim.run(4).save(path := tmp_path_factory.mktemp("saved") / "run.thew")
    return path


@pytest.fixture
def run(saved, tmp_path):
    return thew.load(shutil.copy(saved, tmp_path))


def changed(a, b):
    return (np.abs(a - b).max(axis=2) > 25).sum()


@pytest.mark.usefixtures("painted")
def test_a_run_plays_pauses_steps_and_scrubs(at, run):
    user = at(run)
    user.wait(0.5)
    assert user["time"] == pytest.approx(0.5)
    user.key("minus")
    user.key("minus")
    user.wait(1)
    assert user["time"] == pytest.approx(0.75)
    user.key("space")
    user.wait(0.5)
    user.key("period")
    assert (user["playing"], user["time"]) == (False, pytest.approx(0.75 + 1 / 120))
    user.click("step_back")
    assert user["time"] == pytest.approx(0.75)

    standing = user.pixels()
    user.point_at("timeline", 0.1)
    user.do("mousedown", 1)
    user.point_at("timeline", 0.33)
    user.do("mouseup", 1)
    assert user["time"] == pytest.approx(0.33 * 4, abs=0.02)
    assert changed(standing, user.pixels()) > 5000

    user.do("click", "--repeat", 4, "--delay", 1, 4)
    user.click("timeline", 0.95)
    assert 1.4 < user["time"] < 2.6


@pytest.mark.usefixtures("painted")
def test_a_click_selects_a_segment_and_its_channels_plot(at, run):
    user = at(run)
    plain = user.pixels()
    user.click(run["ada"].position("shin_r")[0])
    assert user["selected"] == ("ada", "shin_r")
    user.click(f"q {run['ada'].joint_names.index('knee_r')}")
    user.click("channel com")
    user.click("element com 0")
    assert user["plots"] == ["ada  q  knee_r, rad", "ada  com  x, m"]
    series = user.session.series("ada", "com", 0, 0.0, 4.0, 100)
    assert (series[:, 1].min(), series[:, 2].max()) == (
        run["ada"].com[:, 0].min(),
        run["ada"].com[:, 0].max(),
    )

    for _ in range(2):
        user.point_at("plot 0")
        user.do("mousedown", 3)
        user.do("mouseup", 3)
    user.click((300, 10))
    assert (user["selected"], user["plots"]) == (None, [])
    assert changed(plain, user.pixels()) == 0


@pytest.mark.usefixtures("painted")
def test_every_overlay_and_the_ghost_show_and_hide(at, run):
    scene = thew.Scene()
    solved = thew.Controller(stumble_speed=5, stumble_reach=2)
    scene.add_character("ada", controller=solved, fatigue=0.2, pose={"elbow_r": 0})
    sim = thew.Simulation(scene)
    sim["ada"].push("spine_upper", (300, 0, 0), 1)
    busy = sim.run(3, until=lambda sim: sim["ada"].impact.max() > 0.6 and sim.time > 0.2)
    user = at(busy)
    user.key("space")
    for_fighters = {"sweeps", "hits", "force_path", "candidates"}
    for_armour = {"coverage", "clearances", "straps", "damage"}
    for_fliers = {"airflow", "lift", "darkfire"}
    idle = for_fighters | for_armour | for_fliers | {"skill"}

    def toggle(*names):
        for name in names:
            user.point_at(f"overlay {name}")
            user.do("mousedown", 1)
            user.do("mouseup", 1)

    def picture():
        xdotool("mousemove", 1200, 780)  # A tooltip would count as a change.
        user.window.frame(0)
        return user.pixels()

    unseen = set(draw.OVERLAYS) - idle
    for share in (0.999, 0.001):
        user.click("timeline", share)
        plain = picture()
        if share > 0.5:
            toggle(*idle)
            assert changed(plain, picture()) == 0
        for name in sorted(unseen):
            toggle(name)
            if changed(plain, picture()) > 20:
                unseen.remove(name)
            toggle(name)
        assert changed(plain, picture()) == 0
    assert unseen == set()

    user.click("tab Files")
    user.click("open ghost path")
    Path("run.thew").rename("r")
    user.type("r")
    user.click("open ghost")
    assert changed(plain, user.pixels()) > 1000


def test_a_key_reaches_the_next_tick_and_the_same_frame_draws_it(player):
    player.wait(0.25)
    xdotool("keydown", "x")
    player.window.frame(1 / 240)
    (change,) = player.session.live.inputs
    assert change["tick"] == 60
    assert not player.sim["ada"].excitation.any()
    assert player["time"] == player.sim.time == 61 / 240


def test_walking_by_key_and_saving_it(player):
    player.do("keydown", "w")
    player.wait(3)
    player.do("keyup", "w")
    player.wait(4)
    ada = player.sim["ada"]
    assert ada.com[0] > 2.5
    assert np.linalg.norm(ada.com_velocity) < 0.02
    assert player.inputs() == ["ada intend Move", "ada release Move"]

    player.click("tab Files")
    player.click("save run")
    assert main(["verify", "played.thew"]) == 0
    assert thew.load("played.thew").snapshot()._hash == player.sim.state_hash()


def test_the_mouse_walks_it_to_a_point(player):
    player.point_at((0.0, 1.6, 0.0))
    player.do("mousedown", 3)
    player.wait(3)
    player.do("mouseup", 3)
    player.wait(0.25)
    assert player.sim["ada"].com[1] > 0.8
    assert sorted(player.inputs()[-2:]) == ["ada release Face", "ada release Move"]


def test_a_drag_is_a_recorded_push(player):
    chest = player.sim["ada"].position("spine_upper")
    player.point_at(chest)
    player.do("mousedown", 1)
    player.point_at(chest + np.array([0.5, 0.36, 0]))
    player.wait(1)
    player.do("mouseup", 1)
    player.wait(0.5)
    run = player.session.live.to_run()
    track = run["ada"]
    assert track.com[-1, 0] > 0.15
    assert track.push_force[5, 0] > 100
    assert not track.push_force[run.time > 1.01].any()
    assert {change["action"] for change in player.session.live.inputs} == {"push"}
    assert run.verify()


def test_losing_the_focus_releases_for_good(player):
    player.do("keydown", "w")
    player.wait(1)
    time.sleep(0.7)  # The key starts to repeat.
    player.focus_elsewhere()
    player.wait(0.25)
    assert player.inputs() == ["ada intend Move", "ada release Move"]

    player.do("windowfocus", "--sync", player.id)
    time.sleep(0.2)
    player.wait(4)
    assert len(player.inputs()) == 2
    assert np.linalg.norm(player.sim["ada"].com_velocity) < 0.02
    player.do("keyup", "w")
    time.sleep(0.05)
    player.do("keydown", "w")
    player.wait(0.25)
    assert player.inputs()[2:] == ["ada intend Move"]


def test_typing_releases_and_a_slider_changes_a_gain(player):
    player.do("keydown", "w")
    player.wait(0.25)
    player.click("tab Files")
    player.click("open ghost path")
    player.wait(0.25)
    assert player.inputs() == ["ada intend Move", "ada release Move"]
    player.do("keyup", "w")
    player.type("x w")
    player.click("tab Gains")
    player.wait(0.25)
    assert (len(player.inputs()), player["playing"]) == (2, True)

    player.click("gain filter")
    player.type("width")
    player.click("gain step_width", 0.4)
    width = player.sim["ada"].controller.step_width
    assert width > thew.Controller().step_width + 0.05
    Path("tuned.toml").write_text("version = 1")
    player.click("save controller")
    assert "Save again" in player.session.status().message
    assert Path("tuned.toml").read_text() == "version = 1"
    player.click("save controller")
    assert thew.Controller("tuned.toml") == thew.Controller(step_width=width)
    assert player.session.live.to_run().verify()


def test_the_quality_is_chosen_or_adapts_and_is_recorded(player, monkeypatch):
    player.click("tab Profile")
    player.wait(0.25)
    player.click("quality 1")
    player.wait(0.25)
    assert player.sim.quality == "medium"
    player.click("quality 3")
    # By this clock, simulating takes all the time.
    clock = iter(np.repeat(np.arange(100) * 0.3, 2)[1:])
    monkeypatch.setattr("thew._viewer.session.perf_counter", lambda: next(clock))
    player.wait(1)
    assert player.sim.quality == "low"
    assert player.session.live.to_run().verify()


def test_a_rewind_does_not_bring_back_a_released_key(player):
    player.do("keydown", "w")
    player.wait(3)
    player.do("keyup", "w")
    player.wait(1.5)
    player.key("BackSpace")
    assert player.sim.time == 1.5
    player.wait(3.5)
    assert [change["tick"] for change in player.session.live.inputs] == [0, 360]
    assert np.linalg.norm(player.sim["ada"].com_velocity) < 0.02
    assert player.session.live.to_run().verify()


def test_a_held_key_does_not_pass_to_the_next_character(at, pair):
    user = at(Live(pair.snapshot()), follow="ada")
    user.do("keydown", "w")
    user.wait(0.25)
    user.click("follow bob")
    user.wait(0.25)
    assert (user["driven"], user.inputs()) == ("bob", ["ada intend Move", "ada release Move"])


def test_a_binding_is_learnt_and_kept(at, sim):
    user = at(Live(sim.snapshot()))
    user.click("tab Keys")
    user.click("bind forward")
    user.key("i")
    user.wait(0.25)
    assert user.inputs() == []
    user.window.close()

    user = at(Live(sim.snapshot()))
    user.do("keydown", "i")
    user.wait(0.25)
    assert user.inputs() == ["ada intend Move"]


def test_any_frame_continues_live_to_the_recorded_bits(at, run):
    user = at(run)
    user.wait(1)
    user.window.frame(0.125)
    user.click("continue")
    user.window.frame(0.125)
    user.wait(2.75)
    assert user.sim.state_hash() == run.snapshot()._hash
    assert [stage for stage, time in user.session.profile() if time > 0][::3] == [
        "perceive and plan",
        "physics",
    ]


@pytest.mark.parametrize("frame", [1 / 4, 1 / 7, 1 / 22])
def test_looking_changes_nothing_at_any_frame_rate(at, pair, frame):
    pair["ada"].intend(thew.Move(0.5), thew.Look("bob/head"))
    user = at(Live(pair.snapshot()), overlays=draw.OVERLAYS)
    user.click(pair["ada"].position("head"))
    user.click("q 8")
    user.click("tab Profile")
    for camera in ["chase", "eye", "drop", "orbit"]:
        user.key("v")
        assert user["camera"] == camera
        user.wait(2 * frame, frame)
    user.wait(2 - 8 * frame, frame)
    pair.run(2)
    assert user.sim.state_hash() == pair.state_hash()


def test_a_blow_up_pauses_and_can_be_rewound(at, sim):
    push = {"action": "push", "character": "ada", "segment": "head", "force": [1e13, 0, 0]}
    script = [{**push, "point": [0, 0, 0], "at": 0.6, "duration": 0.1, "tick": 144}]
    user = at(Live(sim.snapshot(), script))
    user.wait(1)
    assert (user["playing"], user["time"]) == (False, 0.6)
    assert "numerical blow-up" in user.session.status().message
    assert user.session.live.to_run().duration == 0.6
    user.key("BackSpace")
    user.wait(0.25)
    assert (user["playing"], user["time"]) == (True, 0.25)


def test_three_viewers_come_and_go_and_one_left_open_ends_with_python(run):
    code = """
import thew
run = thew.load("run.thew")
sim = thew.Simulation(run.scene)
for source in (run, sim.run(0.1), sim):
    viewer = source.view(ghost=run)
    assert viewer.is_open
    viewer.close()
    assert viewer._process.returncode == 0
crashed = run.view()
crashed._process.kill()
crashed.wait()
print(run.view()._process.pid)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert not Path(f"/proc/{int(done.stdout)}").exists()


def test_a_hook_may_come_from_a_module_beside_the_script(run):
    Path("beside").mkdir()
    Path("beside/mine.py").write_text("import thew\ndef walk(percept): return thew.Move(1)\n")
    Path("beside/main.py").write_text("""
import thew, mine
sim = thew.Simulation(thew.load("run.thew").scene)
sim["ada"].policy(mine.walk)
with sim.view() as viewer:
    assert viewer.is_open
""")
    done = subprocess.run([sys.executable, "beside/main.py"], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")


def one_line(*arguments, **environment):
    command = [sys.executable, "-m", "thew", "view", *arguments]
    done = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    return line


def test_bad_files_and_names_get_one_line(run, capfd):
    Path("cut.thew").write_bytes(Path("run.thew").read_bytes()[:9000])
    Path("keys.toml").write_text('forward = ["Spce"]')
    for arguments, message in [
        (["cut.thew"], "cut.thew: not a Thew run file, or one that was cut short"),
        (["--bindings", "keys.toml"], "forward: unknown input 'Spce'; did you mean 'Space'"),
        (["--overlays", "contact"], "did you mean 'contacts'"),
    ]:
        assert main(["view", *arguments]) == 2
        (line,) = capfd.readouterr().err.splitlines()
        assert message in line


def test_no_display_and_no_opengl_get_one_line(run, monkeypatch):
    server, without_opengl = start_xvfb("-extension", "GLX")
    try:
        assert "apt-get install libgl1" in one_line("run.thew", DISPLAY=without_opengl)
    finally:
        server.terminate()
        server.wait()
    monkeypatch.delenv("DISPLAY")
    assert "set DISPLAY, or use `thew video`" in one_line("run.thew")
    with pytest.raises(RuntimeError, match="set DISPLAY"):
        run.view()
