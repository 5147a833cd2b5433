"""Carries out one job."""

from collections.abc import Iterator

from enumlint.facts import Facts, Job
from enumlint.limits import LimitError
from enumlint.model import Location, Site
from enumlint.parse import arrays, chunks, resolution
from enumlint.parse.chunks import Chunk
from enumlint.parse.errors import read_errors
from enumlint.parse.expansion import Expansion
from enumlint.parse.placement import Found
from enumlint.parse.probes import Place, Questions
from enumlint.parse.shapes import array
from enumlint.parse.shapes.listing import Index, last_word
from enumlint.parse.tiling import read_tiling
from enumlint.parse.unit import Library, Unit
from enumlint.parse.wrappers import through_wrappers
from enumlint.scan.candidates import macros_leading_to


def read_facts(job: Job, library: Library) -> Facts:
    unit = Unit(job, library)
    try:
        return {"enums": _enums, "indexes": _indexes}.get(job.goal, _sites)(unit)
    except LimitError as error:
        return Facts(failure=str(error))


def _enums(unit: Unit) -> Facts:
    return Facts(enums=tuple(Questions().put_to(unit).enums.defined_in([unit.job.path])))


def _sites(unit: Unit) -> Facts:
    written = chunks.site_chunks(unit)
    if not written:
        return Facts()
    expansion = Expansion(unit, [chunk.stream.tokens for chunk in written])
    expanded = list(chunks.expanded(unit, written, expansion))
    found = [
        Found(unit, expansion, chunk.declaration, chunk.stream, listing)
        for chunk in expanded
        for each in chunk.listings
        if (listing := through_wrappers(unit, chunk.stream, each))
        # A site that lies in an included fragment is that file's own.
        and unit.target.own_offset(chunk.stream.tokens[listing.first].start) is not None
    ]
    sites, unresolved = _resolved(unit, found)
    return Facts(
        sites=tuple(_distinct(sites)),
        errors=tuple(read_errors(unit, found)) if unit.job.goal == "errors" else (),
        tiling=read_tiling(unit, written, expanded),
        unresolved=tuple(sorted(set(unresolved))),
        inactive=tuple(sorted(set(_inactive(unit, written, expansion)))),
        dormant_markers=tuple(
            marker.line
            for marker in unit.markers
            if not expansion.is_live(unit.target.line_offset(marker.target_line))
        ),
    )


def _resolved(unit: Unit, found: list[Found]) -> tuple[list[Site], list[str]]:
    questions = Questions()
    asked = {id(each): _ask(questions, each) for each in found if _needs_clang(each)}
    answers = questions.put_to(unit) if questions else None
    sites: dict[tuple[int, int], Site] = {}
    unresolved = []
    for each in found:
        key = each.declaration.start, each.listing.anchor
        if key in sites and sites[key].enum:
            continue
        site: Site | None
        unknown: list[str]
        if answers is None or id(each) not in asked:
            site, unknown = arrays.untied_site(each), []
        elif each.listing.kind == "array":
            place, index_places = asked[id(each)]
            uses = (arrays.index_use("", index, answers, at) for index, at in index_places)
            site, unknown = arrays.resolve(each, answers, place, list(filter(None, uses))), []
            unknown += [last_word(site.bound)] if site.problem and not site.enum else []
        else:
            site, unknown = resolution.resolve(each, answers, asked[id(each)][0])
        if site and (site.enum or key not in sites):
            sites[key] = site
            unresolved += unknown
    return [
        site
        for site in sites.values()
        if site.enum or site.bound or site.kind != "array" or site.reach != "function"
    ], unresolved


def _needs_clang(found: Found) -> bool:
    listing = found.listing
    return listing.kind != "array" or bool(
        listing.bound or listing.indexes or arrays.enum_files(found)
    )


def _ask(questions: Questions, found: Found) -> tuple[Place, list[tuple[Index, Place]]]:
    where, listing = (found.declaration, found.stream), found.listing
    return questions.ask(*where, listing.anchor, listing.expressions()), [
        (index, questions.ask(*where, index.at, index.expressions())) for index in listing.indexes
    ]


def _distinct(sites: list[Site]) -> Iterator[Site]:
    """A macro that holds a site counts once in a file, however often it is used."""
    seen = set()
    for site in sorted(sites, key=lambda site: site.location):
        names = tuple(entry.name or entry.text for entry in site.entries)
        key = site.macro or site.location, site.kind, site.is_parser, site.enum, names
        if key not in seen:
            seen.add(key)
            yield site


def _inactive(unit: Unit, written: list[Chunk], expansion: Expansion) -> Iterator[Location]:
    for chunk in written:
        for at in chunk.stream.find("ASCENDC_TPL_ARGS_DECL"):
            if expansion.is_dormant(offset := chunk.stream.tokens[at].start):
                yield unit.target.locate(offset)
        for listing in chunk.listings:
            offset = chunk.stream.tokens[listing.first].start
            is_likely = listing.kind == "binding" or listing.echo() >= 0.5
            if is_likely and expansion.is_dormant(offset):
                yield unit.target.locate(offset)


def _indexes(unit: Unit) -> Facts:
    names = set(unit.job.arrays)
    words = macros_leading_to(names, unit.macros)
    written = list(chunks.written_chunks(unit, lambda text: any(word in text for word in words)))
    expansion = Expansion(unit, [chunk.stream.tokens for chunk in written])
    questions, asked = Questions(), []
    for declaration, stream, _ in chunks.expanded(unit, written, expansion):
        for name in unit.job.arrays:
            for index in array.indexes(stream, name, range(len(stream))):
                base = stream.spell(range(stream.name_start(index.at), index.at + 1))
                if stream.text[index.at - 1] not in (".", "->"):
                    place = questions.ask(
                        declaration, stream, index.at, [base, *index.expressions()]
                    )
                    asked.append((name, base, index, place))
    if not questions:
        return Facts()
    answers = questions.put_to(unit)
    uses = (
        arrays.index_use(name, index, answers, place)
        for name, base, index, place in asked
        if not answers.get(place, base).is_local
    )
    return Facts(index_uses=tuple(dict.fromkeys(filter(None, uses))))
