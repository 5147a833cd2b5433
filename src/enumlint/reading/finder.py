"""Applies every shape to the declarations of one file."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from enumlint.model.names import ANY_ECHO
from enumlint.reading.chunks import Chunk, wants_everything, written_chunks
from enumlint.reading.feature import Shape
from enumlint.reading.listing import Listing
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import split_words
from enumlint.syntax.macros import definitions
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream


class Finder:
    def __init__(self, unit: Unit, shapes: tuple[Shape[Any], ...]) -> None:
        self._unit = unit
        self._shapes = shapes
        self._listings: dict[tuple[Stream, Shape[Any]], list[Listing]] = {}
        self._text_readers = [shape.text_reader for shape in shapes if shape.text_reader]

    def chunks(self) -> list[Chunk]:
        """The declarations that hold a listing as written, or may once macros are expanded."""
        unit, makers = self._unit, self._site_macros
        triggers = [shape.trigger for shape in self._shapes if shape.trigger(unit.target.code)]
        if makers:
            triggers.append(lambda text: not makers.isdisjoint(split_words(text)))
        openers = {name for name in makers if unit.macros[name].opens > 0}
        chunks = written_chunks(unit, triggers, openers, self._chosen)
        return list(chunks if wants_everything(unit) else filter(self.is_promising, chunks))

    def is_promising(self, chunk: Chunk) -> bool:
        text = self._unit.target.code[chunk.declaration.start : chunk.declaration.end]
        return (
            chunk.declaration in self._chosen
            or any(
                self._is_wanted(each, chunk.stream) for each in self.listings(chunk.stream, text)
            )
            or not chunk.stream.places.keys().isdisjoint(self._site_macros)
            or self._is_for_a_file_reader(chunk)
            or self._has_macro_in_list(chunk.stream)
            or self._has_disabled_text(chunk.declaration)
        )

    def _is_wanted(self, listing: Listing, stream: Stream) -> bool:
        """As it is written. A macro in it may yet bring strings."""
        if not self._unit.is_brief or listing.may_be_reported():
            return True
        macros = self._unit.macros

        def has_macro(span: range) -> bool:
            return not all(macros[name].is_constant for name in macros.keys() & stream.texts(span))

        unsure = sum(bool(row.text) or has_macro(row.extent) for row in listing.rows)
        return unsure >= ANY_ECHO * len(listing.rows) or bool(listing.unknown_macro)

    def listings(self, stream: Stream, text: str | None = None) -> Iterator[Listing]:
        """Given its `text`, only the shapes that this may hold are sought."""
        for shape in self._shapes:
            if (stream, shape) not in self._listings and (text is None or shape.trigger(text)):
                self._listings[stream, shape] = list(shape.find(stream))
            yield from self._listings.get((stream, shape), ())

    def wanted_listings(self, chunk: Chunk) -> list[Listing]:
        """All or none, since some are rival readings of the same tokens."""
        listings = list(self._revised_listings(chunk))
        is_wanted = not self._unit.is_brief or any(each.may_be_reported() for each in listings)
        return listings if is_wanted else []

    def _revised_listings(self, chunk: Chunk) -> Iterator[Listing]:
        stream = chunk.stream
        for listing in self.listings(stream):
            revised: Listing | None = listing
            for shape in self._shapes:
                revised = revised and shape.revise(revised, stream, self._unit.sources)
            if revised:
                yield revised
        for reader in self._text_readers:
            yield from reader.find(self._unit, chunk)

    def likely_starts(self, chunk: Chunk) -> Iterator[int]:
        """Where sites seem to begin, by their tokens alone."""
        listings = self.as_written(chunk)
        yield from (each.first for each in listings if each.is_likely_a_site(self._unit))
        yield from self.starts_across_declarations(chunk.stream)

    def starts_across_declarations(self, stream: Stream) -> Iterator[int]:
        for shape in self._shapes:
            if shape.file_reader:
                yield from shape.file_reader.starts(stream)

    def as_written(self, chunk: Chunk) -> Iterator[Listing]:
        yield from self.listings(chunk.stream)
        for reader in self._text_readers:
            yield from reader.find(self._unit, chunk)

    @cached_property
    def _chosen(self) -> set[Declaration]:
        return {each for reader in self._text_readers for each in reader.declarations(self._unit)}

    @cached_property
    def _site_macros(self) -> set[str]:
        """The macros in the file that may expand to a site, or to a part of one."""
        unit = self._unit
        makers = set().union(*(source.derived(_site_macros_in) for source in unit.sources))
        return makers and unit.macros_leading_to(makers) & unit.target.words

    def _is_for_a_file_reader(self, chunk: Chunk) -> bool:
        text = self._unit.target.outline.bare[chunk.declaration.start : chunk.declaration.end]
        return any(shape.file_reader and shape.trigger(text) for shape in self._shapes)

    def _has_disabled_text(self, declaration: Declaration) -> bool:
        """What stands under `#if 0` need not parse, and may hide the listing around it."""
        source = self._unit.target
        lines = (
            source.outline.preprocessor_lines_in(*declaration.bodies[0])
            if declaration.bodies
            else ()
        )
        return any(source.conditionals.branch_at(line.end).is_disabled for line in lines)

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
