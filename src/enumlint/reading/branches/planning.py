"""From a file's likely sites to the configurations that show them, with entries and members."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

from enumlint.model import limits
from enumlint.model.enums import Enum
from enumlint.model.groups import grouped
from enumlint.model.locations import Location, VariantPlan
from enumlint.model.names import unqualified
from enumlint.model.sites import Site
from enumlint.reading.branches.members import EnumBranches, supplying_entries, varying_enums
from enumlint.reading.branches.solving import BranchChoice, Configuration, Solver
from enumlint.reading.branches.trial import FileBranch, all_hold, place_at
from enumlint.reading.finder import Finder
from enumlint.reading.listing import Candidate, Chunk, Listing
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

_MOST_PAIRS = 400  # of a member's branch and an entry's, for one array
_MOST_EXPLAINED = 100  # missed choices; a further one is not asked whether any build can meet it
_FEWEST_IN_MACROS = 2  # members among the arguments of a declaration's macros


class LikelySite(NamedTuple):
    """A likely site, as it is written."""

    start: int
    entries: Sequence[tuple[int, str]] = ()  # the offset of each, and its key
    words: frozenset[str] = frozenset()  # those that may lead to its enum
    is_positional: bool = False  # so that an entry too few shifts the others
    macros: frozenset[str] = frozenset()  # those that stand where entries may


def plan_variants(
    unit: Unit, likely_sites: list[LikelySite], unsettled: list[Location]
) -> VariantPlan:
    """Each configuration is read for its own sites, and for those that are `unsettled`."""
    if not likely_sites:
        return VariantPlan()
    leads = {likely.words for likely in likely_sites}
    words = set[str]().union(*leads)
    solver = Solver(unit, held=words)
    enums = list(varying_enums(unit, solver.lines, words))
    choices: dict[BranchChoice, set[int]] = defaultdict(set)
    owners = grouped((word, number) for number, enum in enumerate(enums) for word in enum.words)
    numbers = {words: {at for word in words for at in owners.get(word, ())} for words in leads}
    for likely in likely_sites:
        made = supplying_entries(unit, solver.lines, set(likely.macros), likely.words)
        own = [enums[at] for at in sorted(numbers[likely.words])]
        for choice in _choices(unit.target, likely, own, made):
            choices[choice].add(likely.start)
    if not any(each.taken[1:] or each.left or _may_vary(each.taken[0]) for each in choices):
        return VariantPlan()
    is_first_real = _rule_out(solver, enums, choices, _rival_entries(unit.target, likely_sites))
    configurations, missed = _packed(solver, choices, is_first_real)
    unreached = {unit.target.locate(start) for choice in missed for start in choices[choice]}
    settings = tuple(tuple(sorted(each.values.items())) for each in configurations)
    # A directive, or a site that spans declarations, must be seen with all that it may be about.
    is_spread = any(not likely.words and not likely.entries for likely in likely_sites)
    reads_all = unit.directives or unit.job.plain or not is_first_real or is_spread

    def lines_for(configuration: Configuration) -> tuple[int, ...]:
        own = (unit.target.locate(at) for choice in configuration.choices for at in choices[choice])
        return () if reads_all else tuple(sorted({each.line for each in (*own, *unsettled)}))

    lines, replaces_first = map(lines_for, configurations), bool(settings) and not is_first_real
    return VariantPlan(settings, tuple(lines), tuple(sorted(unreached)), replaces_first)


def _choices(
    source: Source, likely: LikelySite, enums: list[EnumBranches], made: list[FileBranch]
) -> Iterator[BranchChoice]:
    """`made` has the macro definitions that may give it entries."""
    site = place_at(source, likely.start)
    places = dict.fromkeys(place_at(source, offset) for offset, _ in likely.entries)
    entries = [each for each in places if each != site and _may_vary(each)]
    written = [each for enum in enums for each in enum.written]
    supplied = [each for enum in enums for each in enum.supplied if _may_vary(each)]
    # An array has many enums that it might be about, and only a rival definition can change it.
    names = Counter(enum.name for enum in enums)
    definitions = [
        enum.place
        for enum in enums
        if (enum.name and names[enum.name] > 1)
        or (_may_vary(enum.place) and not likely.is_positional)
    ]
    yield BranchChoice((site,), is_owed=True)
    yield from (BranchChoice((site, each), is_owed=True) for each in (*entries, *written))
    others = (*definitions, *supplied, *filter(_may_vary, made))
    yield from (BranchChoice((site, each)) for each in others)
    # A member that a macro supplies shows no condition of its own, until it is seen to be absent.
    yield from (BranchChoice((site,), (each,)) for each in supplied)
    if likely.is_positional:
        yield from (BranchChoice((site,), (each,)) for each in (*entries, *written))
        for member, entry in islice(product([*written, *supplied], entries), _MOST_PAIRS):
            yield BranchChoice((site, member), (entry,))
            yield BranchChoice((site, entry), (member,))
            yield BranchChoice((site, entry, member))


def _rival_entries(
    source: Source, likely_sites: list[LikelySite]
) -> Iterator[tuple[FileBranch, ...]]:
    """Two branches that each have an entry for one member are meant as alternatives."""
    for likely in likely_sites:
        site = place_at(source, likely.start)
        members = (each for each in likely.entries if each[1] in likely.words)
        for own in grouped((key, place_at(source, at)) for at, key in members).values():
            yield from pairwise(each for each in dict.fromkeys(own) if each != site)


def _may_vary(place: FileBranch) -> bool:
    return not (place.branch.is_disabled or all(each.is_guard for each in place.branch.nesting()))


def _rule_out(
    solver: Solver,
    enums: list[EnumBranches],
    choices: Collection[BranchChoice],
    rivals: Iterable[tuple[FileBranch, ...]],
) -> bool:
    """Tells the solver what no build does. Returns whether the given configuration is real."""
    first = solver.trial({})
    namesakes = grouped(((each.name, each.place.source), each.place) for each in enums if each.name)
    unreal = [
        *((place,) for place in solver.lines.errors()),
        *rivals,
        *(clash for enum in enums for clash in enum.clashes),
        *(pair for places in namesakes.values() for pair in combinations(dict.fromkeys(places), 2)),
    ]
    reached = {each: all_hold(map(first.is_taken, each)) for each in unreal}
    solver.unreal = [each for each in unreal if not reached[each].holds]
    # A bare checkout often reaches an #error for want of some header that its build would make.
    errors = [each for each in unreal if len(each) == 1 and reached[each].holds]
    places = {place for choice in choices for place in choice.taken} if errors else ()
    ours = {name for place in places for name in place.tested_names()}
    is_real = True
    for error in errors:
        is_ours = not ours.isdisjoint(error[0].tested_names())
        if is_ours and solver.can_meet(BranchChoice((), error)):
            solver.unreal.append(error)
            is_real = False
    return is_real


def _packed(
    solver: Solver, choices: Iterable[BranchChoice], is_first_real: bool
) -> tuple[list[Configuration], list[BranchChoice]]:
    """Each choice joins the first configuration with room for it. Also gives those left over."""
    configurations, missed, first = list[Configuration](), list[BranchChoice](), solver.trial({})
    for choice in choices:
        if is_first_real and solver.meets(first, choice).holds:
            continue
        if len(missed) < _MOST_EXPLAINED and not solver.can_meet(choice):
            if _is_out_of_reach(solver, choice):
                missed.append(choice)
            continue
        fresh = [Configuration()] if len(configurations) < limits.VARIANTS else []
        if not any(solver.extend(each, choice) for each in (*configurations, *fresh)):
            missed.append(choice)
        configurations += [each for each in fresh if each.values]
    return configurations, missed


def _is_out_of_reach(solver: Solver, choice: BranchChoice) -> bool:
    """Unlike a branch that only excludes its site, or one that a flag turns off."""
    if not choice.is_owed:
        return False
    alone = BranchChoice(choice.taken[-1:])
    levers = solver.meets(solver.trial({}), alone).levers
    return all(macro not in solver.pinned for macro, _ in levers) and not solver.can_meet(alone)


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
