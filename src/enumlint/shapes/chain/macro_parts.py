"""Chains whose strings or comparisons are in macros, so that their own text shows no chain."""

from enumlint.semantics.unit import Unit
from enumlint.syntax.lexer import split_words
from enumlint.syntax.outline import Declaration
from enumlint.syntax.tokens import Stream

_FEWEST_LINKS = 2


def declarations(unit: Unit) -> list[Declaration]:
    """Those that are worth expanding, for a chain of `if`s or of `?:`."""
    source, macros = unit.target, unit.macros
    names = {name for name in source.words & macros.keys() if macros[name].is_string_or_comparison}
    if not names:
        return []
    return [
        each
        for each in source.outline.declarations
        if _has_tests_and_uses(source.outline.bare[each.start : each.end], names)
        and _may_be_a_chain(source.stream_of(each), names)
    ]


def _has_tests_and_uses(code: str, names: set[str]) -> bool:
    return (
        max(code.count("if"), code.count("?")) >= _FEWEST_LINKS
        and sum(map(names.__contains__, split_words(code))) >= _FEWEST_LINKS
    )


def _may_be_a_chain(stream: Stream, names: set[str]) -> bool:
    uses = (at for name in stream.places.keys() & names for at in stream.find(name))
    links = min(len(stream.find("if")), sum(_is_tested_or_yielded(stream, at) for at in uses))
    return max(links, len(stream.find("?"))) >= _FEWEST_LINKS


def _is_tested_or_yielded(stream: Stream, at: int) -> bool:
    text = stream.text
    return text[at - 1] in ("return", "=") or any(
        text[opener - 1 : opener + 1] == ["if", "("] for opener in stream.enclosing(at)
    )
