"""What in the text ties two C or C++ enums to each other."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from enumlint.copies.catalogue import KnownEnum
from enumlint.copies.crossing import conversions
from enumlint.model.names import words
from enumlint.project.graph import Project
from enumlint.project.ownership import Ownership
from enumlint.syntax.encoding import encode
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.source import Source

Tie = Literal["cast", "assertion", "converter", "comment", "directive", ""]
_ASSERTION = re.compile(r"(?i)static_assert\s*\([^;]*")
_TYPE = r"\s*+(?:\w*+::)*+(\w++)\s*+"
_CAST = re.compile(rf"_cast\s*<{_TYPE}>|\({_TYPE}\)(?=\s*[\w(])")
_SAYS_SAME = re.compile(r"(?i)\b(?:in (?:sync|step)|mirror|cop(?:y|ied)|must match|same as)")
_FEWEST_MIRRORED = 6


class Ties:
    def __init__(self, project: Project, ownership: Ownership) -> None:
        self._project = project
        self._ownership = ownership

    def between(self, copy: KnownEnum, original: KnownEnum, matched: Mapping[str, str]) -> Tie:
        if copy.name == original.name:
            return ""  # the text cannot tell which of them a name means
        if self._comment_names(copy, original) or self._comment_names(original, copy):
            return "comment"
        project = self._project
        seeing = project.files_that_see(copy.path) & project.files_that_see(original.path)
        paths = sorted(each for each in seeing if not self._ownership.is_vendored(each))
        if any(self._asserts(path, copy, original) for path in paths):
            return "assertion"
        pairs = conversions(project, copy.path, matched) if paths else set()
        if 2 * len(pairs & matched.items()) >= len(matched):
            # Any two enums may have a converter. Only a C API's long one mirrors the other.
            is_c_api = 'extern "C"' in project.texts.source(copy.path).code
            return "converter" if is_c_api and len(matched) >= _FEWEST_MIRRORED else ""
        ways = ((copy, original), (original, copy))
        return "cast" if any(self._casts(path, *each) for path in paths for each in ways) else ""

    def _casts(self, path: str, target: KnownEnum, source: KnownEnum) -> bool:
        """An enum without a name is passed as an integer, by a file that includes it itself."""
        project = self._project
        if not target.name or encode(target.name) not in project.texts.words(path):
            return False
        if source.name:
            has_source = encode(source.name) in project.texts.words(path)
        else:
            has_source = source.path in project.headers_of(path)
        return has_source and target.name in project.texts.source(path).derived(_cast_types)

    def _asserts(self, path: str, one: KnownEnum, other: KnownEnum) -> bool:
        if self._project.texts.words(path).isdisjoint(map(encode, one.members)):
            return False
        beside = self._project.texts.source(path).derived(_asserted_together)
        return any(beside[name].intersection(other.members) for name in beside.keys() & one.members)

    def follows(self, enum: KnownEnum, other: KnownEnum) -> bool:
        """Whether its comment says that it must be like `other`."""
        return self._comment_names(enum, other) and bool(_SAYS_SAME.search(self._comment_on(enum)))

    def _comment_names(self, enum: KnownEnum, other: KnownEnum) -> bool:
        is_telling = len(words(other.name)) > 1 and other.name != enum.name
        has_name = is_telling and encode(other.name) in self._project.texts.words(enum.path)
        return has_name and other.name in IDENTIFIER.findall(self._comment_on(enum))

    def _comment_on(self, enum: KnownEnum) -> str:
        return self._project.texts.comments_around(enum.path, enum.line, enum.line)


def _cast_types(source: Source) -> set[str]:
    return {named or plain for named, plain in _CAST.findall(source.code)}


def _asserted_together(source: Source) -> dict[str, set[str]]:
    """For each name in a static assertion, all the names in its assertions."""
    beside = defaultdict(set)
    for names in map(IDENTIFIER.findall, _ASSERTION.findall(source.code)):
        for name in names:
            beside[name].update(names)
    return beside
