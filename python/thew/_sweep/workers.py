"""Runs one function over many jobs: in this process, in others beside it, or on a Dask cluster.

Wherever a job runs, it is alone in its process, on a fresh copy of the function and its globals.
"""

import os
import pickle
import queue
import secrets
import signal
import subprocess
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from multiprocessing.connection import Connection, Pipe, wait
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from thew._base.extras import require
from thew._base.user_code import describe
from thew._sweep.definition import thew_digest
from thew._sweep.opened import Files, file_digests, noting_files
from thew._sweep.packing import Packed, pack, pack_to_send, unpacked

if TYPE_CHECKING:
    from tqdm import tqdm

Job = TypeVar("Job")

#: Signals that come from outside a job: from a user, a batch system or a shortage of memory.
_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGHUP)
_MOST_KILLS = 3
_POLL = 0.2
_CONNECT_TIMEOUT = 10
#: Jobs that a Dask scheduler holds beyond those that run. An adaptive cluster grows by their count.
_QUEUED = 1000
_DIED = "Crash: the process died while it ran this"


class Outcome(NamedTuple):
    #: What the job returned, unless it failed.
    text: str = "{}"
    #: The same wherever it ran.
    error: str | None = None
    #: The traceback, or how the process ended.
    detail: str | None = None
    files: Files | None = None


Outcomes: TypeAlias = Generator[tuple[int, Outcome], None, None]
_Numbered: TypeAlias = tuple[int, bytes]


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _attempt(function: Packed, job: Packed) -> Outcome:
    with ExitStack() as stack:
        files = stack.enter_context(noting_files())
        try:
            work, argument = stack.enter_context(unpacked(function, job))
        except Exception as error:
            raise ImportError(f"a worker cannot load its work: {describe(error)}") from error
        try:
            return Outcome(work(argument), files=files)
        except (Exception, SystemExit) as error:
            failure = error
    detail = "".join(traceback.format_exception(failure))
    return Outcome(error=_storable(describe(failure)), detail=_storable(detail), files=files)


class Workers(ABC):
    """Made by `open_workers`. It serves any number of calls, one at a time."""

    @abstractmethod
    def map_unordered(self, function: Callable[[Job], str], jobs: Iterable[Job]) -> Outcomes:
        """Yield each job's index, with its outcome, as it finishes.

        Closing the generator drops the jobs that are running.
        """

    def file_digests(self, paths: list[str]) -> Files:
        """As a job would find them."""
        return file_digests(paths)


class _Serial(Workers):
    def map_unordered(self, function: Callable[[Job], str], jobs: Iterable[Job]) -> Outcomes:
        packed = pack(function)
        for index, job in enumerate(jobs):
            yield index, _attempt(packed, pack(job))


def _end_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def serve(descriptor: int, lifeline: int) -> None:
    """A worker's process. It ends, with all that it has started, however its parent does."""
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    function = b""
    with Connection(descriptor) as connection, suppress(EOFError, ConnectionError):
        connection.send(thew_digest())
        while True:
            function = connection.recv_bytes() or function
            job = connection.recv_bytes()
            try:
                reply: object = _attempt(Packed(function), Packed(job))
            except (ImportError, KeyboardInterrupt) as error:
                reply = type(error)(*error.args)
            sys.stdout.flush()
            connection.send(reply)


class _Process:
    """One local worker. Each has a pipe of its own, so a death is laid to the right job."""

    def __init__(self, thew: str) -> None:
        self.connection, theirs = Pipe()
        watched, self._lifeline = Pipe(duplex=False)
        ends = theirs.fileno(), watched.fileno()
        start = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import serve; serve{ends}"
        flags = ["-S"] * sys.flags.no_site + ["-B"] * sys.dont_write_bytecode
        with theirs, watched:
            # In a group of its own it gets no Ctrl-C, and can be ended with all that it starts.
            self.process = subprocess.Popen(
                [sys.executable, *flags, "-c", start],
                stdin=subprocess.DEVNULL,
                pass_fds=ends,
                process_group=0,
            )
        self.has_started = False
        self._thew = thew
        self._function = b""

    def send(self, function: bytes, job: bytes) -> None:
        with suppress(ConnectionError):  # `receive` reports the death.
            self.connection.send_bytes(b"" if function == self._function else function)
            self.connection.send_bytes(job)
        self._function = function

    def receive(self) -> Outcome | None:
        """The reply, if it has come. Raises `EOFError` if none ever will."""
        alive = self.process.poll() is None
        while self.connection.poll():
            try:
                reply = self.connection.recv()
            except (OSError, pickle.UnpicklingError) as error:
                raise EOFError from error
            if isinstance(reply, Outcome):
                return reply
            if isinstance(reply, BaseException):
                raise reply
            if reply != self._thew:
                raise ImportError(
                    "a worker has another Thew or Python than this process. Install the same on "
                    "both, or if Thew has been changed since it was imported, start Python again"
                )
            self.has_started = True
        if not alive:
            raise EOFError
        return None

    def end(self, patience: float = 0) -> int:
        """Its exit code."""
        self.connection.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(patience, 0))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self._lifeline.close()
        return self.process.wait()


