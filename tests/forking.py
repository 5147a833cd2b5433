"""Runs the real entry point in a fork of this process, which has already imported it.

Starting Python and loading libclang would take most of each test's time.
"""

import gc
import io
import os
import shutil
import subprocess
import sys
import tempfile
import traceback
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

from enumlint.__main__ import main


@cache
def _warm_up():
    """Does once what every run would do first: imports, patterns, decoders and grammars."""
    import enumlint.cli.check
    import enumlint.cli.main
    import enumlint.cli.questions  # noqa: F401
    from enumlint.copies.languages.reader import ParsedFile
    from enumlint.guard.run import run_check
    from enumlint.model.settings import Settings
    from enumlint.registry import DIALECT, GRAMMARS
    from enumlint.semantics.unit import Memory, Unit
    from enumlint.workspace.opening import open_workspace

    for grammar in GRAMMARS:
        ParsedFile(grammar, "", b"")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(
            Path(__file__).parent.parent / "fixtures/example", folder, dirs_exist_ok=True
        )
        for _ in ("empty cache", "full cache"):
            with closing(open_workspace(Path(folder).resolve(), Settings(), [folder])) as workspace:
                run_check(workspace)
                for job in workspace.survey(workspace.project.sources):
                    job.task.run(Unit(job, Memory(workspace.project, DIALECT)))


def run_forked(arguments, folder, stdin):
    _warm_up()
    gc.freeze()  # a collection in the child would copy every page of this process
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in range(3)]
        files[0].write(stdin.encode())
        files[0].seek(0)
        if not (child := os.fork()):
            os._exit(_exit_code(arguments, folder, files))
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return subprocess.CompletedProcess(arguments, code, *map(_text_of, files[1:]))


def _exit_code(arguments, folder, files):
    try:
        os.chdir(folder)
        os.environ["COLUMNS"] = ""
        for descriptor, file in enumerate(files):
            os.dup2(file.fileno(), descriptor)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0)), "utf-8")
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(io.FileIO(each, "w"), "utf-8", "backslashreplace", write_through=True)
            for each in (1, 2)
        )
        sys.argv = ["enumlint", *arguments]
        main()
    except SystemExit as ending:
        return ending.code
    except BaseException:  # nothing may return into pytest
        traceback.print_exc()
    return 99


def _text_of(file):
    file.seek(0)
    return io.TextIOWrapper(io.BytesIO(file.read()), "utf-8").read()
