"""Finds the member that a name means, and those that are most like it."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from msgspec.structs import replace

from enumlint.model.errors import InputError, nearest_spelling
from enumlint.model.matrix import Column, Matrix
from enumlint.model.names import squash, unqualified

_WORD_BREAK = re.compile(r"(?<=_)(?=[^_])|(?<=[a-z])(?=[A-Z])")
_USUAL = 0.75  # of the members, for what they start with to be their prefix
_MOST = 3
_NEARLY_AS_GOOD = 0.8  # of the best one's score
_MOST_PAIRS = 100_000  # in a huge enum, only members that stand near each other are compared
_NEAREST = 10
T = TypeVar("T")


def named(matrices: Sequence[Matrix], name: str) -> list[Matrix]:
    """Whole matrices for an enum's name, and focused ones for a member's. Exact names lead."""
    tail = "::" + name.removeprefix("::")
    found = [matrix for matrix in matrices if f"::{matrix.name}".endswith(tail)]
    exact, prefixed = list[Matrix](), list[Matrix]()
    for matrix in matrices:
        owners, prefix = (matrix.name, matrix.name.rpartition("::")[0]), prefix_of(matrix)
        for index, member in enumerate(matrix.members):
            own = member.name.rpartition("=")[2]  # a tiling key's value follows its parameter
            for group, spelling in ((exact, own), (prefixed, own.removeprefix(prefix))):
                if any(f"::{owner}::{spelling}".endswith(tail) for owner in owners):
                    group.append(replace(matrix, focus=index))
                    break
    return [*found, *exact, *prefixed]


def required(matrices: Sequence[Matrix], name: str) -> list[Matrix]:
    if found := named(matrices, name):
        return found
    known = {member.name for matrix in matrices for member in matrix.members}
    known.update(unqualified(matrix.name) for matrix in matrices)
    raise InputError(f"no enum or member is called '{name}'{nearest_spelling(name, known)}")


def prefix_of(matrix: Matrix) -> str:
    """What most members start with, as `OP_`. A large enum seldom has no exception."""
    names = [each.name for each in matrix.members if each.role != "sentinel"]
    starts = Counter(name[: match.end()] for name in names for match in _WORD_BREAK.finditer(name))
    usual = [start for start, count in starts.items() if count >= max(2, _USUAL * len(names))]
    return max(usual, key=len, default="")


class Siblings:
    def __init__(self, matrix: Matrix) -> None:
        self._members = members = matrix.members
        prefix = prefix_of(matrix)
        stems = (squash(each.name.removeprefix(prefix)) for each in members)
        self._pairs_of_letters = [set(pairwise(f"^{stem}$")) for stem in stems]
        self._sites = [
            {at for at, column in enumerate(matrix.columns) if column.cells[index] == "handled"}
            for index in range(len(members))
        ]
        self._reach = max(_NEAREST, _MOST_PAIRS // max(1, len(members)))

    def nearest(self, index: int) -> list[int]:
        near = range(max(0, index - self._reach), min(len(self._members), index + self._reach))
        scores = {
            other: self._likeness(index, other)
            for other in near
            if other != index and self._members[other].role == "value" and self._sites[other]
        }
        best = heapq.nlargest(_MOST, scores, key=scores.__getitem__)
        return [other for other in best if scores[other] >= _NEARLY_AS_GOOD * scores[best[0]]]

    def _likeness(self, one: int, other: int) -> float:
        """By their sites, and since a new member has none yet, by their names and places too."""
        return (
            _overlap(self._sites[one], self._sites[other])
            + _overlap(self._pairs_of_letters[one], self._pairs_of_letters[other])
            + 0.3 / abs(one - other)
        )


def _overlap(one: set[T], other: set[T]) -> float:
    return len(one & other) / max(1, len(one | other))


def siblings_in(column: Column, siblings: Sequence[int]) -> list[int]:
    """Those that the site handles, if they are at least half."""
    handled = [each for each in siblings if column.cells[each] == "handled"]
    return handled if 2 * len(handled) >= len(siblings) else []
