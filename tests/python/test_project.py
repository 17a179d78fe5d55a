import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from thew._base.native import core
from thew._model.channels import Channels
from thew._model.presets import HUMAN

ROOT = Path(__file__).parents[2]
LAYERS = ["physics", "body", "equipment", "sense", "control", "world", "search", "sim", "bindings"]


def test_each_layer_uses_only_those_above_it_and_one_sees_mujoco():
    assert sorted(path.name for path in (ROOT / "cpp").iterdir()) == sorted(LAYERS)
    for path in (ROOT / "cpp").glob("*/*"):
        layer = path.parent.name
        allowed = {"Eigen", *LAYERS[: LAYERS.index(layer) + 1]}
        allowed |= {"physics": {"mujoco"}, "bindings": {"pybind11"}}.get(layer, set())
        assert set(re.findall(r'#include ["<](\w+)/', path.read_text())) <= allowed, path


def test_only_the_viewers_renderer_sees_mujoco():
    users = {p.parent.name for p in (ROOT / "viewer").glob("*/*") if "<mujoco/" in p.read_text()}
    assert users == {"draw"}


def test_the_core_imports_without_the_window_or_any_heavy_library():
    heavy = {"thew._window", "pandas", "distributed", "loky", "tqdm"}
    code = f"import sys, thew._cli.main; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_two_mujoco_pins_agree():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    requirements = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    build, run = (r.split("==")[1] for r in requirements if r.startswith("mujoco"))
    assert build == run


def test_every_channel_has_a_type():
    names = {name for name, *_ in core.channels(HUMAN)}
    assert set(Channels.__annotations__) == names - {"fallen", "conscious"}


def test_the_stub_lists_what_the_core_has():
    stub = (ROOT / "python/thew/_core.pyi").read_text()
    declared = set(re.findall(r"^(?:class |\s*def )?(\w+)[(:]", stub, re.MULTILINE))
    owners = [core, core.Body, core.Intents, core.SelfModel, core.Simulation]
    assert {name for owner in owners for name in vars(owner) if name[0] != "_"} <= declared


@pytest.mark.parametrize(
    "tool", ["tools/write_reference.py", "tools/write_api.py", "tools/write_results.py"]
)
def test_the_generated_pages_are_current(tool):
    command = [sys.executable, ROOT / tool, "--check"]
    assert subprocess.run(command).returncode == 0, f"run: python {tool}"


def test_the_public_names_are_those_listed():
    command = [sys.executable, ROOT / "tools/public_names.py", "--print"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert found == (ROOT / "tests/python/public_names.txt").read_text()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.usefixtures("short_ladder", "unpainted")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("thew._display.video.write_video", lambda job, path: path.touch())
    blocks = re.findall(r"```(python|toml)\n(.*?)```", page.read_text(), re.DOTALL)
    assert blocks
    names = {}
    for language, text in blocks:
        if language == "toml":
            Path(text.splitlines()[0].removeprefix("# ")).write_text(text)
        else:
            exec(text, names)


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
