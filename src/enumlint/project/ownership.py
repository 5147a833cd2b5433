"""Whose code a file is: the project's own, its tests', or another project's."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from pathspec import GitIgnoreSpec

from enumlint.project.tree import Tree, ignore_spec, is_valid_pattern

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
_SUBMODULE_PATH = re.compile(r"^\s*path\s*=\s*\"?(.*?)\"?\s*$", re.MULTILINE)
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
        self.is_vendored = cache(self._is_vendored)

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

    def is_test(self, name: str) -> bool:
        """Examples count too."""
        if self._tests is not None:
            return self._tests.match_file(name)
        return _looks_like_a_test(name)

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
    def _submodules(self) -> tuple[str, ...]:
        return tuple(f"{path}/" for path in _SUBMODULE_PATH.findall(self._tree.text(".gitmodules")))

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


@cache
def _looks_like_a_test(name: str) -> bool:
    return not os.path.isabs(name) and bool(_TEST_PATH.search(name))
