"""Finds the file that an #include means, with or without include paths."""

import os
import posixpath
import re
import sysconfig
from collections import defaultdict
from typing import NamedTuple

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
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        for name in (*tree.files, *self._real_names):
            self._by_file_name[name.rpartition("/")[2].lower()].append(name)
        self._nearest: dict[str, dict[str, str]] = {}
        self._found: dict[tuple[str, str], str | None] = {}

    def resolve(
        self, header: str, includer: str, include_dirs: tuple[str, ...], search: HeaderSearch
    ) -> str | None:
        """Beside the includer, on the include path, nearest in the tree, then on the system."""
        if header[:1] not in ('"', "<") or len(header) < 3:
            return None
        written, folder = header[1:-1].replace("\\", "/"), includer.rpartition("/")[0]
        for place in (QUOTED_ONLY + folder, *include_dirs):
            if place.startswith(QUOTED_ONLY) and header[0] != '"':
                continue
            if (
                found := self._look(place.removeprefix(QUOTED_ONLY), written)
            ) and found != includer:
                return found
        if not is_standard(header) and not includer.startswith(_SYSTEM_FOLDERS):
            # A generated header is absent from a bare checkout, but its template is not.
            found = self._infer(written, folder) or self._infer(f"{written}.in", folder)
            if found and found != includer:
                return found
        for place in _system_folders(search.sysroot) if search.use_system else ():
            if (found := self._look(place, written)) and found != includer:
                return found
        while search.drop_prefixes and "/" in written and not includer.startswith(_SYSTEM_FOLDERS):
            written = written.partition("/")[2]
            if (found := self._infer(written, folder)) and found != includer:
                return found
        return None

    def is_installed(self, header: str, sysroot: str) -> bool:
        written = header[1:-1].replace("\\", "/")
        return is_standard(header) or any(
            self._look(place, written) for place in _system_folders(sysroot)
        )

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
        matches = matches or [
            name for name in namesakes if f"/{name.lower()}".endswith(tail.lower())
        ]
        best: dict[str, str] = {}
        for name in sorted(matches, key=_preference):
            folder = name
            while folder:
                folder = folder.rpartition("/")[0]
                best.setdefault(folder, name)
        return best


def _system_folders(sysroot: str) -> tuple[str, ...]:
    if not sysroot:
        return _SYSTEM_FOLDERS
    return f"{sysroot}/usr/local/include", f"{sysroot}/usr/include", f"{sysroot}/include"


def _preference(name: str) -> tuple[bool, int, str]:
    return is_stand_in(name), name.count("/"), name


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
