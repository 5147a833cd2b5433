"""Gives the tests a project whose command is enumlint.exe."""

import io
import os
import pickle
import subprocess
import threading
import zipfile
from functools import partial
from pathlib import Path

import pytest
from editor import Editor, new_editor_on
from pygls.uris import to_fs_path
from support import Project

PYTHON = Path(os.environ["WINDOWS_PYTHON"])
LONGEST_RUN_SECONDS = 300


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def on_linux(text):
    return text[2:].replace("\\", "/") if text.upper().startswith("Z:\\") else text


def make_program(name, script):
    """As pip does for a console script."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("__main__.py", script)
    launcher = (PYTHON / "Lib/site-packages/distlib/t64.exe").read_bytes()
    first_line = f'#!"{on_windows(PYTHON / "python.exe")}"\n'.encode()
    (PYTHON / name).write_bytes(launcher + first_line + archive.getvalue())


def answer_git_calls(folder, stop):
    while not stop.wait(0.02):
        for request in folder.glob("*.request"):
            arguments, cwd, given = pickle.loads(request.read_bytes())
            done = subprocess.run(
                ["git", *map(on_linux, arguments)],
                cwd=on_linux(cwd),
                input=given,
                capture_output=True,
            )
            request.write_bytes(pickle.dumps((done.returncode, done.stdout, done.stderr)))
            request.rename(request.with_suffix(".reply"))


@pytest.fixture(scope="session")
def running_wine():
    """Otherwise each run would start Wine's services, which hold its output open for seconds."""
    command = ["wine", PYTHON / "python.exe", "-uc", "import sys; print('up'); sys.stdin.read()"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as keeper:
        assert keeper.stdout.readline().strip() == b"up", keeper.stderr.read()
        yield


@pytest.fixture(scope="session")
def environment(running_wine, tmp_path_factory):
    make_program(
        "enumlint.exe", "from enumlint.__main__ import main\nif __name__ == '__main__': main()\n"
    )
    make_program("git.exe", Path(__file__).with_name("git_relay.py").read_text())
    folder, stop = tmp_path_factory.mktemp("relay"), threading.Event()
    threading.Thread(target=answer_git_calls, args=(folder, stop), daemon=True).start()
    yield {**os.environ, "WINEPATH": on_windows(PYTHON), "RELAY_FOLDER": on_windows(folder)}
    stop.set()


class WindowsProject(Project):
    def __init__(self, root, environment):
        super().__init__(root)
        self._environment = environment

    def run(self, *arguments, stdin=""):
        done = subprocess.run(
            ["wine", PYTHON / "enumlint.exe", *arguments],
            cwd=self.root,
            env=self._environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LONGEST_RUN_SECONDS,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert "is a bug" not in done.stdout + done.stderr, done.stdout + done.stderr
        return done


@pytest.fixture
def project(tmp_path, environment):
    root = tmp_path / "a project"
    root.mkdir()
    return WindowsProject(root, environment)


class WindowsEditor(Editor):
    command = ("wine", str(PYTHON / "enumlint.exe"))

    def _uri(self, path):
        """As VS Code writes it."""
        return path.as_uri().replace("file://", "file:///z%3A")

    def _name(self, uri):
        return os.path.relpath(to_fs_path(uri)[len("z:") :], self.folder)


@pytest.fixture
def open_editor(environment):
    WindowsEditor.environment = environment
    return partial(new_editor_on, kind=WindowsEditor)
