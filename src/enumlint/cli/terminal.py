"""The report's way to standard output or a file, and progress on standard error."""

import glob
import logging
import os
import select
import shutil
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from enumlint.check.analysis import Analysis
from enumlint.model import limits
from enumlint.model.errors import InputError, log
from enumlint.model.settings import Settings
from enumlint.report.view import View, printable
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Tuning, Workspace

if TYPE_CHECKING:
    from click._termui_impl import ProgressBar

_QUIET_SECONDS = 1


def read_input() -> bytes:
    if sys.stdin is None:
        raise InputError("standard input is closed, and --stdin-filename needs it")
    return sys.stdin.buffer.read(limits.FILE_BYTES + 1)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def plain_view(workspace: Workspace, output: str | None) -> View:
    """For a report that holds no findings, and is fitted to the terminal if it goes to one."""
    width = 0 if output else shutil.get_terminal_size(fallback=(0, 0)).columns
    return View(workspace.project, Analysis(), workspace.settings.absolute_paths, width)


def write_report(text: str, output: str | None) -> None:
    in_colour = not output and is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")
    if in_colour:
        click.echo(text, nl=False)
    else:
        write_bytes(click.unstyle(text).encode("utf-8", "backslashreplace"), output)


def write_bytes(data: bytes, output: str | None) -> None:
    if not output:
        if sys.stdout is None:
            raise InputError("standard output is closed; give --output FILE")
        click.echo(data, nl=False)
        return
    try:
        with open(output, "wb") as file:
            file.write(data)
    except OSError as error:
        raise InputError(f"cannot write {output}: {error.strerror}") from error


def say(message: str) -> None:
    click.echo(printable(message), err=True)


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Only a traceback has lines of its own. A break in a message comes from a file's name.
        say(f"enumlint: {record.getMessage()}")
        for line in getattr(record, "traceback", "").splitlines():
            say(f"  {line}")


@contextmanager
def workspace_for(
    root: Path, settings: Settings, paths: Sequence[str], buffers: Mapping[str, bytes] | None = None
) -> Iterator[Workspace]:
    """A workspace that tells the terminal what it does."""
    log.addHandler(_LogHandler())
    log.setLevel(logging.INFO if settings.verbose else logging.WARNING)
    if sys.platform == "win32":  # its shells leave wildcards to the program
        paths = [each for path in paths for each in _matches(path)]
    with (
        closing(_Progress()) as progress,
        closing(open_workspace(root, settings, paths, buffers, Tuning(progress))) as workspace,
    ):
        yield workspace


def _matches(path: str) -> list[str]:
    found = [] if os.path.lexists(path) else glob.glob(os.path.expanduser(path), recursive=True)
    return sorted(found) or [path]


class _Progress:
    """A bar that appears only on a terminal, and only once a run has proved to be long."""

    def __init__(self) -> None:
        self._show_from = time.monotonic() + _QUIET_SECONDS
        self._bar: ProgressBar[int] | None = None

    def __call__(self, done: int, total: int) -> None:
        _stop_if_unread()
        if self._bar is None and is_terminal(sys.stderr) and time.monotonic() > self._show_from:
            self._bar = click.progressbar(
                length=total, label="Parsing", show_pos=True, file=sys.stderr
            )
        if self._bar:
            self._bar.update(done - self._bar.pos)
            if done == total:
                self.close()

    def close(self) -> None:
        if self._bar:
            click.echo("\r\x1b[2K\x1b[?25h", nl=False, err=True)
            self._bar = None


def _stop_if_unread() -> None:
    """The report comes last, so a closed pipe would otherwise be noticed only then."""
    if sys.platform == "linux" and sys.stdout is not None:
        watch = select.poll()
        watch.register(1, select.POLLERR)
        if watch.poll(0):
            raise BrokenPipeError
