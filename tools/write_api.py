"""Writes docs/api.md from the public names and their docstrings. With --check, only compares."""

import inspect
import pkgutil
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from public_names import _RETURNED, public_names

import thew
from thew._model.channels import Channels

PAGE = Path(__file__).parents[1] / "docs" / "api.md"

INTRODUCTION = """# Python API

Every public class and function, with its signature. `python tools/write_api.py` writes this page
from the docstrings. Units are SI and radians. A class with no signature is one that Thew hands to
you, and those of the last topic cannot be imported. The fields of presets,
and the channels (the arrays such as `com` and `q`), are in [reference.md](reference.md).
The `thew` command is in [scripting.md](scripting.md#the-command)."""

#: A name goes under the first topic that has it, one of its base classes or its module.
TOPICS = {
    "Describing a scene": "Scene Scenario Preset",
    "Simulating": "Simulation Character Prop RayHit Snapshot Batch SimulationError",
    "Intents": "Intent",
    "Results": "Run load Track PropTrack Event FitReport Mobility",
    "Writing a controller": "Percept Objective Rollouts",
    "Costs and skills": "Cost TracedBody Quantity practise Skill PracticeReport",
    "Experiments": "sweep rerun tune Tuning bench_push PushChart",
    "Terrain": "thew.terrain",
    "Learning environments": "thew.gym thew.zoo",
    "Other names": "thew",
    "What calls return": "",
}
PROTOCOLS = {
    "__getitem__": "{}[...]",
    "__contains__": "... in {}",
    "__iter__": "iter({})",
    "__len__": "len({})",
    "__enter__": "with {}",
    "__bool__": "bool({})",
}


@dataclass
class Entry:
    #: Such as "thew.Scene", or "<Finding>" for a class that is returned but cannot be imported.
    path: str
    value: object
    signature: str = ""
    #: What follows each member's name: its signature, " =" if it can be set, or nothing.
    members: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2].strip("<>")

    @property
    def owners(self) -> list[type]:
        """The class and its bases, less those of other libraries, whose words are not ours."""
        bases = self.value.__mro__ if isinstance(self.value, type) else ()
        return [base for base in bases if base.__module__.startswith("thew")]

    @property
    def place(self) -> tuple[int, int]:
        """Its topic, and its place in that."""
        if self.value in _RETURNED:
            return len(TOPICS) - 1, 0
        keys = {self.name, self.path.rpartition(".")[0], *(o.__name__ for o in self.owners)}
        return min(
            (i, j)
            for i, topic in enumerate(TOPICS.values())
            for j, key in enumerate(topic.split())
            if key in keys
        )


def entries() -> list[Entry]:
    found = {f"<{kind.__name__}>": Entry(f"<{kind.__name__}>", kind) for kind in _RETURNED}
    for line in public_names():
        if not (match := re.fullmatch(r"((?:thew|<\w+>)\.[\w.]+)(.*)", line)):
            continue  # A command or a channel.
        path, rest = match.groups()
        owner, _, name = path.rpartition(".")
        if owner in found and isinstance(found[owner].value, type):
            found[owner].members[name] = rest
        else:
            found[path] = Entry(path, pkgutil.resolve_name(path), rest)
    listed = [entry for entry in found.values() if not inspect.ismodule(entry.value)]
    return sorted(listed, key=lambda entry: entry.place)


def prose(docstring: str | None, between: str) -> str:
    paragraphs = inspect.cleandoc(docstring or "").split("\n\n")
    text = between.join(" ".join(paragraph.split()) for paragraph in paragraphs)
    return re.sub(r"`docs/(\w+\.md)`", r"[\1](\1)", text)


def about(entry: Entry) -> str:
    if entry.value is thew.__version__:
        return "The version of Thew, as text."
    docstring = entry.value.__doc__ or ""
    # A dataclass or a named tuple with no docstring is given its signature for one.
    return "" if docstring.startswith(f"{entry.name}(") else prose(docstring, "\n\n")


@cache
def source(owner: type) -> str:
    try:
        return inspect.getsource(owner)
    except (OSError, TypeError):  # It is written in C++.
        return ""


def about_member(entry: Entry, name: str) -> str:
    """Its docstring, or else the `#:` comment above it, from the nearest class that has one."""
    for owner in entry.owners:
        member = vars(owner).get(name)
        described = (property, cached_property, classmethod, staticmethod)
        if (isinstance(member, described) or inspect.isfunction(member)) and member.__doc__:
            return prose(member.__doc__, " ")
        if comment := re.search(rf"((?:^ *#:.*\n)+) *(?:self\.)?{name}\b", source(owner), re.M):
            return prose(comment[1].replace("#:", ""), " ")
    return ""


def member_lines(entry: Entry) -> Iterator[str]:
    arguments = re.findall(r"[(, ](\w+)(?=[=,)])", entry.signature)
    bare, channels = [], []
    # In the order of the source, where one docstring may lean on the one before.
    written = [
        name for owner in entry.owners for name in (*inspect.get_annotations(owner), *vars(owner))
    ]
    for name in sorted(entry.members, key=[*written, *entry.members].index):
        rest, text = entry.members[name], about_member(entry, name)
        if rest == " =":
            rest, text = "", f"{text} It can be set.".strip()
        shown = PROTOCOLS[name].format(entry.name.lower()) if name in PROTOCOLS else name + rest
        if text:
            yield f"- `{shown}`: {text}"
        elif Channels in entry.owners and name in Channels.__annotations__:
            channels.append(f"`{name}`")
        elif name not in arguments:
            bare.append(f"`{shown}`")
    if bare:
        yield f"- Also {', '.join(bare)}."
    if Channels in entry.owners:
        some = f"These [channels](reference.md#channels): {', '.join(sorted(channels))}."
        yield f"- {some if channels else 'Every [channel](reference.md#channels).'}"


def page() -> str:
    listed = entries()
    contents, sections = ["| Topic | Names |", "| --- | --- |"], []
    for index, topic in enumerate(TOPICS):
        if not (own := [entry for entry in listed if entry.place[0] == index]):
            continue
        links = (f"[`{entry.name}`](#{entry.name.lower()})" for entry in own)
        contents.append(f"| {topic} | {', '.join(links)} |")
        sections.append(f"## {topic}")
        for entry in own:
            call = "" if entry.value in _RETURNED else f"`{entry.path}{entry.signature}`"
            sections += [f"### `{entry.name}`", call, about(entry)]
            sections.append("\n".join(member_lines(entry)))
    return "\n\n".join(filter(None, [INTRODUCTION, "\n".join(contents), *sections])) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["--check"]:
        sys.exit(PAGE.read_text("utf-8") != page())
    PAGE.write_text(page(), "utf-8")
