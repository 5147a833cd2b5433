"""How well a copy fits an enum, and whether that is more than chance."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import starmap

from msgspec.structs import replace

from enumlint.copies.catalogue import FEWEST_SHARED
from enumlint.copies.names import match_names, respellings, stems_of, type_likeness
from enumlint.copies.site import Copy
from enumlint.model.enums import ANONYMOUS, Enum, Enumerator, Sentinels
from enumlint.model.names import unqualified, words
from enumlint.project.tree import HEADER_SUFFIXES
from enumlint.rules.situation import Checklist

_RANGES = (2**8, 2**16, 2**32, 2**64)


def are_equal(one: int, other: int) -> bool:
    """Java has no unsigned numbers, so its -1 may be C's 0xFF."""
    low, high = sorted((one, other))
    return low == high or (high - low in _RANGES and -(high - low) // 2 <= low < 0)


class Fit:
    def __init__(self, copy: Copy, enum: Enum) -> None:
        self.copy, self.enum = copy, enum
        self._own = {entry.text or "": entry.value for entry in copy.entries}
        self._theirs = enum.values
        self.matched = match_names(tuple(self._own), tuple(self._theirs))
        self.likeness = type_likeness(copy.name, unqualified(enum.name).removesuffix(ANONYMOUS))
        pairs = ((self._own[name], self._theirs[other]) for name, other in self.matched.items())
        known = [(one, other) for one, other in pairs if one is not None and other is not None]
        self.known_count = len(known)
        self.agreeing = sum(starmap(are_equal, known))
        same = sum(one == other and len(words(one)) > 1 for one, other in self.matched.items())
        self.has_same_names = 2 * same > len(self.matched)

    @cached_property
    def _own_sentinels(self) -> Sentinels:
        return Sentinels([Enumerator(*each, self.copy.location) for each in self._own.items()])

    @cached_property
    def own_share(self) -> float:
        """Of the copy's names, those that the enum has."""
        sentinels = self._own_sentinels
        unmatched = self._own.keys() - self.matched.keys() - sentinels.markers - sentinels.nulls
        return len(self.matched) / max(1, len(self.matched) + len(unmatched))

    @cached_property
    def coverage(self) -> float:
        """Of the enum's real members, those that the copy has."""
        checklist = Checklist(self.enum)
        keys = {checklist.key(name) for name in self.matched.values()}
        return len(keys & checklist.required.keys()) / max(1, len(checklist.required))

    def is_a_pair(self) -> bool:
        count = len(self.matched)
        if count < FEWEST_SHARED:
            return False
        if self.copy.problem:  # it has every word of what could not be read
            return self.coverage >= 0.6
        if self.has_same_names and self.own_share >= 0.6:
            return True
        do_values_agree = self.agreeing >= max(FEWEST_SHARED, 0.8 * self.known_count)
        if self.likeness >= 0.45 and not self.copy.is_flat:
            return self.own_share >= (0.6 if do_values_agree else 0.7) and self.coverage >= 0.25
        if do_values_agree:
            is_enough = count > FEWEST_SHARED or self.coverage == 1
            return self.own_share >= 0.75 and self.coverage >= 0.5 and is_enough
        is_long_enum = count >= 6 and not self.copy.is_flat
        return is_long_enum and self.own_share >= 0.85 and self.coverage >= 0.6

    def rank(self) -> tuple[float, int]:
        """A stale copy also resembles other stale copies, so more than the names must count."""
        path = self.enum.path
        bonus = (
            0.25 * self.likeness
            + 0.25 * self.agreeing / len(self._own)
            + 0.1 * path.endswith(HEADER_SUFFIXES)
            + 0.1 * ("include" in path.split("/"))
        )
        return len(self.matched) * (1 + bonus), len(self.enum.enumerators)

    def paired(self) -> Copy:
        matched = self.matched | self._renames()
        entries = (replace(each, name=matched.get(each.text or "")) for each in self.copy.entries)
        copy = replace(self.copy, enum=self.enum, entries=tuple(entries))
        return replace(copy, has_same_names=self.has_same_names, shifted=tuple(self._shifted()))

    def _shifted(self) -> Iterator[str]:
        """The copy may have members under an #if that the enum was read without, or lack others."""
        inactive, members = self.enum.inactive_names, self.enum.enumerators
        has = set(self.matched.values())
        left_out = [at for at, one in enumerate(members) if one.conditions and one.name not in has]
        if not inactive and not left_out:
            return
        places, more = self.enum.places, 0
        matched = match_names(tuple(self._own), (*self._theirs, *inactive))
        for name, other in ((name, matched[name]) for name in self._own if name in matched):
            more += other in inactive
            value, theirs = self._own[name], self._theirs.get(other)
            fewer = bisect_left(left_out, places.get(other, 0))
            if value is not None and theirs is not None and -fewer <= value - theirs <= more:
                yield other

    def _renames(self) -> dict[str, str]:
        """An extra name and a missing one are the same if their values or spellings say so."""
        own_stems, their_stems = stems_of(tuple(self._own)), stems_of(tuple(self._theirs))
        taken = set(self.matched.values())
        taken_values = {None, *(self._theirs[name] for name in taken)}
        extra = {name: stem for name, stem in own_stems.items() if name not in self.matched}
        lacked = {name: stem for name, stem in their_stems.items() if name not in taken}
        found = {} if self.has_same_names else respellings(extra, lacked)
        if self.agreeing < 0.8 * self.known_count:
            return found
        by_value = {
            self._theirs[name]: name
            for name in reversed(lacked)
            if name not in found.values() and self._theirs[name] not in taken_values
        }
        for name in extra.keys() - found.keys() - self._own_sentinels.markers:
            other = by_value.get(self._own[name])
            # A copy's own UNKNOWN is no other name for a real member.
            is_null = name in self._own_sentinels.nulls
            if other and (not is_null or other in self.enum.sentinels.nulls):
                found[name] = other
        return found
