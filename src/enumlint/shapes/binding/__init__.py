"""A binding that exports an enum to another language: call by call, or in one list of pairs."""

import re
from collections.abc import Iterator

from msgspec.structs import asdict

from enumlint.model.names import unqualified
from enumlint.model.sites import Binding, Site
from enumlint.reading.feature import Inserter, Shape, matching
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.resolution import Answered
from enumlint.reading.rows import Row
from enumlint.shapes.binding import libraries
from enumlint.shapes.binding.reader import AnyBinding, BindingListing, find
from enumlint.shapes.table.listing import TableListing
from enumlint.syntax.declarations import first_token
from enumlint.syntax.expressions import only_string, strings_in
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
            shared = {name: getattr(listing, name) for name in Listing.__struct_fields__}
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


class PairedBinding(Binding, frozen=True, kw_only=True):
    """It takes all its members in one call, as sol2's `new_enum` does."""


class _PairListing(AnyBinding, kw_only=True):
    function: str

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Binding:
        return PairedBinding(**asdict(site), unbound_value=libraries.PAIR_FUNCTIONS[self.function])


def _find_pairs(stream: Stream) -> Iterator[Listing]:
    for function in libraries.PAIR_FUNCTIONS:
        for at in stream.find(function):
            opener = stream.after_name(at)
            arguments = stream.arguments(opener) if stream.text[opener] == "(" else []
            if len(arguments) > 1 and (rows := list(_rows(stream, arguments[1:]))):
                name = only_string(stream, arguments[0]) or ""
                is_braced = stream.text[arguments[1].start] == "{"
                yield _PairListing(
                    name=f'{function}("{name}")',
                    first=first_token(stream, at),
                    head_last=arguments[0].stop - 1,
                    extent=stream.group(opener),
                    anchor=arguments[1].start if is_braced else opener,  # as a table would have it
                    rows=rows,
                    function=function,
                )


def _rows(stream: Stream, arguments: list[range]) -> Iterator[Row]:
    if stream.text[arguments[0].start] == "{":
        extents = stream.arguments(arguments[0].start)
        pairs = [stream.split(each[1:-1]) for each in extents]
    else:
        pairs = [list(pair) for pair in zip(arguments[::2], arguments[1::2], strict=False)]
        extents = [range(name.start, value.stop) for name, value in pairs]
    for extent, pair in zip(extents, pairs, strict=True):
        if len(pair) == 2:
            yield Row(extent, text=only_string(stream, pair[0])).keyed(stream, pair[1])


PAIRS = Shape(
    site_types=(PairedBinding,),
    trigger=matching(*libraries.PAIR_FUNCTIONS),
    find=_find_pairs,
    inserter=Inserter(separator=r"\s*,?\s*", punctuation=",", yields_constants=False),
)
