"""Which members are most like a given one, and so show where else it may belong."""

import heapq
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from enumlint.model.matrix import Column, Matrix
from enumlint.model.names import squash
from enumlint.report.coverage.naming import prefix_of

_MOST = 3
_NEARLY_AS_GOOD = 0.8  # of the best one's score
_MOST_PAIRS = 100_000  # in a huge enum, only members that stand near each other are compared
_NEAREST = 10
T = TypeVar("T")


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
