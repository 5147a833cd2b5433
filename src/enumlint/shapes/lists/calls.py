"""`names[A] = "a";`, `add(A, ...);`, `REGISTER(A)`: the calls of one callee, as one site."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.facts import Failure
from enumlint.model.groups import grouped
from enumlint.model.locations import AS_GIVEN
from enumlint.model.sites import Calls, Entry, Exports, Problem, Site
from enumlint.reading.feature import Inserter, Lookup, Shape, Template
from enumlint.shapes.lists.callees import likely_registries
from enumlint.shapes.lists.other_calls import OtherCalls, ReadOtherCalls, Search
from enumlint.shapes.lists.reader import find
from enumlint.shapes.lists.statements import says_register
from enumlint.syntax.lexer import IDENTIFIER, encode

_FEWEST_MEMBERS = 3
_MOST_SOUGHT = 8  # members that it lacks, and that other callees may be given
_REGULAR = 0.6  # of its calls
_DISTINCT = 0.8  # of its keys, unless they stand beside their names


def join_calls(parts: list[Calls], lookup: Lookup) -> Iterator[Calls]:
    groups = defaultdict(list)
    for part in sorted(parts, key=lambda part: (part.variant != AS_GIVEN, part.location)):
        is_test = lookup.ownership.is_test(part.path)
        home = {"function": (part.path, part.scope), "file": part.path, "project": is_test}
        groups[part.name, part.enum, home[part.spread]].append(part)
    sites = filter(_has_distinct_keys, map(_merged, groups.values()))
    searches = grouped((site.path, _search_for(site, lookup)) for site in sites)
    results = lookup.ask({path: ReadOtherCalls(tuple(each)) for path, each in searches.items()})
    for path, result in results.items():
        for number, search in enumerate(searches[path]):
            own = result if isinstance(result, Failure) else result[number]
            if _is_a_registry(site := _with_other_calls(search.site, own)):
                yield site


def _merged(group: list[Calls]) -> Calls:
    first = group[0]
    entries = _seen_from(first.path, (entry for part in group for entry in part.entries))
    return replace(
        first,
        scope=first.scope if first.spread == "function" else "",
        entries=tuple({entry.location: entry for entry in entries}.values()),
        mentioned=tuple(sorted({name for part in group for name in part.mentioned})),
        inactive_names=tuple(sorted({name for part in group for name in part.inactive_names})),
        regular_count=sum({part.location: part.regular_count for part in group}.values()),
        qualifiers=tuple(sorted({name for part in group for name in part.qualifiers})),
        is_one_run=all(part.is_one_run for part in group),
        is_declared=any(part.is_declared for part in group),
    )


def _seen_from(path: str, entries: Iterable[Entry]) -> Iterator[Entry]:
    """A span is of use only in the site's own file."""
    return (each if each.location.path == path else replace(each, span=None) for each in entries)


def _is_named(site: Calls) -> bool:
    return 2 * sum(bool(entry.text) for entry in site.entries) > len(site.entries)


def _has_distinct_keys(site: Calls) -> bool:
    return site.is_declared or _is_named(site) or len(site.names) >= _DISTINCT * len(site.entries)


def _is_a_registry(site: Calls) -> bool:
    return site.is_declared or (
        len(site.names) >= _FEWEST_MEMBERS
        and site.regular_count >= _REGULAR * len(site.entries)
        and _has_distinct_keys(site)
        and not _is_scattered(site)
    )


def _is_scattered(site: Calls) -> bool:
    """Files that each pass a few members, and some the same ones, are users and make no list."""
    by_file = grouped((entry.location.path, entry.name) for entry in site.entries)
    sizes, count = [len(set(names)) for names in by_file.values()], len(site.names)
    are_few_or_alike = 2 * max(sizes) <= count or sum(sizes) > 3 * count
    return _is_named(site) and sum(sizes) > count and are_few_or_alike


