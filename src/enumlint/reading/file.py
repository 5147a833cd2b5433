"""Reads the sites of one file."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from enumlint.model.facts import Directive, Facts
from enumlint.model.groups import grouped
from enumlint.model.locations import VariantPlan
from enumlint.model.sites import Site
from enumlint.reading.branches.planning import (
    has_dormant_text,
    likely_sites_as_written,
    plan_variants,
    sites_that_may_vary,
)
from enumlint.reading.compile_errors import entry_checks, read_errors
from enumlint.reading.feature import Shape
from enumlint.reading.finder import Finder, expanded_chunks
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
    checks = entry_checks(target, questions, candidates) if with_errors else []
    sites = list(_distinct(_without_parts(_resolved(candidates))))
    for shape in shapes:
        sites += shape.read_file(unit, written, expanded) if shape.read_file else ()
    dormant = [chunk for chunk in written if has_dormant_text(unit, chunk, expansion)]
    starts = {one.stream.tokens[at].start for one in dormant for at in finder.likely_starts(one)}
    plan = VariantPlan()
    if with_plan:
        likely = [each for one in dormant for each in likely_sites_as_written(unit, finder, one)]
        likely += sites_that_may_vary(unit, sites, candidates)
        unsettled = [target.locate(chunk.stream.tokens[0].start) for chunk in dormant]
        unsettled += (site.location for site in sites if site.problem or not site.enum)
        hoped = {each.location for each in candidates if each.listing.may_be_a_site(unit)}
        unsettled += hoped.difference(site.location for site in sites)
        plan = plan_variants(unit, likely, unsettled)
    directives = [
        each
        for each in unit.directives
        if each.problem or expansion.is_live(target.line_offset(each.target_line))
        if each.problem or not _is_moot(each, candidates, sites)
    ]
    inactive = sorted({target.locate(at) for at in starts if expansion.is_dormant(at)})
    errors = read_errors(questions, checks)
    return Facts(tuple(sites), tuple(directives), tuple(inactive), plan, tuple(errors))


def _is_moot(directive: Directive, candidates: list[Candidate], sites: list[Site]) -> bool:
    """An `ignore` on what only looks like a site may be needed with other headers or flags."""
    line = directive.target_line
    is_on_listing = any(each.location.line == line for each in candidates)
    is_in_site = any(place.line == line for site in sites for place in site.places)
    return directive.action == "ignore" and is_on_listing and not is_in_site


def _resolved(candidates: list[Candidate]) -> list[Site]:
    """Of several readings of the same tokens, the first that is about an enum is kept."""
    for each in candidates:
        each.listing.ask(each)
    sites: dict[tuple[int, int], Site] = {}
    further: list[Site] = []
    for each in candidates:
        if each.listing.stands_apart:
            further += each.listing.resolve(each)
            continue
        construct = each.declaration.start, each.listing.anchor
        if construct in sites and sites[construct].enum:
            further += filter(None, [each.listing.resolve_beside(each, sites[construct])])
            continue
        for site in each.listing.resolve(each):
            if site.enum or construct not in sites:
                sites[construct] = site
    return [*sites.values(), *further]


def _without_parts(sites: list[Site]) -> list[Site]:
    """Two chains in one function that each leave the rest to the other are one site, the longer."""
    longest_first = sorted(sites, key=lambda site: -len(site.entries))
    groups = grouped(
        ((one.kind, one.name, one.enum), one) for one in longest_first if one.mentioned
    )

    def is_part(site: Site) -> bool:
        names = {entry.name for entry in site.entries}
        longer = takewhile(lambda each: each is not site, groups[site.kind, site.name, site.enum])
        return any(names <= set(other.mentioned) for other in longer)

    return [site for site in sites if not (site.mentioned and is_part(site))]


def _distinct(sites: list[Site]) -> Iterator[Site]:
    """A macro that holds a site counts once in a file, however often it is used."""
    seen = set()
    for site in sorted(sites, key=lambda site: site.location):
        names = tuple(entry.name or entry.text for entry in site.entries)
        key = site.macro or site.location, type(site), site.traits().direction, site.enum, names
        if key not in seen:
            seen.add(key)
            yield site
