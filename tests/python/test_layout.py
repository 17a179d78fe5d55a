"""The layers of both languages, as `docs/architecture.md` gives them."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "python/thew"
CPP_LAYERS = [
    "base",
    "physics",
    "body",
    "equipment",
    "sense",
    "planning",
    "control",
    "world",
    "search",
    "sim",
    "io",
]
#: Each of these has its own library too, and uses neither the other's nor the other.
FACES = {"api": {"thew", "toml++"}, "bindings": {"pybind11"}}
#: The proofs and the benchmark are one layer. They and the command may use the public names.
PYTHON_LAYERS = [
    *("_base", "_skill", "_model", "_record", "_analysis", "_display", "_sim", "_viewer", "_sweep"),
    *("_trials", "_tune", "_practice", "_envs", "public", "_proofs", "_bench", "_cli"),
]


def includes(path):
    return re.findall(r'#include ["<]([\w+]+/[^">]+)', path.read_text())


def test_each_layer_of_the_core_uses_only_those_before_it_and_one_sees_mujoco():
    assert {path.name for path in (ROOT / "cpp").iterdir()} == {*CPP_LAYERS, *FACES}
    for path in (ROOT / "cpp").rglob("*.*"):
        layer = path.relative_to(ROOT / "cpp").parts[0]
        allowed = {layer, "Eigen", *CPP_LAYERS[: [*CPP_LAYERS, *FACES].index(layer)]}
        allowed |= {"physics": {"mujoco"}, **FACES}.get(layer, set())
        allowed |= {"nlohmann"} if "io" in allowed or path.stem == "skill_file" else set()
        assert {name.split("/")[0] for name in includes(path)} <= allowed, path


def test_only_the_io_layer_and_the_faces_open_files():
    for layer in CPP_LAYERS[:-1]:
        for path in (ROOT / "cpp" / layer).rglob("*.*"):
            assert not re.search(r"<fstream>|<filesystem>|fopen", path.read_text()), path


def test_no_ability_includes_another_and_no_planner_includes_one():
    for path in (ROOT / "cpp/control").rglob("*.*"):
        abilities = {Path(name).stem for name in includes(path) if "/abilities/" in name}
        assert abilities <= {path.stem, "list"}, path


def test_only_the_viewers_renderer_sees_mujoco():
    users = {p.parent.name for p in (ROOT / "viewer").glob("*/*") if "<mujoco/" in p.read_text()}
    assert users == {"draw"}


def test_no_folder_of_source_has_over_25_files():
    for top in ("cpp", "viewer", "python", "experiments", "tools"):
        paths = [p for p in (ROOT / top).rglob("*") if p.suffix in (".cpp", ".h", ".inc", ".py")]
        for folder in {path.parent for path in paths}:
            assert len({path.stem for path in paths if path.parent == folder}) <= 25, folder


def python_imports():
    """Those within functions and those for types alone count too."""
    paths = {}
    for folder in [PACKAGE, PACKAGE / "_proofs", PACKAGE / "_bench"]:
        for path in folder.rglob("*.py"):
            parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
            paths[".".join(parts).removesuffix(".__init__")] = path
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                inner = {f"{node.module}.{alias.name}" for alias in node.names}
                is_native = inner <= {"thew._core", "thew._draw", "thew._window"}
                graph[name] |= inner if inner <= paths.keys() or is_native else {node.module}
    return {name: used & paths.keys() for name, used in graph.items()}


def test_pythons_modules_have_no_cycle_and_use_only_the_layers_before_them():
    graph = python_imports()
    assert len(list(TopologicalSorter(graph).static_order())) > 100
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(PYTHON_LAYERS) - {
        "public"
    }

    def rank(module):
        module = module.replace("__main__", "_cli").replace("._bench", "._proofs")
        layer = [*module.split("."), ""][1]
        return (
            PYTHON_LAYERS.index(layer) if layer in PYTHON_LAYERS else PYTHON_LAYERS.index("public")
        )

    assert [
        (n, other) for n, used in graph.items() for other in used if rank(other) > rank(n)
    ] == []


def test_the_core_imports_without_the_window_or_any_heavy_library():
    heavy = {"thew._window", "pandas", "distributed", "loky", "tqdm"}
    code = f"import sys, thew._cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
