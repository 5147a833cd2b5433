"""Runs git, for questions only. It never fetches, and runs no program that a repository names."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

_SAFE = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_NO_FETCH = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# A hook is given these for its own repository, and they would mislead git in a submodule.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")


def _program() -> str:
    """Windows would look in the working directory first, which is the repository's."""
    if sys.platform != "win32":
        return "git"
    places = (os.path.join(each.strip('"'), "git.exe") for each in os.get_exec_path())
    return next((each for each in places if os.path.isabs(each) and os.path.isfile(each)), "")


class Git(NamedTuple):
    folder: Path
    is_nested: bool = False

    def run(self, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        """If git is not installed, it fails as it does outside a repository."""
        misleading = self._misleading_variables()
        env = {
            name: value for name, value in os.environ.items() if name not in misleading
        } | _NO_FETCH
        command = [_program(), *_SAFE, *arguments]
        try:
            return subprocess.run(
                command, cwd=self.folder, input=given, capture_output=True, env=env
            )
        except OSError:
            return subprocess.CompletedProcess(command, 1, b"", b"git is not installed")

    def _misleading_variables(self) -> tuple[str, ...]:
        if self.is_nested:
            return _OF_ONE_REPOSITORY
        # A hook in a linked worktree is given GIT_DIR alone, which makes any folder the top.
        is_below_top = not (self.folder / ".git").exists() and any(
            (each / ".git").exists() for each in self.folder.parents
        )
        return ("GIT_DIR",) if is_below_top and "GIT_WORK_TREE" not in os.environ else ()

    def answer(self, *arguments: str) -> str:
        """Nothing if it fails."""
        done = self.run(*arguments)
        return "" if done.returncode else os.fsdecode(done.stdout).strip()

    def names(self, *arguments: str) -> list[str]:
        return [name for name in os.fsdecode(self.run(*arguments).stdout).split("\0") if name]

    def below(self, folder: str) -> "Git":
        return Git(self.folder / folder, is_nested=True)
