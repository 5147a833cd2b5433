"""Reads the sites of one file."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from enumlint.model.facts import Directive, Facts
from enumlint.model.sites import Chain, Site, Table
from enumlint.model.variants import VariantPlan
from enumlint.reading.branches.likely_sites import (
    has_dormant_text,
    likely_sites_as_written,
    sites_that_may_vary,
)
from enumlint.reading.branches.planning import plan_variants
from enumlint.reading.chunks import expanded_chunks
from enumlint.reading.compile_errors import read_errors
from enumlint.reading.feature import Shape
from enumlint.reading.finder import Finder
from enumlint.reading.listing import Candidate
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Unit


def read_file(
    unit: Unit, shapes: tuple[Shape[Any], ...], with_errors: bool, with_plan: bool
) -> Facts:
    finder, target = Finder(unit, shapes), unit.target
    written = finder.chunks()
    if not written:
        return Facts(directives=unit.directives)
    expansion = Expansion(unit, [chunk.stream for chunk in written])
    expanded = list(expanded_chunks(written, expansion))
    questions = Questions(unit)
    candidates = [
        Candidate(unit, expansion, questions, chunk.declaration, chunk.stream, listing)
        for chunk in expanded
        for listing in finder.wanted_listings(chunk)
        # A site that lies in an included fragment is that file's own.
        if target.own_offset(chunk.stream.tokens[listing.first].start) is not None
    ]
    sites = list(_distinct(_without_parts(_resolved(candidates))))
    for shape in shapes:
        if shape.file_reader:
            sites += shape.file_reader.read(unit, written, expanded)
    dormant = [chunk for chunk in written if has_dormant_text(unit, chunk, expansion)]
    starts = {
        chunk.stream.tokens[at].start for chunk in dormant for at in finder.likely_starts(chunk)
    }
    plan = VariantPlan()
    if with_plan:
        likely_sites = [
            likely for chunk in dormant for likely in likely_sites_as_written(unit, finder, chunk)
        ]
        unsettled = [target.locate(chunk.stream.tokens[0].start) for chunk in dormant]
        unsettled += (site.location for site in sites if site.problem or not site.enum)
        unsettled += {
            each.location for each in candidates if each.listing.may_be_a_site(unit)
        }.difference(site.location for site in sites)
        plan = plan_variants(
            unit, [*likely_sites, *sites_that_may_vary(unit, sites, candidates)], unsettled
        )
    return Facts(
        tuple(sites),
        tuple(
            directive
            for directive in unit.directives
            if directive.problem
            or (
                expansion.is_live(target.line_offset(directive.target_line))
                and not _is_moot(directive, candidates, sites)
            )
        ),
        tuple(sorted({target.locate(offset) for offset in starts if expansion.is_dormant(offset)})),
        plan,
        tuple(read_errors(unit, candidates)) if with_errors else (),
    )


def _is_moot(directive: Directive, candidates: list[Candidate], sites: list[Site]) -> bool:
    """An `ignore` on what only looks like a site may be needed with other headers or flags."""
    line = directive.target_line
    is_on_listing = any(each.location.line == line for each in candidates)
    is_in_site = any(
        line in (site.location.line, *(entry.location.line for entry in site.entries))
        for site in sites
    )
    return directive.action == "ignore" and is_on_listing and not is_in_site


def _resolved(candidates: list[Candidate]) -> list[Site]:
    """Of several readings of the same tokens, the first that is about an enum is kept."""
    for each in candidates:
        each.listing.ask(each)
    sites: dict[tuple[int, int], Site] = {}
    further = []
    for each in candidates:
        if each.listing.stands_apart:
            further += each.listing.resolve_all(each)
            continue
        construct = each.declaration.start, each.listing.anchor
        if construct in sites and sites[construct].enum:
            further += filter(None, [each.listing.resolve_beside(each, sites[construct])])
            continue
        site = each.listing.resolve(each)
        if site and (site.enum or construct not in sites):
            sites[construct] = site
    return [*sites.values(), *further]


def _without_parts(sites: list[Site]) -> list[Site]:
    """Two chains in one function that each leave the rest to the other are one site, the longer."""
    mentioning = defaultdict(list)
    for site in sites:
        if site.mentioned:
            mentioning[site.kind, site.name, site.enum].append(site)

    def is_part(site: Site) -> bool:
        names = {entry.name for entry in site.entries}
        group = sorted(
            mentioning[site.kind, site.name, site.enum], key=lambda each: -len(each.entries)
        )
        return any(
            names <= set(other.mentioned)
            for other in takewhile(lambda each: each is not site, group)
        )

    return [site for site in sites if not (site.mentioned and is_part(site))]


def _distinct(sites: list[Site]) -> Iterator[Site]:
    """A macro that holds a site counts once in a file, however often it is used."""
    seen = set()
    for site in sorted(sites, key=lambda site: site.location):
        names = tuple(entry.name or entry.text for entry in site.entries)
        is_parser = isinstance(site, Chain | Table) and site.is_parser
        key = site.macro or site.location, type(site), is_parser, site.enum, names
        if key not in seen:
            seen.add(key)
            yield site
