"""Which absent header is likely to declare some names."""

from collections import Counter
from collections.abc import Sequence

from enumlint.model.names import lower_words
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.unit import Unit

_SHORTEST_HINT = 2
_SAYS_NOTHING = frozenset({"h", "hpp", "hh", "hxx", "include", "inc", "lib"})


def likely_header(unit: Unit, expansion: Expansion, names: Sequence[str], home: str) -> str:
    """By the words that it shares with them, then by how surely and how nearly it is included."""
    hints = Counter(word for name in names[:20] for word in dict.fromkeys(lower_words(name)[:3]))

    def rank(missing: tuple[str, str]) -> tuple[bool, float, bool, bool]:
        includer, header = missing
        is_compiled = _is_compiled(unit, expansion, includer, header)
        likeness = _likeness(header, hints)
        return is_compiled is not False, likeness, includer == home, bool(is_compiled)

    return max(unit.absent_headers, key=rank, default=("", ""))[1]


def _likeness(header: str, hints: Counter[str]) -> float:
    parts = set(lower_words(header)) - _SAYS_NOTHING
    return sum(
        count * max((_overlap(hint, part) for part in parts), default=0)
        for hint, count in hints.items()
        if len(hint) >= _SHORTEST_HINT
    )


def _overlap(hint: str, part: str) -> float:
    """`AV` is akin to libavutil, and `aclrt` to acl."""
    if hint == part:
        return 1
    is_akin = part.removeprefix("lib").startswith(hint) or (len(part) > 2 and hint.startswith(part))
    return 0.5 if is_akin else 0


def _is_compiled(unit: Unit, expansion: Expansion, includer: str, header: str) -> bool | None:
    """None where it stands under an #if of some other file."""
    source = unit.target if includer == unit.job.path else unit.memory.source(includer)
    offsets = [offset for offset, written in source.headers.items() if written == header]
    if source is unit.target:
        return any(map(expansion.is_live, offsets))
    around = (branch for at in offsets for branch in source.branch_at(at).nesting())
    return all(branch.is_guard for branch in around) or None
