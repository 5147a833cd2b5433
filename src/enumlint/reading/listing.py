"""A construct that may be a site: as a shape reads its tokens, and in its place in a file."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

from msgspec import Struct

from enumlint.model.enums import Enum
from enumlint.model.locations import Location
from enumlint.model.names import HINTING_ECHO, cut, echo_share, spellings, squash, unqualified
from enumlint.model.sites import Entry, Problem, Site
from enumlint.reading.blame import likely_header
from enumlint.reading.rows import Row
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.probes import Answer
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Unit
from enumlint.syntax.declarations import function_name
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.expressions import looks_constant
from enumlint.syntax.lexer import IDENTIFIER, storable
from enumlint.syntax.outline import Declaration
from enumlint.syntax.preprocessor import conditions_of
from enumlint.syntax.tokens import Stream

_LONGEST_QUOTE = 60
_ADD_A_FOLDER = "add its folder with -I, or a compile database with -p"


class Chunk(NamedTuple):
    declaration: Declaration
    stream: Stream


class Listing(Struct, kw_only=True):
    """What a shape makes of a construct before any name in it is resolved."""

    name: str = ""
    extent: range
    rows: list[Row]
    # Each of these tokens is by default the first of the extent.
    first: int = -1  # findings sit on it
    head_last: int = -1  # the last before its entries
    anchor: int = -1  # where its names are looked up; alternative readings share it
    unknown_macro: str = ""  # it stands where entries stand

    is_open_at_end: ClassVar[bool] = False  # no bracket ends it, so entries may follow under #if
    is_positional: ClassVar[bool] = False  # an entry too few shifts the others
    stands_apart: ClassVar[bool] = False  # it is no rival to other readings of its tokens

    def __post_init__(self) -> None:
        for token in ("first", "head_last", "anchor"):
            if getattr(self, token) < 0:
                setattr(self, token, self.extent.start)

    @abstractmethod
    def ask(self, candidate: "Candidate") -> None:
        """Puts its questions for clang."""

    @abstractmethod
    def resolve(self, candidate: "Candidate") -> Iterator[Site]:
        """Its site, if it is about an enum. One that stands apart may be about several."""

    def resolve_beside(self, candidate: "Candidate", site: Site) -> Site | None:
        """What it may still be, once another reading of its tokens has made `site`."""
        return None

    def is_likely_a_site(self, unit: Unit) -> bool:
        """Judged by its tokens alone, for code that is not compiled."""
        members = sum(row.word in unit.member_words for row in self.rows)
        return 2 * members > len(self.rows) or self.echo() >= HINTING_ECHO

    def may_be_a_site(self, unit: Unit) -> bool:
        """Whether that is likely enough to parse its file in another configuration."""
        return self.is_likely_a_site(unit)

    def may_be_reported(self) -> bool:
        """Without a change or a demand. Its tokens mostly show that it is in no such class."""
        return True

    def leads(self, unit: Unit) -> set[str]:
        """The names that may lead to its enum."""
        return {row.word for row in self.rows}

    def echo(self) -> float:
        return echo_share([(row.word, row.text) for row in self.rows if row.key])


class Candidate(Struct, dict=True):
    """A listing in its file, where clang can be asked about its names."""

    unit: Unit
    expansion: Expansion
    questions: Questions
    declaration: Declaration
    stream: Stream
    listing: Listing

    @cached_property
    def source_span(self) -> tuple[int, int]:
        tokens, extent = self.stream.tokens, self.listing.extent
        return tokens[extent.start].start, tokens[min(extent.stop, len(tokens)) - 1].end

    @property
    def location(self) -> Location:
        return self.unit.target.locate(self.stream.tokens[self.listing.first].at)

    def ask(self, expressions: Sequence[str], at: int | None = None) -> None:
        """`at` is the token whose scope they are looked up in, if not the listing's anchor."""
        index = self.listing.anchor if at is None else at
        self.questions.ask(self.declaration, self.stream, index, expressions)

    def answer(self, expression: str, at: int | None = None) -> Answer:
        index = self.listing.anchor if at is None else at
        return self.questions.answer(self.stream, index, expression)

    def enums_with_members(self, texts: set[str], share: float) -> Iterator[Enum]:
        """The enums in the files that may have members named like a `share` of `texts`."""
        if files := self.unit.files_with_members(texts, share):
            yield from self.questions.enums_in(files)

    def placed(self, enum: Enum | None = None) -> Site:
        """The fields that are known without resolving a name."""
        listing, tokens, source = self.listing, self.stream.tokens, self.unit.target
        function = function_name(self.stream, listing.first)
        owner = [self.declaration.owner] if self.declaration.owner else []
        opener, inactive = tokens[listing.extent.start], set(self._inactive_names(enum))
        inactive |= set(self._inactive_members(enum, inactive) if enum and inactive else ())
        return Site(
            name="::".join([*owner, function]) if listing.name == function else listing.name,
            location=self.location,
            end=source.position_after(tokens[min(listing.head_last, len(tokens) - 1)].end - 1),
            scope="" if listing.name == function else "::".join(filter(None, [*owner, function])),
            enum=enum,
            inactive_names=tuple(sorted(inactive)),
            macro=opener.macro if opener.end == self.source_span[1] else "",
            conditions=conditions_of(source.branch_at(tokens[listing.first].start)),
        )

    def _inactive_names(self, enum: Enum | None) -> Iterator[str]:
        """Without the members that cannot exist when their branch is taken."""
        outline, members = self.unit.target.outline, enum.members if enum else {}
        start, end = self.source_span
        if self.listing.is_open_at_end:
            end = self.declaration.end
        for one, following in pairwise(outline.preprocessor_lines_in(start, end)):
            if self.expansion.is_dormant(one.end):
                rivals = set(conditions_of(self.unit.target.branch_at(one.end), denied=True))
                text = outline.bare[one.end : following.start]
                for own in enum_texts(text):  # a fragment may also hold the members themselves
                    text = text.replace(f"{{{own.body}}}", "")
                for name in IDENTIFIER.findall(text):
                    if name not in members or rivals.isdisjoint(members[name].conditions):
                        yield name

    def _inactive_members(self, enum: Enum, names: set[str]) -> Iterator[str]:
        """Those whose entries a macro of the live ones would paste together from `names`."""
        tokens = self.stream.tokens
        macros = {tokens[row.extent.start].macro for row in self.listing.rows if row.extent}
        if not macros.isdisjoint(names):
            is_absent = set(map(squash, names)).isdisjoint
            yield from (one for one in enum.members if not is_absent(spellings(one, enum.affixes)))

    def entry(self, row: Row) -> Entry:
        tokens, source = self.stream.tokens, self.unit.target
        first = min(row.extent.start, len(tokens) - 1)
        last = max(first, min(row.extent.stop, len(tokens)) - 1)
        start, end = source.own_offset(tokens[first].start), source.own_offset(tokens[last].end - 1)
        word = row.word
        named = (tokens[at] for at in row.extent if tokens[first].macro and tokens[at].text == word)
        return Entry(
            source.locate(next(named, tokens[first]).at),
            source.position_after(tokens[last].end - 1),
            text=row.text,
            result=row.result,
            joins_default=row.joins_default,
            shares_arm=row.shares_arm,
            falls_through=not row.jump,
            does_more=row.does_more,
            is_joined=row.is_joined,
            hints=row.texts if len(row.texts) > 1 else (),
            span=None if start is None or end is None else (start, end + 1),
        )

    def share_of_function(self) -> float:
        """Of the innermost function or lambda, which may be what the site is for."""
        stream, text, extent = self.stream, self.stream.text, self.listing.extent
        blocks = [at for at in stream.enclosing(extent.start) if at in stream.blocks]
        lambdas = [at for at in blocks if "]" in (text[at - 1], text[stream.before(at) - 1])]
        body = stream.inside(next(iter(lambdas), blocks[-1])) if blocks else extent
        return round(len(extent) / max(len(extent), len(body)), 2)

    def quoted(self, span: range) -> str:
        """Some tokens for a message: as written, unless a macro holds the whole site."""
        tokens = self.stream.tokens[span.start : span.stop]
        if not tokens:
            return ""
        if tokens[0].start <= self.source_span[0] < tokens[0].end:
            code = self.stream.spell(span)
        else:
            code = " ".join(self.unit.target.outline.bare[tokens[0].start : tokens[-1].end].split())
        return cut(storable(code).rstrip("; "), _LONGEST_QUOTE)

    def is_a_variable(self, name: str) -> bool:
        """Whether a name that clang lost, with its type, is declared nearby as a variable."""
        source, before = self.unit.target, range(self.listing.extent.stop)
        if looks_constant(name):
            return False
        scopes = source.dependencies.with_word(name) if name in source.words else ()
        is_local = any(map(self.stream.is_declared_at, self.stream.find_in(name, before)))
        return is_local or any(name in scope.run_time for scope in scopes)

    def is_generic(self, expression: str) -> bool:
        """Whether an expression that clang lost names a template parameter."""
        return not self._template_parameters.isdisjoint(IDENTIFIER.findall(expression))

    @cached_property
    def _template_parameters(self) -> set[str]:
        stream, text = self.stream, self.stream.text
        keywords = (*stream.find("class"), *stream.find("typename"))
        return {text[at + 1] for at in keywords if text[at + 2] in (",", ">", "=")}

    def hidden_entries(self) -> Problem | None:
        """Why some of its entries cannot be seen, if so."""
        for line in self.unit.target.outline.preprocessor_lines_in(*self.source_span):
            header = self.unit.absent_header(line)
            if header and self.expansion.is_live(line.start):
                message = f"it includes {header}, which was not found; add its folder with -I"
                return Problem(message, header=header)
        if macro := self.listing.unknown_macro:
            return self.undeclared(f"the macro {macro}", [macro])
        return None

    def unknown_value(self, enum: Enum, base: str) -> Problem:
        what = f"the value {base} in {enum.name}"
        return self.undeclared(what, IDENTIFIER.findall(base), enum.path)

    def undeclared(self, what: str, names: Sequence[str], home: str = "") -> Problem:
        """Says that `what` is not declared. `home` is the file that needs it, if not the target."""
        identifiers = tuple(dict.fromkeys(map(unqualified, names)))
        header = likely_header(self.unit, self.expansion, names, home or self.unit.job.path)
        advice = "; give its header with --extra-arg=-include, or use -D"
        if header:
            advice = f", and {header} could not be found; {_ADD_A_FOLDER}"
        return Problem(f"{what} is not declared{advice}", identifiers, header=header)
