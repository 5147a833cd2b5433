"""Reads a registry's calls in other functions and files, from their text alone."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter
from typing import ClassVar

from msgspec import Struct

from enumlint.model.enums import affixes_of, values_by_name
from enumlint.model.names import echoes, unqualified
from enumlint.model.sites import Calls, Entry
from enumlint.semantics.jobs import Task
from enumlint.semantics.unit import Unit
from enumlint.shapes.lists.reader import entry_at, qualifier_of
from enumlint.shapes.lists.statements import Heads, calls_at, is_regular
from enumlint.syntax.expressions import looks_constant
from enumlint.syntax.lexer import offsets_of, split_words
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.statements import statement_end
from enumlint.syntax.tokens import Stream

_LOOP = re.compile(r"\b(?:for|while)\s*\(")


class Further(Struct, frozen=True):
    """What the text of other functions and files adds, in any #if branch."""

    entries: tuple[Entry, ...]
    regular_count: int
    mentioned: tuple[str, ...]
    is_looped: bool


class Search(Struct, frozen=True):
    site: Calls
    files: tuple[tuple[str, str], ...]  # each with its digest, for the cache key


class ReadFurther(Task[list[Further]], frozen=True):
    reads_includes: ClassVar[bool] = False

    searches: tuple[Search, ...]

    def result_type(self) -> type[list[Further]]:
        return list[Further]

    def run(self, unit: Unit) -> list[Further]:
        return [
            _read_further(each.site, (unit.memory.source(path) for path, _ in each.files))
            for each in self.searches
        ]


def _read_further(site: Calls, sources: Iterable[Source]) -> Further:
    assert site.enum
    values, known = values_by_name(site.enum), {entry.location for entry in site.entries}
    affixes, qualifiers = affixes_of(site.enum), {*site.qualifiers, *site.enum.name.split("::")}
    listed = {entry.name or "" for entry in site.entries}
    is_named = any(entry.text for entry in site.entries)

    def member_in(name: str) -> str:
        member = site.pasted[0] + unqualified(name) + site.pasted[1]
        is_ours = qualifier_of(name) in qualifiers or not (site.enum and site.enum.is_scoped)
        return member if name and member in values and is_ours else ""

    entries, regular_count, mentioned, is_looped = [], 0, set[str](), False
    for source in sources:
        calls = calls_at(source, source.derived(Heads).of(site.name))
        own = {call.declaration for call in calls if source.locate(call.head.start) in known}
        with_variables: dict[Declaration, list[int]] = defaultdict(list)
        for call in calls:
            if source.locate(call.head.start) in known or (
                site.spread == "function" and call.declaration not in own
            ):
                continue
            if member := next(filter(None, map(member_in, call.names)), ""):
                text = next((each for each in call.strings if echoes(each, member, affixes)), None)
                if not source.conditionals.branch_at(call.head.start).is_disabled:
                    entries.append(entry_at(source, call, member, values[member], text))
                    regular_count += is_regular(source, call, is_named)
            elif call.declaration.bodies and not any(map(looks_constant, call.names)):
                with_variables[call.declaration].append(call.head.start)
        # Where the key is a variable, its function may pass any member that it names.
        for declaration, starts in with_variables.items():
            code = source.outline.bare[declaration.start : starts[-1]]
            if not _LOOP.search(code):
                continue
            passed = values.keys() & split_words(code)
            mentioned |= passed - listed
            first = min(
                (at for name in passed for at in islice(offsets_of(name, code), 1)),
                default=len(code),
            )
            early = [start for start in starts if start <= declaration.start + first]
            if early and not is_looped and not is_named:
                is_looped = _any_in_a_loop(source.stream_of(declaration), early)
    return Further(tuple(entries), regular_count, tuple(sorted(mentioned)), is_looped)


def _any_in_a_loop(stream: Stream, offsets: list[int]) -> bool:
    places = [bisect_left(stream.tokens, offset, key=attrgetter("start")) for offset in offsets]
    return any(
        bisect_right(places, loop) < bisect_left(places, statement_end(stream, loop))
        for loop in stream.find("for")
    )
