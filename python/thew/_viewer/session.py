"""What the window shows and steers. `viewer/app/session.h` says what each method is for."""

import itertools
import traceback
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from thew._analysis.explain import EVENT_KINDS, sentence_for
from thew._base.checks import Array
from thew._base.files import explain
from thew._base.native import SimulationError, core, draw
from thew._display.frames import RunFrames
from thew._model.events import Event
from thew._model.parameters import PARAMETERS
from thew._sim.run import Run, load
from thew._sim.simulation import Simulation
from thew._viewer.bindings import write_bindings
from thew._viewer.governor import Governor
from thew._viewer.live import Live
from thew._viewer.player import Drag, Player, intents_of


class Status(NamedTuple):
    live: bool
    stuck: bool
    start: float
    end: float
    marks_version: int
    message: str


def _mark(event: Event) -> tuple[float, str, str]:
    figures = ", ".join(
        f"{name} {value if isinstance(value, str) else np.round(value, 2)}"
        for name, value in event.figures.items()
    )
    figures = sentence_for(event) or figures
    part = event.character + (f"/{event.segment}" if event.segment else "")
    return event.time, event.kind, f"{event.kind}: {part}" + (f"\n{figures}" if figures else "")


def _span_of(ghost: RunFrames[Run] | None) -> str:
    return f"The ghost runs from {ghost.start:g} to {ghost.end:g} s." if ghost else ""


def _envelope(times: Array, values: Array, start: float, end: float, count: int) -> Array:
    """Rows of time, least and greatest value, so that no spike is lost between two pixels."""
    first, last = np.searchsorted(times, [start, end])
    kept = slice(max(first - 1, 0), last + 1)
    times, values = times[kept], values[kept]
    if len(times) == 0:
        return np.empty((0, 3))
    edges = np.unique(np.linspace(0, len(times), max(count, 1), endpoint=False).astype(int))
    extremes = (reduce.reduceat(values, edges) for reduce in (np.fmin, np.fmax))
    return np.column_stack([times[edges], *extremes])


