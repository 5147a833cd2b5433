"""Runs the real entry point in a fork of this process, which has already imported it.

Starting Python and loading libclang would take most of each test's time.
"""

import gc
import io
import os
import subprocess
import sys
import tempfile
import traceback
from contextlib import ExitStack
from functools import cache

from enumlint.__main__ import main


@cache
def _import_everything():
    import enumlint.semantics.answers
    import enumlint.workspace.keys

    enumlint.semantics.libclang.check_bindings()
    enumlint.workspace.keys.reading_digest()
    enumlint.workspace.keys.judging_digest()


def run_forked(arguments, folder, stdin):
    _import_everything()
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
