"""Steps a scene, and records it."""

import copy
import math
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np

from thew._base.checks import Json, Numbers, about, choose, is_among, number, positive, table, whole
from thew._base.files import user_path
from thew._base.host import PROGRAM
from thew._base.native import TICKS_PER_SECOND, core, mujoco
from thew._display.options import WINDOW_OVERLAYS, WINDOW_SIZE, Look
from thew._display.viewer import Viewer
from thew._model.characters import CharacterDef
from thew._model.events import Event
from thew._model.intents import Intent, intent_to_json
from thew._model.props import JointDef, PropDef, thing_to_json
from thew._model.rollouts import Rollouts, frame_size
from thew._model.scene import Scene
from thew._model.snapshot import Snapshot
from thew._model.stage import Stage
from thew._model.things import Named, RayHit
from thew._record.course import WORK_PER_CALL, Course, Log, ticks_in
from thew._record.recording import Recording
from thew._sim.character import Character
from thew._sim.hook_state import SHARE_SIMULATIONS, FrozenHooks, unpickled_hooks
from thew._sim.hooks import Hooks
from thew._sim.prop import Prop
from thew._sim.run import Run, checked_ghost

Until = Callable[["Simulation"], object]

DEFAULT_RATE = 120.0
MOST_THREADS = 1024
#: Numbers in the frames of one call of `rollouts`: 4 GB.
_MOST_ROLLED_OUT = 500_000_000


def check_until(until: object) -> None:
    if until is not None and not callable(until):
        raise TypeError(f"until must be a function of the simulation, not {until!r}")


def _several(names: Iterable[str]) -> list[object]:
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


