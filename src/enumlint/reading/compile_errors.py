"""What is wrong or doubtful in and around a file's sites. A fix must add none of it."""

import re
from collections import Counter
from collections.abc import Iterator

from enumlint.model.groups import reachable
from enumlint.reading.listing import Candidate
from enumlint.semantics.questions import Questions
from enumlint.syntax.dependencies import IS_EVALUATED, declared_names, head_of
from enumlint.syntax.lexer import IDENTIFIER, split_words
from enumlint.syntax.macros import MACRO_CALL
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

# An absent header gives each entry the same errors, so of the others only a new kind counts.
_COUNTED = ("expected", "duplicate case", "excess elements in array")
_MEMBER = (".", "->")
_SLOTS = re.compile(r"^[^\[<]*\[(\d+)\]|^(?:const )?std::array<.*, (\d+)>$")
_GROWS = re.compile(r"(?i)^[\w: ]*(?:map|dict|hash)")


def entry_checks(
    source: Source, questions: Questions, candidates: list[Candidate]
) -> list["EntryCheck"]:
    """Also has clang read all that may rely on a table's length, or on a constant's value."""

    def users(declaration: Declaration) -> Iterator[Declaration]:
        head = head_of(source.outline, declaration)
        may_be_constant = not declaration.is_function or IS_EVALUATED.search(head)
        if may_be_constant and not MACRO_CALL.match(head):
            for name in declared_names(head) - {"static_assert", "_Static_assert"}:
                yield from source.users_of(name)

    own = {each.declaration for each in candidates}
    others = reachable(own, users) - own
    questions.keep((word for each in others for word in split_words(source.text_of(each))), others)
    return list(map(EntryCheck, candidates))


def read_errors(questions: Questions, checks: list["EntryCheck"]) -> Iterator[str]:
    for each in checks:
        yield from each.doubts()
    errors = list(questions.answers.errors()) if checks else []
    yield from (error for error in errors if error.startswith(_COUNTED))
    yield from dict.fromkeys(re.sub(r"\[\d+\]", "[]", error) for error in errors)


class EntryCheck:
    """Beside what its neighbours all have, an entry may hold only enumerators and literals.

    Its names are probed one by one, as clang says nothing of those in code that it drops.
    """

    def __init__(self, candidate: Candidate) -> None:
        self._candidate, stream = candidate, candidate.stream
        rows = [row.extent for row in candidate.listing.rows]
        words = [_words_in(stream, row) for row in rows]
        counts = Counter(word for each in words for word in each)
        rare = {word for word, count in counts.items() if 2 * count <= len(rows) > 1}
        # A new variable needs only a free name, which clang checks against all that is kept.
        rare -= {word for each in words for word, at in each.items() if _is_made(stream, at)}
        self._own = [(word, at) for each in words for word, at in each.items() if word in rare]
        self._subscripts = [
            (_expression_before(stream, at), stream.spell(stream.inside(at)))
            for row in rows
            for at in row
            if stream.text[at] == "[" and stream.text[at - 1].isidentifier()
        ]
        candidate.questions.keep([*_words_of_types(candidate), *counts.keys() - rare])
        asked = [self._name_at(at) for _, at in self._own]
        asked += (each for pair in self._subscripts for each in pair if each)
        candidate.ask(list(dict.fromkeys(asked)) or ["0"])

    def _name_at(self, at: int) -> str:
        stream = self._candidate.stream
        return stream.spell(range(stream.name_start(at), at + 1))

    def doubts(self) -> Iterator[str]:
        candidate, text = self._candidate, self._candidate.stream.text
        conditions = set(candidate.placed().conditions)
        for word, at in self._own:
            answer = candidate.answer(name := self._name_at(at))
            is_another_thing = answer.is_known and not answer.enumerator
            if text[at] != word or text[at - 1] in _MEMBER or is_another_thing:
                yield f"{word} is no member of an enum, so a person must choose it"
            elif not answer.enum or not answer.enumerator:
                yield f"{name} is not declared"
            elif not conditions.issuperset(answer.enum.members[word].conditions):
                yield f"{name} exists only under an #if"
        for container, index in self._subscripts:
            declared = candidate.answer(container).type_name
            slots, value = _SLOTS.search(declared), candidate.answer(index).value if index else 0
            fits = slots and value is not None and 0 <= value < int(slots[1] or slots[2])
            if not fits and not _GROWS.search(declared):
                yield f"{container} may have no room for {index}".replace(" . ", ".")


def _words_of_types(candidate: Candidate) -> Iterator[str]:
    """Those in its head and in the struct of its rows, so that clang sees how much each holds."""
    listing = candidate.listing
    entries_start = listing.rows[0].extent.start if listing.rows else listing.extent.start
    head = candidate.stream.texts(range(listing.first, entries_start))
    yield from head
    for source in candidate.unit.sources:
        scope = source.dependencies
        types = (each for name in head for each in scope.compile_time.get(name, ()))
        for each in scope.classes.keys() & types:
            yield from IDENTIFIER.findall(source.outline.bare, each.start, each.end)
    if candidate.declaration.follows_class:
        outline, start = candidate.unit.target.outline, candidate.declaration.start
        yield from IDENTIFIER.findall(outline.bare, outline.bare.rfind("struct", 0, start), start)


def _words_in(stream: Stream, row: range) -> dict[str, int]:
    """Its identifiers, and the macros that it is written with, each with a token that shows it."""
    macros = {stream.tokens[at].macro: at for at in row if stream.tokens[at].macro}
    return macros | {stream.text[at]: at for at in row if stream.text[at].isidentifier()}


def _is_made(stream: Stream, at: int) -> bool:
    """A registry's macro may define a variable for each entry, only to run its initialiser."""
    return stream.parent[at] < 0 and stream.text[at + 1] == "=" and stream.is_declared_at(at)


def _expression_before(stream: Stream, bracket: int) -> str:
    start = bracket - 1
    while stream.text[start - 1] in (*_MEMBER, "::") and start > 1:
        start = stream.before(start - 1)
        start -= stream.text[start] in ("(", "[")
    return stream.spell(range(start, bracket))