def _search_for(site: Calls, lookup: Lookup) -> Search:
    assert site.enum
    own, patterns = site.path, lookup.ownership.patterns
    question = "calls", site.name, site.spread, own, site.enum.path, patterns
    paths = lookup.remembered(question, list[str], partial(_files_with_calls, site, lookup))
    lacked = sorted(site.enum.values.keys() - site.names)
    others = []
    if _is_named(site) and 0 < len(lacked) <= min(_MOST_SOUGHT, len(site.entries)):
        work_out = partial(_files_with, site, lookup, lacked, 1)
        others = lookup.remembered((question, lacked), list[str], work_out)
    digest = lookup.project.digest
    return Search(site, *(tuple((path, digest(path)) for path in each) for each in (paths, others)))


def _with_other_calls(site: Calls, other_calls: OtherCalls | Failure) -> Calls:
    if isinstance(other_calls, Failure):
        cause = f"its other calls could not be read: {other_calls.cause}"
        return replace(site, problem=Problem(cause, is_failure=True))
    entries = sorted((*site.entries, *other_calls.entries), key=lambda entry: entry.location)
    path = entries[0].location.path
    listed = {entry.name for entry in entries}
    return replace(
        site,
        location=entries[0].location,
        end=entries[0].end,
        entries=tuple(_seen_from(path, entries)),
        regular_count=site.regular_count + other_calls.regular_count,
        mentioned=tuple(sorted({*site.mentioned, *other_calls.mentioned} - listed)),
        open_ended="it is also filled by a loop" if other_calls.is_looped else "",
    )


def _files_with_calls(site: Calls, lookup: Lookup) -> list[str]:
    if site.spread != "project":
        return [site.path]
    words = set(IDENTIFIER.findall(site.name))
    return _files_with(site, lookup, words, len(words))


def _files_with(site: Calls, lookup: Lookup, words: Iterable[str], needed: int) -> list[str]:
    assert site.enum
    project, ownership, own = lookup.project, lookup.ownership, site.path
    wanted = set(map(encode, words))
    return sorted(
        path
        for path in project.files_that_see(site.enum.path) | {own}
        if ownership.is_test(path) == ownership.is_test(own)
        and ownership.is_vendored(path) == ownership.is_vendored(own)
        and len(project.text(path).words & wanted) >= needed
    )


def is_another_site(site: Calls, others: list[Site]) -> bool:
    """Macros that make cases, tests or rows look like calls."""
    own = site.location.line, site.entries[0].name
    rivals = (each for each in others if each.enum == site.enum and not isinstance(each, Calls))
    return any((one.location.line, one.name) == own for each in rivals for one in each.entries)


def _are_data(site: Calls) -> bool:
    """Calls that export, fill or register. Any other may change the program's state."""
    own = vocabulary.words_of_callee(site.name)
    is_filling = site.name.endswith("[]") or not vocabulary.FILLS.isdisjoint(own)
    is_registering = isinstance(site, Exports) or says_register(site.name)
    return site.is_one_run and (is_filling or is_registering or site.is_declared)


def _objection(site: Calls, template: Template) -> str:
    """Only the member and its name may follow from the neighbours. A handler or a cost does not."""
    if not _are_data(site):
        return "its calls may be steps, which do more than register a member"
    has_lone_key = template.fixed.count(",") == 0 and "=" not in template.fixed
    if isinstance(site, Exports) or has_lone_key:
        return ""
    if template.varying < 2 and not all(entry.text for entry in template.entries):
        return "its other arguments do not follow from its members' names"
    return template.objection_to_data()


SHAPE = Shape(
    site_types=(Calls, Exports),
    declarations=lambda unit: unit.derived(likely_registries),
    find_by_text=find,
    join=join_calls,
    repeats=is_another_site,
    inserter=Inserter(
        separator=r"\s*;?\s*", punctuation=";", yields_constants=False, objection=_objection
    ),
)
