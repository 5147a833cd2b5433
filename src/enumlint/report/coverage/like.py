"""The lines that have one member, as a name or a string, where another is absent."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, starmap
from typing import NamedTuple

from click import style

from enumlint.model.errors import InputError
from enumlint.model.findings import Verdict
from enumlint.model.limits import LimitError
from enumlint.model.locations import Location
from enumlint.model.matrix import Matrix
from enumlint.model.names import cut, squash, unqualified, words
from enumlint.report.coverage.gathering import Coverage
from enumlint.report.coverage.members import named, prefix_of, required
from enumlint.report.view import View, fitted, printable
from enumlint.syntax.declarations import function_name, variable_of
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.expressions import strings_in
from enumlint.syntax.lexer import encode, string_body
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.mentions import mentions_in
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream
from enumlint.workspace.workspace import Workspace

_FEWEST_OTHER_NAMES = 2  # among the strings around, for a loosely spelled one to count


class Pair(NamedTuple):
    matrix: Matrix
    prefix: str
    new: str
    old: str

    def forms(self, name: str) -> set[str]:
        return {name, name.removeprefix(self.prefix)}


class Search:
    def __init__(self, pair: Pair, known_strings: set[str]) -> None:
        """`known_strings` stand beside the old member in some site."""
        self._pair = pair
        self._old, self._new = pair.forms(pair.old), pair.forms(pair.new)
        self._loose_old, self._loose_new = set(map(squash, self._old)), set(map(squash, self._new))
        self._strings = self._old | {one for one in known_strings if squash(one) in self._loose_old}
        forms = (form for each in pair.matrix.members for form in pair.forms(each.name))
        self._others = set(map(squash, forms)) - self._loose_old
        stem = words(min(self._old, key=len))
        self._hint = re.compile(encode("[-_ ]?".join(map(re.escape, stem))), re.IGNORECASE)

    def may_be_in(self, data: bytes) -> bool:
        return bool(self._hint.search(data))

    def lines_in(self, source: Source, sees_enum: bool) -> Iterator[tuple[Location, str]]:
        """Where the old member is, each with the name of the declaration or macro around it."""
        streams = list(self._streams(source))
        # Each of a run of registrations is a declaration of its own.
        with_new = {_callee(each) for each in streams if self._has_new(each)}
        for stream in streams:
            if self._has_new(stream) or (_callee(stream) and _callee(stream) in with_new):
                continue
            for at in stream.whole:
                if source.branch_at(stream.tokens[at].at).is_disabled:
                    continue
                if self._is_old_string(stream, at) or (sees_enum and self._is_old_name(stream, at)):
                    yield source.locate(stream.tokens[at].at), _name_around(stream, at)

    def _streams(self, source: Source) -> Iterator[Stream]:
        spans = [(source.outline.bare, *each[:2]) for each in source.outline.declarations]
        macros = (line for line in source.preprocessor_lines if line.keyword == "define")
        spans += [(source.code, *line[:2]) for line in macros]
        stems = self._loose_old | self._loose_new
        for text, start, end in spans:
            squashed = squash(text[start:end])
            if any(stem in squashed for stem in stems):
                with suppress(LimitError):  # then the file is among those that were not checked
                    yield Stream.of_code(text, start, end)

    def _has_new(self, stream: Stream) -> bool:
        spelled = (squash(_last_name(each)) for each in strings_in(stream, stream.whole))
        return not self._new.isdisjoint(stream.text) or not self._loose_new.isdisjoint(spelled)

    def _is_old_name(self, stream: Stream, at: int) -> bool:
        text, scopes = stream.text, self._pair.matrix.name.split("::")
        if not (mention := next(mentions_in(stream, range(at, at + 1), self._old), None)):
            return False
        if mention.name != self._pair.old:  # a macro may paste the prefix on
            return text[at - 1] == "(" and text[at + 1] == ")" and looks_like_macro(text[at - 2])
        if own := mention.qualifier:
            return any(own in scope or scope in own for scope in scopes)
        enum = _enum_declared_by(stream)
        return not enum or enum in scopes

    def _is_old_string(self, stream: Stream, at: int) -> bool:
        body = _last_name(string_body(stream.text[at]) or "")
        if not body or squash(body) not in self._loose_old:
            return False
        others = self._others.intersection(map(squash, strings_in(stream, stream.whole)))
        return body in self._strings or len(others) >= _FEWEST_OTHER_NAMES


def _last_name(text: str) -> str:
    """`ADD` for "Op::ADD" and "Op.ADD"."""
    return text if " " in text else re.split(r"::|\.", text)[-1]


def _callee(stream: Stream) -> str:
    """The macro that a whole declaration is a call of."""
    name, is_call = stream.text[0], stream.text[1] == "("
    has_body = "{" in stream.text[stream.after(1) :]
    return name if is_call and looks_like_macro(name) and not has_body else ""


def _enum_declared_by(stream: Stream) -> str:
    """The name in `enum class Name {`; nothing for any other declaration."""
    code = stream.spell(stream.whole) if stream.text[0] == "enum" else ""
    return next((each.name for each in enum_texts(code)), "")


def _name_around(stream: Stream, at: int) -> str:
    if stream.text[0] == "#":
        return stream.text[2]
    outermost = min(stream.enclosing(at), default=at)
    name = function_name(stream, at) or _enum_declared_by(stream)
    return name or variable_of(stream, outermost).name


class Place(NamedTuple):
    location: Location
    name: str  # of the site or the function around it


def places_like(workspace: Workspace, coverage: Coverage, new: str, old: str) -> list[Place]:
    by_line: dict[tuple[str, int], Place] = {}
    for pair in _pairs(coverage.matrices, new, old):
        for place in _places(workspace, coverage.verdicts, pair):
            by_line.setdefault((place.location.path, place.location.line), place)
    return sorted(by_line.values())


def _pairs(matrices: list[Matrix], new: str, old: str) -> list[Pair]:
    """One for each enum that has `old`; if some of them have `new` too, for those alone."""
    pairs, of_known = list[Pair](), list[Pair]()
    for matrix in required(matrices, old):
        if matrix.focus is None:
            continue
        prefix, old_name = prefix_of(matrix), matrix.members[matrix.focus].name
        known = [each.focus for each in named([matrix], new) if each.focus is not None]
        guessed = prefix + unqualified(new).removeprefix(prefix)
        new_name = matrix.members[known[0]].name if known else guessed
        pairs.append(Pair(matrix, prefix, new_name, old_name))
        of_known += pairs[-1:] if known else []
    if not pairs:
        raise InputError(f"'{old}' is an enum; --like takes one of its members")
    return of_known or pairs


def _places(workspace: Workspace, verdicts: list[Verdict], pair: Pair) -> Iterator[Place]:
    identity = pair.matrix.name, pair.matrix.location.path
    entries = [
        (verdict, entry)
        for verdict in verdicts
        if (enum := verdict.site.enum) and (enum.name, enum.path) == identity
        for entry in verdict.site.entries
        if entry.name == pair.old
    ]
    search = Search(pair, {entry.text for _, entry in entries if entry.text})
    in_text = set(_in_text(workspace, search, pair))
    # A site knows best whether it has the new member: it may span files, or paste the name.
    for verdict, entry in entries:
        site, start = verdict.site, entry.location
        lines = range(start.line, (entry.end[0] if entry.end else start.line) + 1)
        own = {each for each in in_text if any(each.location.is_on(start.path, at) for at in lines)}
        in_text -= own
        if pair.new not in (*verdict.handled, *site.names):
            yield Place(min(own).location if own else start, site.name)
    yield from sorted(in_text)


def _in_text(workspace: Workspace, search: Search, pair: Pair) -> Iterator[Place]:
    project = workspace.project
    for path in workspace.scope.targets():
        data = b"" if not project.tree.is_c(path) else project.text_bytes(path)
        if search.may_be_in(data):
            sees_enum = path in project.files_that_see(pair.matrix.location.path)
            yield from starmap(Place, search.lines_in(project.text(path).source, sees_enum))


def like_as_text(places: list[Place], view: View) -> str:
    lines = []
    for path, group in groupby(places, lambda place: place.location.path):
        lines += [style(line, bold=True) for line in fitted("", view.path(path), view.width)]
        for name, neighbours in groupby(group, lambda place: place.name):
            lines += fitted("  ", f"in {name}", view.width) if name else []
            for location, _ in neighbours:
                source = " ".join(view.line(location).split())
                lines.append(cut(f"{location.line:>8} | {printable(source)}", view.width))
        lines.append("")
    return "".join(f"{line}\n" for line in lines[:-1])
