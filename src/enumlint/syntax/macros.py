"""The macros that a file defines, and the one idea of a name that looks like a macro."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from enumlint.model import limits
from enumlint.model.groups import grouped, reachable
from enumlint.syntax.lexer import IDENTIFIER, STRING
from enumlint.syntax.preprocessor import PreprocessorLine

MACRO_NAME = r"[A-Z_][A-Z\d_]++"
MACRO_CALL = re.compile(rf"\s*{MACRO_NAME}\s*\(")
_MACRO_NAME = re.compile(MACRO_NAME)
_DEFINITION = re.compile(r"(\w+)(\([^()]*\))?(.*)", re.DOTALL)
_STRING = re.compile(STRING)
_PASTE = re.compile(r"\b\w++(?:\s*##\s*\w+)+")
_BLOCK = re.compile(r"\s*(?:do\s*\{|(?:__extension__\s*)?\(\s*\{)")
_SCOPED = re.compile(r"::\s*(\w+)")
_NUMBER = re.compile(r"\s*\d\w*\s*")
_STRING_OR_COMPARISON = re.compile(
    rf"(?:[\w\s(]*+{STRING})++[\w\s)]*|[^;{{}}?=]*+==(?![\s(]*(?:\d|NULL|nullptr))[^;{{}}?]*"
)
_DECLARES = re.compile(r"\b(?:enum\s+(?:class|struct)\s+(\w++)(?!\s*#)|namespace\b|enum\b)")


def looks_like_macro(word: str) -> bool:
    return bool(_MACRO_NAME.fullmatch(word))


class Dialect(NamedTuple):
    """What the shapes need of the preprocessor."""

    kept_macros: re.Pattern[str]  # their invocations say more than their expansions
    prelude: str  # C++ definitions that stand in for those macros
    holds_site: Callable[[str], bool]  # whether a macro's body may


class Macro(NamedTuple):
    identifiers: frozenset[str] = frozenset()  # those in its body
    is_structural: bool = False  # it makes an enum, or opens or closes a scope
    is_constant: bool = False  # it is one number
    opens: int = 0  # how many braces it leaves open; below zero, how many it closes
    pasted: frozenset[tuple[str, str]] = frozenset()  # what it may put around an argument
    is_found_by_argument: bool = False  # it only declares a scoped enum that an argument names
    joins_arguments: bool = False  # it pastes two together, so it may make any name
    is_string_or_comparison: bool = False  # so it may be a part of a chain's link
    quotes: bool = False  # it makes a string of an argument

    def made_of(self, argument: str) -> list[str]:
        """The names that it may paste together."""
        return [before + argument + after for before, after in self.pasted]


class Definition(NamedTuple):
    name: str
    parameters: str | None
    body: str


def definitions(lines: Iterable[PreprocessorLine]) -> Iterator[Definition]:
    for line in lines:
        if line.keyword == "define" and (match := _DEFINITION.match(line.argument)):
            yield Definition(*match.groups())


def read_macros(lines: Iterable[PreprocessorLine]) -> dict[str, Macro]:
    """Each macro of a file. Several definitions of one name are merged."""
    macros: dict[str, Macro] = {}
    for name, parameters, body in definitions(lines):
        macro = _read_macro(parameters, body)
        macros[name] = merged(macros[name], macro) if name in macros else macro
    return macros


def _read_macro(parameters: str | None, body: str) -> Macro:
    if not parameters and _NUMBER.fullmatch(body):
        return Macro(is_constant=True)
    code = _STRING.sub("", body)
    opens, declared = code.count("{") - code.count("}"), _DECLARES.findall(code)
    names = IDENTIFIER.findall(parameters or "")
    pastes = list(map(IDENTIFIER.findall, _PASTE.findall(code))) if "##" in code else []
    return Macro(
        identifiers=frozenset(IDENTIFIER.findall(body)),
        is_structural=bool(opens or declared),
        opens=opens,
        pasted=_around_an_argument(pastes, names),
        joins_arguments=any(sum(part in names for part in parts) > 1 for parts in pastes),
        is_found_by_argument=bool(declared) and not opens and set(declared).issubset(names),
        is_string_or_comparison=bool(_STRING_OR_COMPARISON.fullmatch(body)),
        quotes="#" in code.replace("##", ""),
    )


def _around_an_argument(pastes: list[list[str]], names: list[str]) -> frozenset[tuple[str, str]]:
    return frozenset(
        ("".join(parts[:at]), "".join(parts[at + 1 :]))
        for parts in pastes
        for at, part in enumerate(parts)
        if part in names and sum(each in names for each in parts) == 1
    )


def merged(one: Macro, other: Macro) -> Macro:
    return Macro(
        one.identifiers | other.identifiers,
        one.is_structural or other.is_structural,
        one.is_constant and other.is_constant,
        one.opens or other.opens,
        one.pasted | other.pasted,
        one.is_found_by_argument and other.is_found_by_argument,
        one.joins_arguments or other.joins_arguments,
        one.is_string_or_comparison or other.is_string_or_comparison,
        one.quotes or other.quotes,
    )


def without_bulky_statements(
    lines: list[PreprocessorLine], holds_site: Callable[[str], bool]
) -> list[PreprocessorLine]:
    """A macro that wraps a great deal of code in a block, and lists nothing, becomes its name."""
    blocks = {
        line: each.name
        for line in lines
        if "{" in line.argument
        for each in definitions([line])
        if _BLOCK.match(each.body) and not _makes_names(each)
    }
    if not blocks:
        return lines
    bodies = grouped((each.name, " ".join(each.body.split())) for each in definitions(lines))

    def is_bulky(name: str) -> bool:
        names = reachable(
            [name], lambda one: bodies.keys() & IDENTIFIER.findall(" ".join(bodies[one]))
        )
        texts = [body for each in names for body in bodies[each]]
        return sum(map(len, texts)) > limits.STATEMENT_MACRO and not any(map(holds_site, texts))

    bulky = {line: name for line, name in blocks.items() if is_bulky(name)}
    return [
        line._replace(argument=f"{name} {name}") if (name := bulky.get(line)) else line
        for line in lines
    ]


def _makes_names(macro: Definition) -> bool:
    """From its arguments: by pasting, quoting or putting a scope before one."""
    scoped = set(_SCOPED.findall(macro.body))
    return "#" in macro.body or not scoped.isdisjoint(IDENTIFIER.findall(macro.parameters or ""))


def macros_behind(words: Iterable[str], macros: Mapping[str, Macro]) -> set[str]:
    """The macros among `words`, and those that they mention, however indirectly."""
    is_macro = macros.__contains__
    return reachable(
        filter(is_macro, words), lambda name: filter(is_macro, macros[name].identifiers)
    )
