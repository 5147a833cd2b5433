"""What runs in a worker process."""

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from enumlint import limits
from enumlint.errors import InputError
from enumlint.facts import Facts, Job
from enumlint.project.graph import Project
from enumlint.project.tree import STUB_SUFFIX

OUT_OF_MEMORY = f"it needs more than the limit of {limits.WORKER_BYTES // 2**30} GiB of memory"


def serve(connection: Connection, project: Project) -> None:
    _isolate()
    # Imported here, so that a run with nothing to parse never loads libclang.
    from enumlint.parse.file import read_facts
    from enumlint.parse.stubs import read_stub
    from enumlint.parse.unit import Library

    library = Library(project)
    with contextlib.suppress(EOFError, OSError):
        while True:
            job: Job = connection.recv()
            try:
                if job.goal == "summary":
                    facts = Facts(summary=project.summary(job.path))
                elif job.path.endswith(STUB_SUFFIX):
                    facts = read_stub(job.path, project.tree.read(job.path))
                else:
                    facts = read_facts(job, library)
            except InputError as error:
                connection.send(error)
                continue
            except MemoryError:
                facts = Facts(failure=OUT_OF_MEMORY)
            except Exception as error:  # a fault of ours costs this file, not the run
                facts = Facts(failure=f"enumlint failed on it, which is a bug: {error!r}")
            connection.send(facts)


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

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
