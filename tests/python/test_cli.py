import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import thew
from thew._cli.main import main

SCENARIO = """\
duration = 1.5
[[characters]]
name = "ada"
build = { red = 1, green = 0, blue = 0 }
[[intents]]
kind = "Limp"
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    Path("s.toml").write_text(SCENARIO)


def test_a_run_is_verified_by_another_process():
    assert main(["run", "s.toml", "--plot", "s.png"]) == 0
    done = subprocess.run(
        [sys.executable, "-m", "thew", "verify", "s.thew"], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert "Reproduces: 3 state hashes and 181 frames" in done.stdout
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_is_summed_up_by_what_happened(capsys):
    main(["run", "s.toml"])
    summary = capsys.readouterr().out
    assert "1 fall; ends down at (" in summary
    assert "push" not in summary


def test_a_name_that_the_terminal_cannot_show_is_escaped(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    Path("s.toml").write_text('duration = 0.1\n[[characters]]\nname = "Zoé"', "utf-8")
    command = [sys.executable, "-m", "thew", "run", "s.toml"]
    assert rb"Zo\xe9" in subprocess.run(command, capture_output=True, check=True).stdout


def test_a_strip_shows_the_body_going_down():
    main(["run", "s.toml"])
    assert main(["video", "s.thew", "-o", "s.png", "--fps", "2", "--size", "200", "200"]) == 0
    pixels = np.asarray(Image.open("s.png"), dtype=int)
    assert pixels.shape == (200, 800, 3)
    shirt = pixels[..., 0] > 3 * pixels[..., 1] + 40
    first, last = (np.nonzero(shirt[:, 200 * i : 200 * (i + 1)])[0] for i in (0, 3))
    assert min(len(first), len(last)) > 100
    assert last.mean() > first.mean() + 40


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_film_says_how_its_colours_are_coded(sim, name):
    sim.run(0.1).video(name, size=(64, 64))
    command = f"ffprobe -v error -show_entries stream=color_space -of csv=p=0 {name}"
    assert subprocess.check_output(command.split(), text=True).strip() == "bt709"


def test_films_have_every_frame_across_a_removal(pair):
    run = pair.run(0.5, until=lambda sim: sim.time == 0.25 and sim.remove("bob"))
    run.video("a.mp4", fps=10, size=(64, 64), follow="bob")
    command = [
        "ffmpeg",
        "-loglevel",
        "error",
        "-i",
        "a.mp4",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "gray",
        "-",
    ]
    assert len(subprocess.run(command, capture_output=True, check=True).stdout) == 6 * 64 * 64
    with Image.open(run.video("a.gif", fps=10, size=(128, 128))) as gif:
        assert gif.n_frames > 1


def test_a_gif_that_would_not_play_at_its_rate_is_refused(sim):
    with pytest.raises(ValueError, match="at most 50 frames a second, not 60"):
        sim.run(0.1).video("a.gif", fps=60)


def test_a_missing_ffmpeg_or_opengl_says_what_to_install(sim, monkeypatch):
    run = sim.run(0.1)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RuntimeError, match="apt-get install ffmpeg"):
        run.video("a.mp4")
    monkeypatch.setattr("thew._display.render._BACKENDS", ["glfw"])
    with pytest.raises(RuntimeError, match="apt-get install libosmesa6"):
        run.video("a.gif")
    assert [path.name for path in Path().iterdir()] == ["s.toml"]


@pytest.mark.usefixtures("unpainted")
def test_the_demo(monkeypatch):
    film = thew.Run.video
    monkeypatch.setattr(
        thew.Run, "video", lambda run, path, **_: film(run, path, fps=1, size=(64, 64))
    )
    assert main(["demo"]) == 0
    assert sorted(path.name for path in Path("thew-demo").iterdir()) == [
        "demo.mp4",
        "demo.png",
        "demo.thew",
    ]
    run = thew.load("thew-demo/demo.thew")
    assert run.names == ["ada", "bob"]
    assert {"evade", "hit"} <= {event.kind for event in run.events}
    assert np.isfinite(run["ada"].candidates).any()


def test_a_blow_up_exits_with_one_and_saves_what_there_is(capsys):
    push = '[[pushes]]\nat = 0.5\nsegment = "head"\nforce = [1e13, 0, 0]\nduration = 0.1\n'
    Path("s.toml").write_text(SCENARIO + push)
    assert main(["run", "s.toml", "-o", "out.thew"]) == 1
    assert "numerical blow-up" in capsys.readouterr().err
    assert thew.load("out.thew").duration == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "none.toml"], "none.toml: No such file"),
        (["run", "s.toml", "-o", "no/where.thew"], "no: No such folder"),
        (["run", "s.toml", "-o", "s.toml"], "would not be a .toml file"),
        (["run", "s.thew"], "is a run, not a scenario"),
        (["verify", "s.toml"], "not a Thew run file"),
        (["prove", "balanse"], "did you mean 'balance'"),
        (["prove", "balance", "--only", "push"], "did you mean 'pushes'"),
    ],
)
def test_bad_input_is_one_line_and_exit_code_two(arguments, message, capsys):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert Path("s.toml").read_text() == SCENARIO
