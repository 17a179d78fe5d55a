import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from thew._base.native import core
from thew._model.channels import Channels
from thew._model.presets import HUMAN

ROOT = Path(__file__).parents[2]


def test_the_two_mujoco_pins_agree():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    requirements = settings["build-system"]["requires"] + settings["project"]["dependencies"]
    build, run = (r.split("==")[1] for r in requirements if r.startswith("mujoco"))
    assert build == run


def test_every_channel_has_a_type():
    names = {name for name, *_ in core.channels(HUMAN)}
    assert set(Channels.__annotations__) == names - {"fallen", "conscious"}


@pytest.mark.parametrize("tool", ["stubs", "reference", "api", "results"])
def test_the_generated_files_are_current(tool):
    command = [sys.executable, ROOT / f"tools/write_{tool}.py", "--check"]
    assert subprocess.run(command).returncode == 0, "run: make generate"


def test_the_public_names_are_those_listed():
    command = [sys.executable, ROOT / "tools/public_names.py", "--print"]
    found = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert found == (ROOT / "tests/python/public_names.txt").read_text()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.usefixtures("short_ladder", "short_practice", "unpainted")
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


def test_the_manuals_ability_compiles_as_the_others_do(tmp_path):
    source = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/abilities.md").read_text(), re.DOTALL)
    (tmp_path / "bow.cpp").write_text(source[1])
    commands = json.loads((ROOT / "build/dev/compile_commands.json").read_text())
    other = next(each for each in commands if each["file"].endswith("abilities/step.cpp"))
    compiler = shlex.split(other["command"].partition(" -o ")[0])
    check = [*compiler, "-Werror", "-fsyntax-only", tmp_path / "bow.cpp"]
    assert subprocess.run(check, cwd=other["directory"]).returncode == 0


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text()):
            target = page.parent / file if file else page
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
