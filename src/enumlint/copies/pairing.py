"""Finds the original of each enum and run of constants in another language."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from enumlint.copies.catalogue import FEWEST_SHARED, Catalogue, KnownEnum, read_enums
from enumlint.copies.fit import Fit
from enumlint.copies.names import family_name
from enumlint.copies.site import Copy
from enumlint.copies.ties import do_values_cross
from enumlint.model.enums import Enum
from enumlint.model.facts import Failure
from enumlint.model.names import words
from enumlint.model.sites import Problem
from enumlint.reading.feature import Lookup

_Originals = Mapping[KnownEnum, Enum | Failure]


class _Offer(Struct, frozen=True, array_like=True):
    """Some entries of a copy, and the enums whose text resembles them."""

    number: int
    entries: tuple[int, ...]
    enums: tuple[KnownEnum, ...]


def pair_copies(copies: list[Copy], lookup: Lookup) -> Iterator[Copy]:
    """Leaves out those that are no copies."""
    # All that a copy holds follows from its file.
    read = [(each.location, lookup.project.digest(each.location.path)) for each in copies]
    question = "copies", read, lookup.ownership.patterns
    offers = lookup.remembered(question, list[_Offer], lambda: list(_offers(copies, lookup)))
    originals = read_enums(lookup, (each for offer in offers for each in offer.enums))
    for offer in offers:
        part = _part(copies[offer.number], offer.entries)
        own = {each: originals[each] for each in offer.enums if each in originals}
        if copy := best_pair(part, own, is_tied=bool(part.declared)):
            home = copy.enum.path if copy.enum else ""
            yield replace(
                copy,
                values_cross=do_values_cross(copy, lookup),
                is_generated=lookup.ownership.is_generated(copy.path),
                original_side=lookup.project.flags_for(home).language.upper(),
            )


def _offers(copies: list[Copy], lookup: Lookup) -> Iterator[_Offer]:
    catalogue = Catalogue(lookup.project)
    for number, copy in enumerate(copies):
        names, eligible = copy.texts, partial(_eligible, lookup, copy)

        if copy.declared:
            yield _Offer(number, tuple(range(len(names))), tuple(catalogue.called(copy.declared)))
            continue
        rest = dict(enumerate(names))
        if copy.is_flat:
            for entries, enums in _with_same_names(rest, eligible(catalogue.with_members(names))):
                yield _Offer(number, entries, enums)
        for entries in _families(copy, rest):
            if enums := eligible(catalogue.like(copy.name, tuple(names[at] for at in entries))):
                yield _Offer(number, entries, enums)


def _eligible(lookup: Lookup, copy: Copy, enums: list[KnownEnum]) -> tuple[KnownEnum, ...]:
    is_test = lookup.ownership.is_test
    return tuple(each for each in enums if is_test(copy.path) or not is_test(each.path))


def _with_same_names(
    rest: dict[int, str], enums: tuple[KnownEnum, ...]
) -> Iterator[tuple[tuple[int, ...], tuple[KnownEnum, ...]]]:
    """One module may hold the constants of many enums. Each takes its own out of `rest`."""
    places = {name: at for at, name in rest.items()}
    for enum in enums:
        own = {name for name in enum.members if name in places}
        if len(own) >= FEWEST_SHARED:
            # A name with an ending of its own may still be a member: `WARDS`, `TYPE_`.
            lacked = set(enum.members) - own
            own |= {name for name in places if not lacked.isdisjoint((name[:-1], name[:-2]))}
            rivals = (each for each in enums if 2 * len(own.intersection(each.members)) > len(own))
            entries = sorted(places.pop(name) for name in own)
            for at in entries:
                del rest[at]
            yield tuple(entries), tuple(rivals)


def _families(copy: Copy, rest: dict[int, str]) -> Iterator[tuple[int, ...]]:
    """An enum or a class is one. The constants of a module go by their first word."""
    groups = defaultdict(list)
    for at, name in rest.items():
        if not copy.is_flat or copy.entries[at].value is not None:
            groups[words(name)[:1] if copy.is_flat and not copy.name else ()].append(at)
    return (tuple(each) for each in groups.values() if len(each) >= FEWEST_SHARED)


def _part(copy: Copy, places: tuple[int, ...]) -> Copy:
    if not copy.is_flat or (copy.name and len(places) == len(copy.entries)):
        return copy
    entries = tuple(copy.entries[at] for at in places)
    name, first = family_name([each.text or "" for each in entries]), entries[0]
    copy = replace(copy, name=name, scope=copy.name, entries=entries)
    return replace(copy, location=first.location, end=first.end)


def best_pair(copy: Copy, originals: _Originals, is_tied: bool) -> Copy | None:
    """Where the code `is_tied` to them, they need not be alike."""
    tail = "::" + copy.declared.removeprefix("::")
    enums = (each for each in originals.values() if isinstance(each, Enum))
    fits = [Fit(copy, one) for one in enums if not copy.declared or f"::{one.name}".endswith(tail)]
    if fits := [each for each in fits if is_tied or each.is_a_pair()]:
        return max(fits, key=Fit.rank).paired()
    for entry, result in originals.items():
        if isinstance(result, Failure):
            return replace(copy, problem=result.problem(f"{entry.path} may hold its original"))
    if copy.declared:
        message = f"no C or C++ enum is called {copy.declared}"
        return replace(copy, problem=Problem(message, is_failure=True))
    return None
