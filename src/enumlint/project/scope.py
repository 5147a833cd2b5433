"""Chooses the files that findings are wanted for, knowing tests and other projects' code."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache

from pathspec import GitIgnoreSpec

from enumlint.project.graph import Project
from enumlint.project.tree import Tree, ignore_spec, is_under, is_valid_pattern

_VENDORED_FOLDER = re.compile(
    r"(?i)(?:third|3rd)[-_ ]?part(?:y|ies)|vendor(?:s|ed)?|extern(?:als?)?|_?deps|contrib"
    r"|dependencies|subprojects|submodules|bundled|node_modules"
)
# Deeper down, the singulars are often the names of packages.
_TEST_PATH = re.compile(
    r"(?i:^(?:example|sample|demo)/"
    r"|(?:^|/)(?:(?:\w+[-_])?(?:unit|lib|self)?tests?|test[-_]\w+|testing|testsuite"
    r"|examples|samples|demos|tutorials?)/"
    r"|(?:^|/)test[-_][^/]*$|[-_.](?:unit)?tests?\.\w+$)"
    r"|[a-z]Tests?\.\w+$"
)
_SUBMODULE = re.compile(r"^\s*path\s*=\s*\"?(.*?)\"?\s*$", re.MULTILINE)
_LINGUIST = re.compile(
    r"^(\S+)\s(?:.*\s)?([-!]?)linguist-(vendored|generated)(=false)?", re.MULTILINE
)
_GENERATED = re.compile(
    rb"(?i)do not (?:edit|modify)|(?:auto(?:matically)?[- ]?|@)generated"
    rb"|(?:file|header|code) (?:is|was) generated|generated (?:by|automatically)|made by GNU Bison"
)
_HEADER_BYTES = 4000
OWNERSHIP_FILES = (".gitattributes", ".gitmodules")


@lru_cache(maxsize=64)
def _says_generated(header: bytes) -> bool:
    return bool(_GENERATED.search(header))


class Ownership:
    """`vendored` and `tests` are patterns that replace the built-in names."""

    def __init__(
        self, tree: Tree, vendored: Sequence[str] | None, tests: Sequence[str] | None
    ) -> None:
        self._tree = tree
        self.patterns = vendored, tests
        self._vendored = None if vendored is None else ignore_spec(vendored)
        self._tests = None if tests is None else ignore_spec(tests)
        self._checks_all = vendored is not None and not vendored
        self._submodules = tuple(f"{at}/" for at in _SUBMODULE.findall(tree.text(".gitmodules")))
        self.is_vendored, self.is_test = cache(self._is_vendored), cache(self._is_test)

    def _is_vendored(self, name: str) -> bool:
        """A folder's name ends in a slash."""
        if self._checks_all or os.path.isabs(name):
            return False
        if (marked := self._is_marked(name, "vendored")) is not None:
            return marked
        if name.startswith(self._submodules):
            return True
        if self._vendored is not None:
            return self._vendored.match_file(name)
        return any(map(_VENDORED_FOLDER.fullmatch, name.split("/")[:-1]))

    def _is_test(self, name: str) -> bool:
        """Examples count too."""
        if self._tests is not None:
            return self._tests.match_file(name)
        return not os.path.isabs(name) and bool(_TEST_PATH.search(name))

    def is_own(self, name: str) -> bool:
        """Not a test, which tries every value, nor another project's code."""
        return not self.is_test(name) and not self.is_vendored(name)

    def is_foreign(self, name: str) -> bool:
        """Whether its content is decided elsewhere: it is installed, vendored or generated."""
        return os.path.isabs(name) or self.is_vendored(name) or self.is_generated(name)

    def is_generated(self, name: str) -> bool:
        marked = self._is_marked(name, "generated")
        return _says_generated(self._tree.peek(name)[:_HEADER_BYTES]) if marked is None else marked

    def _is_marked(self, name: str, attribute: str) -> bool | None:
        """By `linguist-vendored` or `linguist-generated`. None if git's attributes do not say."""
        answers = (
            spec.check_file(name.removeprefix(prefix)).include
            for prefix, spec in self._attributes[attribute]
            if name.startswith(prefix)
        )
        return next((each for each in answers if each is not None), None)

    @cached_property
    def _attributes(self) -> dict[str, list[tuple[str, GitIgnoreSpec]]]:
        """What each .gitattributes says of the files below it, the deepest first."""
        specs = defaultdict(list)
        names = [name for name in self._tree.files if f"/{name}".endswith("/.gitattributes")]
        for name in sorted(names, key=len, reverse=True):
            patterns = defaultdict(list)
            for path, unset, attribute, false in _LINGUIST.findall(self._tree.text(name)):
                if path[0] != "#" and is_valid_pattern(path):
                    patterns[attribute].append(f"!{path}" if unset or false else path)
            for attribute, own in patterns.items():
                specs[attribute].append((name.removesuffix(".gitattributes"), ignore_spec(own)))
        return specs


class Scope:
    def __init__(
        self, project: Project, paths: Sequence[str], exclude: Sequence[str], ownership: Ownership
    ) -> None:
        """`paths` are files and folders, as the tree names them."""
        self.project, self.paths, self.ownership = project, paths, ownership
        self._excluded = ignore_spec(exclude) if exclude else None
        self._own_among = cache(lambda names: sorted(filter(ownership.is_own, names)))
        self.covers = cache(self._covers)

    def _covers(self, name: str) -> bool:
        """Vendored code is checked only for a path that itself lies in it."""
        is_vendored = self.ownership.is_vendored
        return any(
            is_under(name, path)
            and (name == path or not is_vendored(name) or is_vendored(f"{path}/"))
            for path in self.paths
        )

    def vendored(self) -> list[str]:
        """The files under the paths that are not checked for being another project's."""
        others = (name for name in self.candidates() if not self.covers(name))
        return [name for name in others if any(is_under(name, path) for path in self.paths)]

    def own_files_that_see(self, home: str) -> list[str]:
        return self._own_among(self.project.files_that_see(home))

    def included(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if not (self._excluded and self._excluded.match_file(name))]

    def candidates(self) -> list[str]:
        """Every file of the project that can be checked and is not excluded."""
        tree = self.project.tree
        named = (path for path in self.paths if path in tree.files and path.endswith(tree.suffixes))
        others = (name for name in tree.files if not tree.is_c(name))
        return self.included(sorted({*self.project.sources, *others, *named}))

    def with_edited(self, paths: Iterable[str], edited: Collection[str]) -> list[str]:
        """A site may have moved to or from any of the project's own files that was edited."""
        wanted, is_vendored = set(paths), self.ownership.is_vendored
        wanted.update(name for name in edited if self.covers(name) or not is_vendored(name))
        return [name for name in self.candidates() if name in wanted]

    def skipped(self) -> Iterator[tuple[str, str]]:
        """The files that were asked for by name and are not checked, and why."""
        named = [path for path in self.paths if path in self.project.tree.files]
        for name in sorted(set(named).difference(self.candidates()) if named else ()):
            why = "it has no C or C++ suffix, and no source includes it"
            yield name, why if self.included([name]) else "it is excluded"

    def targets(self) -> list[str]:
        return [name for name in self.candidates() if self.covers(name)]
