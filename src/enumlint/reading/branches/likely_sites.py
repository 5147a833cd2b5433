"""What of a file may be a site in another configuration of its #if branches."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from enumlint.model.enums import Enum
from enumlint.model.names import unqualified
from enumlint.model.sites import Site
from enumlint.reading.branches.planning import LikelySite
from enumlint.reading.chunks import Chunk
from enumlint.reading.finder import Finder
from enumlint.reading.listing import Candidate, Listing
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.tokens import Stream

_FEWEST_IN_MACROS = 2  # members among the arguments of a declaration's macros


def has_dormant_text(unit: Unit, chunk: Chunk, expansion: Expansion) -> bool:
    start, end = chunk.stream.tokens[0].start, chunk.declaration.end
    lines = unit.target.outline.preprocessor_lines_in(start, end)
    return any(map(expansion.is_dormant, (start, *(line.end for line in lines))))


def likely_sites_as_written(unit: Unit, finder: Finder, chunk: Chunk) -> Iterator[LikelySite]:
    stream, tokens = chunk.stream, chunk.stream.tokens
    names = unit.member_words.intersection(stream.text)
    for listing in finder.as_written(chunk):
        if listing.may_be_a_site(unit):
            leads = listing.leads(unit).union(names if listing.is_positional else ())
            yield _likely_site(stream, listing, leads)
    # A file with a directive is read whole, and its asserts and log lines must add no variant.
    calls = list(_members_in_macros(unit, stream)) if finder.is_promising(chunk) else []
    if len(set().union(*(members for _, members in calls))) >= _FEWEST_IN_MACROS:
        yield from (LikelySite(tokens[at].start, (), frozenset(members)) for at, members in calls)
    yield from (LikelySite(tokens[at].start) for at in finder.starts_across_declarations(stream))


def _members_in_macros(unit: Unit, stream: Stream) -> Iterator[tuple[int, set[str]]]:
    """Each call of a macro, with the members that it is given or may paste together."""
    for at, word in enumerate(stream.text):
        if (macro := unit.macros.get(word)) and stream.text[at + 1] == "(":
            given = set(filter(str.isidentifier, stream.texts(stream.inside(at + 1))))
            pasted = {name for each in given for name in macro.made_of(each)}
            if members := (given & unit.member_words) | set(filter(unit.is_member_word, pasted)):
                yield at, members


def sites_that_may_vary(
    unit: Unit, sites: list[Site], candidates: list[Candidate]
) -> Iterator[LikelySite]:
    """Other configurations may change the entries of those that were read, or their enums."""
    by_place = {site.location: site for site in sites}
    for each in candidates:
        listing = each.listing
        site = by_place.get(each.location)
        if site and site.enum:
            is_complete = site.enum.values.keys() <= site.names
            likely = _likely_site(each.stream, listing, _names_of(site.enum))
            yield likely if is_complete else likely._replace(macros=_macros_among_entries(each))
        elif site and listing.may_be_a_site(unit):
            # Any enum of the file's may turn out to index an array.
            leads = unit.member_words if listing.is_positional else listing.leads(unit)
            yield _likely_site(each.stream, listing, leads)


@lru_cache(maxsize=256)
def _names_of(enum: Enum) -> frozenset[str]:
    return frozenset({unqualified(enum.name), *enum.values})


def _likely_site(stream: Stream, listing: Listing, leads: Iterable[str]) -> LikelySite:
    tokens = stream.tokens
    entries = [(tokens[row.extent.start].start, row.word) for row in listing.rows if row.extent]
    return LikelySite(tokens[listing.first].start, entries, frozenset(leads), listing.is_positional)


def _macros_among_entries(candidate: Candidate) -> frozenset[str]:
    """Those that expand to nothing here, and so stand between its tokens."""
    extent, bare = candidate.listing.extent, candidate.unit.target.outline.bare
    tokens = candidate.stream.tokens[extent.start : extent.stop]
    between = (bare[one.end : other.start] for one, other in pairwise(tokens))
    return frozenset(IDENTIFIER.findall(" ".join(between))).intersection(candidate.unit.macros)
