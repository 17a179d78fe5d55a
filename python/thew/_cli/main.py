"""The `thew` command. It exits with 1 if a check fails, and with 2 on bad input."""

import argparse
import io
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from thew._analysis.tally import COUNTED, tallies
from thew._base.checks import choose
from thew._base.files import explain, output_path, user_path
from thew._base.native import VERSION, SimulationError, draw
from thew._cli import (
    bench as bench_command,
    practise as practise_command,
    sweep as sweep_command,
    tune as tune_command,
)
from thew._display.options import WINDOW_OVERLAYS, WINDOW_SIZE, CannotDrawError, Look
from thew._display.video import has_ffmpeg
from thew._model.scene import Scene
from thew._record.run_file import run_path
from thew._sim.run import Run, load
from thew._sim.scenario import Scenario
from thew._sim.simulation import Simulation
from thew._sweep.runner import TrialError
from thew._viewer.live import Live
from thew._viewer.window import open_window, show

_DEMO = Path(__file__).with_name("demo.toml")
_DEMO_AZIMUTH = 1.75


def _summarise(run: Run) -> None:
    width = max(map(len, run), default=0)
    for tally in tallies(run):
        events = ", ".join(
            f"{count} {kind if count == 1 else COUNTED[kind]}"
            for kind, count in tally.counts.items()
            if count or kind == "fall"
        )
        print(f"  {tally.name:{width}}  {events}; ends {tally.ending}")


def _simulate(path: Path, output: Path) -> Run:
    run_path(output)
    if output.exists() and output.samefile(path):
        raise ValueError(f"{output} is the scenario itself; give another name for the run")
    scenario = Scenario(path)
    began = time.perf_counter()
    run = scenario.run(path=output)
    elapsed = time.perf_counter() - began
    print(
        f"Simulated {run.duration:g} s in {elapsed:.2f} s, "
        f"{run.duration / elapsed:.1f} times real time."
    )
    _summarise(run)
    print(f"Wrote {output}")
    return run


