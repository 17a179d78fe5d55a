"""Runs one function over many jobs: in this process, in others beside it, or on a Dask cluster."""

import ctypes
import os
import pickle
import queue
import secrets
import signal
import sys
import time
import traceback
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection, Pipe, wait
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar

from thew._extras import require
from thew._user_code import describe, pack, pack_data

if TYPE_CHECKING:
    from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

#: Signals that come from outside a job: from a user, a batch system or a shortage of memory.
_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)
_MOST_KILLS = 3
_POLL = 0.2
_CONNECT_TIMEOUT = 10
_PR_SET_PDEATHSIG = 1
_DIED = "Crash: the process died while it ran this"


@dataclass(frozen=True)
class Failure:
    """A job that raised or ended its process. `error` is the same wherever it ran."""

    error: str
    #: The traceback, or how the process ended.
    detail: str


@dataclass(frozen=True)
class _Abort:
    """Stops the whole call, for a cause that is not the job's fault."""

    error: BaseException


Outcomes: TypeAlias = Generator[tuple[int, Result | Failure], None, None]
_Packed: TypeAlias = tuple[int, bytes]


def _attempt(function: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return function(job)
    except (Exception, SystemExit) as error:
        return Failure(describe(error), traceback.format_exc())


def _attempt_packed(function: bytes, job: bytes) -> bytes:
    """Each job unpacks the function afresh, so that none sees what another left in its globals."""
    try:
        unpacked = pickle.loads(function), pickle.loads(job)
    except Exception as error:
        return pack_data(_Abort(ImportError(f"a worker cannot load its work: {describe(error)}")))
    try:
        packed = _attempt(lambda job: pack_data(unpacked[0](job)), unpacked[1])
    except KeyboardInterrupt:
        return pack_data(_Abort(KeyboardInterrupt()))
    return packed if isinstance(packed, bytes) else pack_data(packed)


def _sendable(value: object) -> bytes:
    try:
        return pack(value)
    except Exception as error:
        raise TypeError(
            f"the work cannot be sent to another process ({describe(error)}); "
            "make that object inside the function, or use one worker"
        ) from error


def _packed_jobs(jobs: Iterable[object]) -> Iterator[_Packed]:
    for index, job in enumerate(jobs):
        yield index, _sendable(job)


def _unpacked(reply: bytes) -> Any:
    outcome = _attempt(pickle.loads, reply)
    if isinstance(outcome, _Abort):
        raise outcome.error
    return outcome


class Workers(ABC):
    """Made by `open_workers`. It serves any number of calls, one at a time."""

    @property
    @abstractmethod
    def count(self) -> int:
        """How many jobs can run at once."""

    @abstractmethod
    def map_unordered(
        self, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Outcomes[Result]:
        """Yield each job's index, with `function(job)` or a `Failure`, as it finishes.

        A job is taken from `jobs` only when a worker is free for it. Closing the generator drops
        the jobs that are running.
        """


class _Serial(Workers):
    @property
    def count(self) -> int:
        return 1

    def map_unordered(
        self, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Outcomes[Result]:
        for index, job in enumerate(jobs):
            yield index, _attempt(function, job)


def _serve(connection: Connection, parent: int) -> None:
    """A local worker. The kernel kills it when its parent ends, however that happens."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        return
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the parent to act on.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    function = b""
    with connection, suppress(EOFError, ConnectionError):
        connection.send_bytes(b"")
        while True:
            function = connection.recv_bytes() or function
            reply = _attempt_packed(function, connection.recv_bytes())
            sys.stdout.flush()
            connection.send_bytes(reply)


def _kill_with_children(pid: int) -> None:
    """A job may have started programs, and importing MuJoCo starts one to ask GLFW's version."""
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGSTOP)  # So that it starts no more.
        try:
            for listing in Path(f"/proc/{pid}/task").glob("*/children"):
                with suppress(FileNotFoundError):
                    for child in listing.read_text().split():
                        _kill_with_children(int(child))
        finally:
            os.kill(pid, signal.SIGKILL)


class _Process:
    """One local worker. Each has a pipe of its own, so a death is laid to the right job."""

    def __init__(self) -> None:
        from multiprocessing import resource_tracker

        from loky.backend import get_context
        from loky.backend import resource_tracker as loky_tracker

        # The worker inherits a blocked Ctrl-C for its start. Starting a tracker would unblock it.
        resource_tracker.ensure_running()
        loky_tracker.ensure_running()
        self.connection, theirs = Pipe()
        self.process = get_context("loky").Process(target=_serve, args=(theirs, os.getpid()))
        self.has_started = False
        self._function = b""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with theirs:
                self.process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def send(self, function: bytes, job: bytes) -> None:
        with suppress(ConnectionError):  # `receive` reports the death.
            self.connection.send_bytes(b"" if function is self._function else function)
            self.connection.send_bytes(job)
        self._function = function

    def receive(self) -> bytes | None:
        """The reply, if it has come. Raises `EOFError` if none ever will."""
        alive = self.process.is_alive()
        try:
            while self.connection.poll():
                if reply := self.connection.recv_bytes():
                    return reply
                self.has_started = True
        except OSError as error:
            raise EOFError from error
        if not alive:
            raise EOFError
        return None

    def end(self, patience: float = 0) -> int:
        """Its exit code."""
        self.connection.close()
        if patience > 0:
            self.process.join(patience)
        if self.process.is_alive():
            _kill_with_children(self.process.pid)
        self.process.join()
        return int(self.process.exitcode)


class _Local(Workers):
    def __init__(self, count: int) -> None:
        self._count = count
        self._idle: list[_Process] = []
        self._busy: dict[_Process, _Packed] = {}

    @property
    def count(self) -> int:
        return self._count

    def map_unordered(
        self, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Outcomes[Result]:
        self._drop_busy()
        busy = self._busy = {}
        packed, waiting = _sendable(function), _packed_jobs(jobs)
        again: deque[_Packed] = deque()
        kills: Counter[int] = Counter()
        try:
            while True:
                given = []
                while len(busy) < self._count and (
                    job := again.popleft() if again else next(waiting, None)
                ):
                    given.append(self._free_process())
                    busy[given[-1]] = job
                for process in given:
                    process.send(packed, busy[process][1])
                if not busy:
                    return
                wait([process.connection for process in busy], _POLL)
                for process, job in list(busy.items()):
                    try:
                        reply = process.receive()
                    except EOFError:
                        code = process.end(_POLL)
                        del busy[process]
                        kills[job[0]] += 1
                        if code in _OUTSIDE and kills[job[0]] < _MOST_KILLS:
                            again.append(job)
                        elif process.has_started:
                            yield job[0], Failure(_DIED, _ending(code))
                        else:
                            message = f"a worker could not start: {_ending(code)}"
                            raise ChildProcessError(message) from None
                        continue
                    if reply:
                        self._idle.append(process)
                        del busy[process]
                        yield job[0], _unpacked(reply)
        finally:
            if busy is self._busy:
                self._drop_busy()

    def _free_process(self) -> _Process:
        while self._idle:
            if (process := self._idle.pop()).process.is_alive():
                return process
            process.end()
        return _Process()

    def _drop_busy(self) -> None:
        while self._busy:
            self._busy.popitem()[0].end()

    def close(self) -> None:
        self._drop_busy()
        for process in self._idle:
            process.connection.close()
        deadline = time.monotonic() + _POLL
        while self._idle:
            self._idle.pop().end(deadline - time.monotonic())


def _ending(code: int) -> str:
    return f"exit code {code}" if code >= 0 else f"signal {-code}, {signal.strsignal(-code)}"


class _Cluster(Workers):
    def __init__(self, client: Any) -> None:
        self._client = client

    @property
    def count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def map_unordered(
        self, function: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Outcomes[Result]:
        # As a task, unlike scattered data, the function outlives the workers that hold it.
        packed = self._submit(bytes, _sendable(function))
        suspects: list[_Packed] = []
        with closing(self._replies(packed, _packed_jobs(jobs))) as replies:
            for job, reply in replies:
                if reply is None:
                    suspects.append(job)
                else:
                    yield job[0], _unpacked(reply)
        # Dask blames every task that a dead worker held, so each gets another chance alone.
        for job in suspects:
            [(_, reply)] = self._replies(packed, iter([job]))
            crash = Failure(_DIED, "Every Dask worker that ran it died.")
            yield job[0], crash if reply is None else _unpacked(reply)

    def _submit(self, function: Callable[..., bytes], *arguments: object) -> Any:
        return self._client.submit(function, *arguments, key=f"thew-{secrets.token_hex(16)}")

    def _replies(
        self, function: Any, waiting: Iterator[_Packed]
    ) -> Generator[tuple[_Packed, bytes | None], None, None]:
        """The reply is None for a job that Dask gave up on, because its workers died."""
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        running: dict[Any, _Packed] = {}
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        room, counted = 0, -_POLL
        try:
            while True:
                if time.monotonic() > counted + _POLL:
                    room, counted = self.count, time.monotonic()
                for job in islice(waiting, max(room - len(running), 0)):
                    future = self._submit(_attempt_packed, function, job[1])
                    running[future] = job
                    future.add_done_callback(done.put)
                if not running:
                    return
                try:
                    future = done.get(timeout=_POLL)
                    reply = future.result(timeout=_POLL * 25)
                except queue.Empty:
                    continue
                except TimeoutError:  # Its worker died with the reply, and Dask runs it again.
                    future.add_done_callback(done.put)
                    continue
                except KilledWorker:
                    reply = None
                except CancelledError as error:
                    raise ConnectionError(f"the Dask scheduler dropped the work: {error}") from None
                yield running.pop(future), reply
                future.release()
        finally:
            for future in running:
                future.release()


@contextmanager
def open_workers(workers: object = None) -> Iterator[Workers]:
    """`workers` is a number of processes, a Dask client or a Dask scheduler's address.

    None is a process for each core that this one may use, and 1 is this process itself. Processes
    start when they are first needed.
    """
    if workers is None or (isinstance(workers, Integral) and not isinstance(workers, bool)):
        if workers == 1:
            yield _Serial()
            return
        from loky import cpu_count

        count = cpu_count() if workers is None else int(workers)
        if count < 1:
            raise ValueError(f"workers must be at least 1, not {count}; leave it out for all cores")
        with closing(_Local(count)) as local:
            yield local
    elif isinstance(workers, str) and ":" in workers:
        require("dask", "A scheduler's address")
        from distributed import Client

        try:
            client = Client(workers, timeout=_CONNECT_TIMEOUT, set_as_default=False)
        except OSError as error:
            raise ConnectionError(f"no Dask scheduler answers at {workers}") from error
        except ValueError as error:
            raise ValueError(f"workers: {workers!r} is not an address: {error}") from None
        with closing(client):
            yield _Cluster(client)
    elif isinstance(workers, getattr(sys.modules.get("distributed"), "Client", ())):
        if (status := getattr(workers, "status", None)) != "running":
            raise ValueError(f"workers: the Dask client is {status}")
        yield _Cluster(workers)
    else:
        raise TypeError(
            "workers must be a whole number, a Dask client or a scheduler's address "
            f"such as 'tcp://host:8786', not {workers!r}"
        )


def workers_argument(text: str) -> int | str:
    """The value of a `--workers` option."""
    try:
        return int(text)
    except ValueError:
        return text


def progress_bar(total: int, unit: str, show: bool = True, done: int = 0) -> "tqdm[NoReturn]":
    """A bar for a terminal or a notebook. Use it in a `with`, and call `update()`."""
    from tqdm.auto import tqdm

    return tqdm(total=total, initial=done, unit=unit, disable=not show, dynamic_ncols=True)
