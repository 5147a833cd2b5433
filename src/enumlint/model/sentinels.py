"""Which enumerators are no real values, and so are never gaps."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from enumlint.model import vocabulary
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.names import Affixes, words
from enumlint.model.vocabulary import lowered


class Sentinels:
    """`markers` are counts and ends; `nulls` stand for no value at all."""

    def __init__(self, members: Sequence[Enumerator]) -> None:
        self._members = members
        # The last member is left out, as a marker often breaks the pattern: NUM_COLORS.
        affixes = Affixes.shared_by(member.name for member in members[:-1])
        self._stems = {member.name: lowered(affixes.stem(member.name)) for member in members}
        self._names = {lowered(words(member.name)) for member in members}
        self._values = Counter(member.key for member in members)
        self._firsts = Counter(
            stem[0] for stem in self._stems.values() if len(stem) > 1 and stem[1:] != ("valid",)
        )
        self._lasts = Counter(stem[-1] for stem in self._stems.values() if len(stem) > 1)
        self._aggregate_count = sum(
            "".join(stem) in vocabulary.AGGREGATES for stem in self._stems.values()
        )
        self._has_public_names = 2 * sum(map(_is_private, members)) < len(members)
        self.nulls = {member.name for member in members if self._is_null(self._stems[member.name])}
        self.nulls.update(each.name for each in members[:1] if self._is_only_bad(each))
        self.markers: set[str] = set()
        at_end = True
        for index, member in reversed(list(enumerate(members))):
            is_alias = self._values[member.key] > 1
            if self._is_marker(index, at_end, is_alias):
                self.markers.add(member.name)
            elif not is_alias and member.name not in self.nulls:
                at_end = False

    def _is_null(self, stem: tuple[str, ...]) -> bool:
        if not stem:
            return False
        if "".join(stem) in vocabulary.NULLS or "".join(stem[-2:]) in vocabulary.NULLS:
            return True
        if vocabulary.RETIRED.fullmatch("".join(stem[-2:]) if stem[-1].isdigit() else stem[-1]):
            return True
        # `NONE_CACHEABLE` is something; `UNKNOWN_DEVICE` and `CAST_NONE` are not.
        leads = stem[0] in vocabulary.NULLS - {"none", "null"} and self._firsts[stem[0]] <= 1
        return leads or (stem[-1] in vocabulary.NULLS and self._lasts[stem[-1]] == 1)

    def _is_only_bad(self, member: Enumerator) -> bool:
        """`BadProfile` beside `CoreProfile` is no profile, but `BAD_FD` is a real error."""
        others = {
            word
            for each in self._members
            if each is not member
            for word in lowered(words(each.name))
        }
        return set(lowered(words(member.name))) - others == {"bad"}

    def _bounds_a_range(self, member: Enumerator) -> bool:
        """`lo_user` and `hi_user` mark off values that others may use."""
        parts = lowered(words(member.name))
        return not vocabulary.RANGE_OWNERS.isdisjoint(parts) and any(
            tuple(vocabulary.RANGE_ENDS[word] if part == word else part for part in parts)
            in self._names
            for word in vocabulary.RANGE_ENDS.keys() & parts
        )

    def _is_marker(self, index: int, at_end: bool, is_alias: bool) -> bool:
        member = self._members[index]
        stem = self._stems[member.name]
        if "sentinel" in stem or (_is_private(member) and self._has_public_names):
            return True
        if self._bounds_a_range(member):
            return True
        if is_alias and not (vocabulary.LIMITS | vocabulary.COUNTS).isdisjoint(stem):
            return True
        if not index or not (at_end or self._ends_a_run(index)):
            return False
        if len(stem) == 1 and self._aggregate_count > 1:  # `Max` beside `Sum` and `Avg`
            return False
        marking = (
            vocabulary.COUNTS
            | vocabulary.ENDS
            | (vocabulary.SIZES | vocabulary.PADDING if at_end else set())
        )
        return any(
            word in marking and self._marks(stem, place) and not self._has_partner(member, word)
            for place, word in enumerate(stem)
        )

    def _marks(self, stem: tuple[str, ...], place: int) -> bool:
        """A word that several members share in one position marks none of them."""
        word, chance = stem[place], 1 + len(self._members) // 50
        if len(stem) == 1:
            return True
        if place == len(stem) - 1:
            return self._lasts[word] <= chance and (
                word not in vocabulary.SIZES or stem[-2] == "enum"
            )
        says_nothing = bool(vocabulary.SAYS_NOTHING.fullmatch(stem[-1]))
        if place == 0:
            return self._firsts[word] <= chance and (says_nothing or word not in vocabulary.SIZES)
        return says_nothing and word not in vocabulary.SIZES

    def _has_partner(self, member: Enumerator, word: str) -> bool:
        """`MAX` beside `MIN` is real, and so is `LoopEnd` beside `LoopBegin`."""
        parts = lowered(words(member.name))
        return any(
            tuple(partner if part == word else part for part in parts) in self._names
            for partner in vocabulary.PARTNERS.get(word, ())
        )

    def _ends_a_run(self, index: int) -> bool:
        """A marker within an enum follows its run directly, and the values jump after it."""
        before, value, after = (member.value for member in self._members[index - 1 : index + 2])
        return value is not None and before == value - 1 and after not in (None, value + 1)


@lru_cache(maxsize=256)
def sentinels_of(enum: Enum) -> Sentinels:
    return Sentinels(enum.enumerators)


def _is_private(member: Enumerator) -> bool:
    """`_SHIFT_` is a helper; `_2D` has its underscore only to be an identifier."""
    return member.name.startswith("_") and member.name.lstrip("_")[:1].isalpha()
