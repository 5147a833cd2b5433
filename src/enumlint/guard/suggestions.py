"""Where a change may have to be followed, though nothing is surely wrong."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from enumlint.guard.new_findings import Guard
from enumlint.model.changes import Suggestion
from enumlint.model.names import listed, lower_words

_MOST = 0.6  # of the members
_LONGEST_RUN = 3  # of neighbours that count
_MOST_NAMESAKES = 3  # with more, or a quarter of a large enum, a name is like them all


class _Reason(NamedTuple):
    strength: int
    like: str
    words: str


def places(guards: Iterable[Guard]) -> list[Suggestion]:
    """The sites where a new member probably belongs, the likeliest first."""
    ranked = []
    for guard in guards:
        site = guard.verdict.site
        if not site.enum:
            continue
        reasons = {name: why for name in guard.missing_new_members if (why := _reason(guard, name))}
        if reasons:
            names = sorted(reasons, key=lambda name: -reasons[name].strength)
            best = reasons[names[0]]
            message = f"{site.describe()} may need {listed(names)}, because {best.words}"
            found = Suggestion("place", site.location, site.enum, tuple(names), message, best.like)
            ranked.append(((-best.strength, -guard.share, site.location), found))
    return [found for _, found in sorted(ranked, key=lambda each: each[0])]


def _reason(guard: Guard, name: str) -> _Reason | None:
    above, below = guard.neighbours(name)
    if (neighbour := guard.neighbour(name)) in guard.had:
        run = len(list(takewhile(guard.had.__contains__, above[:_LONGEST_RUN])))
        strength = 2 + run + (not guard.had.isdisjoint(below[:1]))
        side = "above" if above else "below"
        return _Reason(strength, neighbour, f"it has {neighbour}, the member just {side}")
    namesakes = _namesakes(name, tuple(guard.old_members))
    own = [each for each in namesakes if each in guard.had]
    if own and 2 * len(own) >= len(namesakes):
        return _Reason(1, own[0], f"it has {own[0]}, whose name is most alike")
    if guard.share >= _MOST:
        nearest = next(each for each in (*above, *below) if each in guard.had)
        return _Reason(0, nearest, f"it has {len(guard.had)} of the {len(above + below)} others")
    return None


@lru_cache(maxsize=1024)
def _namesakes(name: str, others: tuple[str, ...]) -> list[str]:
    """Those that share the most words with it."""
    own = set(lower_words(name))
    theirs = {other: set(lower_words(other)) for other in others}
    likeness = {other: len(own & each) / max(1, len(own | each)) for other, each in theirs.items()}
    most = max(likeness.values(), default=0)
    best = [other for other in others if likeness[other] == most]
    return best if most and len(best) <= max(_MOST_NAMESAKES, len(others) // 4) else []
