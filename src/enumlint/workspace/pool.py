"""Worker processes that can be lost one at a time: a crash or a hang costs only its job."""

import contextlib
import multiprocessing
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from multiprocessing.connection import wait
from typing import Any

from enumlint.model import limits
from enumlint.model.errors import InputError
from enumlint.model.facts import Failure
from enumlint.project.graph import Project
from enumlint.project.tree import Tree
from enumlint.semantics.unit import Job, R
from enumlint.workspace.worker import Batch, pack_each_enum_once, serve

_LARGEST_BATCH = 16
_MOST_ON_WINDOWS = 61  # it can wait for no more pipes at once
_TICK_SECONDS = 0.2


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
