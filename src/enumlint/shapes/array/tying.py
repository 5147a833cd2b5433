"""Ties a positional array to an enum: by its bound, by an index, or by its strings."""

import operator
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from msgspec import field
from msgspec.structs import asdict, replace

from enumlint.model import vocabulary
from enumlint.model.enums import Enum
from enumlint.model.names import (
    ARRAY_TIE_ECHO,
    NAME_TABLE_ECHO,
    Affixes,
    echo_share,
    lower_words,
    spellings,
    squash,
    unqualified,
)
from enumlint.model.sites import NULL_SLOT, Array, Problem, Reach, Site
from enumlint.reading.listing import Candidate, Listing
from enumlint.semantics.probes import Answer
from enumlint.semantics.unit import Unit
from enumlint.shapes.array.claims import slot_comments
from enumlint.shapes.array.indexes import (
    Index,
    IndexUse,
    index_use,
    is_a_count,
    is_stepped,
    through_helpers,
)
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.declarations import first_token
from enumlint.syntax.expressions import name_in, names_in, statement_end
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

CONSTANT = frozenset({"const", "constexpr", "static"})
_FEWEST_NAMES = 3
_MOST_COLUMNS = 4
_MOST_HINTED = 1000  # slots


class ArrayListing(Listing, kw_only=True):
    alias: str = ""  # its type's name, if only that can tell whether it is an array
    lacks_specifiers: bool = False  # it is a site only if `const` or `static` precedes its struct
    bound: str = ""
    indexes: list[Index] = field(default_factory=list)  # in its own function
    reach: Reach = "function"
    is_positional: ClassVar[bool] = True

    def is_likely_a_site(self, unit: Unit) -> bool:
        return bool(self.leads(unit))

    def may_be_a_site(self, unit: Unit) -> bool:
        """An index may tie it too, and only a parse tells the type of that."""
        indexed = unit.project.summary(unit.job.path).subscripted.split()
        has_strings = any(row.text for row in self.rows)
        return self.is_likely_a_site(unit) or (has_strings and unqualified(self.name) in indexed)

    def leads(self, unit: Unit) -> set[str]:
        """The members in its bound, and those that its strings spell."""
        found = unit.member_words.intersection(IDENTIFIER.findall(self.bound))
        texts = {squash(row.text) for row in self.rows if row.text} - {""}
        if len(texts) >= _FEWEST_NAMES:
            homes = unit.files_with_members(texts, ARRAY_TIE_ECHO)
            spelled = {
                name
                for home in homes
                for name in unit.memory.of(home).enum_words
                if not texts.isdisjoint(spellings(name, Affixes()))
            }
            found |= spelled if len(spelled) >= ARRAY_TIE_ECHO * len(texts) else set()
        return found

    def ask(self, candidate: Candidate) -> None:
        if self.alias:
            bound = bound_of_alias(candidate.unit, candidate.stream, self.alias)
            if bound is None:
                return
            self.alias, self.bound = "", bound
        if self.bound:
            candidate.ask([self.bound])
        self.indexes = list(through_helpers(self.indexes, candidate.unit))
        for index in self.indexes:
            candidate.ask(index.expressions(), index.at)
        if macros := self._possible_macros(candidate):
            candidate.ask(macros)

    def _possible_macros(self, candidate: Candidate) -> list[str]:
        """Among strings or records, the names that an absent header may turn into several slots."""
        text = candidate.stream.text
        odd = [row for row in self.rows if row.text is None and text[row.extent.start] != "{"]
        names = [text[row.extent.start] for row in odd if row.result != NULL_SLOT]
        unknown = [name for name in names if name not in candidate.unit.macros]
        return list(filter(looks_like_macro, unknown)) if len(odd) < len(self.rows) else []

    def _doubt(self, candidate: Candidate) -> Problem | None:
        macros = self._possible_macros(candidate)
        unknown = [name for name in macros if not candidate.answer(name).is_known]
        if unknown and candidate.unit.absent_headers:
            return candidate.undeclared(f"the macro {unknown[0]}", unknown)
        return None

    def _assigned(self, candidate: Candidate) -> tuple[str, ...]:
        """The names in each `array[...] =` of its file."""
        pattern = rf"{re.escape(unqualified(self.name))}\s*\[([^\[\]]*)\][\w.\s]*=(?![=\s]*[={{])"
        code, end = candidate.unit.target.code, candidate.source_span[1]
        subscripts = re.compile(pattern).findall(code, end)
        return tuple(IDENTIFIER.findall(" ".join(subscripts))) if self.name else ()

    def resolve(self, candidate: Candidate) -> Iterator[Array]:
        if self.alias or (self.lacks_specifiers and not _follows_a_constant_struct(candidate)):
            return
        site = Array(**asdict(candidate.placed()), reach=self.reach)
        entries = tuple(replace(candidate.entry(row), hints=row.texts) for row in self.rows)
        site = replace(site, entries=entries, problem=candidate.hidden_entries())
        site = self._tied(candidate, site)
        # Another function, or another file, may yet be seen to index it.
        if site.enum or site.bound or self.reach != "function":
            site = replace(site, doubt=self._doubt(candidate), assigned=self._assigned(candidate))
            yield site if len(self.rows) > _MOST_HINTED else self._with_hints(candidate, site)

    def _with_hints(self, candidate: Candidate, site: Array) -> Array:
        """A slot without a string may still be named, by its identifiers or a comment."""
        comments = slot_comments(candidate.unit, [entry.span for entry in site.entries])
        entries = []
        for entry, row, comment in zip(site.entries, self.rows, comments, strict=True):
            names = names_in(candidate.stream, row.extent)[:2]
            entries.append(replace(entry, hints=(*entry.hints, *names, *comment)))
        return replace(site, entries=tuple(entries))

    def resolve_beside(self, candidate: Candidate, site: Site) -> Array | None:
        """Rows with keys are a table. Out of their order, they are at fault if it is indexed."""
        values = [entry.value for entry in site.entries if entry.name and entry.value is not None]
        if self.alias or values == sorted(values) or site.traits().is_map:
            return None
        in_place = sum(map(operator.eq, values, sorted(values)))
        pairs = [(entry.name, entry.text) for entry in site.entries if entry.name]
        if 2 * in_place < len(values) and echo_share(pairs) < NAME_TABLE_ECHO:
            return None  # its members are data, such as each state's next one
        keyed = {entry.span: entry.name for entry in site.entries}
        entries = map(candidate.entry, self.rows)
        slots = (replace(each, text=keyed.get(each.span)) for each in entries)
        if None in keyed:
            return None  # its rows come from a list
        array = Array(**asdict(candidate.placed()), reach=self.reach, tie="keys")
        array = replace(array, enum=site.enum, entries=tuple(slots))
        return next(filter(None, (use.tying(array) for use in self._uses(candidate))), array)

    def _uses(self, candidate: Candidate) -> list[IndexUse]:
        answers = ((index, partial(candidate.answer, at=index.at)) for index in self.indexes)
        return list(filter(None, (index_use(self.name, *each) for each in answers)))

    def _tied(self, candidate: Candidate, site: Array) -> Array:
        uses = self._uses(candidate)
        bound = candidate.answer(self.bound) if self.bound else Answer(is_known=True)
        if bound.made_from and "*" in self.bound:
            return site  # it has several slots for each member
        if bound.made_from and bound.value and is_a_count(*bound.made_from, bound.value):
            enum, marker = bound.made_from
            first = next((use.first_value for use in uses if use.enum == enum), 0)
            site = replace(site, enum=enum, tie="bound", bound=marker)
            return replace(site, slot_count=bound.value, first_value=first)
        has_strings = all(row.text is not None for row in self.rows[1:-1])
        if bound.made_from and has_strings:
            enum, marker = bound.made_from
            if enum.values.get(marker, 0) is None:
                problem = candidate.unknown_value(enum, enum.members[marker].base)
                return replace(site, bound=marker, problem=problem)
        if tied := next(filter(None, (use.tying(site) for use in uses)), None):
            return tied
        middle = self.rows[len(self.rows) // 2]
        width = 0 if self._are_numbered(candidate) else min(_MOST_COLUMNS, len(middle.texts))
        for column in range(width):
            texts = [text for row in self.rows for text in row.texts[column : column + 1] if text]
            if echoed := _best_echoed(candidate, texts):
                return replace(site, enum=echoed, tie="names")
        is_lost = not bound.is_known and not bound.is_generic
        if is_lost and has_strings and _looks_like_a_count(self.bound):
            problem = candidate.undeclared(self.bound, [self.bound])
            return replace(site, bound=self.bound, problem=problem)
        return site

    def _are_numbered(self, candidate: Candidate) -> bool:
        """Whether each row starts with a number of its own, and only loops read the rows."""
        heads = [candidate.stream.texts(row.extent[:2]) for row in self.rows]
        numbers = [number_in(head[-1]) for head in heads if head[0] == "{"]
        if None in numbers or len(set(numbers)) < len(heads):
            return False
        source, name = candidate.unit.target, unqualified(self.name)
        users = (source.stream_of(each) for each in {candidate.declaration, *source.users_of(name)})
        return all(
            is_stepped(stream, stream.text[at + 2])
            for stream in users
            for at in stream.find(name)
            if stream.text[at + 1] == "[" and stream.text[at + 2].isidentifier()
        )


def _follows_a_constant_struct(candidate: Candidate) -> bool:
    classes, declaration = candidate.unit.target.outline.classes, candidate.declaration
    if not (declaration.follows_class and declaration.is_top_level):
        return False
    at = bisect_right(classes, declaration.start, key=operator.attrgetter("start")) - 1
    return not CONSTANT.isdisjoint(classes[at].heads[0].split())


def _looks_like_a_count(bound: str) -> bool:
    parts = (re.fullmatch(r"[\w:]+", bound) and lower_words(unqualified(bound))) or ("",)
    return parts[-1] in ("count", "nr", "num", "max", "last", "end") or parts[0] in ("num", "nr")


def _best_echoed(candidate: Candidate, texts: list[str]) -> Enum | None:
    names = {text for text in texts if squash(text)}
    if len(names) < _FEWEST_NAMES:
        return None
    enums = candidate.enums_with_members(names, ARRAY_TIE_ECHO)
    squashed = {squash(text) for text in texts}

    def fit(enum: Enum) -> tuple[int, int]:
        forms = {form for name in enum.members for form in spellings(name, enum.affixes)}
        return len(squashed & forms), -len(enum.members)

    best = max(enums, key=fit, default=None)
    needed = max(_FEWEST_NAMES, ARRAY_TIE_ECHO * len(texts))
    return best if best and fit(best)[0] >= needed else None


def is_sequence(stream: Stream, declared: range) -> bool:
    written = stream.texts(declared)
    outermost = written[: written.index("<")] if "<" in written else written
    return any(vocabulary.head_noun(word) in vocabulary.SEQUENCES for word in outermost)


def size_in(stream: Stream, declared: range) -> str:
    """The second argument of `array<T, N>`."""
    if "<" not in stream.texts(declared):
        return ""
    angle = stream.text.index("<", declared.start)
    arguments = stream.split(range(angle + 1, stream.after_template_arguments(angle) - 1))
    return bound_in(stream, arguments[1]) if len(arguments) == 2 else ""


def bound_in(stream: Stream, bound: range) -> str:
    """Nothing for a plain number, which says nothing of an enum."""
    if not any(word.isidentifier() for word in stream.texts(bound)):
        return ""
    return name_in(stream, bound) or stream.spell(bound)


def bound_of_alias(unit: Unit, user: Stream, alias: str) -> str | None:
    """None unless `using` or `typedef` makes it a sequence."""
    for stream in (user, *unit.declarations_of(alias)):
        for at in stream.find(alias):
            start = first_token(stream, at)
            if stream.text[at - 1] == "using" and stream.text[at + 1] == "=":
                declared = range(at + 2, statement_end(stream, at) - 1)
            elif stream.text[start] == "typedef" and stream.text[at + 1] == "[":
                return bound_in(stream, stream.inside(at + 1))
            elif stream.text[start] == "typedef" and stream.text[at + 1] == ";":
                declared = range(start + 1, at)
            else:
                continue
            return size_in(stream, declared) if is_sequence(stream, declared) else None
    return None
