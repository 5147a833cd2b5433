"""Finds the file that an #include means, with or without include paths."""

import os
import posixpath
import re
import sysconfig
from collections.abc import Iterator
from typing import NamedTuple

from enumlint.model.groups import grouped
from enumlint.project.flags import QUOTED_ONLY
from enumlint.project.tree import Tree, is_under

_STANDARD_HEADER = re.compile(
    r"[<\"][a-z_]+[>\"]"
    r"|<(?:assert|complex|ctype|errno|fenv|float|inttypes|iso646|limits|locale|math|setjmp|signal"
    r"|std[a-z]+|string|tgmath|threads|time|uchar|wchar|wctype|unistd|fcntl|pthread)\.h>"
)
_LEADING_DOTS = re.compile(r"^(?:\.\.?/)+")
_STAND_IN_FOLDER = re.compile(r"(?:^|/)(?:tests?|mocks?|stubs?|examples?)/")
_SYSTEM_FOLDERS = (
    "/usr/local/include",
    f"/usr/include/{sysconfig.get_config_var('MULTIARCH') or '.'}",
    "/usr/include",
    "/opt/homebrew/include",
    "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/include",
)


def is_standard(header: str) -> bool:
    """Whether a header, written with its delimiters, is one that every compiler has."""
    return bool(_STANDARD_HEADER.fullmatch(header))


def is_stand_in(name: str) -> bool:
    """Whether a file may be a test's imitation of the real one."""
    return bool(_STAND_IN_FOLDER.search(name))


def header_stem(path: str) -> str:
    """An #include can lead only to a file with the same stem."""
    return path.replace("\\", "/").rpartition("/")[2].partition(".")[0].lower()


class HeaderSearch(NamedTuple):
    """Further places to look for a header, which are tried only for sites that need them."""

    use_system: bool = False
    sysroot: str = ""  # where the system is, if not here
    drop_prefixes: bool = False  # "lib/a.h" may mean a.h, if the build puts it under lib/


USUAL_SEARCH = HeaderSearch()


class Resolver:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._real_names = _through_links(tree)
        names = (*tree.files, *self._real_names)
        self._by_file_name = grouped((name.rpartition("/")[2].lower(), name) for name in names)
        self._nearest: dict[str, dict[str, str]] = {}
        self._found: dict[tuple[str, str], str | None] = {}

    def resolve(
        self, header: str, includer: str, include_dirs: tuple[str, ...], search: HeaderSearch
    ) -> str | None:
        if header[:1] not in ('"', "<") or len(header) < 3:
            return None
        found = self._candidates(header, includer, include_dirs, search)
        return next((each for each in found if each and each != includer), None)

    def _candidates(
        self, header: str, includer: str, include_dirs: tuple[str, ...], search: HeaderSearch
    ) -> Iterator[str | None]:
        """Beside the includer, on the include path, nearest in the tree, then on the system."""
        written, folder = header[1:-1].replace("\\", "/"), includer.rpartition("/")[0]
        is_own = not includer.startswith(_SYSTEM_FOLDERS)
        for place in (QUOTED_ONLY + folder, *include_dirs):
            if header[0] == '"' or not place.startswith(QUOTED_ONLY):
                yield self._look(place.removeprefix(QUOTED_ONLY), written)
        if is_own and not is_standard(header):
            # A generated header is absent from a bare checkout, but its template is not.
            yield self._infer(written, folder) or self._infer(f"{written}.in", folder)
        for place in _system_folders(search.sysroot) if search.use_system else ():
            yield self._look(place, written)
        while search.drop_prefixes and is_own and "/" in written:
            written = written.partition("/")[2]
            yield self._infer(written, folder)

    def is_installed(self, header: str, sysroot: str) -> bool:
        written = header[1:-1].replace("\\", "/")
        found = (self._look(place, written) for place in _system_folders(sysroot))
        return is_standard(header) or any(found)

    def _look(self, folder: str, written: str) -> str | None:
        if (folder, written) not in self._found:
            self._found[folder, written] = self._tree.find(os.path.join(folder, written))
        return self._found[folder, written]

    def _infer(self, written: str, folder: str) -> str | None:
        """The file of that name that shares the most folders with the includer."""
        if written not in self._nearest:
            self._nearest[written] = self._best_by_folder(written)
        best = self._nearest[written]
        if not best:
            return None
        while folder not in best:
            folder = folder.rpartition("/")[0]
        return self._real_names.get(best[folder], best[folder])

    def _best_by_folder(self, written: str) -> dict[str, str]:
        tail = "/" + _LEADING_DOTS.sub("", posixpath.normpath(written))
        namesakes = self._by_file_name.get(tail.rpartition("/")[2].lower(), ())
        matches = [name for name in namesakes if f"/{name}".endswith(tail)]
        # Code from Windows and macOS may spell it in another case.
        in_any_case = (name for name in namesakes if f"/{name}".lower().endswith(tail.lower()))
        matches = matches or list(in_any_case)
        best: dict[str, str] = {}
        for name in sorted(matches, key=lambda name: (is_stand_in(name), name.count("/"), name)):
            folder = name
            while folder:
                folder = folder.rpartition("/")[0]
                best.setdefault(folder, name)
        return best


def _system_folders(sysroot: str) -> tuple[str, ...]:
    if not sysroot:
        return _SYSTEM_FOLDERS
    return f"{sysroot}/usr/local/include", f"{sysroot}/usr/include", f"{sysroot}/include"


def _through_links(tree: Tree) -> dict[str, str]:
    """The other names that symlinks give to the tree's files."""
    names = {}
    for link, target in tree.links.items():
        if target in tree.files:
            names[link] = target
        else:
            inside = (name for name in tree.files if is_under(name, target))
            names |= {f"{link}/{posixpath.relpath(name, target)}": name for name in inside}
    return names
