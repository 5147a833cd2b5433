"""Reads the enums and constants of a file in another language. Any of them may be a copy."""

import importlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import tree_sitter
from msgspec.structs import replace
from tree_sitter import Node

from enumlint.copies.catalogue import FEWEST_SHARED
from enumlint.copies.languages.grammar import Grammar, value_of
from enumlint.copies.site import Copy, declared_originals, names_in_comments
from enumlint.model.facts import Directive, Facts
from enumlint.model.locations import Location
from enumlint.model.sites import Entry, Problem
from enumlint.syntax.directives import directives_in
from enumlint.syntax.lexer import IDENTIFIER, Lines, blanked, plain_text
from enumlint.syntax.tokens import ARGUMENTS

# Grammars have a node of their own for each of these, and no keyword.
_LITERALS = ("Self", "self", "this", "super", "true", "false", "null", "True", "False", "None")
_ENUM_HEAD = re.compile(r"\b(?:enum(?:\s+class)?|class(?=\s+\w+\([^()]*Enum))\s+(\w+)")
_UP_TO_METHODS = re.compile(r"(?:(?!\bdef\b)[^;}])*")
_LONGEST_UNREAD = 20_000  # characters
_TORN = Problem("its language's grammar could not read it", can_be_mended=False)


_Span = tuple[int, int]


@cache
def _tools(grammar: Grammar) -> tuple[tree_sitter.Parser, tree_sitter.Query]:
    language = tree_sitter.Language(importlib.import_module(grammar.module).language())
    query = tree_sitter.Query(language, f"{grammar.query} (ERROR) @error")
    return tree_sitter.Parser(language), query


