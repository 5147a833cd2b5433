"""The entries of a construct as tokens: what each yields, and which of their strings are names."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.names import (
    NAME_TABLE_ECHO,
    Affixes,
    common_start,
    echo_share,
    echoes,
    lower_words,
    unqualified,
)
from enumlint.model.sites import FallbackKind
from enumlint.model.vocabulary import is_refusal
from enumlint.syntax.expressions import (
    CONTROLS,
    constant_in,
    final_jump,
    looks_constant,
    name_in,
    names_in,
    only_string,
    statements,
    strings_in,
)
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

_FEWEST_FRAMED = 3
_NO_ANSWERS = frozenset({"NULL", "nullptr", "__null", "-1", "0", "false"})
_MOST_STEPS = 3  # in an arm whose strings may be names; a longer one does other work


class Row(Struct, frozen=True, gc=False):
    """An entry, as tokens."""

    extent: range
    key: str = ""  # the expression that may name an enumerator
    text: str | None = None
    result: str | None = None
    last_key: str = ""
    names: tuple[str, ...] = ()  # those within a key that is more than a name
    texts: tuple[str, ...] = ()  # every string that may be its name
    jump: str = ""  # the keyword that an arm leaves by
    is_joined: bool = False
    joins_default: bool = False
    shares_arm: bool = False
    does_more: bool = False
    is_bare_label: bool = False  # its arm is that of the next label

    @property
    def word(self) -> str:
        """The enumerator that it seems to be about."""
        return unqualified(self.names[0] if self.names else self.key)

    def keyed(self, stream: Stream, key: range) -> "Row":
        if name := name_in(stream, key):
            return replace(self, key=name)
        return replace(self, key=stream.spell(key), names=tuple(names_in(stream, key)))


def with_names_chosen(rows: list[Row]) -> list[Row]:
    """Where most rows have a string that echoes their key, that string is their text."""
    if all(row.texts in ((), (row.text,)) for row in rows):
        return _without_frame(rows)
    affixes = Affixes.shared_by(row.word for row in rows)
    places = [
        next((at for at, text in enumerate(row.texts) if echoes(text, row.word, affixes)), None)
        for row in rows
    ]
    placed = list(zip(rows, places, strict=True))
    votes = Counter((at, len(row.texts)) for row, at in placed if at is not None)
    if votes.total() * 2 <= len(rows):
        return rows
    usual_place, usual_count = votes.most_common(1)[0][0]
    chosen = []
    for row, at in placed:
        place = usual_place if at is None and len(row.texts) == usual_count else at
        chosen.append(row if place is None else replace(row, text=row.texts[place]))
    return chosen


def _without_frame(rows: list[Row]) -> list[Row]:
    """In "colour: red" and "colour: blue", the words that all strings share are not the name."""
    split = [row.text.split() for row in rows if row.text]
    if len(split) < _FEWEST_FRAMED or min(map(len, split)) < 2:
        return rows
    before = len(common_start([parts[:-1] for parts in split]))
    after = len(common_start([parts[:before:-1] for parts in split]))
    bare = [
        replace(row, text=" ".join(row.text.split()[before : -after or None])) if row.text else row
        for row in rows
    ]
    new, old = (
        echo_share([(row.word, row.text) for row in each if row.text]) for each in (bare, rows)
    )
    return bare if new > max(NAME_TABLE_ECHO, old) else rows


def without_shared_names(rows: list[Row]) -> list[Row]:
    """In `[RED - FIRST]` and `case BASE + RED:`, the name that every key has is not the member."""
    compound = [row.names for row in rows if row.names]
    shared = set.intersection(*map(set, compound)) if len(compound) > 1 else set()
    if not shared:
        return rows
    return [
        replace(row, names=tuple(name for name in row.names if name not in shared) or row.names[:1])
        for row in rows
    ]


def outcome(stream: Stream, body: range) -> Row:
    """What an arm yields: it returns it, assigns it, or prints it."""
    steps = statements(stream, body)
    work = [step for step in steps if not _only_leaves(stream, step)]
    jump = final_jump(stream, steps)
    row = Row(body, jump=jump, does_more=len(work) > 1 + (jump == "return"))
    if not work or _refuses(stream, work[-1]) or stream.text[work[-1].start] in CONTROLS:
        return row
    if len(work) <= _MOST_STEPS and CONTROLS.isdisjoint(stream.text[step.start] for step in work):
        texts = (text for step in work for text in strings_made_in(stream, step))
        row = replace(row, texts=tuple(texts))
    value = _yielded(stream, work)
    if value is None:
        is_one_step = len(work) == 1 or (len(work) == 2 and row.jump == "return")
        text = only_string(stream, work[0]) if is_one_step else None
        is_a_name = text is not None and " " not in text.strip()
        return replace(row, text=text, result=f'"{text}"' if is_a_name else None)
    row = value_row(stream, value, row)
    # A constant at the end of much other work is a status, and no conversion.
    return row if len(work) <= 2 or row.text else replace(row, result=None)


def value_row(stream: Stream, value: range, row: Row) -> Row:
    return replace(
        row,
        key=name_in(stream, value),
        text=only_string(stream, value),
        texts=row.texts or tuple(strings_made_in(stream, value)),
        result=constant_in(stream, value),
    )


def _only_leaves(stream: Stream, step: range) -> bool:
    keyword = stream.text[step.start]
    return keyword in ("break", "continue", "goto") or (keyword == "return" and len(step) == 1)


def _refuses(stream: Stream, step: range) -> bool:
    head = stream.texts(range(step.start, max(step.start + 1, stream.after_name(step.start))))
    return any(map(is_refusal, head))


def _yielded(stream: Stream, work: list[range]) -> range | None:
    """After an assignment or a print, `return true` or `return out` is not what the arm is for."""
    last = work[-1]
    if stream.text[last.start] not in ("return", "co_return"):
        return _assigned(stream, last) if len(work) == 1 else None
    returned = last[1:]
    if len(work) == 1 or strings_in(stream, returned):
        return returned
    assigned = _assigned(stream, work[-2])
    if assigned and (strings_in(stream, assigned) or _is_named_constant(stream, assigned)):
        return assigned
    return returned if _is_named_constant(stream, returned) else assigned


def _is_named_constant(stream: Stream, value: range) -> bool:
    return looks_constant(name_in(stream, value))


def _assigned(stream: Stream, step: range) -> range | None:
    sides = stream.split(step, "=")
    return sides[1] if len(sides) == 2 else None


def fallback_kind(stream: Stream, fallback: Row) -> FallbackKind:
    if any(map(is_refusal, filter(str.isidentifier, stream.texts(fallback.extent)))):
        return "refuses"
    answer = fallback.result if fallback.text is None else fallback.text
    if answer is None:
        return "other"
    is_placeholder = answer in _NO_ANSWERS or vocabulary.is_placeholder(unqualified(answer))
    return "placeholder" if is_placeholder else "value"


def telling_step(stream: Stream, fallback: Row) -> range:
    """The part of a fallback that shows what it does: its refusal, or else its result."""
    start = fallback.extent.start
    is_labelled = stream.text[start : start + 2] == ["default", ":"]
    steps = statements(stream, fallback.extent[2:] if is_labelled else fallback.extent)
    for step in steps:
        if any(map(is_refusal, stream.texts(step))):
            return step
    work = [step for step in steps if not _only_leaves(stream, step)] or steps
    if not work:
        return range(0)
    step = work[-1] if stream.text[work[-1].start] == "return" else work[0]
    return range(start, step.stop) if is_labelled and step.start == start + 2 else step


def strings_made_in(stream: Stream, span: range) -> list[str]:
    """A macro that nothing defines, around a lone name, is taken to make a string of it."""
    if strings := strings_in(stream, span):
        return strings
    return [
        stream.text[stream.partner[at + 1] - 1]
        for at in span
        if stream.text[at + 1] == "("
        if looks_like_macro(stream.text[at]) or stream.text[at].startswith("__")
        if not vocabulary.STRINGIFIERS.isdisjoint(lower_words(stream.text[at]))
        if name_in(stream, stream.inside(at + 1))
    ]
