"""The little that is known of every file without parsing it."""

import codecs
import re
from collections.abc import Iterator

from msgspec import Struct

from enumlint.model.facts import Directive
from enumlint.syntax.directives import c_directives
from enumlint.syntax.enum_text import EnumText, enum_texts
from enumlint.syntax.lexer import FOLD, IDENTIFIER, plain_text, storable, strip_comments
from enumlint.syntax.preprocessor import HAS_INCLUDE, included_headers, preprocessor_lines

# Matched against reversed text: a pattern that starts with a literal is many times faster.
_SUBSCRIPTED_BACKWARDS = re.compile(r"\[\s*+(\w++)"), re.compile(r"\(ta\.(\w++)")
_TEST = re.compile(r"#\s*(?:if|el|endif).*")
_SWITCH = re.compile(r"switch\s*\(")
_DEFAULT = re.compile(r"default\s*:")
_EXTERN = re.compile(r"extern\s[^;{}()]{0,200}?(\w+)\s*[\[;]")


class WrittenEnum(Struct, frozen=True, array_like=True):
    name: str  # empty if it has none
    line: int
    members: str  # space-separated, from every #if branch


class Summary(Struct, frozen=True, omit_defaults=True):
    includes: tuple[str, ...] = ()  # as written, with their quotes or angle brackets
    probed_includes: tuple[str, ...] = ()  # those in __has_include
    subscripted: str = ""  # space-separated, since few are ever looked at
    enum_identifiers: str = ""  # likewise: the identifiers in its enums
    enums: tuple[WrittenEnum, ...] = ()
    externs: tuple[str, ...] = ()
    directives: tuple[Directive, ...] = ()
    has_enum: bool = False
    has_bare_switch: bool = False  # one without a default
    looks_like_cpp: bool = False
    problem: str = ""

    @property
    def enum_words(self) -> list[str]:
        return self.enum_identifiers.split()


def summarise(data: bytes) -> Summary:
    if problem := why_not_text(data):
        return Summary(problem=problem)
    text = plain_text(data)
    code = strip_comments(text)
    backwards = code[::-1]
    subscripted = {name[::-1] for one in _SUBSCRIPTED_BACKWARDS for name in one.findall(backwards)}
    enums = list(enum_texts(code))
    bodies = _TEST.sub("", "\n".join(each.body for each in enums))
    return Summary(
        includes=tuple(included_headers(preprocessor_lines(code)).values()),
        probed_includes=tuple(map(storable, HAS_INCLUDE.findall(code))),
        subscripted=" ".join(sorted(subscripted)),
        enum_identifiers=" ".join(sorted(set(IDENTIFIER.findall(bodies)))),
        enums=tuple(_written(code, enums)),
        externs=tuple(_EXTERN.findall(code)),
        directives=tuple(c_directives(text, code)),
        has_enum="enum" in code or "ENUM" in code,
        has_bare_switch=len(_SWITCH.findall(code)) > len(_DEFAULT.findall(code)),
        looks_like_cpp=any(each in code for each in ("::", "namespace ", "template", "enum class")),
    )


def _written(code: str, enums: list[EnumText]) -> Iterator[WrittenEnum]:
    line, position = 1, 0
    for enum in enums:
        line += code.count("\n", position, enum.start) + code.count(FOLD, position, enum.start)
        position = enum.start
        yield WrittenEnum(enum.name, line, " ".join(dict(enum.members())))


def why_not_text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "it is saved as UTF-16, which is not read; save it as UTF-8"
    if b"\0" in data:
        return "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 or --exclude it"
    return ""
