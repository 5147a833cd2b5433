"""Finds what the project does with some members, by the text of the files that can see them."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from enumlint.model.enums import Enum
from enumlint.model.limits import LimitError
from enumlint.model.names import unqualified
from enumlint.project.scope import Scope
from enumlint.rules.situation import Use
from enumlint.syntax.encoding import encode
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import offsets_of
from enumlint.syntax.mentions import UseKind, mentions_in, use_of
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_QUALIFIER_BACKWARDS = re.compile(r"\s*+::\s*+(\w+)")
_LOOP_TEST = re.compile(r"\bfor\s*\([^;{}]*;[^;{}]*$")
_BEFORE = 240
_AFTER = 120  # characters that are enough to tell a mention's role
_MOST_PER_FILE = 40


class UseFinder:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project = scope, scope.project

    def files_with(self, enum: Enum, names: Collection[str]) -> list[str]:
        wanted, seeing = set(map(encode, names)), self._scope.own_files_that_see(enum.path)
        return [path for path in seeing if self._project.texts.words_among(path, wanted)]

    def find(self, enum: Enum, names: Collection[str]) -> dict[str, list[Use]]:
        uses: dict[str, list[Use]] = {name: [] for name in names}
        wanted = {encode(name): name for name in names}
        for path in self.files_with(enum, names):
            for word in sorted(wanted.keys() & self._project.texts.words(path)):
                uses[wanted[word]] += self._uses_in(path, enum, wanted[word])
        return uses

    def _uses_in(self, path: str, enum: Enum, name: str) -> Iterator[Use]:
        """The first of each kind."""
        source, kinds = self._project.texts.source(path), set[UseKind]()
        for offset in islice(offsets_of(name, source.code), _MOST_PER_FILE):
            if not _may_be_of(source, offset, enum) or _is_declaration(source, offset, enum, name):
                continue
            if (use := _use_at(source, offset)) and use.kind not in kinds:
                kinds.add(use.kind)
                yield use


def _is_declaration(source: Source, offset: int, enum: Enum, name: str) -> bool:
    """In the body of an enum, or in the macro or fragment that lists its members."""
    start = max(0, source.code.rfind("{", 0, offset) - _BEFORE)
    if any(each.end > offset for each in enum_texts(source.code, start, offset + 1)):
        return True
    place = enum.members[name].location
    is_written_there = place.path == source.name and place.line == source.locate(offset).line
    return is_written_there and place.path != enum.path


def _use_at(source: Source, offset: int) -> Use | None:
    code = source.code
    start = 1 + max(code.rfind(";", 0, offset), code.rfind("\n", 0, max(0, offset - _BEFORE)))
    try:
        stream = Stream.of_code(code, start, offset + _AFTER)
    except LimitError:
        return None
    places = [at for at, token in enumerate(stream.tokens) if token.start == offset]
    is_in_a_loop_test = bool(_LOOP_TEST.search(code, max(0, offset - _BEFORE), offset))
    for at in places:
        for mention in mentions_in(stream, range(at, at + 1), [stream.text[at]]):
            return Use(use_of(stream, mention, is_in_a_loop_test), source.locate(offset))
    return None


def _may_be_of(source: Source, offset: int, enum: Enum) -> bool:
    """A scoped member is known by its enum's name, or by one that an alias may have made of it."""
    if not enum.is_scoped:
        return True
    match = _QUALIFIER_BACKWARDS.match(source.code[max(0, offset - _BEFORE) : offset][::-1])
    own, qualifier = unqualified(enum.name), match[1][::-1] if match else ""
    return bool(qualifier) and (qualifier in own or own in qualifier)
