"""Reads compile_commands.json, or compile_flags.txt."""

from pathlib import Path

import msgspec

from enumlint.model.errors import InputError
from enumlint.project.commands import flags_of, split_command
from enumlint.project.flags import Flags
from enumlint.project.tree import Tree

DATABASE_FILES = _FILE_NAME, _FLAGS_FILE = "compile_commands.json", "compile_flags.txt"


class _Command(msgspec.Struct):
    directory: str
    file: str
    arguments: list[str] | None = None
    command: str | None = None


class Database:
    """Commands are split on demand: a run on one file needs few of them."""

    def __init__(self, tree: Tree, build_dir: Path | None) -> None:
        self._tree = tree
        self._commands: dict[str, list[_Command]] = {}
        self._flags: dict[str, list[Flags]] = {}
        self._path = _locate(tree.root, build_dir)
        self._for_all = Flags()
        if self._path and self._path.name == _FLAGS_FILE:
            self._for_all = _load_flags(self._path, tree)
            return
        for command in _load(self._path) if self._path else ():
            file = self._folder(command) / command.file.replace("\\", "/")
            self._commands.setdefault(tree.name_of(file), []).append(command)

    def __contains__(self, name: str) -> bool:
        return name in self._commands

    def flags_for(self, name: str) -> list[Flags]:
        """Of each of its entries that differs from the others."""
        if name not in self._flags:
            read = dict.fromkeys(map(self._read, self._commands.get(name, ())))
            self._flags[name] = list(read) or [self._for_all]
        return self._flags[name]

    def _folder(self, command: _Command) -> Path:
        assert self._path
        return self._path.parent / command.directory.replace("\\", "/")

    def _read(self, command: _Command) -> Flags:
        try:
            words = command.arguments or split_command(command.command or "")
            return flags_of(words, command.file, self._folder(command), self._tree)
        except ValueError as error:
            raise InputError(f"{self._path}: the command for {command.file}: {error}") from error


def _locate(root: Path, build_dir: Path | None) -> Path | None:
    places = [root / _FILE_NAME, root / "build" / _FILE_NAME, root / _FLAGS_FILE]
    if build_dir:
        places = [build_dir, build_dir / _FILE_NAME, build_dir / _FLAGS_FILE]
    path = next((each.absolute() for each in places if each.is_file()), None)
    if build_dir and not path:
        raise InputError(f"no {_FILE_NAME} in {build_dir}")
    return path


def _load_flags(path: Path, tree: Tree) -> Flags:
    lines = tree.text(tree.name_of(path)).splitlines()
    try:
        return flags_of(["cc", *map(str.strip, lines)], "", path.parent, tree)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _load(path: Path) -> list[_Command]:
    try:
        text = path.read_text("utf-8-sig", "replace")
        commands = msgspec.json.decode(text, type=list[_Command])
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a usable compile database: {error}") from error
    for each in commands:
        if "\0" in "".join(
            [each.directory, each.file, each.command or "", *(each.arguments or ())]
        ):
            raise InputError(f"{path}: the entry for {each.file!r} holds a NUL character")
        if not each.arguments and not each.command:
            raise InputError(f"{path}: {each.file} has neither 'arguments' nor 'command'")
    return commands
