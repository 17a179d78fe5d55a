"""Writes the tables of figures in the manual, from experiments/results/ and the records.

Each goes between `<!-- results: KIND PROOF... -->` and `<!-- end -->`. With `--check`, this only
says whether the pages are current. It then takes the code to be the build that the pages name, so
that a change to the core does not outdate them.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path

from thew._base.checks import Json
from thew._bench.frames import FRAME_RATE
from thew._proofs.catalogue import PROOFS
from thew._proofs.harness.figures import Figure, Target
from thew._proofs.harness.records import Key, load_records
from thew._proofs.harness.results import origins_in, provenance, results_in

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "experiments/results"
PAGES = [*sorted((ROOT / "docs").glob("*.md")), RESULTS / "README.md"]
_BLOCK = re.compile(r"(<!-- results: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)
#: For each proof, its figures that a newcomer asks for first, as "case: name".
_HEADLINES = {
    "balance": r"standing: .*range over|pushes: 0\.8.*still",
    "locomotion": r"jumps: from a stand|builds: .*all three",
    "athletics": r"starts: |stops: a stop|leaps: .*in the air|shoves: ",
    "play": r"falls: .*falls a",
    "combat": r"cut: tip from the high|tunnelling: .*that go through",
    "evasion": r"search: .*the default: avoided",
    "duel": r"skill: skilled beats novice",
    "skills": r"getting_up: human: ",
}


@cache
def _document(name: str) -> Json:
    document: Json = json.loads((RESULTS / f"{name}.json").read_text("utf-8"))
    return document


def _stored() -> list[str]:
    """A new proof may have only its sample."""
    return [name for name in [*PROOFS, "bench"] if (RESULTS / f"{name}.json").exists()]


@cache
def _code() -> str:
    if "--check" not in sys.argv:
        return provenance()["build"]
    return str(re.findall(r"The code was build `(\w+)`", PAGES[-1].read_text("utf-8"))[0])


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def _builds(name: str) -> str:
    builds = dict.fromkeys(each.build for each in origins_in(_document(name)).values())
    return ", ".join(f"`{build}`" + " †" * (build != _code()) for build in builds)


def legend() -> str:
    return (
        f"A † marks a result that is older than the code. The code was build `{_code()}` when "
        "these tables were written.\n"
    )


def origin(name: str) -> str:
    machines = sorted({each.hardware for each in origins_in(_document(name)).values()})
    versions = "Thew {thew}, with MuJoCo {mujoco}".format(**_document(name))
    text = f"They are of build {_builds(name)} of {versions}, on {' and '.join(machines)}."
    return text + " A † marks one that is older than the code." * ("†" in text) + "\n"


def summary() -> str:
    rows = []
    for name in _stored():
        figures = results_in(_document(name)).values()
        link = f"[`{name}`](../experiments/results/README.md#{name})"
        rows.append([link, sum(figure.is_met for figure in figures), len(figures), _builds(name)])
    return f"{_table(['Proof', 'Figures that are met', 'Of', 'Build'], rows)}\n{legend()}"


def _rows(name: str, is_wanted: Callable[[Key, Figure], object]) -> list[list[str]]:
    """Of each figure, the subject that does worst."""
    found: dict[tuple[str, str, str], dict[Key, Figure]] = defaultdict(dict)
    for key, figure in results_in(_document(name)).items():
        found[key.case, key.figure, figure.wanted][key] = figure
    origins, cases, rows = origins_in(_document(name)), [*dict.fromkeys(k[0] for k in found)], []
    for (case, what, target), each in sorted(found.items(), key=lambda row: cases.index(row[0][0])):
        key, worst = max(each.items(), key=lambda item: item[1].target.excess(item[1].value or 0))
        if not is_wanted(key, worst):
            continue
        varies = len({figure.shown() for figure in each.values()}) > 1
        notes = "; ".join(filter(None, [key.subject * varies, worst.note]))
        result = worst.shown() if worst.is_met else f"**{worst.shown()}**"
        rows.append([case, what, result + " †" * (origins[key].build != _code()), target, notes])
    return rows


def _grouped(first: str, rows: Sequence[Sequence[str]]) -> str:
    """The first column says only what differs from the row above."""
    above = ["", *(row[0] for row in rows)]
    lines = [[f"`{r[0]}`" * (r[0] != a), *r[1:]] for r, a in zip(rows, above, strict=False)]
    return _table([first, "Figure", "Result", "Target", "Notes"][: len(rows[0])], lines)


def figures(name: str) -> str:
    return _grouped("Case", _rows(name, lambda *_: True))


def everything() -> str:
    parts = (f"## {name}\n\n{origin(name)}\n{figures(name)}" for name in _stored())
    return "\n".join([legend(), *parts])


def _chosen(is_wanted: Callable[[str, Key, Figure], object]) -> str:
    rows = [
        [f"{name} {case}", *rest[:3]]
        for name in _stored()
        for case, *rest in _rows(name, partial(is_wanted, name))
    ]
    return _grouped("Proof and case", rows)


def headlines() -> str:
    return _chosen(lambda name, key, _: re.match(_HEADLINES.get(name, "$"), ": ".join(key[:2])))


def misses() -> str:
    return _chosen(lambda _name, _key, figure: not figure.is_met)


def trades() -> str:
    def shown(target: str, value: float) -> str:
        return Figure("", bool(value) if target == "yes" else value, Target()).shown()

    reasons = defaultdict(list)
    for name, quick in product([*PROOFS, "bench"], [False, True]):
        for key, (target, best, _, accepted, reason) in load_records(name, quick).items():
            if accepted is not None:
                where = f"`{name} {key.case}`" + ", sample" * quick
                values = shown(target, best), shown(target, accepted), target
                reasons[reason].append([where, key.subject, key.figure, *values])
    heading = ["Proof and case", "Of", "Figure", "Best", "Accepted", "Target"]
    parts = [f"> {reason}\n\n{_table(heading, rows)}" for reason, rows in reasons.items()]
    return "\n".join(parts) or "No figure is held to less than its best.\n"


def capacity() -> str:
    rows = _document("bench")["rows"]

    def in_real_time(name: str, count: int) -> str:
        return f"{count * 1000 / FRAME_RATE / rows[name]['frame_ms']['mean']:.0f}"

    stages = rows["walker"]["stage_ms"]
    return _table(
        ["Figure", "Result"],
        [
            [
                "Bare walkers in real time on one core, going by a crowd of 24",
                in_real_time("24 walkers", 24),
            ],
            ["The same, going by a crowd of 100", in_real_time("100 walkers", 100)],
            ["Walkers in full suits, going by 8", in_real_time("8 suits", 8)],
            *(
                [
                    f"Share of a walker's tick: {stage}, %",
                    f"{100 * time / sum(stages.values()):.0f}",
                ]
                for stage, time in stages.items()
            ),
        ],
    )


def quality() -> str:
    paths = {row["quality"]: row for row in _document("bench")["paths"].values()}
    labels = {
        "push_resistance": "Push resistance, m/s",
        "foot_slip_mm": "Foot slip, mm",
        "overlap_mm": "Overlap, mm",
    }
    rows = [
        [label, f'`"{tier}"`', f"{path[key]:.3g}"]
        for key, label in labels.items()
        for tier, path in paths.items()
    ]
    return _table(["Figure", "Quality", "Result"], rows)


_WRITERS: list[Callable[..., str]] = [
    *(origin, summary, figures, everything, headlines, misses, trades),
    *(capacity, quality),
]


def _filled(block: re.Match[str]) -> str:
    kind, *names = block[2].split()
    writer = next(each for each in _WRITERS if each.__name__ == kind)
    return f"{block[1]}\n{writer(*names)}\n{block[3]}"


if __name__ == "__main__":
    for page in PAGES:
        text = _BLOCK.sub(_filled, page.read_text("utf-8"))
        if "--check" not in sys.argv:
            page.write_text(text, "utf-8")
        elif text != page.read_text("utf-8"):
            sys.exit(f"{page.name} is out of date")
