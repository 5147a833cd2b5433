"""stale-marker: a count or a last-member marker that its enum has outgrown."""

from collections.abc import Iterator, Sequence

from enumlint.model import vocabulary
from enumlint.model.enums import Enumerator, values_by_name
from enumlint.model.findings import NAMES, Finding, Related
from enumlint.model.names import Affixes, listed, unqualified, words
from enumlint.model.sites import EnumDefinition
from enumlint.model.vocabulary import lowered
from enumlint.rules.checklist import Checklist
from enumlint.rules.findings import finding
from enumlint.rules.judge import Criteria
from enumlint.rules.situation import Use

_LASTS = frozenset({"max", "maximum", "last"})
_FIRST_FEW = 8
_SAYS_NOTHING = frozenset(
    {"value", "val", "enum", "entry", "entries", "values", "id", "index", "type", "types", "of"}
)
MARKING = _LASTS | vocabulary.COUNTS | {"end"}


def is_bare_marker(name: str, members: Sequence[str], enum_name: str | None) -> bool:
    """`kMaxValue` and `NUM_INKS` speak for all of `Ink`. `LAST_DARK` speaks for a part."""
    others = [each for each in members if MARKING.isdisjoint(lowered(words(each)))]
    own = lowered(
        (
            *Affixes.shared_by(others).prefix,
            *Affixes.shared_by(others).suffix,
            *words(enum_name or ""),
        )
    )
    rest = [word for word in lowered(words(name)) if word not in MARKING and word not in own]
    return len(rest) < len(lowered(words(name))) and all(
        word in _SAYS_NOTHING
        or word.removesuffix("s") in own
        or word.removesuffix("es") in own
        or (enum_name is None and len(rest) == 1)  # it may yet be the enum's name
        for word in rest
    )


def stale_markers(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    enum, checklist = site.enum, criteria.checklist
    assert enum and checklist
    members, names = enum.enumerators, list(values_by_name(enum))
    markers = [
        each
        for each in members[2:]
        if each.value is not None and not MARKING.isdisjoint(lowered(words(each.name)))
    ]
    for marker in markers:
        if not is_bare_marker(marker.name, names, unqualified(enum.name)):
            continue
        is_last = not _LASTS.isdisjoint(lowered(words(marker.name))) and _names_a_member(
            marker, members
        )
        beyond = _beyond(
            checklist, markers, (marker.value or 0) + (is_last or not marker.is_explicit)
        )
        if not beyond or _is_meant(site, criteria, marker, beyond):
            continue
        entry = next((each for each in site.entries if each.name == marker.name), None)
        if marker.is_explicit and _is_written_after(marker, beyond, members):
            fact = f"in {site.describe()}, {NAMES} is too small to cover {listed(beyond)}"
            yield finding(
                "stale-marker", site, fact, [marker.name], f"{NAMES} is {marker.value}", entry=entry
            )
        elif not is_last and (
            size := _size_that_is_too_small(site, criteria, marker, beyond, markers)
        ):
            fact = f"in {site.describe()}, {NAMES} stands before {listed(beyond)}"
            array = Related(size.location, f"this array has no slot for {listed(beyond)}")
            yield finding("stale-marker", site, fact, [marker.name], entry=entry, related=[array])


def _names_a_member(marker: Enumerator, members: Sequence[Enumerator]) -> bool:
    """A last-member marker has the value of one. A count is one more."""
    return marker.is_explicit and any(
        each.value == marker.value for each in members if each is not marker
    )


def _is_meant(
    site: EnumDefinition, criteria: Criteria, marker: Enumerator, beyond: list[str]
) -> bool:
    """It counts an enum that starts at one, or ends a range that the code keeps others out of."""
    assert site.enum
    members, parts = site.enum.enumerators, lowered(words(marker.name))
    if not vocabulary.COUNTS.isdisjoint(parts):
        return marker.value == len({each.value for each in members if each is not marker})
    starts = {partner for word in parts for partner in vocabulary.PARTNERS.get(word, ())}
    if all(starts.isdisjoint(lowered(words(each.name))) for each in members):
        return False
    return _are_set_apart(site, criteria, beyond)


def _are_set_apart(site: EnumDefinition, criteria: Criteria, names: list[str]) -> bool:
    assert site.enum
    # The first few mostly settle it, and a search for hundreds is slow.
    groups = (names[:_FIRST_FEW], names[_FIRST_FEW:])
    uses = (
        each
        for group in filter(None, groups)
        for each in criteria.context.uses(site.enum, group).values()
    )
    return any(use.kind == "compared" for each in uses for use in each)


def _beyond(checklist: Checklist, markers: list[Enumerator], value: int) -> list[str]:
    """The real members that carry on from `value`, one after the other. A jump is meant."""
    by_value = {
        each.value: each
        for each in reversed(checklist.enum.enumerators)
        if each not in markers
        and not each.is_derived
        and each.name not in checklist.nulls | checklist.markers
    }
    beyond = []
    while value in by_value and value - 1 in values_by_name(checklist.enum).values():
        beyond.append(by_value[value].name)
        value += 1
    return beyond


def _is_written_after(marker: Enumerator, beyond: list[str], members: Sequence[Enumerator]) -> bool:
    """Members that follow a marker may be meant to lie outside it. Those before it cannot be."""
    names = [each.name for each in members]
    is_dense = all(
        each.value is not None and each.value < 2 * len(members) + 2
        for each in members
        if each.name in beyond
    )
    return names.index(beyond[0]) < names.index(marker.name) and is_dense


def _size_that_is_too_small(
    site: EnumDefinition,
    criteria: Criteria,
    marker: Enumerator,
    beyond: list[str],
    markers: list[Enumerator],
) -> Use | None:
    assert site.enum
    if marker is not markers[-1]:
        return None  # a later marker counts the rest
    uses = criteria.context.uses(site.enum, [marker.name])
    size = next((use for use in uses[marker.name] if use.kind == "size"), None)
    return size if size and not _are_set_apart(site, criteria, beyond) else None
