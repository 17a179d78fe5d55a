"""The tables of a scenario file that describe its scene."""

import copy
from collections.abc import Iterator
from pathlib import Path

from thew._armour import Armour
from thew._checks import Json, about, fold, table
from thew._designs import JOINT_KEYS, PROP_KEYS, JointDesign, PropDesign
from thew._entrance import CHARACTER_KEYS, Entrance
from thew._mjcf import read_mjcf
from thew._parameters import PARAMETERS
from thew._parts import material_of
from thew._presets import Build, Controller, Preset, Surface
from thew._scene import Scene
from thew._terrain import Piece, fields_of, piece_from
from thew._weapon import Weapon

_CHARACTER_PRESETS: dict[str, type[Preset]] = {
    "build": Build,
    "controller": Controller,
    "weapon": Weapon,
    "shield": Weapon,
    "armour": Armour,
}
_SCENE_KEYS = ["ground", "seed", "wind", *PARAMETERS["scene"]]
_PIECE_KEYS = ["kind", "surface"]
_DESIGN_KEYS = ("props", "models", "joints")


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


def _read_piece(entry: object, folder: Path) -> Piece:
    common, own = split(entry, _PIECE_KEYS)
    required(common, "kind")
    if "surface" in common:
        with about("surface"):
            common["surface"] = read_preset(Surface, common["surface"], folder)
    return piece_from(own | common)


def read_preset(kind: type[Preset], value: object, folder: Path) -> Preset:
    return value if isinstance(value, kind) else kind._from_toml(value, folder)


def read_scene(content: Json, folder: Path) -> Scene:
    with about("[scene]"):
        settings = table(content.get("scene", {}), _SCENE_KEYS, "key")
        if "ground" in settings:
            with about("ground"):
                settings["ground"] = read_preset(Surface, settings["ground"], folder)
    scene = Scene(**settings)
    pieces = []
    for label, entry in entries(content, "terrain"):
        with about(label):
            pieces.append(_read_piece(entry, folder))
    scene.add_terrain(*pieces)
    for label, entry in entries(content, "characters"):
        with about(label):
            fields = table(entry, CHARACTER_KEYS, "key")
            required(fields, "name")
            for key, kind in _CHARACTER_PRESETS.items():
                with about(key):
                    if key == "weapon" and isinstance(fields.get(key), list | tuple):
                        fields[key] = [read_preset(kind, each, folder) for each in fields[key]]
                    elif fields.get(key) is not None:
                        fields[key] = read_preset(kind, fields[key], folder)
            scene._add(Entrance.of(**fields))
    _read_designs(content, scene, folder)
    if not scene.names and not scene._designs:
        raise ValueError("there are no [[characters]]")
    return scene


def _read_model(entry: object, folder: Path) -> PropDesign:
    common, own = split(entry, ["name", "mjcf"])
    name, mjcf = required(common, "name"), read_mjcf(required(common, "mjcf"), folder)
    return PropDesign.attached(name, mjcf, own)


def _read_designs(content: Json, scene: Scene, folder: Path) -> None:
    stage = copy.copy(scene)  # A prop may stand on a model's world.
    for label, entry in entries(content, "models"):
        with about(label):
            stage._add_design(_read_model(entry, folder))
    for label, entry in entries(content, "props"):
        with about(label):
            common, own = split(entry, ["name"])
            scene._add_design(PropDesign.of(required(common, "name"), own, stage, folder))
    for design in stage._designs.values():
        scene._add_design(design)
    for label, entry in entries(content, "joints"):
        with about(label):
            common, own = split(entry, ["name"])
            scene._add_design(JointDesign.of(required(common, "name"), own, scene._designs))


def scene_tables(content: Json, scene: Scene, folder: Path) -> Json:
    """What a file said of the scene that it gave, with standard keys and with presets as objects.

    A default that follows from other values is left out, as it was there.
    """
    said = table(content.get("scene", {}), _SCENE_KEYS, "key").get("ground")
    own = split(said, ["apparent_friction"])[0] if isinstance(said, dict) else {}
    ground = {"preset": scene.ground, **own}
    tables: Json = {
        "scene": {"ground": ground, "seed": scene.seed, "wind": scene.wind, **scene._settings},
        "terrain": [fields_of(piece) for piece in scene.terrain],
        "characters": [_character_table(entrance) for entrance in scene._entrances.values()],
        **{key: [] for key in _DESIGN_KEYS},
    }
    listed = ((key, entry) for key in _DESIGN_KEYS for _, entry in entries(content, key))
    for (key, entry), design in zip(listed, scene._designs.values(), strict=True):
        given = table(entry, ["name", "mjcf", *PROP_KEYS, *JOINT_KEYS], "key")
        read = {name: design.fields[name] for name in given.keys() & {"mjcf", "parts", "weapon"}}
        if given.get("material") is not None:
            read["material"] = material_of(given["material"], folder)
        tables[key].append(given | read | {"name": design.name})
    return tables


def _character_table(entrance: Entrance) -> Json:
    fields = {key: getattr(entrance, key) for key in CHARACTER_KEYS}
    if len(entrance.weapon) == 1:
        fields["weapon"] = entrance.weapon[0]
    if entrance.armour and entrance.tailored:
        fields["armour"] = Armour(entrance.armour, fitted_to=None)
    return fields
