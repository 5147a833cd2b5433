"""Worker processes that can be lost one at a time: a crash or a hang costs only its job."""

import contextlib
import copyreg
import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

from msgspec.structs import astuple

from enumlint.model import limits
from enumlint.model.enums import Enum, shared
from enumlint.model.errors import InputError
from enumlint.model.facts import Failure
from enumlint.model.limits import LimitError, ParserError
from enumlint.project.graph import Project
from enumlint.project.tree import Edits, Tree, UnreadableError
from enumlint.registry import DIALECT
from enumlint.semantics.unit import Job, Memory, R, Unit

_MOST_REMEMBERED = 64 * 2**20  # characters of source, so that no tree is too large for a worker
_CLANG_STACK = 8 * 2**20
_OUT_OF_MEMORY = f"it needs more than the limit of {limits.WORKER_BYTES / 10**9} GB of memory"
_packed: WeakKeyDictionary[Enum, bytes] = WeakKeyDictionary()
_unpacked: WeakValueDictionary[bytes, Enum] = WeakValueDictionary()
_LARGEST_BATCH = 16
_MOST_ON_WINDOWS = 61  # it can wait for no more pipes at once
_TICK_SECONDS = 0.2


class Batch(NamedTuple):
    jobs: list[Job[Any]]
    edits: Edits | None  # None where they are those of the last batch
    contents: dict[str, bytes]  # read since then: the bytes that the jobs' keys were made from


def serve(connection: Connection, project: Project) -> None:
    """For each job of each batch, it sends the result and all the CPU time that it has used."""
    _isolate()
    pack_each_enum_once()
    memory = Memory(project, DIALECT)
    with contextlib.suppress(EOFError, OSError):
        while True:
            batch: Batch = connection.recv()
            project.set_contents(batch.contents)
            if batch.edits is not None:
                project.set_edits(batch.edits)
            for job in batch.jobs:
                if memory.size > _MOST_REMEMBERED:
                    memory = Memory(project, DIALECT)
                    gc.collect()
                error = _load_clang() if job.reads_includes else None
                answer = error or _result(job, memory), time.process_time()
                connection.send_bytes(pickle.dumps(answer))  # `send` sets up a pickler anew


@cache
def _load_clang() -> InputError | None:
    try:
        from enumlint.semantics import answers, libclang  # noqa: F401

        libclang.check_bindings()
    except Exception as error:  # no file is to blame, so this ends the run
        return InputError(f"cannot load the parser ({error}); {_remedy()}")
    return None


def _result(job: Job[R], memory: Memory) -> R | Failure:
    try:
        return job.task.run(Unit(job, memory))
    except ParserError as error:
        return Failure(str(error), may_be_memory=True)
    except (LimitError, UnreadableError) as error:
        return Failure(str(error))
    except MemoryError:
        return Failure(_OUT_OF_MEMORY, may_be_memory=True)
    except Exception as error:  # a fault of ours costs this file, not the run
        return Failure(f"enumlint failed on it, which is a bug: {error!r}", traceback.format_exc())


def _remedy() -> str:
    from importlib import metadata  # slow to import

    installed = {str(each.name).lower() for each in metadata.distributions()}
    if rivals := " ".join(sorted(installed & {"clang", "libclang"})):
        return (
            f"the package {rivals} overwrites files of libclang-ng, so give enumlint an "
            f"environment of its own, or run `pip uninstall {rivals}` and reinstall libclang-ng"
        )
    return "another module called clang may be in the way; if not, reinstall libclang-ng"


def _isolate() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers itself
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)  # libclang prints its crashes
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(100_000)
    if sys.platform == "linux":
        import resource

        # libclang starts a thread for each parse, only to be sure of a stack of this size.
        if resource.getrlimit(resource.RLIMIT_STACK)[0] >= _CLANG_STACK:
            os.environ["LIBCLANG_NOTHREADS"] = "1"
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # What was inherited is shared with the parent, and grows with the tree.
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        most = inherited + limits.WORKER_BYTES
        with contextlib.suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def pack_each_enum_once() -> None:
    copyreg.pickle(Enum, _pack)


def _pack(enum: Enum) -> tuple[Any, tuple[bytes]]:
    if enum not in _packed:
        _packed[enum] = pickle.dumps(astuple(enum))
    return _unpack, (_packed[enum],)


def _unpack(data: bytes) -> Enum:
    if (enum := _unpacked.get(data)) is None:
        enum = _unpacked[data] = shared(Enum(*pickle.loads(data)))
    return enum


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Python would swallow a Ctrl-C that came during its hooks for a fork."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


