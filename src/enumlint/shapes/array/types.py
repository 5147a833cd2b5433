"""What an array's declared type says: that it is a sequence, and how long."""

from enumlint.model import vocabulary
from enumlint.semantics.unit import Unit
from enumlint.syntax.declarations import first_token
from enumlint.syntax.expressions import name_in
from enumlint.syntax.statements import statement_end
from enumlint.syntax.tokens import Stream


def is_sequence(stream: Stream, declared: range) -> bool:
    written = stream.texts(declared)
    outermost = written[: written.index("<")] if "<" in written else written
    return any(vocabulary.head_noun(word) in vocabulary.SEQUENCES for word in outermost)


def size_in(stream: Stream, declared: range) -> str:
    """The second argument of `array<T, N>`."""
    if "<" not in stream.texts(declared):
        return ""
    angle = stream.text.index("<", declared.start)
    arguments = stream.split(range(angle + 1, stream.after_template_arguments(angle) - 1))
    return bound_in(stream, arguments[1]) if len(arguments) == 2 else ""


def bound_in(stream: Stream, bound: range) -> str:
    """Nothing for a plain number, which says nothing of an enum."""
    if not any(word.isidentifier() for word in stream.texts(bound)):
        return ""
    return name_in(stream, bound) or stream.spell(bound)


def bound_of_alias(unit: Unit, user: Stream, alias: str) -> str | None:
    """None unless `using` or `typedef` makes it a sequence."""
    for stream in (user, *unit.declarations_of(alias)):
        for at in stream.find(alias):
            start = first_token(stream, at)
            if stream.text[at - 1] == "using" and stream.text[at + 1] == "=":
                declared = range(at + 2, statement_end(stream, at) - 1)
            elif stream.text[start] == "typedef" and stream.text[at + 1] == "[":
                return bound_in(stream, stream.inside(at + 1))
            elif stream.text[start] == "typedef" and stream.text[at + 1] == ";":
                declared = range(start + 1, at)
            else:
                continue
            return size_in(stream, declared) if is_sequence(stream, declared) else None
    return None
