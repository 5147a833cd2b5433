"""Which enumerators are no real values, and so are never gaps."""

from collections import Counter
from collections.abc import Sequence

from enumlint.model import Enumerator
from enumlint.naming import Affixes, words

_COUNTS = frozenset(
    {"count", "cnt", "num", "number", "nr", "total", "size", "len", "length", "n", "nb"}
)
_ENDS = frozenset({"max", "maximum", "end", "last", "bottom", "butt", "limit"})
_ALWAYS = frozenset({"sentinel", "dummy", "force", "placeholder"})
_LIMITS = frozenset({"min", "minimum", "max", "maximum", "first", "last", "begin", "end", "start"})
_NULLS = frozenset(
    {"invalid", "inval", "unknown", "unknow", "undefined", "undef", "none", "unspecified"}
    | {"illegal", "unspec", "unset", "uninitialized", "null", "reserved", "unused"}
)
_PARTNERS = {
    "max": ("min",),
    "maximum": ("minimum",),
    "end": ("begin", "start"),
    "last": ("first",),
    "bottom": ("top",),
}


def lower_words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in words(name))


def markers(members: Sequence[Enumerator]) -> set[str]:
    """Counts and end markers, judged by name and place together."""
    names = {lower_words(member.name) for member in members}
    affixes = Affixes.shared_by(member.name for member in members[:-1])
    shared = _shared_words(members)
    values = Counter(member.value for member in members)
    found: set[str] = set()
    at_end = True
    has_public_names = 2 * sum(map(_is_private, members)) < len(members)
    for index in reversed(range(len(members))):
        member = members[index]
        parts = lower_words(member.name)
        stem = tuple(word.lower() for word in affixes.stem(member.name))
        is_alias = member.value is not None and values[member.value] > 1
        is_limit = is_alias and not (_LIMITS | _COUNTS).isdisjoint(stem)
        is_private = _is_private(member) and has_public_names
        if (
            is_limit
            or is_private
            or "sentinel" in stem
            or (at_end and not _ALWAYS.isdisjoint(stem))
        ):
            found.add(member.name)
        elif word := next((word for word in stem if word in _COUNTS | _ENDS), None):
            ends_run = at_end or _ends_a_run(members, index)
            is_bare = set(stem) <= _COUNTS | _ENDS
            is_edge = is_bare or (word in (parts[0], stem[0], stem[-1]) and word not in shared)
            if index and ends_run and is_edge and not _is_real(word, parts, names, at_end):
                found.add(member.name)
        at_end = at_end and (member.name in found or is_alias or _is_null(member, affixes, shared))
    return found


def _is_private(member: Enumerator) -> bool:
    """`_SHIFT_` is a helper; `_2D` has its underscore only to be an identifier."""
    return member.name.startswith("_") and member.name.lstrip("_")[:1].isalpha()


def _is_real(word: str, parts: tuple[str, ...], names: set[tuple[str, ...]], at_end: bool) -> bool:
    """`MAX` beside `MIN`, and `LoopEnd` beside `LoopBegin`; and words that are mostly meant."""
    if word in ("size", "len", "length", "number", "n") and not at_end:
        return True
    return any(
        tuple(partner if part == word else part for part in parts) in names
        for partner in _PARTNERS.get(word, ())
    )


def _ends_a_run(members: Sequence[Enumerator], index: int) -> bool:
    """A marker within an enum is followed by a jump in the values."""
    value, following = members[index].value, members[index + 1].value
    if value is None or following is None or members[index - 1].value != value - 1:
        return False
    return following != value + 1


def nulls(members: Sequence[Enumerator]) -> set[str]:
    """Members that stand for no value at all."""
    affixes = Affixes.shared_by(member.name for member in members)
    shared = _shared_words(members)
    return {member.name for member in members if _is_null(member, affixes, shared)}


def _is_null(member: Enumerator, affixes: Affixes, shared: set[str]) -> bool:
    stem = [word.lower() for word in affixes.stem(member.name) if word != "k"]
    if stem[-2:] in (["not", "set"], ["not", "specified"], ["not", "defined"]):
        return True
    if len(stem) == 1:
        return stem[0].rstrip("0123456789") in _NULLS
    # `NONE_CACHEABLE` is something; `UNKNOWN_DEVICE` and `CAST_NONE` are not.
    edges = stem[-1:] + [word for word in stem[:1] if word not in ("none", "null")]
    return any(word in _NULLS and word not in shared for word in edges)


def is_null_word(text: str) -> bool:
    return not _NULLS.isdisjoint(lower_words(text))


def _shared_words(members: Sequence[Enumerator]) -> set[str]:
    """A word that several members share marks none of them."""
    counts = Counter(word for member in members for word in set(lower_words(member.name)))
    return {word for word, count in counts.items() if count > 1}
