"""stale-marker: a count or a last-member marker that its enum has outgrown."""

from collections.abc import Iterator, Sequence

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.findings import NAMES, Finding, Related
from enumlint.model.names import Affixes, listed, lower_words, lowered, unqualified, words
from enumlint.model.sites import EnumDefinition
from enumlint.rules.checklist import Checklist
from enumlint.rules.findings import finding
from enumlint.rules.judge import Criteria
from enumlint.rules.situation import Context

_LASTS = frozenset({"max", "maximum", "last"})
_FIRST_FEW = 8
_SAYS_NOTHING = frozenset(
    {"value", "val", "enum", "entry", "entries", "values", "id", "index", "type", "types", "of"}
)
MARKING = _LASTS | vocabulary.COUNTS | {"end"}


def is_bare_marker(name: str, members: Sequence[str], enum_name: str | None) -> bool:
    """`kMaxValue` and `NUM_INKS` speak for all of `Ink`. `LAST_DARK` speaks for a part."""
    others = [each for each in members if MARKING.isdisjoint(lower_words(each))]
    prefix, suffix = Affixes.shared_by(others)
    own = lowered((*prefix, *suffix, *words(enum_name or "")))
    rest = [word for word in lower_words(name) if word not in MARKING and word not in own]
    return len(rest) < len(lower_words(name)) and all(
        word in _SAYS_NOTHING
        or word.removesuffix("s") in own
        or word.removesuffix("es") in own
        or (enum_name is None and len(rest) == 1)  # it may yet be the enum's name
        for word in rest
    )


def stale_markers(site: EnumDefinition, criteria: Criteria) -> Iterator[Finding]:
    enum, (checklist, _, context) = site.enum, criteria
    assert enum and checklist
    members, names = enum.enumerators, list(enum.values)
    known = (each for each in members[2:] if each.value is not None)
    markers = [each for each in known if not MARKING.isdisjoint(lower_words(each.name))]
    for marker in markers:
        if not is_bare_marker(marker.name, names, unqualified(enum.name)):
            continue
        # A last-member marker has the value of one. A count is one more.
        is_alias = marker.is_explicit and len(checklist.aliases[marker.key]) > 1
        is_last = is_alias and not _LASTS.isdisjoint(lower_words(marker.name))
        beyond = _beyond(
            checklist, markers, (marker.value or 0) + (is_last or not marker.is_explicit)
        )
        if not beyond or _is_meant(enum, context, marker, beyond):
            continue
        entry = next((each for each in site.entries if each.name == marker.name), None)
        if marker.is_explicit and _is_written_after(marker, beyond, enum):
            fact = f"in {site.describe()}, {NAMES} is too small to cover {listed(beyond)}"
            value = f"{NAMES} is {marker.value}"
            yield finding("stale-marker", site, fact, [marker.name], value, entry=entry)
        elif not is_last and marker is markers[-1]:  # or else a later marker counts the rest
            uses = context.uses(enum, [marker.name])[marker.name]
            size = next((use for use in uses if use.kind == "size"), None)
            if size and not _are_set_apart(enum, context, beyond):
                fact = f"in {site.describe()}, {NAMES} stands before {listed(beyond)}"
                array = Related(size.location, f"this array has no slot for {listed(beyond)}")
                yield finding(
                    "stale-marker", site, fact, [marker.name], entry=entry, related=[array]
                )


def _is_meant(enum: Enum, context: Context, marker: Enumerator, beyond: list[str]) -> bool:
    """It counts an enum that starts at one, or ends a range that the code keeps others out of."""
    members, parts = enum.enumerators, lower_words(marker.name)
    if not vocabulary.COUNTS.isdisjoint(parts):
        return marker.value == len({each.value for each in members if each is not marker})
    starts = {partner for word in parts for partner in vocabulary.PARTNERS.get(word, ())}
    if all(starts.isdisjoint(lower_words(each.name)) for each in members):
        return False
    return _are_set_apart(enum, context, beyond)


def _are_set_apart(enum: Enum, context: Context, names: list[str]) -> bool:
    # The first few mostly settle it, and a search for hundreds is slow.
    groups = (names[:_FIRST_FEW], names[_FIRST_FEW:])
    uses = (each for group in filter(None, groups) for each in context.uses(enum, group).values())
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
    while value in by_value and value - 1 in checklist.enum.values.values():
        beyond.append(by_value[value].name)
        value += 1
    return beyond


def _is_written_after(marker: Enumerator, beyond: list[str], enum: Enum) -> bool:
    """Members that follow a marker may be meant to lie outside it. Those before it cannot be."""
    is_dense = all((enum.values[name] or 0) < 2 * len(enum.members) + 2 for name in beyond)
    return enum.places[beyond[0]] < enum.places[marker.name] and is_dense
