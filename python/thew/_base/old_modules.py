"""A pickle names the module of each class and function in it. This finds those of format 1."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

#: For each module of format 1, those that now have what it had.
_HOMES = {
    "thew._armour": ["_model.armour"],
    "thew._batch": ["_sim.batch"],
    "thew._bench.chart": ["_tune.push_chart"],
    "thew._character": ["_sim.character"],
    "thew._checks": ["_base.checks"],
    "thew._columns": ["_base.columns"],
    "thew._designs": ["_model.props"],
    "thew._duel_environment": ["_envs.duel_environment"],
    "thew._entrance": ["_model.characters"],
    "thew._environments": ["_envs.environments"],
    "thew._events": ["_model.events"],
    "thew._explain": ["_analysis.explain"],
    "thew._fit_report": ["_model.fit_report"],
    "thew._hook_state": ["_sim.hook_state"],
    "thew._intents": ["_model.intents", "_model.intent_kinds"],
    "thew._notebook": ["_base.html"],
    "thew._objectives": ["_model.objectives"],
    "thew._packing": ["_sweep.packing"],
    "thew._parameters": ["_model.parameters"],
    "thew._percept": ["_model.percept"],
    "thew._presets": ["_model.presets"],
    "thew._rollouts": ["_model.rollouts"],
    "thew._run": ["_sim.run", "_record.recorded"],
    "thew._scenario": ["_sim.scenario"],
    "thew._scene": ["_model.scene"],
    "thew._simulation": ["_sim.simulation"],
    "thew._snapshot": ["_model.snapshot"],
    "thew._stacks": ["_sim.stacks"],
    "thew._terrain": ["_model.terrain"],
    "thew._things": ["_model.things", "_record.recorded", "_sim.prop"],
    "thew._verify": ["_analysis.verify"],
    "thew._weapon": ["_model.weapon"],
    "thew._workers": ["_sweep.workers"],
}
_RENAMED = {"Entrance": "CharacterDef", "PropDesign": "PropDef", "JointDesign": "JointDef"}


class OldModules:
    """A finder and a loader for Python's import system."""

    @classmethod
    def install(cls) -> None:
        sys.meta_path.append(cls())

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _HOMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        for home in _HOMES[module.__name__]:
            now = vars(importlib.import_module(f"thew.{home}"))
            names |= {name: value for name, value in now.items() if not name.startswith("__")}
        names |= {old: names[new] for old, new in _RENAMED.items() if new in names}
