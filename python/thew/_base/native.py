"""Loads the compiled core, with the one MuJoCo that it was built against."""

from importlib import metadata
from pathlib import Path

VERSION = metadata.version("thew")
MUJOCO_VERSION = next(
    requirement.removeprefix("mujoco==")
    for requirement in metadata.requires("thew") or ()
    if requirement.startswith("mujoco==")
)

if (_installed := metadata.version("mujoco")) != MUJOCO_VERSION:
    raise ImportError(
        f"Thew was built for MuJoCo {MUJOCO_VERSION}, but {_installed} is installed. Run: "
        f"pip uninstall -y mujoco mujoco-core && pip install mujoco=={MUJOCO_VERSION}"
    )

# MuJoCo comes first, so that the core shares the library that it has loaded.
import mujoco  # noqa: E402

from thew import _core as core, _draw as draw  # noqa: E402
from thew._core import TICKS_PER_SECOND, SimulationError  # noqa: E402

#: Where the build installed the core and the files that go with it.
INSTALL_FOLDER = Path(core.__file__).parent
#: Preloaded, it counts the calls of malloc. It exists only where there is glibc.
ALLOCATION_COUNTER = INSTALL_FOLDER / "liballocation_counter.so"

SimulationError.__module__ = "thew"
SimulationError.__doc__ = """The physics could not go on.

The simulation stays at its last good tick. If it was recording, `run` holds the recording so far.
"""
SimulationError.run = None

__all__ = ["TICKS_PER_SECOND", "SimulationError", "core", "draw", "mujoco"]
