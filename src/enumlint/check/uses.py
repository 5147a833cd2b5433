"""Finds what the project does with some members, by the text of the files that can see them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from enumlint.model.enums import Enum, members_by_name
from enumlint.model.limits import LimitError
from enumlint.model.locations import Location
from enumlint.model.names import Affixes, echoes, unqualified
from enumlint.model.uses import Use
from enumlint.project.scope import Scope
from enumlint.syntax import expressions
from enumlint.syntax.declarations import before_template_arguments
from enumlint.syntax.encoding import encode
from enumlint.syntax.lexer import comments, offsets_of
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.mentions import Mention, mentions_in
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_ENUM_HEAD = re.compile(r"\benum\b[^;{}()]*$")
_QUALIFIER_BACKWARDS = re.compile(r"\s*+::\s*+(\w+)")
_LOOP_TEST = re.compile(r"\bfor\s*\([^;{}]*;[^;{}]*$")
_BEFORE = 240
_AFTER = 120  # characters that are enough to tell a mention's role
_MOST_OF_A_KIND = 3  # for one member in one file
_MOST_PER_FILE = 40


class UseFinder:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._project = scope, scope.project

    def files_with(self, enum: Enum, names: Collection[str]) -> list[str]:
        wanted, seeing = set(map(encode, names)), self._scope.own_files_that_see(enum.location.path)
        return [path for path in seeing if self._project.texts.words_among(path, wanted)]

    def find(self, enum: Enum, names: Collection[str]) -> dict[str, list[Use]]:
        uses: dict[str, list[Use]] = {name: [] for name in names}
        wanted = {encode(name): name for name in names}
        for path in self.files_with(enum, names):
            for word in sorted(wanted.keys() & self._project.texts.words(path)):
                uses[wanted[word]] += self._uses_in(path, enum, wanted[word])
        return uses

    def comment_at(self, place: Location) -> str:
        *above, own = self._project.texts.lines(place.path, place.line - 1, place.line).split("\n")
        lines = [own, *(line for line in above if line.lstrip().startswith("/"))]
        return " ".join(match[0] for line in lines for match in comments(line))

    def _uses_in(self, path: str, enum: Enum, name: str) -> Iterator[Use]:
        source, counts = self._project.texts.source(path), Counter[tuple[str, str]]()
        for offset in islice(offsets_of(name, source.code), _MOST_PER_FILE):
            if not _may_be_of(source, offset, enum) or _is_declaration(source, offset, enum, name):
                continue
            if use := _use_at(source, offset):
                counts[use.kind, use.callee] += 1
                if counts[use.kind, use.callee] <= _MOST_OF_A_KIND:
                    yield use


def _is_declaration(source: Source, offset: int, enum: Enum, name: str) -> bool:
    """In the body of an enum, or in the macro or fragment that lists its members."""
    opener = source.code.rfind("{", 0, offset)
    if source.code.find("}", opener, offset) < 0 and _ENUM_HEAD.search(
        source.code, max(0, opener - 200), opener
    ):
        return True
    place = members_by_name(enum)[name].location
    is_written_there = place.path == source.name and place.line == source.locate(offset).line
    return is_written_there and place.path != enum.location.path


def _use_at(source: Source, offset: int) -> Use | None:
    code = source.code
    start = 1 + max(code.rfind(";", 0, offset), code.rfind("\n", 0, max(0, offset - _BEFORE)))
    try:
        stream = Stream.of_code(code, start, offset + _AFTER)
    except LimitError:
        return None
    at = next((at for at, token in enumerate(stream.tokens) if token.start == offset), None)
    mention = (
        None
        if at is None
        else next(mentions_in(stream, range(at, at + 1), [stream.text[at]]), None)
    )
    return _classified(stream, mention, source, offset) if mention else None


def _is_a_constant(stream: Stream, first: int) -> bool:
    """Whether the expression that starts at a token sizes an array, or defines a constant."""
    head = stream.text[:first]
    if stream.text[first - 1] == "[":
        return stream.is_declared_at(first - 2)
    return "define" in head[-4:] or (head[-1:] == ["="] and "constexpr" in head)


def _may_be_of(source: Source, offset: int, enum: Enum) -> bool:
    """A scoped member is known by its enum's name, or by one that an alias may have made of it."""
    if not enum.is_scoped:
        return True
    match = _QUALIFIER_BACKWARDS.match(source.code[max(0, offset - _BEFORE) : offset][::-1])
    own, qualifier = unqualified(enum.name), match[1][::-1] if match else ""
    return bool(qualifier) and (qualifier in own or own in qualifier)


def _classified(stream: Stream, mention: Mention, source: Source, offset: int) -> Use:
    text, (first, last), place = stream.text, mention.span, source.locate(offset)
    before, after, opener = text[first - 1], text[last + 1], stream.parent[first]
    is_in_a_loop = bool(_LOOP_TEST.search(source.code, max(0, offset - _BEFORE), offset))
    if (after, text[last + 2]) == ("+", "1") and (is_in_a_loop or _is_a_constant(stream, first)):
        return Use("last", place)
    if before == "%" or (mention.operator in ("<", "!=") and is_in_a_loop):
        return Use("loop", place)
    if before in ("&", "&=", "~") or after == "&":
        return Use("bits", place)
    if mention.role == "ordered":
        return Use("bound" if mention.operator in ("<", ">") else "ordered", place)
    if mention.role == "compared":
        return Use("compared", place)
    if after in ("+", "-", "*") or before in ("+", "-", "*"):
        return Use("bound", place)
    if mention.role == "index":
        is_size = stream.is_declared_at(first - 2)
        return Use("size" if is_size else "listed", place)
    is_beside_its_name = any(
        echoes(each, mention.name, Affixes())
        for each in expressions.strings_in(stream, range(max(0, first - 2), last + 3))
    )
    if mention.role == "label" or is_beside_its_name:
        return Use("listed", place)
    if before in ("return", "=", "?", ":", "|", "|=") or after == "|":
        return Use("returned", place)
    if before in ("<", ",") and after == ">" and "array" in text[:first]:
        return Use("size", place)
    callee = text[before_template_arguments(stream, opener - 1)] if text[opener] == "(" else ""
    if looks_like_macro(callee) and (before, after) == ("(", ")"):
        return Use("listed", place)  # as in CASE(RED)
    is_key = before == "{" and after == ","
    return (
        Use("passed", place, callee)
        if before in ("(", ",", "<", "{") and not is_key
        else Use("listed", place)
    )
