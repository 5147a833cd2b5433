"""Macros that only decorate a declaration. Left undefined, they would make clang lose it."""

import re
from collections.abc import Iterator

from enumlint.syntax.macros import MACRO_NAME
from enumlint.syntax.outline import Outline
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import ARGUMENTS

# CUDA, HIP, Ascend C and OpenCL are read as C++ or C. Each name, and whether it takes arguments.
DEVICE_QUALIFIERS = dict.fromkeys(
    "__host__ __device__ __global__ __constant__ __shared__ __forceinline__ __aicore__ __gm__ "  # noqa: SIM905
    "__ubuf__ __kernel __global __constant __local __private".split(),
    False,
) | {"__launch_bounds__": True}

_MACRO = rf"({MACRO_NAME})\s*+({ARGUMENTS})?"
_BEFORE_TYPE_NAME = re.compile(rf"\b(?:class|struct|union|enum)\s+{_MACRO}\s*(?!final\b)(?=\w)")
_AFTER_TYPE_NAME = re.compile(rf"\b(?:class|struct)\s+(?![A-Z\d_]+\b)\w+\s+{_MACRO}\s*(?::|$)")
_LEADING = re.compile(rf"\s*{_MACRO}")
_STARTS_DECLARATION = re.compile(
    r"\s*(?:$|(?:namespace|class|struct|enum|template|typedef|using|public|private|protected)\b)"
)
_BEFORE_FUNCTION = re.compile(
    rf"(?<![\w:]){_MACRO}\s*(?<=[\s)])(?=(?:void|bool|auto|inline|static|constexpr|explicit|virtual)\b"
    r"|(?:const\s+)?(?![A-Z\d_]+\b|const\b)[\w:]++(?:<[^;()]*>)?[\s*&]++(?!const\b)[\w:]++\s*\()"
)
_AFTER_ENUMERATOR = re.compile(rf"(?:\w|\d\))[ \t]+{_MACRO}\s*(?=[=,}}])")
_MEMBER = re.compile(rf"[{{,]\s*({MACRO_NAME})\s*(?=[=,}}])")
_CLASS = re.compile(rf"\b(?:class|struct)\s+({MACRO_NAME})\s*(?::|$)")
_ENDS_ENUM_HEAD = re.compile(
    rf"\benum\s+(?:class\s+|struct\s+)?+(?:\w+\s+|(?={MACRO_NAME}\s*\()){_MACRO}\s*(?::|$)"
)


def decorations(source: Source) -> dict[str, bool]:
    """Each such name, and whether it takes arguments."""
    return {match[1]: bool(match[2]) for match in _matches(source.outline)}


def real_names(source: Source) -> set[str]:
    """The enumerators and classes that are named like macros, and must stay as they are."""
    outline = source.outline
    members = (
        name
        for declaration in outline.declarations
        if declaration.is_enum
        for name in _MEMBER.findall(outline.bare, declaration.bodies[0][0] - 1, declaration.end)
    )
    return {*members, *(name for head in outline.type_heads for name in _CLASS.findall(head))}


def _matches(outline: Outline) -> Iterator[re.Match[str]]:
    for head in outline.type_heads:
        yield from _BEFORE_TYPE_NAME.finditer(head)
        yield from _AFTER_TYPE_NAME.finditer(head)
        # In `enum API NAME`, the second of two such words is the name, unless it takes arguments.
        last = _ENDS_ENUM_HEAD.search(head)
        if last and (last[2] or not _BEFORE_TYPE_NAME.search(head)):
            yield last
        yield from _leading(head, 0, len(head))
    for each in outline.declarations:
        yield from _leading(outline.bare, each.start, each.end)
        if each.bodies and not each.is_enum:
            yield from _BEFORE_FUNCTION.finditer(outline.bare, each.start, each.bodies[0][0])
        if each.is_enum:
            start, end = each.bodies[0]
            yield from _AFTER_ENUMERATOR.finditer(outline.bare, start, end + 1)


def _leading(text: str, start: int, end: int) -> list[re.Match[str]]:
    matches = []
    while match := _LEADING.match(text, start, end):
        matches.append(match)
        start = match.end()
    return matches if matches and _STARTS_DECLARATION.match(text, start, end) else []
