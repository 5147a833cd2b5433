"""What a language must say of itself for its enums and constants to be read with tree-sitter."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from enumlint.syntax.arithmetic import Arithmetic

_LONGEST = 300  # characters
_DROPPED = re.compile(
    r"\((?:u?(?:int|long|short)|s?byte)\)"  # casts
    r"|\bas\s+[iu](?:\d+|size)\b|\.to[A-Z]\w*\(\)|^\w+\s*=(?!=)"
    r"|\bnew\s+\w+|\b(?:Self::|self\.)|\.(?:bits(?:\(\))?|value)\b"
    r"|\b(?:(?:c_|C)?u?(?:int|long|short)\w*|unchecked|[A-Z]\w*|\w+_[te])(?=\()"  # conversions
)
_TOKEN = re.compile(r"\w+|<<|>>|\*\*|\S")


class Grammar(Struct, frozen=True, kw_only=True, eq=False):
    module: str  # its wheel's; imported only when a file needs it
    suffixes: tuple[str, ...]
    comment_mark: str
    trigger: bytes  # a pattern that every file with an enum or a run of constants matches
    # It captures each @member of an enum or @constant, with its @name and any @value or
    # @arguments; each @comment; and each @listing, whose members the grammar leaves as text.
    query: str
    types: tuple[str, ...]  # the nodes that hold members or constants, and have a name
    functions: tuple[str, ...]  # those whose constants are local
    enum_bases: str = ""  # a pattern for the head of a class whose constants are an enum's members
    attribute: str = "@"  # a pattern for a line that may stand between a directive and its enum
    listing_name: str = ""  # a pattern for the start of a listing, up to its name
    listed_member: str = ""  # and one for each member after that, with its name and value
    # From the text of a call that the query captures as @made: an enum's name and its values.
    made: Callable[[str], tuple[str, dict[str, int | None]]] = lambda call: ("", {})
    has_docstrings_above: bool = False  # so that no comment may stand between one and its enum

    # Names.
    escape: str = "(?!)"  # a pattern for the marks that let a keyword be a name

    # Values.
    precedence: tuple[str, ...] = ("|", "^", "&", "<< >>", "+ -", "*")  # the weakest first
    spellings: Mapping[str, str] = {}  # its operators, as C writes them
    has_octals: bool = False  # `010` is 8
    is_positional: bool = False  # a member without a value follows the one before
    condition: str = "(?!)"  # a pattern for what puts a member in only some builds
    # Whether an enum without any value is used by number: from its name, its text and its file's.
    is_numbered: Callable[[str, str, str], bool] = lambda name, own, file: True
    # A value that the language works out: from the expression, its type's text, and those before.
    implied: Callable[[str, str, Sequence[int | None]], int | None] = lambda *_: None


def uses_ordinals(name: str, own: str, file: str) -> bool:
    """For Java and Kotlin: `ordinal` or `values()[i]` within the enum, or on one of its values."""
    ordinal, lookup = r"\bordinal\b", r"\b(?:values\(\)|entries)\s*\["
    name = re.escape(name)
    typed = re.findall(rf"\b{name}\s+(\w+)|(\w+)(?:\(\))?\s*:\s*{name}\b", file)
    values = "|".join([rf"{name}\.\w+", *map("".join, typed)])
    elsewhere = rf"\b{name}\.{lookup}|\b(?:{values})(?:\([^()]*\))?[?!]*\.{ordinal}"
    return bool(re.search(f"{ordinal}|{lookup}", own) or re.search(elsewhere, file))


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
