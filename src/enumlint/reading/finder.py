"""Picks the declarations of a file that are worth reading, and applies every shape to them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from typing import Any

from enumlint.model import limits
from enumlint.model.names import ANY_ECHO
from enumlint.reading.feature import Shape
from enumlint.reading.listing import Chunk, Listing
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER, split_words
from enumlint.syntax.macros import definitions
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_LONGER_NAME = re.compile(r"[^\W\d]\w+")  # one letter may be a character
_BOUND = re.compile(r"\[[^\]]*|(?<=array)\s*<.*>", re.DOTALL)


class Finder:
    def __init__(self, unit: Unit, shapes: tuple[Shape[Any], ...]) -> None:
        self._unit = unit
        self._shapes = shapes
        self._listings: dict[tuple[Stream, Shape[Any]], list[Listing]] = {}
        self._chosen = {each for shape in shapes for each in shape.declarations(unit)}

    def chunks(self) -> list[Chunk]:
        """The declarations that hold a listing as written, or may once macros are expanded."""
        unit, makers = self._unit, self._site_macros
        triggers = [shape.trigger for shape in self._shapes_in_file]
        if makers:
            triggers.append(lambda text: not makers.isdisjoint(split_words(text)))
        openers = {name for name in makers if unit.macros[name].opens > 0}
        chunks = written_chunks(unit, triggers, openers, self._chosen)
        are_chosen = wants_everything(unit) or unit.job.lines
        return list(chunks if are_chosen else filter(self.is_promising, chunks))

    def is_promising(self, chunk: Chunk) -> bool:
        (declaration, stream), source = chunk, self._unit.target
        text, bare = source.code[declaration.start : declaration.end], source.text_of(declaration)
        return (
            declaration in self._chosen
            or any(self._is_wanted(each, stream) for each in self.listings(stream, text))
            or not stream.places.keys().isdisjoint(self._site_macros)
            or any(shape.read_file and shape.trigger(bare) for shape in self._shapes)
            or self._has_macro_in_list(stream)
            or self._has_disabled_text(declaration)
        )

    def _is_wanted(self, listing: Listing, stream: Stream) -> bool:
        """As it is written. A macro in it may yet bring strings."""
        if self._may_be_reported(listing):
            return True
        macros = self._unit.macros

        def has_macro(span: range) -> bool:
            return not all(macros[name].is_constant for name in macros.keys() & stream.texts(span))

        unsure = sum(bool(row.text) or has_macro(row.extent) for row in listing.rows)
        may_change = has_macro(listing.extent) and unsure >= ANY_ECHO * len(listing.rows)
        return may_change or bool(listing.unknown_macro)

    def listings(self, stream: Stream, text: str | None = None) -> Iterator[Listing]:
        """Given its `text`, only the shapes that this may hold are sought."""
        for shape in self._shapes if text is None else self._shapes_in_file:
            if (stream, shape) not in self._listings and (text is None or shape.trigger(text)):
                self._listings[stream, shape] = list(shape.find(stream))
            yield from self._listings.get((stream, shape), ())

    def wanted_listings(self, chunk: Chunk) -> list[Listing]:
        """All or none, since some are rival readings of the same tokens."""
        listings, sources = list(self.as_written(chunk)), self._unit.sources
        for shape in self._shapes:
            revised = (shape.revise(each, chunk.stream, sources) for each in listings)
            listings = list(filter(None, revised))
        return listings if any(map(self._may_be_reported, listings)) else []

    def _may_be_reported(self, listing: Listing) -> bool:
        unit, rows = self._unit, listing.rows
        if not unit.is_brief or listing.may_be_reported():
            return True
        # Other constants may stand for its members, which only its strings then show.
        texts = {row.text for row in rows if row.text and row.word not in unit.member_words}
        return 2 * len(texts) > len(rows) and bool(unit.files_with_members(texts, ANY_ECHO))

    def likely_starts(self, chunk: Chunk) -> Iterator[int]:
        """Where sites seem to begin, by their tokens alone."""
        listings = self.as_written(chunk)
        yield from (each.first for each in listings if each.is_likely_a_site(self._unit))
        yield from self.starts_across_declarations(chunk.stream)

    def starts_across_declarations(self, stream: Stream) -> Iterator[int]:
        return (at for shape in self._shapes for at in shape.starts(stream))

    def as_written(self, chunk: Chunk) -> Iterator[Listing]:
        yield from self.listings(chunk.stream)
        for shape in self._shapes:
            yield from shape.find_by_text(self._unit, chunk)

    @cached_property
    def _shapes_in_file(self) -> list[Shape[Any]]:
        return [shape for shape in self._shapes if shape.trigger(self._unit.target.code)]

    @cached_property
    def _site_macros(self) -> set[str]:
        """The macros in the file that may expand to a site, or to a part of one."""
        unit = self._unit
        makers = set().union(*(source.derived(_site_macros_in) for source in unit.sources))
        return makers and unit.macros_leading_to(makers) & unit.target.words

    def _has_disabled_text(self, declaration: Declaration) -> bool:
        """What stands under `#if 0` need not parse, and may hide the listing around it."""
        source = self._unit.target
        body = declaration.bodies[0] if declaration.bodies else (0, 0)
        lines = source.outline.preprocessor_lines_in(*body)
        return any(source.branch_at(line.end).is_disabled for line in lines)

    def _has_macro_in_list(self, stream: Stream) -> bool:
        """Whether a macro may turn an initialiser into rows."""
        macros, text, parent = self._unit.macros, stream.text, stream.parent
        return any(
            text[index - 1] in ("{", ",")
            and text[parent[index]] == "{"
            and parent[index] not in stream.blocks
            for name, places in stream.places.items()
            if name in macros and not macros[name].is_constant
            for index in places
        )


def _site_macros_in(source: Source) -> set[str]:
    assert source.dialect
    return {
        macro.name
        for macro in definitions(source.preprocessor_lines)
        if macro.body and not source.macros[macro.name].is_constant
        if source.dialect.holds_site(macro.body)
    }


def written_chunks(
    unit: Unit,
    triggers: Collection[Callable[[str], bool]],
    openers: Collection[str] = (),
    chosen: Collection[Declaration] = (),
) -> Iterator[Chunk]:
    """The target's declarations as written. Each of `openers` is a macro that opens a site."""
    source, wants_all = unit.target, wants_everything(unit)
    if not (wants_all or triggers or chosen):
        return
    for declaration in filter(partial(_is_within_reach, unit), _whole_declarations(unit, openers)):
        text = source.code[declaration.start : declaration.end]
        is_wanted = wants_all or declaration in chosen or any(test(text) for test in triggers)
        if is_wanted and not _is_plain_data(unit, declaration):
            stream = source.stream_of(declaration)
            if len(stream):
                yield Chunk(declaration, stream)


