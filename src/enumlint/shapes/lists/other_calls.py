"""Reads a registry's calls in other functions and files, from their text alone."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import ClassVar, NamedTuple

from msgspec import Struct

from enumlint.model.names import echoes, unqualified, words
from enumlint.model.sites import Calls, Entry
from enumlint.semantics.unit import Task, Unit
from enumlint.shapes.lists.reader import entry_at, qualifier_of
from enumlint.shapes.lists.statements import (
    ASSIGNS,
    CallStarts,
    Statement,
    calls_at,
    is_private_to,
    is_regular,
    past_group,
    says_register,
)
from enumlint.syntax import expressions
from enumlint.syntax.lexer import IDENTIFIER, offsets_of, split_words
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_LOOP = re.compile(r"\b(?:for|while)\s*\(")
_CALLED = re.compile(r"(\w+)\s*\(")
_OPENS = re.compile(r"\s*(?:<[^;()<>]*>\s*)?([(\[])")


class OtherCalls(Struct, frozen=True):
    """What the text of other functions and files adds, in any #if branch."""

    entries: tuple[Entry, ...]
    regular_count: int
    mentioned: tuple[str, ...]
    is_looped: bool


class Search(NamedTuple):
    site: Calls
    files: tuple[tuple[str, str], ...]  # each with its digest, for the cache key
    others: tuple[tuple[str, str], ...]  # those that name a member that it lacks


class ReadOtherCalls(Task[list[OtherCalls]], frozen=True):
    reads_includes: ClassVar[bool] = False

    searches: tuple[Search, ...]

    def run(self, unit: Unit) -> list[OtherCalls]:
        def sources(files: Iterable[tuple[str, str]]) -> Iterator[Source]:
            return (unit.memory.source(path) for path, _ in files)

        return [
            _other_calls(site, sources(own), sources(rest)) for site, own, rest in self.searches
        ]


@lru_cache(maxsize=256)  # one callee may serve many enums
def _calls_of(source: Source, callee: str) -> tuple[list[Statement], list[tuple[int, list[str]]]]:
    """The statements that call it, and all its calls."""
    statements = calls_at(source, source.derived(CallStarts).of(callee))
    return statements, list(_every_call(source, callee))


def _other_calls(site: Calls, sources: Iterable[Source], others: Iterable[Source]) -> OtherCalls:
    assert site.enum
    values, known = site.enum.values, {entry.location for entry in site.entries}
    affixes, qualifiers = site.enum.affixes, {*site.qualifiers, *site.enum.name.split("::")}
    listed, is_named = site.names, any(entry.text for entry in site.entries)

    def member_in(name: str) -> str:
        member = site.pasted[0] + unqualified(name) + site.pasted[1]
        is_ours = qualifier_of(name) in qualifiers or not (site.enum and site.enum.is_scoped)
        return member if name and member in values and is_ours else ""

    entries, regular_count, mentioned, is_looped = [], 0, set[str](), False
    wrappers = set[str]()
    for source in sources:
        if site.spread == "project" and is_private_to(source, site.name):
            continue
        calls, every_call = _calls_of(source, site.name)
        own = {call.declaration for call in calls if source.locate(call.head.start) in known}
        with_variables: dict[Declaration, list[int]] = defaultdict(list)
        for call in calls:
            is_elsewhere = site.spread == "function" and call.declaration not in own
            if is_elsewhere or source.locate(call.head.start) in known:
                continue
            if member := next(filter(None, map(member_in, call.names)), ""):
                text = next((each for each in call.strings if echoes(each, member, affixes)), None)
                if not source.branch_at(call.head.start).is_disabled:
                    entries.append(entry_at(source, call, member, values[member], text))
                    regular_count += is_regular(source, call, is_named)
            elif call.declaration.bodies and not any(map(expressions.looks_constant, call.names)):
                with_variables[call.declaration].append(call.head.start)
        read = {call.head.opener for call in calls if any(map(member_in, call.names))}
        for opener, names in (each for each in every_call if each[0] not in read):
            if site.spread != "function" or source.declaration_at(opener) in own:
                mentioned |= set(map(member_in, names)) - {"", *listed}
        # Where the key is a variable, its function may pass any member that it names.
        for declaration, starts in with_variables.items():
            code = source.outline.bare[declaration.start : starts[-1]]
            wrappers.update(_CALLED.findall(code)[:1])
            if not _LOOP.search(code):
                continue
            passed = values.keys() & split_words(code)
            mentioned |= passed - listed
            first = min((at for name in passed for at in offsets_of(name, code)), default=len(code))
            early = [start for start in starts if start <= declaration.start + first]
            if early and not is_looped and not is_named:
                is_looped = _any_in_a_loop(source.stream_of(declaration), early)
    mentioned.update(name for source in others for name in _added_apart(site, source, wrappers))
    return OtherCalls(tuple(entries), regular_count, tuple(sorted(mentioned)), is_looped)


def _added_apart(site: Calls, source: Source, wrappers: set[str]) -> Iterator[str]:
    """The members that a call passes beside their names, far from those that the site has.

    The callee is the site's own on any object, one of its `wrappers`, or named like it.
    """
    assert site.enum
    listed = site.names
    callee, affixes = IDENTIFIER.findall(site.name)[-1], site.enum.affixes
    lacked = (site.enum.values.keys() - listed) & source.words

    def is_alike(name: str) -> bool:
        return name in wrappers or says_register(name) or set(words(callee)) <= set(words(name))

    for declaration in {each for word in (callee, *lacked) for each in source.users_of(word)}:
        stream = source.stream_of(declaration)
        for opener in stream.find("(") if listed.isdisjoint(stream.text) else ():
            arguments, called = stream.arguments(opener), stream.text[opener - 1]
            texts = [
                expressions.only_string(stream, each) or "" for each in arguments if len(each) == 1
            ]
            passed = lacked & {unqualified(expressions.name_in(stream, each)) for each in arguments}
            for name in lacked if called == callee else passed if is_alike(called) else ():
                if any(echoes(text, name, affixes) for text in texts if text):
                    yield name


def _every_call(source: Source, callee: str) -> Iterator[tuple[int, list[str]]]:
    """With the names in each. Some are no statements, as in a condition or a macro."""
    code, name = source.code, callee.removesuffix("[]")
    for start in offsets_of(name, code):
        call = _OPENS.match(code, start + len(name))
        if not call or source.branch_at(start).is_disabled:
            continue
        opener, end = call.start(1), past_group(code, call.start(1))
        if call[1] == "[":
            end = code.find(";", end) if ASSIGNS.match(code, end) else opener
        stream = Stream.of_code(code, opener, end)
        yield opener, expressions.names_in(stream, stream.whole)


def _any_in_a_loop(stream: Stream, offsets: list[int]) -> bool:
    places = [bisect_left(stream.tokens, offset, key=attrgetter("start")) for offset in offsets]
    return any(
        bisect_right(places, loop) < bisect_left(places, expressions.statement_end(stream, loop))
        for loop in (*stream.find("for"), *stream.find("while"))
    )
