"""Finds each enum's earlier self, and records how it has changed."""

import difflib
from collections.abc import Iterable

from msgspec.structs import replace

from enumlint.copies.names import keys_of, match_names, respellings, stems_of
from enumlint.model.enums import ANONYMOUS, EarlierEnum, Enum, EnumChange
from enumlint.model.groups import grouped

_ALIKE = 0.5  # of their names, for an enum to be another one renamed


def changes_between(
    earlier: Iterable[EarlierEnum], present: Iterable[Enum]
) -> dict[Enum, EnumChange]:
    """A record for every present enum. It is empty for one that has not changed."""
    now = {enum: EarlierEnum.of(enum) for enum in present}
    unchanged, names = set(now.values()), {enum.name for enum in now}
    before = dict.fromkeys(earlier)
    by_name = grouped((each.name, each) for each in before)
    gone = [each for each in before if each.name not in names]

    homes = {(each.name, each.path) for each in unchanged if ANONYMOUS not in each.name}

    def stands(enum: EarlierEnum) -> bool:
        return enum in unchanged or (bool(enum.path) and (enum.name, enum.path) in homes)

    def earlier_self(own: EarlierEnum) -> EarlierEnum | None:
        # A namesake that still stands in its own file is another enum.
        free = [each for each in by_name[own.name] if each.path == own.path or not stands(each)]
        return _namesake(own, free) or _renamed(own, gone)

    return {
        enum: EnumChange(enum, own) if own in before else _change(earlier_self(own), enum)
        for enum, own in now.items()
    }


def _namesake(own: EarlierEnum, candidates: list[EarlierEnum]) -> EarlierEnum | None:
    """Several enums may share a name, and #if branches make several of one definition."""

    def rank(other: EarlierEnum) -> tuple[bool, float, int]:
        likeness = _likeness(own, other)
        is_in_place = other.path == own.path and (likeness > 0 or ANONYMOUS not in own.name)
        return is_in_place, likeness, len(set(own.members).intersection(other.members))

    best = max(candidates, key=rank, default=None)
    return best if best and any(rank(best)) else None


def _renamed(own: EarlierEnum, gone: list[EarlierEnum]) -> EarlierEnum | None:
    best = max(gone, key=lambda other: _likeness(own, other), default=None)
    return best if best and _likeness(own, best) >= _ALIKE else None


def _likeness(one: EarlierEnum, other: EarlierEnum) -> float:
    own, theirs = keys_of(one.names), keys_of(other.names)
    return len(own & theirs) / max(1, len(own), len(theirs))


def _change(earlier: EarlierEnum | None, enum: Enum) -> EnumChange:
    now = enum.values
    if earlier is None:
        return EnumChange(enum, None, added=tuple(now))
    # A member under an #if that is not taken here has not gone.
    members = tuple(each for each in earlier.members if each[0] not in enum.inactive_names)
    before = dict(members)
    renamed = _renames(replace(earlier, members=members), enum)
    renamed |= _new_aliases(before, enum, renamed)
    values = {name: (before.get(renamed.get(name, name)), value) for name, value in now.items()}
    kept = {*now, *renamed.values()}
    return EnumChange(
        enum,
        earlier,
        added=tuple(name for name in now if name not in before and name not in renamed),
        removed=tuple(name for name in before if name not in kept),
        renamed=renamed,
        added_inactive=tuple(sorted({*enum.inactive_names} - {*earlier.names, *earlier.inactive})),
        renumbered={
            name: (old, new)
            for name, (old, new) in values.items()
            if old is not None and new is not None and old != new
        },
    )


def _renames(earlier: EarlierEnum, enum: Enum) -> dict[str, str]:
    """A new name is an old member's if it is spelled alike, or takes its value or its place."""
    before, now = dict(earlier.members), enum.values
    if before.keys() <= now.keys() or now.keys() <= before.keys():
        return {}
    matched = match_names(tuple(now), earlier.names).items()
    renamed = {new: old for new, old in matched if new not in before and old not in now}
    own, theirs = stems_of(tuple(now)), stems_of(earlier.names)
    kept = {*now, *renamed.values()}
    renamed |= respellings(
        {name: own[name] for name in now if name not in before and name not in renamed},
        {name: theirs[name] for name in before if name not in kept},
    )
    kept.update(renamed.values())
    # A member that takes a reserved slot, or the place of a count, is a new one.
    real = earlier.real_values().items()
    free = {name: value for name, value in real if value is not None and name not in kept}
    by_value: dict[int | None, str] = {value: name for name, value in free.items()}
    same_value = ((one, by_value[now[one]]) for one in now if now[one] and now[one] in by_value)
    for new, old in (*_replacements(earlier.names, [*now], renamed), *same_value):
        if old in free and new not in before and new not in renamed:
            renamed[new] = old
            del free[old]
    return renamed


def _replacements(
    before: tuple[str, ...], now: list[str], renamed: dict[str, str]
) -> Iterable[tuple[str, str]]:
    """Each name that stands where another stood."""
    matcher = difflib.SequenceMatcher(None, before, [renamed.get(each, each) for each in now])
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "replace" and old_end - old_start == end - start:
            yield from zip(now[start:end], before[old_start:old_end], strict=True)


def _new_aliases(
    before: dict[str, int | None], enum: Enum, renamed: dict[str, str]
) -> dict[str, str]:
    """Each new name for a member that has kept its value, as in `New, Old = New`."""
    kept = {
        each.key: old
        for each in reversed(enum.enumerators)
        if (old := renamed.get(each.name, each.name)) in before
        if before[old] in (None, each.value) and each.name not in enum.sentinels.markers
    }
    new = (one for one in enum.enumerators if one.name not in before and one.name not in renamed)
    return {each.name: kept[each.key] for each in new if each.key in kept}
