"""Makes a site of one declaration's calls of one callee, for each enum among their keys."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import ClassVar, Literal, NamedTuple

from msgspec.structs import asdict, replace

from enumlint.model import vocabulary
from enumlint.model.enums import Enum
from enumlint.model.names import echo_share, echoes, lower_words, names_of_callee, unqualified
from enumlint.model.sites import Calls, Entry, Exports, Site
from enumlint.reading.listing import Candidate, Chunk, Listing
from enumlint.reading.resolution import Answered
from enumlint.reading.rows import Row
from enumlint.reading.surroundings import Surroundings
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.shapes.lists.callees import is_declared, likely_registries
from enumlint.shapes.lists.statements import Statement, is_private_to, is_regular, may_export
from enumlint.syntax.expressions import names_in, strings_in
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_FEWEST_LIKELY = 3


class _Placed(NamedTuple):
    call: Statement
    extent: range  # among the expanded tokens
    candidates: dict[str, str]  # each name that may be its key, and the argument that it is from
    strings: tuple[str, ...]


class _CallListing(Listing, kw_only=True):
    statements: list[_Placed]
    stands_apart: ClassVar[bool] = True

    def is_likely_a_site(self, unit: Unit) -> bool:
        return len(self.leads(unit) & unit.member_words) >= _FEWEST_LIKELY

    def may_be_reported(self) -> bool:
        pairs = [
            (unqualified(name), text)
            for each in self.statements
            for name in each.candidates
            for text in each.strings
        ]
        return may_export(self.name) or echo_share(pairs) > 0

    def leads(self, unit: Unit) -> set[str]:
        return set(map(unqualified, self._names()))

    def ask(self, candidate: Candidate) -> None:
        candidate.ask(self._names())

    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.statements for name in each.candidates))

    def resolve(self, candidate: Candidate) -> Iterator[Site]:
        answered = self._answers(candidate)
        keyed: dict[Enum, dict[Statement, tuple[_Placed, str]]] = defaultdict(dict)
        for statement in self.statements:
            for name in statement.candidates:
                if (answer := answered[name]).enum and answer.enumerator:
                    keyed[answer.enum].setdefault(statement.call, (statement, name))
        return (self._site(candidate, enum, [*keyed[enum].values()], answered) for enum in keyed)

    def _answers(self, candidate: Candidate) -> dict[str, Answer]:
        """An absent macro may put the scope before its arguments, so their enum is then sought."""
        answered = {name: candidate.answer(name) for name in self._names()}
        lost = {name for name in answered if not answered[name].is_known and name.isidentifier()}
        if lost and looks_like_macro(self.name) and self.name not in candidate.unit.macros:
            for enum in candidate.enums_with_members(lost, share=1):
                if enum.is_scoped and lost <= enum.values.keys():
                    answered |= {name: Answer.naming(enum, name) for name in lost}
        return answered

    def _site(
        self, candidate: Candidate, enum: Enum, keyed: list[tuple[_Placed, str]], answered: Answered
    ) -> Calls:
        source, affixes = candidate.unit.target, enum.affixes
        entries, regular_count = [], 0
        for statement, name in keyed:
            answer, call = answered[name], statement.call
            member = answer.enumerator or ""
            text = next((each for each in statement.strings if echoes(each, member, affixes)), None)
            is_usual = is_regular(source, call, is_named=text is not None)
            regular_count += is_usual
            entry = entry_at(source, call, member, answer.value, text)
            is_own = is_usual and source.own_offset(call.end) == call.end
            entries.append(replace(entry, span=(call.head.start, call.end) if is_own else None))
        (first, key), calls = keyed[0], [statement.call for statement, _ in keyed]
        before, _, after = unqualified(key).partition(unqualified(first.candidates[key]))
        site = replace(candidate.placed(), enum=enum, entries=tuple(entries), macro="")
        site = replace(site, location=entries[0].location, end=entries[0].end)
        mentioned = self._beside(Surroundings(candidate, enum, site.names)) - site.names
        site_type = Exports if _exports(candidate, self.name, calls, entries) else Calls
        return site_type(
            **asdict(replace(site, mentioned=tuple(sorted(mentioned)))),
            spread=self._spread(candidate),
            regular_count=regular_count,
            is_one_run=all(call.is_in_a_run or not call.declaration.bodies for call in calls),
            pasted=(before, after),
            qualifiers=tuple(sorted({qualifier_of(each.candidates[name]) for each, name in keyed})),
            is_declared=is_declared(candidate.unit, self.name, (call.head for call in calls)),
        )

    def _beside(self, around: Surroundings) -> set[str]:
        """The members that its function passes to something else, or starts its container with."""
        text = around.stream.text
        root = IDENTIFIER.findall(self.name)[0]
        if root != names_of_callee(self.name)[1] or self.name.endswith("[]"):
            around.note_initialiser(root)
        for mention in around.mentions(around.function) if around.function else ():
            first, last = mention.span
            is_whole_argument = text[first - 1] in "(,{[=" and text[last + 1] in ")},];"
            if mention.role in ("value", "index") and is_whole_argument:
                around.mentioned.add(mention.name)
        return around.mentioned

    def _spread(self, candidate: Candidate) -> Literal["function", "file", "project"]:
        stream, root = candidate.stream, IDENTIFIER.findall(self.name)[0]
        is_local = any(at < self.first and stream.is_declared_at(at) for at in stream.find(root))
        if is_local and stream.body_around(self.first):
            return "function"
        return "file" if is_private_to(candidate.unit.target, self.name) else "project"


def qualifier_of(name: str) -> str:
    return unqualified(name.rpartition("::")[0])


def entry_at(
    source: Source, call: Statement, member: str, value: int | None, text: str | None
) -> Entry:
    place, end = source.locate(call.head.start), source.position_after(call.end - 1)
    return Entry(place, end, member, value, text=text)


def _exports(
    candidate: Candidate, callee: str, calls: list[Statement], entries: list[Entry]
) -> bool:
    """By the words of the callee, and of its body if it is a macro."""
    macro = candidate.unit.macros.get(callee)
    names = [names_of_callee(callee)[1], *(macro.identifiers if macro else ())]
    parts = {word for name in names for word in lower_words(name)} - {"const"}
    own = set(lower_words(names[0]))
    if 2 * sum(bool(entry.text) for entry in entries) > len(entries):
        return bool((parts | own) & (vocabulary.EXPORTERS | vocabulary.LANGUAGES))
    # An absent macro may still make the name from its one argument.
    is_for_a_language = "macro" in own and own & vocabulary.LANGUAGES
    is_exporter = is_for_a_language or (looks_like_macro(callee) and own & vocabulary.EXPORTERS)
    return macro is None and bool(is_exporter) and all(len(call.names) <= 2 for call in calls)


def find(unit: Unit, chunk: Chunk) -> Iterator[Listing]:
    stream = chunk.stream
    starts: list[int] = []
    for calls in unit.derived(likely_registries).get(chunk.declaration, ()):
        starts = starts or [token.start for token in stream.tokens]
        statements = []
        for call in calls:
            extent = range(bisect_left(starts, call.head.start), bisect_left(starts, call.end))
            if extent and (statement := _statement(unit, stream, call, extent)).candidates:
                statements.append(statement)
        if statements:
            extent = range(statements[0].extent.start, statements[-1].extent.stop)
            name, rows = calls[0].head.callee, [Row(each.extent) for each in statements]
            yield _CallListing(name=name, extent=extent, rows=rows, statements=statements)


def _statement(unit: Unit, stream: Stream, call: Statement, extent: range) -> _Placed:
    arguments = [name for name in call.names if name]
    macro = unit.macros.get(call.head.callee)
    if not macro or not stream.tokens[extent.start].macro:
        names = [name for name in arguments if "::" in name or name in unit.member_words]
        return _Placed(call, extent, {name: name for name in names}, call.strings)
    bare = {unqualified(name): name for name in arguments}
    origins = {made: name for word, name in bare.items() for made in (word, *macro.made_of(word))}
    candidates = {
        name: origins[word]
        for name in names_in(stream, extent)
        if (word := unqualified(name)) in origins
        if "::" in name or word in unit.member_words or unit.is_member_word(word)
    }
    return _Placed(call, extent, candidates, (*call.strings, *strings_in(stream, extent)))
