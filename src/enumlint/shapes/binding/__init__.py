"""A binding that exports an enum to another language."""

import dataclasses
import re

from enumlint.model.names import unqualified
from enumlint.model.sites import Binding
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Listing
from enumlint.shapes.binding import libraries
from enumlint.shapes.binding.reader import BindingListing, find
from enumlint.shapes.table.listing import TableListing
from enumlint.syntax.expressions import strings_in
from enumlint.syntax.lexer import Token
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_BINDS_ENUM = re.compile(rf"(?:{'|'.join(libraries.CLASSES)})\s*<")
_BINDING_TYPE = re.compile(rf"\b(?:using|class|struct)\s+(\w+)\s*[=:][^;{{]*?{_BINDS_ENUM.pattern}")
_FUNCTION_NAME = re.compile(r"(\w+)\s*\(")


def through_wrappers(listing: Listing, stream: Stream, sources: list[Source]) -> Listing | None:
    """A table that is passed to a wrapper is a binding; a `.value()` on other things is not."""
    match listing:
        case BindingListing(needs_binder=True):
            return listing if _is_made_by_wrapper(listing, sources) else None
        case TableListing(container="", depth=0) if _is_made_by_wrapper(listing, sources):
            before_rows = strings_in(stream, range(listing.first, listing.extent.start))
            shared = {each.name: vars(listing)[each.name] for each in dataclasses.fields(Listing)}
            return BindingListing(**shared, bound_name=next(iter(before_rows), ""))
    return listing


def _is_made_by_wrapper(listing: Listing, sources: list[Source]) -> bool:
    callee = unqualified(listing.name.partition("<")[0])
    return any(callee in source.derived(_wrappers) for source in sources)


def _wrappers(source: Source) -> frozenset[str]:
    """The functions and types that make a binding of some enum."""
    if not any(name in source.code for name in libraries.CLASSES):
        return frozenset()
    outline = source.outline
    return frozenset(_BINDING_TYPE.findall(outline.bare)).union(
        name
        for declaration in outline.declarations
        for start, end in declaration.bodies
        if _BINDS_ENUM.search(source.code, start, end)
        for name in _FUNCTION_NAME.findall(outline.bare, declaration.start, start)[:1]
    )


def _without_docstring(tokens: list[Token]) -> list[Token]:
    """`.value("A", A, "prose")` binds the same without its third argument."""
    if len(tokens) < 3 or tokens[1].text not in libraries.METHODS or tokens[2].text != "(":
        return tokens
    stream = Stream.of_tokens(tokens)
    arguments = stream.arguments(2)
    return tokens[: arguments[1].stop] + tokens[-1:] if len(arguments) > 2 else tokens


_STARTS = [rf"{name}\s*[<(]" for name in libraries.CLASSES]
_ADDS = [rf"{name}\s*\(\s*[^\s)]" for name in libraries.METHODS]

SHAPE = Shape(
    site_types=(Binding,),
    trigger=matching(*_STARTS, *_ADDS),
    # A false yes for a macro has every use of it expanded, so this test is the stricter one.
    macro_trigger=matching(*_STARTS, *(rf"(?:^|[.>])\s*{each}" for each in _ADDS)),
    find=find,
    revise=through_wrappers,
    kept_macros="|".join(rf"{name}\b" for name in libraries.MODULE_MACROS),
    prelude=libraries.prelude(),
    inserter=Inserter(
        separator=r"\s*(?:;\s*\w+)?\s*",
        space="",
        yields_constants=False,
        essentials=_without_docstring,
        objection=lambda site, template: template.objection_to_data(),
    ),
)