class ParsedFile:
    def __init__(self, grammar: Grammar, path: str, data: bytes) -> None:
        self.path = path
        self._data = plain_text(data).encode("utf-8", "replace")
        self.text = self._data.decode()
        self.lines = Lines(self.text)
        parser, query = _tools(grammar)
        self._tree = parser.parse(self._data)
        found = tree_sitter.QueryCursor(query).matches(self._tree.root_node)
        self.matches = [{name: own[0] for name, own in each.items() if own} for _, each in found]

    def is_keyword(self, name: str) -> bool:
        return name in _LITERALS or bool(self._tree.language.id_for_node_kind(name, False))

    def captured(self, name: str) -> list[Node]:
        nodes = (each[name] for each in self.matches if name in each)
        return sorted(nodes, key=lambda node: node.start_byte)

    def text_of(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def span_of(self, node: Node) -> tuple[int, int]:
        start = node.start_byte
        if len(self._data) != len(self.text):
            row, column = node.start_point
            before = self._data[start - column : start].decode("utf-8", "replace")
            start = self.lines.starts[row] + len(before)
        return start, start + len(self.text_of(node))

    def locate(self, offset: int) -> Location:
        return Location(self.path, *self.lines.position(offset))


class _Written(NamedTuple):
    name: str
    at: int
    span: _Span
    values: list[str]  # the expressions that may be its value
    has_fields: bool = False


def read_copies(grammar: Grammar, path: str, data: bytes) -> Facts:
    reader = _Reader(grammar, ParsedFile(grammar, path, data))
    directives = tuple(reader.directives())
    declared = declared_originals(directives)
    copies = [part for copy in reader.copies() for part in _declared_parts(copy, declared)]
    kept = tuple(each for each in copies if each.declared or len(each.entries) >= FEWEST_SHARED)
    return Facts(kept, directives, errors=tuple(reader.errors(kept)))


def _declared_parts(copy: Copy, declared: Mapping[int, str]) -> Iterator[Copy]:
    """Above a constant, a directive takes those that follow it without a blank line."""
    if not copy.is_flat or (copy.name and copy.location.line in declared):
        yield replace(copy, declared=declared.get(copy.location.line, ""))
        return
    runs: dict[int, list[Entry]] = defaultdict(list)
    first = last = 0
    for entry in copy.entries:
        line = entry.location.line
        first = line if line in declared else first if line <= last + 1 else 0
        runs[first].append(entry)
        last = line
    for line, run in runs.items():
        yield replace(copy, entries=tuple(run), declared=declared.get(line, ""))


class _Reader:
    def __init__(self, grammar: Grammar, file: ParsedFile) -> None:
        self._grammar, self._file = grammar, file
        comments = file.captured("comment")
        self._comments = [(file.span_of(each)[0], file.text_of(each)) for each in comments]

    def directives(self) -> Iterator[Directive]:
        remark, attribute = rf"(?:{self._grammar.comment_mark}|/?\*).*", self._grammar.attribute
        no_code = rf"(?m)^[ \t]*(?:{remark}|(?:{attribute})(?!.*\benum\s)(?:{ARGUMENTS}|.)*+)"
        return directives_in(self._comments, blanked(no_code, self._file.text))

    def errors(self, copies: Iterable[Copy]) -> Iterator[str]:
        """What a fix must add none of. The grammars take many keywords for names."""
        yield from ("it is a syntax error" for _ in self._file.captured("error"))
        names = (name for copy in copies for name in copy.texts)
        yield from (f"{name} is a keyword" for name in names if self._file.is_keyword(name))

    def copies(self) -> Iterator[Copy]:
        file, groups, blocks = self._file, defaultdict(list), dict[str, Node]()
        made = file.captured("made")
        for match in file.matches:
            node = match.get("member") or match.get("constant")
            if match.get("value") in made:
                continue
            around = list(_ancestors(node))
            is_local = any(each.type in self._grammar.functions or each.is_error for each in around)
            if node and not is_local:
                owner = next((each for each in around if each.type in self._grammar.types), None)
                # A type's constants may be spread over several blocks.
                if owner and "constant" in match and (name := owner.child_by_field_name("type")):
                    owner = blocks.setdefault(file.text_of(name), owner)
                groups[owner, "constant" in match].append(self._written(node, match))
        for (owner, is_flat), members in groups.items():
            if 2 * sum(each.has_fields for each in members) <= len(members):
                yield self._copy(owner, is_flat, sorted(members, key=lambda each: each.at))
        yield from filter(None, map(self._listed, file.captured("listing")))
        yield from filter(None, map(self._made, made))
        yield from filter(None, map(self._unread, file.captured("error")))

    def _written(self, node: Node, match: Mapping[str, Node]) -> _Written:
        file = self._file
        values = [match["value"]] if "value" in match else []
        if "arguments" in match:
            values = match["arguments"].named_children
        name, at = file.text_of(match["name"]), file.span_of(match["name"])[0]
        name, texts = re.sub(self._grammar.escape, "", name), list(map(file.text_of, values))
        return _Written(name, at, file.span_of(node), texts, "fields" in match)

    def _copy(self, owner: Node | None, is_flat: bool, members: list[_Written]) -> Copy:
        file, grammar = self._file, self._grammar
        name = owner and (owner.child_by_field_name("name") or owner.child_by_field_name("type"))
        at = file.span_of(name)[0] if name else members[0].at
        if is_flat and name and grammar.enum_bases:
            head = file.text[at : members[0].at].partition(":")[0]
            is_flat = not re.search(grammar.enum_bases, head)
        has_values = any(each.values for each in members)
        span = file.span_of(owner) if owner else (members[0].at, len(file.text))
        title = file.text_of(name) if name else ""
        if is_flat or any(each.has_fields for each in members):
            is_positional = False
        elif has_values:
            is_positional = grammar.is_positional
        else:
            is_positional = grammar.is_numbered(title, file.text[slice(*span)], file.text)
        copy = self._site(title, at, span, _with_one_value(members, grammar), is_positional)
        if owner and owner.has_error and not is_flat and self._is_torn(owner, members):
            return self._unread(owner) or replace(copy, problem=_TORN)
        return replace(copy, is_flat=is_flat)

    def _is_torn(self, owner: Node, members: list[_Written]) -> bool:
        """An error in a method after the members loses none of them."""
        rest = _UP_TO_METHODS.match(self._file.text, members[-1].span[1])
        end = rest.end() if rest else 0
        starts = (self._file.span_of(each)[0] for each in self._file.captured("error"))
        return any(self._file.span_of(owner)[0] <= start <= end for start in starts)

    def _site(
        self, name: str, at: int, span: _Span, members: list[_Written], is_positional: bool
    ) -> Copy:
        file, entries = self._file, {}
        for member, value in zip(members, self._values(members, span, is_positional), strict=True):
            place, end = file.locate(member.at), file.lines.position(member.span[1])
            entry = Entry(place, end, text=member.name, value=value, span=member.span)
            entries[member.name] = entry
        head = file.text[file.text.rfind("\n", 0, at) + 1 : at]
        first, last = (bisect_left(self._comments, (edge, "")) for edge in span)
        return Copy(
            name=name,
            location=file.locate(at - len(head.lstrip())),
            end=file.lines.position(at + len(name)),
            entries=tuple(entries.values()),
            extent=span if name else (0, len(file.text)),
            noted=names_in_comments(text for _, text in self._comments[first:last]),
        )

    def _values(
        self, members: list[_Written], span: _Span, is_positional: bool
    ) -> list[int | None]:
        grammar, text, previous_end = self._grammar, self._file.text, span[0]
        own, known, values = text[slice(*span)], dict[str, int | None](), list[int | None]()
        for member in members:
            before = values[-1] if values else -1
            if member.values:
                found = (value_of(each, known, grammar) for each in member.values)
                value = next((each for each in found if each is not None), None)
                value = grammar.implied(member.values[0], own, values) if value is None else value
            elif not is_positional or re.search(grammar.condition, text[previous_end : member.at]):
                value = None
            else:
                value = None if before is None else before + 1
            values.append(value)
            known[member.name], previous_end = value, member.span[1]
        return values

    def _listed(self, node: Node) -> Copy | None:
        start, end = self._file.span_of(node)
        code = blanked(rf'{self._grammar.comment_mark}.*|"[^"]*"', self._file.text[start:end])
        if not (head := re.match(self._grammar.listing_name, code, re.DOTALL)):
            return None
        members = []
        for each in re.compile(self._grammar.listed_member).finditer(code, head.end()):
            span, values = (start + each.start(), start + each.end()), [each[2]] if each[2] else []
            members.append(_Written(each[1], start + each.start(1), span, values))
        copy = self._site(head[1], start + head.start(1), (start, end), members, is_positional=True)
        return copy if head[1] else _without_spans(replace(copy, is_flat=True))

    def _made(self, node: Node) -> Copy | None:
        (start, end), text = self._file.span_of(node), self._file.text
        title, values = self._grammar.made(text[start:end])
        members, at = [], start
        for name, value in values.items():
            at = max(at, text.find(name, at, end))
            members.append(_Written(name, at, (at, at + len(name)), [str(value)]))
        copy = self._site(title, start, (start, end), members, is_positional=False)
        return _without_spans(copy) if members else None

    def _unread(self, node: Node) -> Copy | None:
        """Its words may still show that a copy is lost in it."""
        (start, end), text = self._file.span_of(node), self._file.text
        if not (head := _ENUM_HEAD.search(text, start, end)):
            return None
        if text.count("{", start, end) > text.count("}", start, end):
            end = max(end, text.find("}", end))  # the grammar closed it too early
        names = IDENTIFIER.finditer(text, head.end(), min(end, head.end() + _LONGEST_UNREAD))
        members = [_Written(each[0], each.start(), each.span(), []) for each in names]
        copy = self._site(head[1], head.start(1), (start, end), members, is_positional=False)
        return replace(copy, problem=_TORN)


def _without_spans(copy: Copy) -> Copy:
    """Names that one expression numbers cannot simply be added to."""
    return replace(copy, entries=tuple(replace(each, span=None) for each in copy.entries))


def _with_one_value(members: list[_Written], grammar: Grammar) -> list[_Written]:
    """Of a constructor's arguments, that which tells the members apart, and counts up."""
    width = min(len(each.values) for each in members)
    if width < 2:
        return members

    def merit(column: int) -> tuple[int, int]:
        found = (value_of(each.values[column], {}, grammar) for each in members)
        values = [value for value in found if value is not None]
        return len(set(values)), sum(other == one + 1 for one, other in pairwise(values))

    best = max(range(width), key=merit)
    return [each._replace(values=[each.values[best]]) for each in members]


def _ancestors(node: Node | None) -> Iterator[Node]:
    while node := node and node.parent:
        yield node
