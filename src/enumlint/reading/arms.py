"""What an arm of a switch or a chain does."""

from enumlint.model import vocabulary
from enumlint.model.names import lower_words, unqualified
from enumlint.model.sites import FallbackKind
from enumlint.model.vocabulary import is_refusal
from enumlint.reading.rows import Row
from enumlint.syntax.expressions import (
    constant_in,
    looks_constant,
    name_in,
    only_string,
    strings_in,
)
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.statements import CONTROLS, final_jump, statements
from enumlint.syntax.tokens import Stream

_NO_ANSWERS = frozenset({"NULL", "nullptr", "__null", "-1", "0", "false"})
_MOST_STEPS = 3  # in an arm whose strings may be names; a longer one does other work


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
        row = row._replace(texts=tuple(texts))
    value = _yielded(stream, work)
    if value is None:
        is_one_step = len(work) == 1 or (len(work) == 2 and row.jump == "return")
        text = only_string(stream, work[0]) if is_one_step else None
        is_a_name = text is not None and " " not in text.strip()
        return row._replace(text=text, result=f'"{text}"' if is_a_name else None)
    row = value_row(stream, value, row)
    # A constant at the end of much other work is a status, and no conversion.
    return row if len(work) <= 2 or row.text else row._replace(result=None)


def value_row(stream: Stream, value: range, row: Row) -> Row:
    return row._replace(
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
