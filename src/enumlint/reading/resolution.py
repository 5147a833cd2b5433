"""Listings whose rows name their members, and how clang's answers make sites of them."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator

from msgspec import field
from msgspec.structs import replace

from enumlint.model.enums import Enum
from enumlint.model.names import ANY_ECHO, HINTING_ECHO, unqualified
from enumlint.model.sites import Entry, Fallback, Problem, Site
from enumlint.model.vocabulary import is_about_names
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.rows import Row, fallback_kind, telling_step
from enumlint.reading.surroundings import Surroundings
from enumlint.semantics.probes import Answer
from enumlint.syntax.expressions import looks_constant

_MOST_ROWS_SEARCHED = 500

Answered = dict[str, Answer]  # by expression


class KeyedListing(Listing, kw_only=True):
    subject: str = ""  # an expression that has the enum's type
    fallback: Row | None = None
    unread: list[range] = field(default_factory=list)  # what stands among its rows, and is none

    # Whether the language allows only constants as keys, so that one enumerator is proof enough.
    has_constant_keys: bool = False

    @abstractmethod
    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Site: ...

    def may_be_reported(self) -> bool:
        named = sum(bool(row.text or row.last_key) for row in self.rows)
        has_members = any(row.word.isidentifier() for row in self.rows)
        may_be_names = self.echo() >= ANY_ECHO or is_about_names(self.name) or not has_members
        return named >= ANY_ECHO * len(self.rows) and may_be_names

    def expressions(self) -> list[str]:
        keys = [key for row in self.rows for key in (row.key, row.last_key, *row.names)]
        fallback = self.fallback.key if self.fallback else ""
        return list(dict.fromkeys(filter(None, (*keys, fallback, self.subject))))

    def unknown_keys(self, answered: Answered) -> list[str]:
        return [
            next((name for name in row.names if not answered[name].is_known), row.key)
            for row in self.rows
            if not answered[row.key].is_known
        ]

    def may_be_about_an_enum(self, unknown: list[str], subject: Answer) -> bool:
        """Asked where no enum was found."""
        if not self.is_mostly(unknown) or self.echo() < HINTING_ECHO:
            return False
        # Tables of named functions look the same, but their names seldom match exactly.
        plain = (row for row in self.rows if not row.names)
        return any(looks_constant(row.key) or row.key == row.text for row in plain)

    def is_mostly(self, keys: list[str]) -> bool:
        return len(keys) * 2 > len(self.rows)

    def look_around(self, around: Surroundings) -> None:
        """Notes the members that it deals with in ways that are no entries."""
        around.note_unread(self.unread)

    def name_to_blame(self, unknown: list[str]) -> str:
        return next(iter(unknown), "its enum")

    def ask(self, candidate: Candidate) -> None:
        candidate.ask(self.expressions())

    def resolve(self, candidate: Candidate) -> Iterator[Site]:
        answered = {each: self._answer(candidate, each) for each in self.expressions()}
        subject = answered.get(self.subject, Answer())
        if any(answered[row.key].is_generic for row in self.rows):
            answered |= self._guessed_from_names(candidate)
        answered |= _by_their_names(self.rows, answered)
        unknown = self.unknown_keys(answered)
        enum = self._enum(answered, subject)
        if enum is None and not self.may_be_about_an_enum(unknown, subject):
            return
        entries = tuple(self._entry(candidate, row, enum, answered) for row in self.rows)
        problem = self._problem(candidate, enum, unknown, answered)
        site = replace(candidate.placed(enum), entries=entries, problem=problem)
        yield self.site(candidate, self._with_mentions(candidate, site), answered)

    def _with_mentions(self, candidate: Candidate, site: Site) -> Site:
        members, entries = site.enum.enumerators if site.enum else (), site.entries
        values = {entry.value for entry in entries} - {None}
        handled = site.names | {each.name for each in members if each.value in values}
        if not site.enum or len(handled) == len(members):
            return site
        around = Surroundings(candidate, site.enum, handled)
        self.look_around(around)
        names = around.mentioned
        for row, entry in zip(self.rows, entries, strict=True):
            if entry.name is None and (len(row.names) > 1 or entry.value is None):
                names.update(name for name in map(unqualified, row.names) if name in around.members)
                names.update(around.spelled_by(row.text or ""))
        mentioned, kept_out = sorted(names - handled), sorted(around.kept_out - handled - names)
        return replace(site, mentioned=tuple(mentioned), kept_out=tuple(kept_out))

    def _entry(
        self, candidate: Candidate, row: Row, enum: Enum | None, answered: Answered
    ) -> Entry:
        answer, last = answered.get(row.key, Answer()), answered.get(row.last_key, Answer())
        if enum is None:
            return replace(candidate.entry(row), name=row.word)
        # Where only a constant can stand, one of another enum still has its value.
        has_value = self.has_constant_keys or answer.enum in (enum, None)
        return replace(
            candidate.entry(row),
            name=answer.enumerator if answer.enum == enum else None,
            value=answer.value if has_value else None,
            last_name=last.enumerator if last.enum == enum else None,
            last_value=last.value,
        )

    def resolved_fallback(self, candidate: Candidate, site: Site, answered: Answered) -> Fallback:
        if self.fallback is None:
            return Fallback()
        kind = fallback_kind(candidate.stream, self.fallback)
        code = candidate.quoted(telling_step(candidate.stream, self.fallback))
        return Fallback(kind, self._entry(candidate, self.fallback, site.enum, answered), code)

    def _answer(self, candidate: Candidate, expression: str) -> Answer:
        """Clang's answer; or where it lost the declaration, what the tokens show of it."""
        answer = candidate.answer(expression)
        if answer.is_known or answer.is_generic or len(self.rows) > _MOST_ROWS_SEARCHED:
            return answer
        if not self.has_constant_keys and candidate.is_a_variable(expression):
            return Answer(is_known=True, is_local=True)
        return Answer(is_generic=candidate.is_generic(expression))

    def _guessed_from_names(self, candidate: Candidate) -> Answered:
        """Clang cannot look into `Box<T>::Mode`, so take the one enum that has all the names."""
        names = {unqualified(row.key) for row in self.rows}
        enums = candidate.enums_with_members(names, share=1)
        fitting = [enum for enum in enums if names <= enum.members.keys()]
        if len(fitting) != 1:
            return {}
        return {row.key: Answer.naming(fitting[0], unqualified(row.key)) for row in self.rows}

    def _enum(self, answered: Answered, subject: Answer) -> Enum | None:
        answers = [answered[row.key] for row in self.rows]
        votes = Counter(each.enum for each in answers if each.enum and not each.is_local)
        if subject.enum and subject.enum.enumerators and (subject.enum in votes or not votes):
            return subject.enum
        if not votes:
            return None
        enum, count = votes.most_common(1)[0]
        is_majority = count * 2 > sum(each.is_known for each in answers)
        return enum if self.has_constant_keys or is_majority else None

    def _problem(
        self, candidate: Candidate, enum: Enum | None, unknown: list[str], answered: Answered
    ) -> Problem | None:
        if enum is None and any(answered[key].is_generic for key in unknown):
            return Problem("its enum is a template parameter", can_be_mended=False)
        if enum is None and any(name.startswith("std::") for name in unknown):
            return Problem("its enum is the standard library's", can_be_mended=False)
        if hidden := candidate.hidden_entries():
            return replace(hidden, undeclared=(*hidden.undeclared, *map(unqualified, unknown)))
        if enum is None:
            name = self.name_to_blame(unknown)
            return candidate.undeclared(name, [*unknown, name] if name != "its enum" else [])
        if enum.is_truncated and not candidate.unit.absent_headers:
            advice = "look for a syntax error in it, or define its macros with -D"
            names = tuple(map(unqualified, (enum.name, *unknown)))
            return Problem(f"part of {enum.name} could not be read; {advice}", names)
        if enum.is_truncated:
            return candidate.undeclared(f"part of {enum.name}", [enum.name, *unknown], enum.path)
        # `Day::Typo` is simply no member, but a bare name may be a macro from a missing header.
        doubtful = [name for name in unknown if "::" not in name or not enum.is_scoped]
        if doubtful and candidate.unit.absent_headers:
            return candidate.undeclared(doubtful[0], unknown)
        return self._unmatched(candidate, enum, answered)

    def _unmatched(self, candidate: Candidate, enum: Enum, answered: Answered) -> Problem | None:
        """A number cannot be matched with unknown values, nor an unknown value with any."""
        unknown_bases = [each.base for each in enum.enumerators if each.value is None]
        for row in self.rows:
            answer = answered[row.key]
            if not answer.is_known or answer.enumerator or answer.is_local or len(row.names) > 1:
                continue
            if unknown_bases and (answer.value is not None or answer.made_from):
                return candidate.unknown_value(enum, unknown_bases[0])
            if answer.value is None and answer.enum == enum and not row.text:
                message = f"the value of {row.key} is not known until it runs"
                return Problem(message, can_be_mended=False)
        return None


def _by_their_names(rows: list[Row], answered: Answered) -> Answered:
    """Keys such as `raw(RED)` and `1 << RED` stand for the one member that they name.

    A few of them among plain keys go by their values instead, as `case RED + 1:` does.
    """
    wrapped = {
        row.key: answered[row.names[0]]
        for row in rows
        if len(row.names) == 1
        and answered[row.names[0]].enumerator
        and not answered[row.key].is_local
    }
    are_distinct = len({member.enumerator for member in wrapped.values()}) == len(wrapped)
    if are_distinct and 2 * sum(row.key in wrapped for row in rows) > len(rows):
        return wrapped
    return {
        key: member
        for key, member in wrapped.items()
        if not answered[key].is_known
        or (member.value is not None and answered[key].value == member.value)
    }
