"""What runs in a worker process."""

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
from functools import cache
from multiprocessing.connection import Connection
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
from enumlint.project.tree import Edits, UnreadableError
from enumlint.registry import DIALECT
from enumlint.semantics.memory import Memory
from enumlint.semantics.unit import Job, R, Unit

_MOST_REMEMBERED = 64 * 2**20  # characters of source, so that no tree is too large for a worker
_CLANG_STACK = 8 * 2**20
_OUT_OF_MEMORY = f"it needs more than the limit of {limits.WORKER_BYTES / 10**9} GB of memory"
_packed: WeakKeyDictionary[Enum, bytes] = WeakKeyDictionary()
_unpacked: WeakValueDictionary[bytes, Enum] = WeakValueDictionary()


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
                connection.send((error or _result(job, memory), time.process_time()))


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
