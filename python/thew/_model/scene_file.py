"""The tables of a scenario file that describe its scene."""

import copy
from collections.abc import Iterator
from pathlib import Path

from thew._base.checks import Json, about, fold, table
from thew._base.host import file_reader
from thew._base.native import core
from thew._model.armour import Armour
from thew._model.characters import CharacterDef
from thew._model.mjcf import read_mjcf
from thew._model.presets import Material
from thew._model.props import JointDef, PropDef
from thew._model.scene import Scene
from thew._model.terrain import fields_of, piece_from

_THING_KEYS = ("props", "models", "joints")


def entries(content: Json, key: str) -> Iterator[tuple[str, object]]:
    """The tables of an array, each with a label for errors."""
    tables = content.get(key, [])
    if not isinstance(tables, list):
        raise TypeError(f"write each of the {key} as [[{key}]], with double brackets")
    return ((f"[[{key}]] number {i}", entry) for i, entry in enumerate(tables, 1))


def split(entry: object, common: list[str]) -> tuple[Json, Json]:
    """A table's keys that any of its kinds may have, then those of its own kind."""
    if not isinstance(entry, dict):
        raise TypeError(f"expected a table, not {entry!r}")
    own = {key: value for key, value in entry.items() if fold(key) not in common}
    return table({key: entry[key] for key in entry if key not in own}, common, "key"), own


def required(fields: Json, key: str) -> object:
    if key not in fields:
        raise ValueError(f"{key} is missing")
    return fields[key]


def read_scene(content: Json, folder: Path) -> Scene:
    reader = file_reader(folder)
    with about("[scene]"):
        scene = Scene._read(content.get("scene", {}), reader)
    pieces = []
    for label, entry in entries(content, "terrain"):
        with about(label):
            common, own = split(entry, ["kind"])
            pieces.append(piece_from(own | common, reader))
    scene.add_terrain(*pieces)
    for label, entry in entries(content, "characters"):
        with about(label):
            scene._add(CharacterDef.read(entry, reader))
    _read_things(content, scene, folder)
    if not scene.names and not scene._things:
        raise ValueError("there are no [[characters]]")
    return scene


def _read_model(entry: object, folder: Path) -> PropDef:
    common, own = split(entry, ["name", "mjcf"])
    name, mjcf = required(common, "name"), read_mjcf(required(common, "mjcf"), folder)
    return PropDef.attached(name, mjcf, own)


def _read_things(content: Json, scene: Scene, folder: Path) -> None:
    stage = copy.copy(scene)  # A prop may stand on a model's world.
    for label, entry in entries(content, "models"):
        with about(label):
            stage._add_thing(_read_model(entry, folder))
    for label, entry in entries(content, "props"):
        with about(label):
            common, own = split(entry, ["name"])
            name = required(common, "name")
            scene._add_thing(PropDef.read(name, own, stage._native, file_reader(folder)))
    for definition in stage._things.values():
        scene._add_thing(definition)
    for label, entry in entries(content, "joints"):
        with about(label):
            common, own = split(entry, ["name"])
            scene._add_thing(JointDef.read(required(common, "name"), own, scene._native))


def scene_tables(content: Json, scene: Scene, folder: Path) -> Json:
    """What a file said of the scene that it gave, with standard keys and with presets as objects.

    A default that follows from other values is left out, as it was there.
    """
    said = split(content.get("scene", {}), ["ground"])[0].get("ground")
    looks = ["apparent_friction", "apparent_bearing"]
    own = split(said, looks)[0] if isinstance(said, dict) else {}
    ground = {"preset": scene.ground, **own}
    tables: Json = {
        "scene": scene._setting | {"ground": ground},
        "terrain": [fields_of(piece) for piece in scene.terrain],
        "characters": [_character_table(definition) for definition in scene._characters.values()],
        **{key: [] for key in _THING_KEYS},
    }
    listed = ((key, entry) for key in _THING_KEYS for _, entry in entries(content, key))
    for (key, entry), definition in zip(listed, scene._things.values(), strict=True):
        given = table(entry, ["name", "mjcf", *core.PROP_KEYS, *core.JOINT_KEYS], "key")
        read = {
            name: definition.fields[name] for name in given.keys() & {"mjcf", "parts", "weapon"}
        }
        if given.get("material") is not None:
            read["material"] = Material._read(given["material"], file_reader(folder))
        tables[key].append(given | read | {"name": definition.name})
    return tables


def _character_table(definition: CharacterDef) -> Json:
    fields = {key: getattr(definition, key) for key in core.CHARACTER_KEYS}
    if len(definition.weapon) == 1:
        fields["weapon"] = definition.weapon[0]
    if definition.armour and definition.tailored:
        fields["armour"] = Armour(definition.armour, fitted_to=None)
    return fields
