"""A binding that exports an enum to another language."""

from enumlint.model.sites import Binding
from enumlint.reading.feature import Shape, matching
from enumlint.reading.inserter import Inserter
from enumlint.shapes.binding import libraries
from enumlint.shapes.binding.reader import find
from enumlint.shapes.binding.wrappers import through_wrappers
from enumlint.syntax.lexer import Token
from enumlint.syntax.tokens import Stream


def _without_docstring(tokens: list[Token]) -> list[Token]:
    """`.value("A", A, "prose")` binds the same without its third argument."""
    if len(tokens) < 3 or tokens[1].text not in libraries.METHODS or tokens[2].text != "(":
        return tokens
    stream = Stream.of_tokens(tokens)
    arguments = stream.split(stream.inside(2))
    return tokens[: arguments[1].stop] + tokens[-1:] if len(arguments) > 2 else tokens


_STARTS = [rf"{name}\s*[<(]" for name in libraries.CLASSES]
_ADDS = [rf"{name}\s*\(\s*[^\s)]" for name in libraries.METHODS]

SHAPE = Shape(
    site_types=(Binding,),
    trigger=matching(*_STARTS, *_ADDS),
    # A false yes for a macro has every use of it expanded, so this test is the stricter one.
    macro_trigger=matching(*_STARTS, *(rf"(?:^|[.>])\s*{each}" for each in _ADDS)),
    find=find,
    revise=through_wrappers,
    kept_macros="|".join(rf"{name}\b" for name in libraries.MODULE_MACROS),
    prelude=libraries.prelude(),
    inserter=Inserter(
        separator=r"\s*(?:;\s*\w+)?\s*",
        space="",
        yields_constants=False,
        essentials=_without_docstring,
        objection=lambda site, template: template.objection_to_data(),
    ),
)
