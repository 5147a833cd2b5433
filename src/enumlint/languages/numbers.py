"""The value of a constant in another language, where it is plain arithmetic on whole numbers."""

import re
from collections.abc import Iterator, Mapping

from enumlint.languages.grammar import Grammar
from enumlint.syntax.arithmetic import Arithmetic

_LONGEST = 300  # characters
_DROPPED = re.compile(
    r"\((?:u?(?:int|long|short)|s?byte)\)"  # casts
    r"|\bas\s+[iu](?:\d+|size)\b|\.to[A-Z]\w*\(\)|^\w+\s*=(?!=)"
    r"|\bnew\s+\w+|\b(?:Self::|self\.)|\.(?:bits(?:\(\))?|value)\b"
    r"|\b(?:(?:c_|C)?u?(?:int|long|short)\w*|unchecked|[A-Z]\w*|\w+_[te])(?=\()"  # conversions
)
_TOKEN = re.compile(r"\w+|<<|>>|\*\*|\S")


def value_of(expression: str, known: Mapping[str, int | None], grammar: Grammar) -> int | None:
    """By that language's own operators. Nothing is run."""
    if len(expression) > _LONGEST:
        return None

    def tokens() -> Iterator[str]:
        for token in _TOKEN.findall(_DROPPED.sub("", " ".join(expression.split()))):
            if (value := known.get(token)) is not None:
                yield from ("(", "-" if value < 0 else "+", str(abs(value)), ")")
            elif token[0] == "0" and token.isdigit() and not grammar.has_octals:
                yield token.lstrip("0") or "0"
            else:
                yield grammar.spellings.get(token, token)

    arithmetic = Arithmetic(tokens(), grammar.precedence)
    is_known = arithmetic.is_understood and -(2**63) <= arithmetic.value < 2**64
    return arithmetic.value if is_known else None
