"""The case that follows `docs/abilities.md` in a copy of the checkout, as a user would."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from thew._proofs.harness.figures import MACHINE_NOISE, Figure, below, holds, not_run
from thew._proofs.system.install import find_checkout, succeeds

_USES = ["it is used from Python", "it is used from TOML", "it is used from C++"]
_REBUILD = "a one-line change in it rebuilds in, s"
_PYTHON = """
import thew
scene = thew.Scene()
scene.add_character("ada", controller=thew.Controller(bow_time=3))
sim = thew.Simulation(scene)
sim["ada"].intend(thew.Bow(depth=0.8))
head = sim.run(5)["ada"].position("head")[:, 0]
assert head.max() > 0.15 > 0.05 > abs(head[-1])
"""
_SCENARIO = 'duration = 1\n[[characters]]\nname = "ada"\n[[intents]]\nkind = "Bow"\ndepth = 0.8'
_FROM_SCENARIO = (
    'import thew; assert thew.Scenario("bow.toml").run()["ada"].position("head")[-1, 0] > 0.1'
)
_PROGRAM = """
#include <thew/thew.h>
int main() {
  thew::game::Simulation simulation;
  const int ada = simulation.Add({.name = "ada"});
  simulation.Intend(ada, thew::game::Bow{.depth = 0.8});
  while (simulation.time() < 1.0) simulation.Step();
  std::vector<double> places;
  simulation.Read(ada, "positions", places);
  for (std::size_t i = 0; const auto& segment : simulation.Segments(ada)) {
    if (segment.name == "head") return places[3 * i] > 0.1 ? 0 : 1;
    ++i;
  }
  return 1;
}
"""


def _works_from_cpp(folder: Path) -> bool:
    (folder / "bow.cpp").write_text(_PROGRAM)
    cmake, library = folder / ".venv/bin/cmake", folder / "build/dev/library"
    return succeeds(
        [
            [cmake, "--build", "build/dev", "--target", "thew_library"],
            [
                "c++",
                "-std=c++20",
                "bow.cpp",
                f"-I{library}/include",
                library / "libthew.so",
                f"-Wl,-rpath,{library}",
            ],
            [folder / "a.out"],
        ],
        folder,
    )


def extension(_: str, quick: bool) -> Iterator[Figure]:
    checkout = find_checkout()
    if quick or checkout is None:
        reason = "not with --quick" if quick else "needs a checkout"
        yield from (not_run(name, reason) for name in [*_USES, _REBUILD])
        return
    with tempfile.TemporaryDirectory() as name:
        folder, make = Path(name), ["make", "build", f"PYTHON={sys.executable}"]
        subprocess.run(["git", "clone", "-q", checkout, folder], check=True)
        page = (folder / "docs/abilities.md").read_text("utf-8")
        source, line = re.findall(r"```cpp\n(.*?)```", page, re.DOTALL)
        file = folder / source.splitlines()[0].removeprefix("// ")
        file.write_text(source, "utf-8")
        with file.with_name("list.inc").open("a") as abilities:
            abilities.write(line)
        (folder / "bow.toml").write_text(_SCENARIO)
        built = succeeds([[*make, "test-packages"]], folder)
        for use, code in zip(_USES, [_PYTHON, _FROM_SCENARIO], strict=False):
            yield holds(
                use, built and succeeds([[folder / ".venv/bin/python", "-c", code]], folder)
            )
        yield holds(_USES[2], built and _works_from_cpp(folder))

        file.write_text(source.replace(".angle = 1.6", ".angle = 1.5"), "utf-8")
        began = time.perf_counter()
        rebuilt = succeeds([[*make]], folder)
        taken = time.perf_counter() - began if rebuilt else float("inf")
        yield below(_REBUILD, taken, 30).timed(MACHINE_NOISE * taken)