class _Worker:
    def __init__(self, project: Project) -> None:
        if sys.platform == "linux":
            context = multiprocessing.get_context("fork")  # it shares the project at no cost
        else:
            context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs, project), daemon=True)
        with _interrupts_held():
            self.process.start()
        theirs.close()
        self.jobs: deque[Job[Any]] = deque()
        self.is_fresh = True
        self._started = self._cpu_at_start = 0.0  # of its present job
        self._edits, self._files_read = project.tree.edits, len(project.tree.contents)

    def start_on(self, jobs: list[Job[Any]], tree: Tree) -> None:
        """Only an idle worker is sent anything. A busy one may itself be blocked in sending."""
        self.jobs.extend(jobs)
        edits = None if tree.edits is self._edits else tree.edits
        unsent = islice(reversed(tree.contents.items()), len(tree.contents) - self._files_read)
        with contextlib.suppress(OSError):  # it has died, which collecting will find
            self.connection.send(Batch(jobs, edits, dict(unsent)))
        self._edits, self._files_read = tree.edits, len(tree.contents)
        self._started = time.monotonic()

    def receive(self) -> Any:
        try:
            result, self._cpu_at_start = self.connection.recv()
        except (EOFError, OSError):
            self.process.join()
            return Failure(_cause_of_death(self.process.exitcode or 0), may_be_memory=True)
        self._started = time.monotonic()
        return result

    def overrun(self, seconds: float) -> Failure | None:
        waited, patience = time.monotonic() - self._started, seconds * limits.CLOCK_FACTOR
        if waited > seconds and self._cpu_seconds() - self._cpu_at_start > seconds:
            return Failure(f"parsing it takes over the limit of {seconds:g} seconds")
        if waited > patience:
            return Failure(f"parsing it has not ended after {patience:g} seconds on the clock")
        return None

    def _cpu_seconds(self) -> float:
        import psutil  # slow to import, and few runs get this far

        try:
            return float(sum(psutil.Process(self.process.pid).cpu_times()[:2]))
        except psutil.Error:  # it has just died, which receiving will find
            return 0

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


class Pool:
    def __init__(self, project: Project, size: int, seconds_per_job: float) -> None:
        pack_each_enum_once()
        self._project = project
        self._size = min(size, _MOST_ON_WINDOWS) if sys.platform == "win32" else size
        self._seconds = seconds_per_job
        self._workers: list[_Worker] = []

    def close(self) -> None:
        while self._workers:
            self._workers.pop().stop()

    def run(
        self,
        jobs: Iterable[Job[R]],
        on_tick: Callable[[], None] = lambda: None,
        is_stale: Callable[[], bool] = lambda: False,
    ) -> Iterator[tuple[Job[R], R | Failure]]:
        """Each job with its result, in the order that they finish. Once stale, none is begun."""
        # One may have died while idle, or still be at work for a run that was abandoned.
        for worker in [each for each in self._workers if each.jobs or not each.process.is_alive()]:
            worker.stop()
            self._workers.remove(worker)
        waiting = deque(jobs)
        while waiting or any(worker.jobs for worker in self._workers):
            if is_stale():
                waiting.clear()
            self._hand_out(waiting)
            if not (busy := [worker for worker in self._workers if worker.jobs]):
                break
            ready = wait([worker.connection for worker in busy], _TICK_SECONDS)
            on_tick()
            for worker in busy:
                is_ready = worker.connection in ready
                result = worker.receive() if is_ready else worker.overrun(self._seconds)
                if isinstance(result, InputError):
                    raise result
                if result is None:
                    continue
                job = worker.jobs.popleft()
                if isinstance(result, Failure):  # libclang may have leaked or be in a bad state
                    worker.stop()
                    self._workers.remove(worker)
                    waiting.extendleft(worker.jobs)
                    if result.may_be_memory and not worker.is_fresh:
                        self._workers.append(_Worker(self._project))
                        self._workers[-1].start_on([job], self._project.tree)
                        continue
                worker.is_fresh = False
                yield job, result

    def _hand_out(self, waiting: deque[Job[Any]]) -> None:
        idle = [worker for worker in self._workers if not worker.jobs]
        while len(self._workers) < self._size and len(idle) < len(waiting):
            self._workers.append(_Worker(self._project))
            idle.append(self._workers[-1])
        for worker in idle[: len(waiting)]:
            # Batches shrink towards the end, so that the workers finish together.
            size = min(_LARGEST_BATCH, 1 + len(waiting) // (8 * self._size))
            # Jobs come sorted by path, so workers at opposite ends read fewer of the same headers.
            take = waiting.pop if self._workers.index(worker) % 2 else waiting.popleft
            worker.start_on([take() for _ in range(size)], self._project.tree)


def _cause_of_death(exit_code: int) -> str:
    how = signal.strsignal(-exit_code) if exit_code < 0 else f"exit code {exit_code}"
    return f"it crashed the parser or exhausted its memory ({how})"
