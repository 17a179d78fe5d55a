"""A prop or a joint in a running simulation."""

from thew._base.checks import Array, Json, Numbers, about, vector
from thew._model.props import PropDef, Thing
from thew._model.things import Readable, describe_thing, split_row
from thew._sim.owner import Owner


class Prop(Readable):
    """A prop, a weapon, an attached model or a joint: `sim.props["post"]`, `sim.joints["rope"]`.

    Its arrays are copies of the present state.
    """

    def __init__(self, simulation: Owner, name: str) -> None:
        self._simulation = simulation
        self._name = name

    def drive(self, velocity: Numbers = (0, 0, 0), spin: Numbers = (0, 0, 0)) -> None:
        """Give a kinematic prop a velocity, and a spin about its centre of mass. It keeps both."""
        with about("drive"):
            if not isinstance(self._thing().definition, PropDef):
                raise ValueError(f"{self._name!r} is a joint, and not a kinematic prop")
            motion = {"velocity": vector(velocity, "velocity"), "spin": vector(spin, "spin")}
            self._simulation._apply(
                {"action": "drive", "prop": self._thing().definition.name, **motion}
            )

    def _thing(self) -> Thing:
        if thing := self._simulation._stage.things.get(self._name):
            return thing
        raise ValueError(f"{self._name!r} is no longer in the simulation")

    def _described(self) -> Json:
        return describe_thing(self._thing().definition)

    def _read(self, channel: str) -> Array:
        thing_id, definition = self._thing()
        return split_row(definition, self._simulation._stage.native.read_thing(thing_id))[channel]
