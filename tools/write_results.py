"""Writes the tables of figures in docs/ from experiments/results/.

Each goes between `<!-- results: KIND PROOF... -->` and `<!-- end -->`. With `--check`, this only
says whether the pages are current.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from thew._base.checks import Json
from thew._bench.frames import FRAME_RATE
from thew._proofs.harness.figures import Figure
from thew._proofs.harness.results import results_in

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / f"docs/{name}.md" for name in ("validation", "performance", "skills", "abilities")]
_BLOCK = re.compile(r"(<!-- results: (.*?) -->\n).*?(<!-- end -->)", re.DOTALL)


def _document(name: str) -> Json:
    document: Json = json.loads((ROOT / f"experiments/results/{name}.json").read_text("utf-8"))
    return document


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def origin(name: str) -> str:
    text = "They are of build `{build}` of Thew {thew}, with MuJoCo {mujoco}, on {hardware}.\n"
    return text.format(**_document(name))


def summary(*names: str) -> str:
    rows = []
    for name in names:
        figures = results_in(_document(name)).values()
        rows.append([f"`{name}`", sum(figure.is_met for figure in figures), len(figures)])
    return f"{origin(names[0])}\n{_table(['Proof', 'Figures that are met', 'Of'], rows)}"


def figures(*names: str) -> str:
    found: dict[tuple[str, str, str], dict[str, Figure]] = defaultdict(dict)
    for name in names:
        for key, figure in results_in(_document(name)).items():
            subject = f"{name}, {key.subject}" if len(names) > 1 else key.subject
            found[key.case, key.figure, figure.wanted][subject] = figure
    cases, rows, last = [*dict.fromkeys(case for case, *_ in found)], [], None
    for (case, name, target), each in sorted(found.items(), key=lambda row: cases.index(row[0][0])):
        subject, worst = max(
            each.items(), key=lambda item: item[1].target.excess(item[1].value or 0)
        )
        varies = len({figure.shown() for figure in each.values()}) > 1
        notes = "; ".join(filter(None, [subject * varies, worst.note]))
        result = worst.shown() if worst.is_met else f"**{worst.shown()}**"
        rows.append([f"`{case}`" * (case != last), name, result, target, notes])
        last = case
    return _table(["Case", "Figure", "Result", "Target", "Notes"], rows)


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


_WRITERS: list[Callable[..., str]] = [origin, summary, figures, capacity, quality]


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