class _Local(Workers):
    def __init__(self, count: int, thew: str) -> None:
        self._count = count
        self._thew = thew
        self._idle: list[_Process] = []
        self._busy: dict[_Process, _Numbered] = {}

    def map_unordered(self, function: Callable[[Job], str], jobs: Iterable[Job]) -> Outcomes:
        return self.map_packed(pack_to_send(function), enumerate(map(pack_to_send, jobs)))

    def map_packed(self, function: bytes, waiting: Iterator[_Numbered]) -> Outcomes:
        self._drop_busy()
        busy = self._busy = {}
        again: deque[_Numbered] = deque()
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
                    process.send(function, busy[process][1])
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
                            yield job[0], Outcome(error=_DIED, detail=_ending(code))
                        else:
                            message = f"a worker could not start: {_ending(code)}"
                            raise ChildProcessError(message) from None
                        continue
                    if reply:
                        self._idle.append(process)
                        del busy[process]
                        yield job[0], reply
        finally:
            if busy is self._busy:
                self._drop_busy()

    def _free_process(self) -> _Process:
        while self._idle:
            if (process := self._idle.pop()).process.poll() is None:
                return process
            process.end()
        return _Process(self._thew)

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


#: On a Dask worker: for each client's call of `open_workers`, the processes that are free.
_spare: dict[str, list[_Local]] = {}


def _attempt_apart(client: str, thew: str, function: bytes, job: bytes) -> Outcome:
    """A Dask worker's threads would share its generators and modules, so a process runs the job."""
    spare = _spare.setdefault(client, [])
    try:
        local = spare.pop()
    except IndexError:
        local = _Local(1, thew)
    [(_, outcome)] = local.map_packed(function, iter([(0, job)]))
    spare.append(local)
    if client not in _spare:
        local.close()
    return outcome


def _end_spare(client: str) -> None:
    for local in _spare.pop(client, []):
        local.close()


class _Cluster(Workers):
    def __init__(self, client: Any) -> None:
        self._client = client
        self._name = secrets.token_hex(16)
        self._thew = thew_digest()

    def file_digests(self, paths: list[str]) -> Files:
        return dict(self._submit("files", file_digests, paths).result()) if paths else {}

    def map_unordered(self, function: Callable[[Job], str], jobs: Iterable[Job]) -> Outcomes:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        # As a task, unlike scattered data, the function outlives the workers that hold it.
        packed = self._submit("work", bytes, pack_to_send(function))
        waiting = enumerate(map(pack_to_send, jobs))
        running: dict[Any, _Numbered] = {}
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        kills: Counter[int] = Counter()

        def start(job: _Numbered) -> None:
            future = self._submit("trial", _attempt_apart, self._name, self._thew, packed, job[1])
            running[future] = job
            future.add_done_callback(done.put)

        room, counted = 0, -_POLL
        try:
            while True:
                if time.monotonic() > counted + _POLL:
                    room, counted = sum(self._client.nthreads().values()), time.monotonic()
                for job in islice(waiting, max(room + _QUEUED - len(running), 0)):
                    start(job)
                if not running:
                    return
                try:
                    future = done.get(timeout=_POLL)
                    outcome = future.result(timeout=_POLL * 25)
                except queue.Empty:
                    continue
                except TimeoutError:  # Its worker died with the reply, and Dask runs it again.
                    future.add_done_callback(done.put)
                    continue
                except KilledWorker:  # Dask blames every task that a dead worker held.
                    kills[running[future][0]] += 1
                    if kills[running[future][0]] < _MOST_KILLS:
                        start(running.pop(future))
                        continue
                    outcome = Outcome(error=_DIED, detail="Every Dask worker that ran it died.")
                except CancelledError as error:
                    raise ConnectionError(f"the Dask scheduler dropped the work: {error}") from None
                yield running.pop(future)[0], outcome
                future.release()
        finally:
            for future in running:
                future.release()

    def close(self) -> None:
        with suppress(Exception):  # They end with their workers in any case.
            self._client.run(_end_spare, self._name, on_error="ignore")

    def _submit(self, kind: str, function: Callable[..., object], *arguments: object) -> Any:
        key = f"thew_{kind}-{secrets.token_hex(16)}"
        return self._client.submit(function, *arguments, key=key)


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
        with closing(_Local(count, thew_digest())) as local:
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
        with closing(client), closing(_Cluster(client)) as cluster:
            yield cluster
    elif isinstance(workers, getattr(sys.modules.get("distributed"), "Client", ())):
        if (status := getattr(workers, "status", None)) != "running":
            raise ValueError(f"workers: the Dask client is {status}")
        with closing(_Cluster(workers)) as cluster:
            yield cluster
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