def _demo(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.output
    folder.mkdir(parents=True, exist_ok=True)
    run = _simulate(_DEMO, folder / "demo.thew")
    run.plot(folder / "demo.png")
    print(f"Wrote {folder / 'demo.png'}", flush=True)
    if has_ffmpeg():
        video = run.video(folder / "demo.mp4", azimuth=_DEMO_AZIMUTH)
    else:
        print("ffmpeg is not installed, so the video is a GIF.")
        video = run.video(folder / "demo.gif", fps=20, size=(640, 360), azimuth=_DEMO_AZIMUTH)
    print(f"Wrote {video}")
    return 0


def _run(arguments: argparse.Namespace) -> int:
    scenario: Path = arguments.scenario
    if scenario.suffix.lower() == ".thew":
        raise ValueError(f"{scenario} is a run, not a scenario; try `thew view` or `thew verify`")
    run = _simulate(scenario, arguments.output or Path(scenario.stem + ".thew"))
    if arguments.plot:
        run.plot(arguments.plot)
        print(f"Wrote {arguments.plot}")
    return 0


def _ghost(arguments: argparse.Namespace) -> Run | None:
    return load(arguments.ghost) if arguments.ghost else None


def _video(arguments: argparse.Namespace) -> int:
    run = load(arguments.run)
    output = arguments.output or arguments.film or arguments.run.with_suffix(".mp4")
    options = ("fps", "size", "camera", "follow", "azimuth", "overlays", "start", "end")
    given = {name: value for name in options if (value := getattr(arguments, name)) is not None}
    print(f"Wrote {run.video(output, ghost=_ghost(arguments), **given)}")
    return 0


def _view(arguments: argparse.Namespace) -> int:
    path: Path | None = arguments.file
    source: Run | Live
    if path is None:
        scene = Scene()
        scene.add_character("ada")
        source = Live(Simulation(scene).snapshot())
    elif path.suffix.lower() == ".toml":
        scenario = Scenario(path)
        source = Live(Simulation(scenario.scene).snapshot(), scenario._timeline)
    else:
        source = load(path)
    names = source.names if isinstance(source, Run) else source.simulation.names
    overlays = WINDOW_OVERLAYS if arguments.overlays is None else arguments.overlays
    look = Look.of(
        names, arguments.size or WINDOW_SIZE, arguments.camera, arguments.follow, overlays
    )
    title = path.name if path else "live"
    window, _ = open_window(source, title, look, _ghost(arguments), arguments.bindings)
    show(window)
    return 0


def _verify(arguments: argparse.Namespace) -> int:
    verification = load(arguments.run).verify()
    print(verification)
    return 0 if verification else 1


def _prove(arguments: argparse.Namespace) -> int:
    from thew._proofs.armour.envelope import CELLS
    from thew._proofs.catalogue import CHARTED, PROOFS
    from thew._proofs.harness.report import prove

    name = choose(arguments.name, PROOFS, "proof")
    cases = PROOFS[name]
    only = [choose(name, cases, "case") for name in arguments.only or cases]
    skip = [choose(name, cases, "case") for name in arguments.skip]
    chosen = {name: case for name, case in cases.items() if name in only and name not in skip}
    if not chosen:
        raise ValueError("--only and --skip leave no case to run")
    whole = not arguments.quick and len(chosen) == len(cases)
    charted = name in CHARTED and (arguments.plot or whole)
    plot = arguments.plot or Path(f"{name}.png")
    if charted:
        output_path(plot)
    elif arguments.plot:
        raise ValueError("--plot is for the locomotion, combat, flight and armour proofs")
    passed = prove(name, chosen, arguments.quick, arguments.output)
    if charted:
        from thew._proofs.armour.chart import draw_assembly
        from thew._proofs.combat.chart import draw_combat
        from thew._proofs.movement.flight_chart import draw_flight
        from thew._proofs.movement.gait_chart import draw_gaits

        if name in CELLS:
            draw_assembly(name, plot)
        elif name == "combat":
            draw_combat(plot, arguments.quick)
        elif name == "flight":
            draw_flight(plot, arguments.quick)
        else:
            draw_gaits(plot)
        print(f"Wrote {plot}")
    return 0 if passed else 1


def _add_look_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", type=int, nargs=2, metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--camera", default="orbit", help=", ".join(draw.CAMERAS))
    parser.add_argument("--follow", metavar="NAME", help="the character to keep in view")
    parser.add_argument("--overlays", nargs="*", metavar="NAME", help=", ".join(draw.OVERLAYS))
    parser.add_argument(
        "--ghost", type=user_path, metavar="RUN.thew", help="another run to compare"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="thew", description="Simulate characters that are moved by muscles alone."
    )
    parser.add_argument("--version", action="version", version=f"thew {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    demo = commands.add_parser("demo", help="fight a duel; write a run, a plot and a video")
    demo.add_argument("-o", "--output", type=user_path, default=Path("thew-demo"), metavar="FOLDER")
    demo.set_defaults(command=_demo)

    run = commands.add_parser("run", help="simulate a scenario file and save the run")
    run.add_argument("scenario", type=user_path, metavar="SCENARIO.toml")
    run.add_argument("-o", "--output", type=user_path, metavar="RUN.thew")
    run.add_argument("--plot", type=user_path, metavar="PLOT.png", help="also chart the run")
    run.set_defaults(command=_run)

    video = commands.add_parser("video", help="draw a run as a film or a strip of frames")
    video.add_argument("run", type=user_path, metavar="RUN.thew")
    outputs = video.add_mutually_exclusive_group()
    outputs.add_argument(
        "film", type=user_path, nargs="?", metavar="FILE", help="the same as --output"
    )
    outputs.add_argument(
        "-o", "--output", type=user_path, metavar="FILE", help=".mp4, .webm, .gif or .png"
    )
    video.add_argument("--fps", type=float)
    _add_look_options(video)
    video.add_argument("--azimuth", type=float, metavar="RADIANS", help="the camera's heading")
    video.add_argument("--start", type=float, metavar="SECONDS")
    video.add_argument("--end", type=float, metavar="SECONDS")
    video.set_defaults(command=_video)

    view = commands.add_parser("view", help="replay a run, or play a scenario live, in a window")
    view.add_argument("file", type=user_path, nargs="?", metavar="RUN.thew | SCENARIO.toml")
    _add_look_options(view)
    view.add_argument(
        "--bindings", type=user_path, metavar="FILE", help="in place of your usual ones"
    )
    view.set_defaults(command=_view)

    for module in (sweep_command, tune_command, practise_command, bench_command):
        module.add_parser(commands)

    verify = commands.add_parser("verify", help="simulate a run again, and audit its momentum")
    verify.add_argument("run", type=user_path, metavar="RUN.thew")
    verify.set_defaults(command=_verify)

    prove = commands.add_parser("prove", help="hold a proof's figures to their records")
    prove.add_argument(
        "name",
        metavar="NAME",
        help="balance, locomotion, athletics, play, combat, evasion, duel, fight, flight, skills, "
        "scripting, extending or soak; or for armour, elbow, shoulder, waist, hip, neck, wing or "
        "suit",
    )
    prove.add_argument(
        "--plot",
        type=user_path,
        metavar="PLOT.png",
        help="where the chart goes, for locomotion, combat, flight and armour",
    )
    prove.add_argument("--quick", action="store_true", help="run only a sample")
    prove.add_argument("--only", nargs="+", metavar="CASE")
    prove.add_argument("--skip", nargs="+", metavar="CASE", default=[])
    prove.add_argument("-o", "--output", type=user_path, metavar="RESULTS.json")
    prove.set_defaults(command=_prove)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name, or a unit's sign, may be one that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        return int(arguments.command(arguments))
    except KeyboardInterrupt as error:
        print(*getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
        return 130
    except (SimulationError, TrialError) as error:
        print(*getattr(error, "__notes__", ()), f"thew: {error}", sep="\n", file=sys.stderr)
        return 1
    except (OSError, ValueError, TypeError, ImportError, CannotDrawError) as error:
        print(
            *getattr(error, "__notes__", ()), f"thew: {explain(error)}", sep="\n", file=sys.stderr
        )
        return 2
