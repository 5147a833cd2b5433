"""Matches the members of two enums, whose names may differ by case, prefix and suffix."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from enumlint.model.groups import grouped
from enumlint.model.names import common_start, lower_words, squash

_MOST = 0.6  # of the members, for a word to be their prefix or suffix
_NEARLY_ALL = 0.8  # of those, for the next word to belong to it
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NUMBERS = {word: str(number) for number, word in enumerate(_DIGITS)}
_NOT_TELLING = frozenset({"type", "types", "kind", "enum", "t", "e", "id", "flag", "flags"})
_LONGEST_TAIL = 4  # words
_Forms = Callable[[str], list[str]]  # the ways that a name may be written
_ALIKE = 0.8
_MOST_COMPARED = 2500  # pairs of names that are left over


@lru_cache(maxsize=2**16)
def parts_of(name: str) -> tuple[str, ...]:
    return tuple(_NUMBERS.get(word, word) for word in lower_words(name))


@lru_cache(maxsize=4096)
def stems_of(names: tuple[str, ...]) -> dict[str, str]:
    """Each name without the words that most of them start and end with."""
    split = {name: parts_of(name) for name in names}
    for end in (0, -1):
        family, has_begun = list(names), False
        while len(family) > 1:
            edges = Counter(split[name][end] for name in family if len(split[name]) > 1)
            word, count = edges.most_common(1)[0] if edges else ("", 0)
            if count < max(2, _MOST * len(names), _NEARLY_ALL * len(family) if has_begun else 0):
                break
            family = [name for name in family if len(split[name]) > 1 and split[name][end] == word]
            has_begun = True
            split |= {name: split[name][:-1] if end else split[name][1:] for name in family}
    return {name: "".join(parts) for name, parts in split.items()}


@lru_cache(maxsize=4096)
def keys_of(names: tuple[str, ...]) -> frozenset[str]:
    """What an index files them under."""
    return frozenset({*stems_of(names).values(), *("".join(parts_of(name)) for name in names)})


def match_names(own: tuple[str, ...], original: tuple[str, ...]) -> dict[str, str]:
    """For each of `own` that has one, its counterpart. The surest ways go first."""
    own_stems, their_stems = stems_of(own), stems_of(original)

    def whole(stems: dict[str, str]) -> _Forms:
        return lambda name: [stems[name], "".join(parts_of(name))]

    def tails(name: str) -> list[str]:
        parts = parts_of(name)
        return ["".join(parts[at:]) for at in range(max(0, len(parts) - _LONGEST_TAIL), len(parts))]

    ways: list[tuple[_Forms, _Forms]] = [
        (lambda name: [name], lambda name: [name]),
        (lambda name: [own_stems[name]], lambda name: [their_stems[name]]),
        (whole(own_stems), whole(their_stems)),
        (whole(own_stems), tails),
        (tails, lambda name: [their_stems[name]]),
    ]
    matched: dict[str, str] = {}
    for own_forms, their_forms in ways:
        if len(matched) == len(own):
            break
        taken = set(matched.values())
        free = (name for name in original if name not in taken)
        owners = grouped((form, name) for name in free for form in their_forms(name))
        for name in (each for each in own if each not in matched):
            options = {each for form in own_forms(name) for each in owners.get(form, ())} - taken
            if len(options) == 1:
                matched[name] = options.pop()
                taken.add(matched[name])
    return matched


def respellings(own: Mapping[str, str], original: Mapping[str, str]) -> dict[str, str]:
    """Among names that are left over, each given with its stem, those that are nearly the same."""
    if len(own) * len(original) > _MOST_COMPARED:
        return {}
    scored = sorted(
        (-difflib.SequenceMatcher(None, stem, other).ratio(), name, their_name)
        for name, stem in own.items()
        for their_name, other in original.items()
        if re.findall(r"\d+", stem) == re.findall(r"\d+", other)
    )
    found: dict[str, str] = {}
    for score, name, their_name in scored:
        stems = sorted((own[name], original[their_name]), key=len)
        is_alike = -score >= _ALIKE or (len(stems[0]) > 2 and stems[0] in stems[1])
        if is_alike and name not in found and their_name not in found.values():
            found[name] = their_name
    return found


def family_name(names: Sequence[str]) -> str:
    """For constants that have no type: their prefix and a star, or else the first of them."""
    prefix = "".join(common_start(names))
    return re.sub(r"(?<=_)[^_]*$", "", prefix) + "*" if prefix else f"{names[0]}..."


def is_a_family(name: str) -> bool:
    return name.endswith(("*", "..."))


def type_likeness(one: str, other: str) -> float:
    """1 for one name, less where one's words are among the other's, and 0 for strangers."""
    if squash(one) and squash(one) == squash(other):
        return 1
    own, theirs = (
        {word.removesuffix("s") for word in parts_of(each) if word not in _NOT_TELLING}
        for each in (one, other)
    )
    is_within = own and theirs and (own <= theirs or theirs <= own)
    return 0.9 * len(own & theirs) / len(own | theirs) if is_within else 0
