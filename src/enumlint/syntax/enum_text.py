"""Enums as they are written, in every #if branch."""

import re
import sys
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from enumlint.model.groups import grouped
from enumlint.model.names import squash, words
from enumlint.syntax.lexer import IDENTIFIER, split_words
from enumlint.syntax.macros import MACRO_NAME, definitions, macros_behind
from enumlint.syntax.outline import Declaration
from enumlint.syntax.preprocessor import Branch
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import ARGUMENTS

# Parentheses in its head are an attribute's. `enum Ink pick(int) {` starts a function instead.
_ATTRIBUTE = (
    rf"\b(?:{MACRO_NAME}|__\w++)\s*{ARGUMENTS}"
    rf"|\b\w++\s*{ARGUMENTS}(?=\s*+(?!const\b|noexcept\b|override\b)\w)"
)
_HEAD = rf"(?:{_ATTRIBUTE}|::|[^{{}};():]){{0,300}}+(?::(?:{ARGUMENTS}|[^{{}};()]){{0,300}}+)?"
_BODY = r"(?:[^{}]++|\{[^{};]*+\})*+"
_ENUM = re.compile(rf"enum\b(?<!\wenum)({_HEAD})\{{({_BODY})\}}?(?=\s*(\w*))")
_NO_NAME = re.compile(rf"(?s)\w+\s*{ARGUMENTS}|(?<!:):(?!:).*|\b(?:class|struct)\b")
_SCOPED = re.compile(r"\s*(?:class|struct)\b")
_WRAPPED = re.compile(r"(,\s*+)[A-Z_]++\((\w++)\)")  # as in `LAST(Count)`
_UP_TO_A_COMMA = rf"(?:[^,=()]|{ARGUMENTS})*+"
_WITH_VALUE = re.compile(rf"(?:^|,)\s*+([^\W\d]\w*){_UP_TO_A_COMMA}(?:=({_UP_TO_A_COMMA}))?")
_MEMBER = re.compile(r"(?:[{,]|\w\s)\s*+(?=([^\W\d]\w*+)(?:\s*+[=,}]|\s++\w))")
_MOST_WORDS = 16  # of a name


class EnumText(NamedTuple):
    name: str  # empty if it has none
    is_scoped: bool
    start: int
    body_start: int
    body: str

    @property
    def end(self) -> int:
        return self.body_start + len(self.body)

    def members(self) -> list[tuple[str, str]]:
        """Each with what it is written equal to, if anything."""
        return _WITH_VALUE.findall(_WRAPPED.sub(r"\1\2", re.sub(r"#.*", "", self.body)))


def enum_texts(code: str, start: int = 0, end: int = sys.maxsize) -> Iterator[EnumText]:
    for match in _ENUM.finditer(code, start, end):
        head, body, alias = match.groups()
        if head.rstrip().endswith(")") and ";" in body:
            continue  # `enum Ink __pick(int) {` only looks like an attribute
        is_typedef = code[max(0, match.start() - 40) : match.start()].rstrip().endswith("typedef")
        names = [alias] if is_typedef and alias else IDENTIFIER.findall(_NO_NAME.sub("", head))
        name = names[-1] if names else ""
        yield EnumText(name, bool(_SCOPED.match(head)), match.start(), match.start(2), body)


def conditional_members(source: Source, declaration: Declaration) -> dict[str, list[Branch]]:
    """The members that stand under an #if within the enum, each with its branches."""
    if not declaration.is_enum or not source.outline.preprocessor_lines_in(*declaration.bodies[0]):
        return {}
    start, end = declaration.bodies[0]
    home = source.branch_at(end)
    matches = _MEMBER.finditer(source.outline.bare, start - 1, end + 1)
    placed = ((match[1], source.branch_at(match.end())) for match in matches)
    return grouped(
        (name, each) for name, each in placed if each is not home and not each.is_disabled
    )


def enum_spellings(source: Source) -> list[set[str]]:
    """For each enum, how a string may spell the words in it, and in its file's macros behind it."""
    code = source.code
    if "enum" not in code and "ENUM" not in code:
        return []
    texts = [
        code[each.start : each.end]
        for each in source.outline.declarations
        if each.is_enum or code.find("ENUM", each.start, each.end) >= 0
    ]
    bodies = grouped((each.name, each.body) for each in definitions(source.preprocessor_lines))
    texts += (body for own in bodies.values() for body in own if "enum" in body)
    spellings = []
    for names in map(split_words, texts):
        behind = (body for name in macros_behind(names, source.macros) for body in bodies[name])
        runs = [names, *map(split_words, behind)]
        # A macro may paste neighbours together.
        joined = {squash(one + other) for run in runs for one, other in pairwise(run)}
        spellings.append(joined.union(*map(_parts_of, set().union(*runs))))
    return spellings


def _parts_of(name: str) -> Iterator[str]:
    """With any prefix and suffix left out."""
    parts = words(name)[-_MOST_WORDS:]
    return (squash("".join(parts[a:b])) for a, b in combinations(range(len(parts) + 1), 2))


def enum_sizes(source: Source) -> dict[str, int]:
    """For each word in an enum, about how many members the smallest such enum has."""
    enums = enum_texts(source.outline.bare)
    sized = sorted(((len(each.members()), each.body) for each in enums), reverse=True)
    return {word: size for size, body in sized for word in split_words(body)}
