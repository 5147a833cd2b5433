"""Two ways of gathering things that many packages need."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """The values of each key, in their order. Any other key has an empty list."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def reachable(start: Iterable[K], step: Callable[[K], Iterable[K]]) -> set[K]:
    """`start`, and all that any number of steps lead to."""
    found, fresh = set[K](), set(start)
    while fresh := fresh - found:
        found |= fresh
        fresh = {other for each in fresh for other in step(each)}
    return found
