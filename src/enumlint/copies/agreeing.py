"""Twins that nothing ties, except that they had the same names and values before a change."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from enumlint.copies.catalogue import FEWEST_SHARED, Catalogue, read_enums
from enumlint.copies.constants import constant_runs
from enumlint.copies.fit import Fit
from enumlint.copies.names import is_a_family, match_names, stems_of, type_likeness
from enumlint.copies.site import Copy
from enumlint.copies.twins import as_copy
from enumlint.model.changes import EarlierEnum, EnumChange
from enumlint.model.enums import Enum
from enumlint.model.names import unqualified
from enumlint.reading.feature import Lookup
from enumlint.syntax.encoding import encode


def former_twins(
    change: EnumChange, changes: Mapping[Enum, EnumChange], lookup: Lookup
) -> Iterator[Copy]:
    """As copies of the changed enum. One that is not among `changes` is taken to be as it was."""
    assert change.earlier
    enum, earlier = change.enum, change.earlier
    for twin in _candidates(enum, earlier, lookup):
        before = changes[twin].earlier if twin in changes else EarlierEnum.of(twin)
        if twin.identity == enum.identity or not before or not _agree(earlier, before):
            continue
        copy, names = as_copy(twin, lookup), tuple(twin.values)
        if is_a_family(twin.name):  # whose neighbours may be about something else
            own = match_names(names, earlier.names) | match_names(names, tuple(enum.values))
            copy = replace(copy, entries=tuple(each for each in copy.entries if each.text in own))
        side = enum.path if copy.name == unqualified(enum.name) else enum.name
        yield replace(Fit(copy, enum).paired(), values_cross=True, original_side=side)


def _candidates(enum: Enum, earlier: EarlierEnum, lookup: Lookup) -> Iterator[Enum]:
    project, real = lookup.project, tuple(earlier.real_values())
    if len(real) < FEWEST_SHARED:
        return
    alike = Catalogue(project).with_nearly_all(real)
    own = (each for each in alike if not lookup.ownership.is_vendored(each.path))
    yield from (each for each in read_enums(lookup, own).values() if isinstance(each, Enum))
    stems = sorted(map(encode, stems_of(real).values()), key=len, reverse=True)
    for path in () if is_a_family(enum.name) else project.sources:
        if all(map(project.texts.squashed(path).__contains__, stems[: len(stems) // 2 + 1])):
            yield from project.texts.source(path).derived(constant_runs)


def _agree(one: EarlierEnum, other: EarlierEnum) -> bool:
    """Three members such as Low, Medium and High agree by chance, unless the enums are akin."""
    own, theirs = one.real_values(), other.real_values()
    matched = match_names(tuple(own), tuple(theirs))
    is_akin = type_likeness(unqualified(one.name), unqualified(other.name)) > 0
    return (
        len(matched) == len(own)
        and (len(own) == len(theirs) or is_a_family(other.name))
        and (len(own) > FEWEST_SHARED or is_akin)
        and all(own[name] is not None and own[name] == theirs[matched[name]] for name in own)
    )
