"""`thew practise`."""

import argparse
import itertools
import sys
from pathlib import Path

from thew._base.files import output_path, user_path
from thew._base.user_code import load_function
from thew._practice.cases import STARTS
from thew._practice.practise import practise
from thew._skill.skill import Skill, Wish

_NUMBERS = {
    "minutes": "5 by default",
    "duration": "the seconds in an episode; 4 by default",
    "variety": "of bodies and ground, from 0 to 1",
    "harness": "the share of the weight that is borne for it at first",
    "softness": "the cost beyond which only its logarithm counts",
}
_COUNTS = {
    "lessons": "in the place of --minutes",
    "trials": "on MuJoCo afterwards; 100 by default",
    "seed": "for another practice",
    "threads": "every core by default",
}
_BODIES = ("build", "armour", "weapon", "shield")


def _shares(texts: list[str]) -> dict[str, float]:
    try:
        pairs = (text.partition("=") for text in texts)
        return {name: float(share or 1) for name, _, share in pairs}
    except ValueError:
        raise ValueError(f"{' '.join(texts)}: expected START or START=SHARE") from None


def _output_for(name: str, inputs: list[Path]) -> Path:
    """One that goes on from a skill takes the next name that is free."""
    if not inputs:
        return Path(f"{name}.skill")
    paths = (Path(f"{name}_{number}.skill") for number in itertools.count(2))
    return next(path for path in paths if not path.exists())


def _practise(arguments: argparse.Namespace) -> int:
    reference: str = arguments.cost
    cost = Skill(reference) if reference.endswith(".skill") else load_function(reference, Wish)
    name = reference.rpartition(":")[2]
    inputs: list[Path] = [arguments.base] if arguments.base else []
    if isinstance(cost, Skill) and reference.endswith(".skill"):
        name, inputs = cost.name, [user_path(reference), *inputs]
    output: Path = arguments.output or _output_for(name, inputs)
    if output.exists() and any(each.exists() and output.samefile(each) for each in inputs):
        raise ValueError(
            f"{output} is what it goes on from, and would be lost; give another output"
        )
    if arguments.plot:
        output_path(arguments.plot)
    given = {
        name: value
        for name in (*_NUMBERS, *_COUNTS)
        if (value := getattr(arguments, name)) is not None
    }
    for kind in _BODIES:
        if names := getattr(arguments, kind):
            given[kind] = [None if each.lower() == "none" else each for each in names]
    try:
        skill = practise(
            cost,
            **given,
            starts=_shares(arguments.starts),
            base=arguments.base,
            from_nothing=arguments.from_nothing,
            output=output,
            progress=not arguments.quiet,
        )
    except KeyboardInterrupt:
        print("Repeat the command to go on.", file=sys.stderr)
        raise
    print(f"Wrote {output}")
    if arguments.plot and skill.report:
        skill.report.plot(arguments.plot)
        print(f"Wrote {arguments.plot}")
    return 0


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("practise", aliases=["practice"], help="learn a skill from a cost")
    add = parser.add_argument
    add(
        "cost",
        metavar="FILE.py:COST | MOVE.skill",
        help="a function, a Cost, or a skill to go on from",
    )
    for kind in _BODIES:
        add(f"--{kind}", nargs="+", metavar="PRESET")
    add(
        "--starts", nargs="+", default=["standing"], metavar="START[=SHARE]", help=", ".join(STARTS)
    )
    for name, text in _NUMBERS.items():
        add(f"--{name}", type=float, metavar="X", help=text)
    for name, text in _COUNTS.items():
        add(f"--{name}", type=int, metavar="N", help=text)
    add("--base", type=user_path, metavar="MOVE.skill", help="the policy to start from")
    add("--from-nothing", action="store_true", help="and not from a policy that can stand")
    add("-o", "--output", type=user_path, metavar="MOVE.skill")
    add("--plot", type=user_path, metavar="PLOT.png", help="also chart its curves")
    add("-q", "--quiet", action="store_true", help="print no progress")
    parser.set_defaults(command=_practise)
