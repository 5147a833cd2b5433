"""Reads a compile database, and each command as its compiler would. Nothing in it is ever run."""

import codecs
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

import msgspec
import mslex

from enumlint.model.errors import InputError
from enumlint.project.flags import Flags, read_flags
from enumlint.project.tree import Tree, UnreadableError

DATABASE_FILES = _FILE_NAME, _FLAGS_FILE = "compile_commands.json", "compile_flags.txt"
_MSVC = re.compile(r"(?:\w+-|i)?cl(?:-[\d.]+)?")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc", "buildcache")
_WINDOWS_COMMAND = re.compile(
    r'(?i)\s*(?:"?[a-z]:[/\\]|(?:\w*cache\s+)?(?:"[^"]*|\S*)'
    r'(?:\.exe|(?<![\w.+-])(?:\w+-|i)?cl(?:-[\d.]+)?)"?(?:\s|$))'
)
# Only the processors that libclang knows: it gives up on a file for any other.
_CROSS_COMPILER = re.compile(
    r"((?:aarch64|arm\w*|avr|i[3-6]86|x86_64|loongarch64|mips(?:64)?(?:el)?|msp430"
    r"|powerpc(?:64)?(?:le)?|riscv(?:32|64)|s390x|sparc(?:64)?|wasm(?:32|64))(?:-[\w.]+){0,3})"
    r"-(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\w.-]+)?"
)
_OPTIONS_FILE = ("--options-file", "-optf")  # nvcc's
_NVCC_LIST = re.compile(
    r"(-[DIU]|-isystem|--include-path|--system-include|--(?:un)?define-macro)=?(.*)"
)
_DEEPEST_RESPONSE = 8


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
            lines = tree.text(tree.name_of(self._path)).splitlines()
            self._for_all = self._read(_Command(".", "", ["cc", *map(str.strip, lines)]))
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
            line = command.command or ""
            words = command.arguments or _split(line, bool(_WINDOWS_COMMAND.match(line)))
            return flags_of(words, command.file, self._folder(command), self._tree)
        except ValueError as error:
            which = command.file and f"the command for {command.file}: "
            raise InputError(f"{self._path}: {which}{error}") from error


def _locate(root: Path, build_dir: Path | None) -> Path | None:
    places = [root / _FILE_NAME, root / "build" / _FILE_NAME, root / _FLAGS_FILE]
    if build_dir:
        places = [build_dir, build_dir / _FILE_NAME, build_dir / _FLAGS_FILE]
    path = next((each.absolute() for each in places if each.is_file()), None)
    if build_dir and not path:
        raise InputError(f"no {_FILE_NAME} in {build_dir}")
    return path


def _load(path: Path) -> list[_Command]:
    try:
        text = path.read_text("utf-8-sig", "replace")
        commands = msgspec.json.decode(text, type=list[_Command])
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a usable compile database: {error}") from error
    for each in commands:
        words = each.directory, each.file, each.command or "", *(each.arguments or ())
        if "\0" in "".join(words):
            raise InputError(f"{path}: the entry for {each.file!r} holds a NUL character")
        if not each.arguments and not each.command:
            raise InputError(f"{path}: {each.file} has neither 'arguments' nor 'command'")
    return commands


def _split(line: str, is_windows: bool) -> list[str]:
    return list(mslex.split(line, like_cmd=False, check=False)) if is_windows else shlex.split(line)


def flags_of(command: list[str], file: str, folder: Path, tree: Tree) -> Flags:
    """Raises ValueError for what no compiler could be given."""
    words = list(dropwhile(lambda word: _program(word) in _LAUNCHERS, command))
    if not words:
        return Flags()
    last = _last_word_of_compiler(words)
    compiler = _program(words[last])
    msvc = bool(_MSVC.fullmatch(compiler)) or "--driver-mode=cl" in words
    is_windows = msvc or bool(_WINDOWS_COMMAND.match(words[0]))
    arguments = list(_with_responses(words[last + 1 :], folder, tree, is_windows, ()))
    if any("\0" in each for each in arguments):
        raise ValueError("a flag holds a NUL character")
    if compiler == "nvcc":
        arguments = list(_with_lists_split(arguments))
    flags, _ = read_flags((each for each in arguments if each != file), folder, tree, msvc=msvc)
    # clang-cl and its kin take GCC's flags after /clang:.
    passed_on = [each[7:] for each in arguments if each.startswith(("/clang:", "-clang:"))]
    flags = flags.overridden_by(read_flags(passed_on, folder, tree)[0])
    return _implied_by(compiler, msvc).overridden_by(flags)


def _last_word_of_compiler(words: list[str]) -> int:
    """MSBuild leaves a compiler's path unquoted, spaces and all."""
    if words[0][1:2] != ":":
        return 0
    before_flags = takewhile(lambda word: not word.startswith(("-", "/", "@")), words)
    return next((at for at, word in enumerate(before_flags) if word.lower().endswith(".exe")), 0)


def _program(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].lower().removesuffix(".exe")


def _implied_by(compiler: str, msvc: bool) -> Flags:
    cross = _CROSS_COMPILER.fullmatch(compiler)
    target = "x86_64-pc-windows-msvc" if msvc else cross[1] if cross else ""
    arguments = (f"--target={target}",) if target else ()
    return Flags(arguments=arguments, language="c++" if "++" in compiler else "")


def _with_lists_split(arguments: Iterable[str]) -> Iterator[str]:
    """nvcc splits a flag's value at each comma that is not escaped or quoted."""
    remaining = iter(arguments)
    for argument in remaining:
        if match := _NVCC_LIST.fullmatch(argument):
            for value in re.findall(r'(?:\\,|"[^"]*"|[^,])+', match[2] or next(remaining, "")):
                yield from (match[1], value.replace("\\,", ","))
        else:
            yield argument


def _with_responses(
    arguments: Iterable[str], folder: Path, tree: Tree, is_windows: bool, within: tuple[str, ...]
) -> Iterator[str]:
    remaining = iter(arguments)
    for argument in remaining:
        name, _, value = argument.partition("=")
        if argument.startswith("@"):
            files = [argument[1:]]
        elif name in _OPTIONS_FILE:
            files = (value or next(remaining, "")).split(",")
        else:
            yield argument
            continue
        for file in files:
            path = tree.name_of(folder / file.replace("\\", "/"))
            if path not in within and len(within) < _DEEPEST_RESPONSE:
                words = _split(re.sub(r"[\r\n]", " ", _response(tree, path)), is_windows)
                yield from _with_responses(words, folder, tree, is_windows, (*within, path))


def _response(tree: Tree, name: str) -> str:
    try:
        data = tree.read(name)
    except UnreadableError:
        return ""  # builds write these as they go, and none may have run
    # MSBuild writes them as UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