class Simulation:
    """A scene in motion. It has its own copy of the scene, and serves one thread at a time."""

    __slots__ = ("__weakref__", "_hooks", "_lock", "_recording", "_running", "_stage")

    #: The length of a tick, s.
    dt = 1 / TICKS_PER_SECOND

    def __init__(self, scene: Scene, *, threads: int = 1, quality: str = "high") -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"a Simulation needs a Scene, not {scene!r}")
        self._stage = Stage(scene)
        # With no cycle, its memory is freed as soon as it is dropped.
        self._hooks = Hooks(self._stage, partial(Simulation._log, weakref.proxy(self)))
        self._recording: Log | None = None
        self._running = False
        self._lock = threading.RLock()
        self.threads, self.quality = threads, quality

    @property
    def threads(self) -> int:
        """How many share its rollouts and its groups of characters. No result depends on it."""
        return self._stage.native.threads()

    @threads.setter
    def threads(self, count: int) -> None:
        with self._turn():
            self._stage.native.set_threads(whole(count, "threads", 1, MOST_THREADS))

    @property
    def quality(self) -> str:
        """How finely it is stepped and controlled: "high", "medium" or "low".

        A change keeps all the state, and is an input like any other.
        """
        return self._stage.native.quality()

    @quality.setter
    def quality(self, tier: str) -> None:
        self._apply({"action": "set_quality", "quality": choose(tier, core.QUALITIES, "quality")})

    @property
    def time(self) -> float:
        """Since its scene began, s."""
        return self._stage.native.tick() / TICKS_PER_SECOND

    @property
    def scene(self) -> Scene:
        """A copy of the scene that it started from."""
        return copy.copy(self._stage.scene)

    @property
    def names(self) -> list[str]:
        """The names of the characters that are in it now."""
        return list(self._stage.cast)

    @property
    def props(self) -> dict[str, Prop]:
        """The props, attached models and weapons that are in it now. A weapon is "ada/weapon"."""
        return Named("prop", {prop.name: Prop(self, prop.name) for prop in self._stage.props})

    @property
    def joints(self) -> dict[str, Prop]:
        """The joints between props, each with its `force`, `stretch` and `broken`."""
        names = (
            n
            for n, (_, definition) in self._stage.things.items()
            if isinstance(definition, JointDef)
        )
        return Named("joint", {name: Prop(self, name) for name in names})

    @property
    def events(self) -> list[Event]:
        """Those that the last tick told of."""
        return list(map(Event._from_json, self._stage.native.events()))

    def __getitem__(self, name: str) -> Character:
        return Character(self, self._stage.member(name).definition.name)

    def __contains__(self, name: object) -> bool:
        return is_among(name, self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def step(self) -> None:
        """Advance by one tick."""
        with self._turn("step"):
            self._hooks.call(self._stage.native.tick())
            self._stage.native.advance(1)

    @overload
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: Literal[True] = True,
        path: str | os.PathLike[str] | None = None,
    ) -> Run: ...
    @overload
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: bool,
        path: str | os.PathLike[str] | None = None,
    ) -> Run | None: ...
    def run(
        self,
        duration: float,
        until: Until | None = None,
        rate: float = DEFAULT_RATE,
        *,
        record: bool = True,
        path: str | os.PathLike[str] | None = None,
    ) -> Run | None:
        """Advance by `duration` seconds, and return their recording at `rate` frames a second.

        `until(sim)` is called after each tick and ends the run by returning true. It may give
        intents and pushes, and they are recorded. Any exception that ends a recording early
        carries it as its `run`. With a `path`, it goes to that file as it is made, and takes no
        more memory the longer it runs.
        """
        ticks = ticks_in(duration, "duration")
        check_until(until)
        if record:
            return self._record(ticks, number(rate, "rate"), until=until, path=path)
        if path is not None:
            raise ValueError("a path is for a recording, and record is false")
        with self._turn("run"):
            self._advance(ticks, (), until)
        return None

    @overload
    def spawn(self, name: str, *, shape: str, **keywords: Any) -> Prop: ...
    @overload
    def spawn(self, name: str, *arguments: Any, **keywords: Any) -> Character: ...
    def spawn(self, name: str, *arguments: Any, **keywords: Any) -> Character | Prop:
        """Add a character now, with the arguments of `Scene.add_character`.

        Given a shape, `parts` or a `motion`, add a prop, with those of `Scene.add_prop`.
        """
        if len(arguments) == 1 and is_among(arguments[0], core.SHAPES):
            keywords = {"shape": arguments[0], **keywords}
            arguments = ()
        if not arguments and keywords.keys() & {"shape", "parts", "motion"}:
            prop = PropDef.read(name, keywords, self._stage.scene._native, PROGRAM)
            self._apply({"action": "spawn", "prop": thing_to_json(prop)})
            return Prop(self, prop.name)
        with about("spawn"):
            keywords = table(keywords, core.CHARACTER_KEYS[1:], "keyword for a character")
        definition = CharacterDef.of(name, *arguments, **keywords)
        self._apply({"action": "spawn", "entrance": definition.to_json()})
        return self[definition.name]

    def remove(self, name: str) -> None:
        """Take out a character with its equipment, a prop with its joints, or a joint.

        Intents that have it as their target lapse.
        """
        stage = self._stage
        what = "character, prop or joint" if stage.things else "character"
        self._apply(
            {"action": "remove", "character": choose(name, [*stage.cast, *stage.things], what)}
        )

    def rollouts(
        self,
        name: str,
        candidates: Iterable[Intent | Iterable[Intent]],
        duration: float = 0.5,
        *,
        rate: float = 60,
    ) -> Rollouts:
        """What would follow if a character were given each of these intents, or lists of them.

        They are run in its private world, which has only itself, what it holds and the terrain
        as it believes that to be. This simulation does not change.
        """
        with self._turn(), about("rollouts"):
            stage, ticks = self._stage, ticks_in(duration, "duration")
            member = stage.member(name)
            stride = max(round(TICKS_PER_SECOND / max(positive(rate, "rate"), 1e-6)), 1)
            if not isinstance(candidates, Iterable):
                raise TypeError(f"candidates must be a list of intents, not {candidates!r}")
            tried = [list(each) if isinstance(each, Iterable) else [each] for each in candidates]
            if len(tried) * (ticks // stride + 1) * frame_size(member) > _MOST_ROLLED_OUT:
                raise ValueError(
                    "their frames would take over 4 GB; lower the rate, or try fewer at once"
                )
            given = [list(map(intent_to_json, each)) for each in tried]
            # A few at a time, so that Ctrl-C is seen.
            size = self.threads * (WORK_PER_CALL // (ticks + 1) + 1)
            parts = [
                stage.native.roll_out(member.id, given[start : start + size], ticks, stride)
                for start in range(0, max(len(given), 1), size)
            ]
            frames, terms = map(np.concatenate, zip(*parts, strict=True))
            return Rollouts(stage, member, stage.native.tick(), stride, frames, terms, tried)

    def raycast(
        self,
        origin: Numbers,
        towards: Numbers,
        distance: float = math.inf,
        *,
        ignore: Iterable[str] = (),
    ) -> RayHit | None:
        """The first solid thing on a ray in the direction `towards`, or None.

        `ignore` holds names. A character's stands for all its segments and its equipment.
        """
        with about("raycast"):
            reach = distance if distance == math.inf else positive(distance, "distance")
            hit = self._stage.native.raycast(origin, towards, reach, _several(ignore))
        return hit and RayHit(*hit)

    def overlap_sphere(
        self, centre: Numbers, radius: float, *, ignore: Iterable[str] = ()
    ) -> list[str]:
        """The names of the segments and props that touch a sphere, and "terrain" if that does."""
        with about("overlap_sphere"):
            return self._stage.native.overlap_sphere(centre, radius, _several(ignore))

    def snapshot(self) -> Snapshot:
        """The whole state, that of the hooks included."""
        with self._turn():
            self._hooks.settle()
            return replace(self._stage.snapshot(), _hooks=FrozenHooks(self._hooks, self))

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a snapshot of any simulation of the same scene, and continue bit for bit.

        One from another build of Thew continues with fresh controller memory. One from a run has
        no hooks, and leaves the present ones in place.
        """
        if not isinstance(snapshot, Snapshot):
            raise TypeError(f"restore needs a Snapshot, not {snapshot!r}")
        with self._turn("restore"):
            before = self._stage.snapshot()
            self._stage.restore(snapshot)
            if snapshot._hooks is None:
                self._hooks.follow_cast()
                self._hooks.follow_time()
                return
            try:
                if isinstance(snapshot._hooks, bytes):
                    self._hooks.replace(unpickled_hooks(snapshot._hooks, self, self._stage))
                else:
                    self._hooks.replace(snapshot._hooks.thaw(self))
            except BaseException:
                self._stage.restore(before)
                raise

    def state_hash(self) -> str:
        """A digest of every bit of the state."""
        return self._stage.state_hash()

    def to_mujoco(self) -> tuple[Any, Any]:
        """Copies as `mujoco.MjModel` and `MjData`, with bodies named like "ada/head".

        There is a motor on each joint axis, and `ctrl` holds its mean torque over the last tick.
        """
        binary, motion, torques = self._stage.native.export()
        model = mujoco.MjModel.from_binary_path("thew.mjb", {"thew.mjb": binary})
        data = mujoco.MjData(model)
        data.qpos, data.qvel, data.qacc_warmstart, data.act, data.plastic = motion
        data.ctrl[: len(torques)], data.time = torques, self.time
        mujoco.mj_forward(model, data)
        return model, data

    def view(
        self,
        *,
        camera: str = "orbit",
        follow: str | None = None,
        overlays: Iterable[str] = WINDOW_OVERLAYS,
        ghost: Run | None = None,
    ) -> Viewer:
        """Play a copy of it live, in another process. This simulation does not change."""
        look = Look.of(self.names, WINDOW_SIZE, camera, follow, overlays)
        return Viewer(self.snapshot(), look, checked_ghost(ghost))

    def __reduce__(self) -> tuple[Any, ...]:
        return resume, (self.snapshot(),)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Simulation":
        return self if SHARE_SIMULATIONS in memo else resume(self.snapshot())

    def __repr__(self) -> str:
        return f"<Simulation at {self.time:.3f} s with {', '.join(self.names) or 'nobody'}>"

    @contextmanager
    def _turn(self, moving: str | None = None) -> Iterator[None]:
        """Sole use of the simulation. `moving` names an action that changes the time."""
        if not self._lock.acquire(blocking=False):
            raise RuntimeError("this simulation is being used by another thread")
        was_running = self._running
        try:
            if moving and was_running:
                raise RuntimeError(f"{moving} cannot be called from inside a run")
            self._running = was_running or moving is not None
            yield
        finally:
            self._running = was_running
            self._lock.release()

    def _apply(self, change: Json) -> None:
        with self._turn():
            self._log(change)
            if change["action"] in ("spawn", "remove"):
                self._hooks.follow_cast()

    def _log(self, change: Json) -> None:
        if self._hooks.calling:
            change["by"] = self._hooks.calling
        (self._recording or self._stage).apply(change)

    def _start_recording(self, rate: float, path: Path | None = None) -> Recording:
        recording = self._recording = Recording(self._stage, rate, path)
        return recording

    def _end_recording(self, recording: Recording, error: BaseException | None) -> Run:
        self._recording = None
        return recording.finish(error, Run)

    def _record(
        self,
        ticks: int,
        rate: float,
        timeline: Iterable[Json] = (),
        until: Until | None = None,
        path: str | os.PathLike[str] | None = None,
    ) -> Run:
        with self._turn("run"):
            target = None if path is None else user_path(path).absolute()
            recording = self._start_recording(rate, target)
            try:
                self._advance(ticks, timeline, until)
            except BaseException as error:
                run = self._end_recording(recording, error)
                with suppress(AttributeError):
                    error.run = run  # type: ignore[attr-defined]
                raise
            return self._end_recording(recording, None)

    def _advance(self, ticks: int, timeline: Iterable[Json], until: Until | None) -> None:
        self._course(ticks, timeline, until).run()

    def _course(self, ticks: int, timeline: Iterable[Json], until: Until | None) -> Course:
        ends = until and partial(until, self)
        return Course(
            self._stage, self._recording, ticks, timeline, self._apply, self._hooks.call, ends
        )


def resume(snapshot: Snapshot) -> Simulation:
    """A new simulation that continues from a snapshot."""
    simulation = Simulation(snapshot._scene)
    simulation.restore(snapshot)
    return simulation
