"""The statements that call or fill something, read from the text as it is written."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from enumlint.model import vocabulary
from enumlint.model.names import Affixes, echoes, unqualified
from enumlint.model.vocabulary import words_of_callee
from enumlint.project.tree import UNIT_SUFFIXES
from enumlint.syntax.dependencies import head_of
from enumlint.syntax.expressions import CONTROLS, JUMPS, name_in, strings_in
from enumlint.syntax.lexer import CHARACTER, IDENTIFIER, STRING, split_words
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream, find_closer

_CALLEE = r"[A-Za-z_](?:\w++|::|\.|->|\(\)(?=\.|->))*+"
# At the level of a file, a call may make or initialise a variable that nothing else uses.
_STATEMENT = re.compile(
    r"[;{}\n|][^\S\n]*+(?:if\s*+\(!?(?=[^;\n]*?(?:\"|Macro\())|(?:static|const|inline)\s[\w:\s]*?=\s*|(?:(?:static|const|inline)\s+)++(?=[\w:]++\s++\w++\s*+\())?"
    rf"({_CALLEE})(?:<[^;()<>]*+>)?(\s++\w++)?\s*+([(\[])(?=([^;\n]*+(?:\n[^;\n]*+)?))"
)
_KEYWORDS = {"else", "case", "catch", "sizeof", "new", "delete", "typedef", "using", "void"}
_KEYWORDS |= CONTROLS | JUMPS
_LONGEST = 4000  # characters
_LOOKED_BACK = 400
_BRACKET = re.compile(rf"[()\[\]]|{STRING}|{CHARACTER}")
QUOTED = re.compile(r'"([^"]*)"')
ASSIGNS = re.compile(r"\s*=(?!=)")
_TEST = re.compile(r"if\s*\(")
_ON_FAILURE = re.compile(r"[^;{}()|]*\|\||[^;{}()]*\)\s*(?:\{[^{}]*\}|(?:return|goto)\b[^;]*)")
_ENDS = re.compile(r"\s*;")
_GOES_ON = re.compile(r"\s*[^\w\s{}]")


class CallStart(NamedTuple):
    """The start of a statement, which is all that a first look needs."""

    callee: str  # `table[]` for an assignment to its element
    start: int
    opener: int
    excerpt: str  # its first arguments


class Statement(NamedTuple):
    head: CallStart
    end: int  # before its semicolon
    names: tuple[str, ...]  # each argument that is a name; empty for the others
    strings: tuple[str, ...]
    declaration: Declaration
    is_in_a_run: bool = False


class CallStarts:
    """Those of one file. Only the declarations that have a wanted word in them are searched."""

    def __init__(self, source: Source) -> None:
        self._text = "\n" + source.outline.bare  # a statement follows some mark
        starts = [each.start for each in source.outline.declarations[1:]]
        self._edges = [0, *starts, len(self._text)]
        self._found: dict[int, dict[str, list[CallStart]]] = {}

    def near(self, names: set[str]) -> dict[str, list[CallStart]]:
        """By callee, those in the declarations that have one of `names`."""
        heads: dict[str, list[CallStart]] = defaultdict(list)
        for part, (start, end) in enumerate(pairwise(self._edges)):
            if not names.isdisjoint(split_words(self._text[start : end + 1])):
                for callee, own in self._in_part(part).items():
                    heads[callee] += own
        return heads

    def all_callees(self) -> set[str]:
        return {callee for part in range(len(self._edges) - 1) for callee in self._in_part(part)}

    def of(self, callee: str) -> list[CallStart]:
        heads, written, position = list[CallStart](), callee.removesuffix("[]"), 0
        while (found := self._text.find(written, position)) >= 0:
            part = bisect_right(self._edges, found - 1) - 1
            heads += self._in_part(part).get(callee, ())
            position = self._edges[part + 1] + 1
        return heads

    def _in_part(self, part: int) -> dict[str, list[CallStart]]:
        if part not in self._found:
            heads = self._found[part] = defaultdict(list)
            first, last = self._edges[part : part + 2]
            for match in _STATEMENT.finditer(self._text, first, last + 1):
                callee, variable, bracket, excerpt = match.groups()
                start = match.end() - len(match[0][1:].lstrip()) - 1
                is_tested = match[0][0] == "|" or _TEST.match(self._text, start + 1)
                if is_tested and not _gives_away(callee):
                    continue
                if callee not in _KEYWORDS and not (variable and bracket == "["):
                    callee += "[]" if bracket == "[" else ""
                    heads[callee].append(CallStart(callee, start, match.start(3) - 1, excerpt))
        return self._found[part]


def calls_at(source: Source, heads: Sequence[CallStart]) -> list[Statement]:
    """`heads` have one callee. Those that turn out to be no whole statement are left out."""
    calls = list(filter(None, (_read(source, head) for head in heads)))
    bare = source.outline.bare
    between = (bare[one.end : other.head.start] for one, other in pairwise(calls))
    touch = [not each.strip("; \t\r\n\v") for each in between]
    return [
        call._replace(is_in_a_run=before or after)
        for call, before, after in zip(calls, [False, *touch], [*touch, False], strict=False)
    ]


def _read(source: Source, head: CallStart) -> Statement | None:
    bare, declaration = source.outline.bare, source.declaration_at(head.opener)
    before = bare[max(0, head.start - _LOOKED_BACK) : head.start].rstrip()
    is_joined = before.endswith("||") and _gives_away(head.callee)
    # A line may also continue a list of arguments or an expression.
    if declaration.is_enum or not (is_joined or before[-1:] in ";{}):" or before.endswith("else")):
        return None
    end = past_group(bare, head.opener)
    if is_assignment := bool(ASSIGNS.match(bare, end)):
        end = bare.find(";", end, end + _LONGEST)
    is_macro = looks_like_macro(head.callee) or head.callee in source.macros
    is_ended = _ENDS.match(bare, end) or (is_macro and not _GOES_ON.match(bare, end))
    failure = _ON_FAILURE.match(bare, end) if is_joined or _TEST.match(bare, head.start) else None
    only_reads = head.callee.endswith("[]") and not is_assignment
    if end <= head.opener or not (is_ended or failure) or only_reads:
        return None
    stream = Stream.of_code(bare, head.opener, end)
    arguments = _arguments(stream, stream.inside(0))
    if is_assignment:
        arguments += _arguments(stream, range(stream.after(0) + 1, len(stream)))
    names = tuple(name_in(stream, each) for each in arguments)
    strings = tuple(strings_in(stream, stream.whole))
    if not strings and is_of_another_language(head.callee):
        strings = _name_beside(bare, head.start, end, names)
    return Statement(head, failure.end() if failure else end, names, strings, declaration)


def _name_beside(bare: str, start: int, end: int, names: tuple[str, ...]) -> tuple[str, ...]:
    """A stack takes two statements: `push(L, RED); set(L, "RED");`, in either order."""
    before = bare[max(0, start - _LOOKED_BACK) : start].split(";")[-2:-1]
    after = bare[end : end + _LOOKED_BACK].split(";")[1:2]
    texts = QUOTED.findall("".join(after + before))
    keys = list(map(unqualified, filter(None, names)))
    return tuple(text for text in texts if any(echoes(text, key, Affixes()) for key in keys))


@lru_cache(maxsize=2**16)
def is_of_another_language(callee: str) -> bool:
    return not vocabulary.LANGUAGES.isdisjoint(words_of_callee(callee))


@lru_cache(maxsize=2**16)
def may_export(callee: str) -> bool:
    return not (vocabulary.EXPORTERS | vocabulary.LANGUAGES).isdisjoint(words_of_callee(callee))


def past_group(bare: str, opener: int) -> int:
    marks = _BRACKET.finditer(bare, opener + 1, opener + _LONGEST)
    return find_closer(bare[opener], ((each.end(), each[0]) for each in marks)) or opener


def _arguments(stream: Stream, span: range) -> list[range]:
    """A lone `{key, value}` or `make_pair(key, value)` stands for its parts."""
    parts = stream.split(span)
    opener = stream.after_name(span.start) if len(parts) == 1 else -1
    inner = stream.arguments(opener) if stream.is_closed_at(opener, span.stop) else []
    return inner if len(inner) > 1 else parts


def is_regular(source: Source, call: Statement, is_named: bool) -> bool:
    """Whether it looks like a registration. An ordinary call stands among other work."""
    bodies = call.declaration.bodies
    body = next((start for start, end in bodies if start <= call.head.start < end), None)
    if call.is_in_a_run or body is None:
        return True
    if not (is_named or says_register(call.head.callee)):
        return False
    start = call.head.start
    before = source.outline.bare[max(body, start - _LOOKED_BACK) : start].rstrip()
    opened, closed = (
        bisect_left(offsets, start) - bisect_left(offsets, body)
        for offsets in source.derived(_braces)
    )
    return opened == closed and before[-1:] in ";}"


@lru_cache(maxsize=256)  # a file may have thousands of its calls
def is_private_to(source: Source, callee: str) -> bool:
    """Whether a source file has its own macro, static function or static variable of that name."""
    root = IDENTIFIER.findall(callee)[0]
    heads = (head_of(source.outline, each) for each in source.declarations_of(root))
    return source.name.endswith(UNIT_SUFFIXES) and (
        root in source.macros or any("static" in each.partition(root)[0].split() for each in heads)
    )


def _braces(source: Source) -> list[list[int]]:
    return [[each.start() for each in re.finditer(mark, source.outline.bare)] for mark in "{}"]


@lru_cache(maxsize=2**16)
def _gives_away(callee: str) -> bool:
    """Of the calls whose result is tested, only those that register or export make a list."""
    parts = words_of_callee(callee)
    return says_register(callee) or "macro" in parts or not vocabulary.EXPORTERS.isdisjoint(parts)


@lru_cache(maxsize=2**16)
def says_register(callee: str) -> bool:
    return not vocabulary.REGISTERS.isdisjoint(words_of_callee(callee))