def _is_within_reach(unit: Unit, declaration: Declaration) -> bool:
    source, lines = unit.target, unit.job.lines
    if not lines:
        return True
    first = source.locate(source.outline.first_offset(declaration)).line
    return bisect_left(lines, first) < bisect_right(lines, source.locate(declaration.end).line)


def _is_plain_data(unit: Unit, declaration: Declaration) -> bool:
    """A long run of numbers is an image or a font, unless an enumerator gives its length.

    One that keeps repeating a few names is data too, such as a decoder's table.
    """
    code, (start, end) = unit.target.code, declaration.bodies[0] if declaration.bodies else (0, 0)
    slots = code.count(",", start, end)
    if slots <= limits.PLAIN_NUMBERS or declaration.is_function or '"' in code[start:end]:
        return False
    bounds = IDENTIFIER.findall(" ".join(_BOUND.findall(code, declaration.start, start)))
    if names := list(filter(_LONGER_NAME.match, set(split_words(code[start:end])))):
        slots = code.count("{", start, end) or slots  # a few long rows may each be a member's
    return (
        (slots > limits.NAMED_NUMBERS or not (bounds or names))
        and slots > limits.SLOTS_PER_NAME * len(names)
        and unit.member_words.isdisjoint(bounds)
    )


def _whole_declarations(unit: Unit, openers: Collection[str]) -> Iterator[Declaration]:
    """What the outline took for several, between two macros that hold the braces, is one."""
    outline, depth = unit.target.outline, 0
    if not openers:
        yield from outline.declarations
        return
    pending: list[Declaration] = []
    for declaration in outline.declarations:
        pending.append(declaration)
        for word in IDENTIFIER.findall(outline.bare, declaration.start, declaration.end):
            if word in openers or (depth > 0 and word in unit.macros):
                depth += unit.macros[word].opens
        if depth <= 0 or declaration.bodies:
            yield pending[0]._replace(end=declaration.end)
            pending, depth = [], 0
    yield from pending


def wants_everything(unit: Unit) -> bool:
    return unit.job.plain or bool(unit.directives)


def expanded_chunks(chunks: list[Chunk], expansion: Expansion) -> Iterator[Chunk]:
    for chunk in chunks:
        tokens = expansion.expand(chunk.stream)
        if tokens == chunk.stream.tokens:
            yield chunk
        elif tokens:
            yield Chunk(chunk.declaration, Stream.of_tokens(tokens))