class Session:
    def __init__(self, source: Run | Live, ghost: Run | None, bindings_path: Path) -> None:
        self.live: Live | None = None
        self._frames: RunFrames[Run] | None = None
        self._ghost = None if ghost is None else RunFrames(ghost)
        self._bindings_path = bindings_path
        self._message = ""
        self._stuck = False
        self._governor: Governor | None = None
        self._warned_of: tuple[str, Path] | None = None
        self._recorded_series = lru_cache(maxsize=8)(self._series)
        if isinstance(source, Run):
            self._frames = RunFrames(source)
            self._message = source.error or ""
        else:
            self._go_live(source)
        self._message = self._message or _span_of(self._ghost)

    def status(self) -> Status:
        if self.live:
            span = self.live.start, self.live.end
            version = self.live.events_version + 1
            return Status(True, self._stuck, *span, version, self._message)
        frames = self._replay()
        return Status(False, False, frames.start, frames.end, 0, self._message)

    def picture(self, time: float) -> draw.Picture:
        return (self.live or self._replay()).picture(time)

    def beside(self, time: float, direction: int) -> float:
        times = (
            np.append(self.live.times(), self.live.end) if self.live else self._replay().run.time
        )
        beyond = times[direction * (times - time) > 1e-9]
        return float(beyond[0 if direction > 0 else -1]) if len(beyond) else time

    def ghost_picture(self, time: float) -> draw.Picture | None:
        ghost = self._ghost
        try:
            return ghost.picture(time) if ghost and ghost.start <= time <= ghost.end else None
        except ValueError as error:  # A damaged ghost must not end what is being played.
            self._ghost, self._message = None, explain(error)
            return None

    def marks(self) -> list[tuple[float, str, str]]:
        events: Iterable[Event] = self.live.events if self.live else self._replay().run.events
        marks = [_mark(event) for event in events]
        if not self.live:
            limits = (f for f in self._replay().run.explain() if f.kind not in EVENT_KINDS)
            marks += [(f.time, "limit", f"{f.character}\n{f.text}") for f in limits]
        return sorted(marks)

    def series(self, *signal_and_span: Any) -> Array:
        return (self._series if self.live else self._recorded_series)(*signal_and_span)

    def gains(self, character: str) -> list[tuple[str, float, float, float, str, str]]:
        simulation = self._simulation()
        values = simulation._stage.native.gains(simulation[character]._member().id)
        table = sorted(PARAMETERS["controller"].values(), key=lambda gain: not gain.public)
        return [(p.name, values[p.name], p.lowest, p.highest, p.unit, p.help) for p in table]

    def profile(self) -> list[tuple[str, float]]:
        return self.live.profile() if self.live else []

    def advance(self, ticks: int, character: str, held: dict[str, Any], drag: Drag | None) -> None:
        began = perf_counter()
        try:
            self._player.play(ticks, character, intents_of(held) if character else [], drag)
            if self._governor:
                self._set_tier(self._tier() + self._governor.note(began, perf_counter()))
        except SimulationError as error:
            self._stuck, self._message = True, f"Stopped {error}. Rewind, or save the run."
        except Exception as error:  # From a hook. What has been played must outlive it.
            traceback.print_exception(error)
            cause = " ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])
            self._stuck, self._message = True, f"Stopped by {cause}. Rewind, or save the run."

    def continue_from(self, time: float) -> None:
        def rewind() -> str:
            assert self.live is not None
            self.live.rewind(time)
            self._go_live(self.live)
            return ""

        def leave_recording() -> str:
            frames = self._replay()
            start = frames.run.snapshot(time)
            history = itertools.takewhile(lambda c: c["tick"] <= start._tick, frames.run._inputs())
            self._go_live(Live(start, history=history))
            self._ghost = self._ghost or frames
            return "Live. The recording goes on as the ghost." if self._ghost is frames else ""

        self._report(rewind if self.live else leave_recording)

    def qualities(self) -> tuple[list[str], int]:
        now = f" ({core.QUALITIES[self._tier()]} now)" if self._governor else ""
        chosen = len(core.QUALITIES) if self._governor else self._tier()
        return [*core.QUALITIES, f"hold the frame rate{now}"], chosen

    def choose_quality(self, index: int) -> None:
        self._governor = Governor() if index == len(core.QUALITIES) else None
        if not self._governor:
            self._set_tier(index)

    def set_gain(self, character: str, name: str, value: float) -> None:
        self._simulation()[character].set_gains(None, **{name: value})

    def save_run(self, path: str) -> None:
        self._save(
            "run",
            path,
            lambda to: (self.live.to_run() if self.live else self._replay().run).save(to),
        )

    def save_controller(self, character: str, path: str) -> None:
        self._save("controller", path, self._simulation()[character].controller.save)

    def open_ghost(self, path: str) -> None:
        def open_it() -> str:
            ghost = RunFrames(load(Path(path.strip()).expanduser())) if path.strip() else None
            if ghost:
                ghost.picture(ghost.start)
            self._ghost = ghost
            return _span_of(ghost)

        self._report(open_it)

    def save_bindings(self, bindings: dict[str, list[str]]) -> None:
        def save() -> str:
            write_bindings(bindings, self._bindings_path)
            return f"Saved {self._bindings_path}"

        self._report(save)

    def _replay(self) -> RunFrames[Run]:
        assert self._frames is not None
        return self._frames

    def _simulation(self) -> Simulation:
        assert self.live is not None
        return self.live.simulation

    def _tier(self) -> int:
        return core.QUALITIES.index(self._simulation().quality)

    def _set_tier(self, tier: int) -> None:
        if 0 <= tier < len(core.QUALITIES) and tier != self._tier():
            self._simulation().quality = core.QUALITIES[tier]

    def _go_live(self, live: Live) -> None:
        self.live, self._player, self._stuck = live, Player(live), False

    def _series(
        self, character: str, channel: str, index: int, start: float, end: float, count: int
    ) -> Array:
        if self.live:
            times, values = self.live.signal(character, channel, index)
        else:
            run = self._replay().run
            times = run.time
            values = run[character]._read(channel).reshape(len(times), -1)[:, index]
        return _envelope(times, values, start, end, count)

    def _report(self, action: Callable[[], str]) -> None:
        """Show how an action went. A failure must not close the window on what has been played."""
        try:
            self._message = action()
        except (OSError, ValueError, RuntimeError) as error:
            self._message = explain(error)

    def _save(self, kind: str, name: str, save: Callable[[Path], object]) -> None:
        def attempt() -> str:
            path = Path(name.strip()).expanduser().absolute()
            confirmed, self._warned_of = self._warned_of == (kind, path), None
            if path.is_file() and not confirmed:
                self._warned_of = (kind, path)
                return f"{path} exists. Save again to replace it."
            save(path)
            return f"Saved {path}"

        self._report(attempt)
