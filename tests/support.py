"""Runs the real command on a scratch project."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest
from forking import run_forked

from enumlint.model.settings import Settings
from enumlint.workspace.opening import open_workspace
from enumlint.workspace.workspace import Tuning

REPOSITORY = Path(__file__).parent.parent
FIXTURES = REPOSITORY / "fixtures"
COMMAND = [sys.executable, "-m", "enumlint"]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]

DAY = "enum class Day { Fri, Sat, Sun };\n"


def name_switch(*days, function="name"):
    cases = "".join(f'    case Day::{day}: return "{day}";\n' for day in days)
    body = f'  switch (d) {{\n{cases}    default: return "?";\n  }}\n'
    return f"const char* {function}(Day d) {{\n{body}}}\n"


LACKS_SUN = DAY + name_switch("Fri", "Sat")


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def copy(self, fixture):
        shutil.copytree(FIXTURES / fixture, self.root, dirs_exist_ok=True)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments, cwd=".", env=None, stdin=""):
        command, folder = [*COMMAND, *map(str, arguments)], self.root / cwd
        if env or sys.platform != "linux":  # some variables are read only at start-up
            variables = {**os.environ, "COLUMNS": "", **(env or {})}
            done = subprocess.run(
                command,
                cwd=folder,
                env=variables,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
            )
        else:
            done = run_forked(command[len(COMMAND) :], folder, stdin)
        assert "Traceback" not in done.stderr, done.stderr
        assert "is a bug" not in done.stdout + done.stderr
        return done

    def report(self, *arguments, **options):
        done = self.run("check", "--format=json", *arguments, **options)
        assert done.returncode < 2, done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == bool(report["findings"])
        return report

    def findings(self, *arguments, **options):
        """Each as "path rule NAME ..."."""
        found = self.report(*arguments, **options)["findings"]
        return [" ".join([each["path"], each["rule"], *each["enumerators"]]) for each in found]

    def error(self, *arguments, **options):
        """The one line that a refused run prints."""
        done = self.run(*arguments, **options)
        assert (done.returncode, done.stdout) == (2, "")
        (line,) = done.stderr.splitlines()
        return line

    @contextmanager
    def workspace(self, settings=None, **tuning):
        """For what the command line cannot ask for."""
        settings = settings or Settings(no_cache=True)
        opened = open_workspace(self.root, settings, [str(self.root)], tuning=Tuning(**tuning))
        with closing(opened):
            yield opened

    def git(self, *arguments):
        return subprocess.run(
            [*GIT, *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=change")
        return self


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {tools}")


def is_running(pid):
    """A process shows as a zombie before its other threads have ended. Needs Linux."""
    try:
        is_zombie = psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        return not is_zombie or len(os.listdir(f"/proc/{pid}/task")) > 1
    except (OSError, psutil.NoSuchProcess):
        return False


def end_soon(pids):
    for _ in range(500):
        if not any(map(is_running, pids)):
            return True
        time.sleep(0.02)
    return False
