"""Splits a file into its namespace- and class-level declarations, by brackets alone."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from enumlint.syntax.lexer import LITERAL, spliced
from enumlint.syntax.macros import MACRO_CALL, MACRO_NAME
from enumlint.syntax.preprocessor import Conditionals, PreprocessorLine
from enumlint.syntax.tokens import ARGUMENTS, closing_brace, is_balanced, without_template_arguments

_ATTRIBUTE = re.compile(
    rf"\[\[.*?\]\]|\b(?:__attribute__|__declspec|alignas|decltype)\s*{ARGUMENTS}"
    rf"|\b{MACRO_NAME}\s*{ARGUMENTS}(?=\s*[\w:,])"
)
_NAMESPACE = re.compile(r'\bnamespace\b[^=;]*$|\b(?:extern\s*"[^"]*"|export)\s*$')
_TYPE = re.compile(r"\b(enum|class|struct|union)\b((?:[\w\s]|::)*+)(?::[\w\s:,.]*)?$")
_DERIVED_CLASS = re.compile(r"\b(?:class|struct)\s+(\w(?:[\w\s]|::)*+):[^;=]*<[^;]*$")
_ENDS_IN_MACRO_CALL = re.compile(rf"\b{MACRO_NAME}\s*{ARGUMENTS}\s*$")
_MEMBER_INITIALISER = re.compile(r"\)\s*(?:noexcept\s*)?:(?!:).*[\w>]\s*$", re.DOTALL)
_ASSIGNS = re.compile(r"(?<![=!<>])=(?!=)")
_PARAMETERS = re.compile(rf"operator\s*[^\w\s(]+|{ARGUMENTS}")
_NOT_BLANK = re.compile(r"\S")
_WORD = re.compile(r"\s*\w")
_ENUMERATORS = re.compile(r"\s*\w+\s*[,=][^;{}]*+\}")
# The next punctuation outside literals. Parentheses with none in them are one mark.
_MARK = re.compile(rf"""(?:[^{{}}();"']++|{LITERAL})*+(\([^{{}}()"']*+\)|[{{}}();])""")
_LONGEST_HEAD = 2000


class Declaration(NamedTuple):
    start: int
    end: int
    owner: str = ""  # the classes around it, joined by ::
    owner_start: int | None = None  # where the outermost of them begins
    bodies: tuple[tuple[int, int], ...] = ()  # between the braces of its body or initialiser
    is_enum: bool = False
    follows_class: bool = False  # it stands between a class's closing brace and its semicolon

    @property
    def is_function(self) -> bool:
        return bool(self.bodies) and self.bodies[-1][1] + 1 == self.end

    @property
    def is_top_level(self) -> bool:
        return self.owner_start is None


class Class(NamedTuple):
    """One that no other class holds."""

    start: int
    members: range  # among the declarations; the next one holds its semicolon
    heads: list[str]  # its own, then those of the classes and enums within it
    names: list[str]  # likewise, without the enums


class Outline(Struct, eq=False):
    preprocessor_lines: list[PreprocessorLine]
    conditionals: Conditionals
    bare: str  # the code with its preprocessor lines blanked
    declarations: list[Declaration] = []
    type_heads: list[str] = []
    classes: list[Class] = []

    def declaration_at(self, offset: int) -> Declaration:
        following = bisect_right(self.declarations, offset, key=attrgetter("start"))
        return self.declarations[max(0, following - 1)]

    def is_whole(self, declaration: Declaration) -> bool:
        """Whether it can be cut without tearing an #if, or another declaration, apart."""
        first = self.first_offset(declaration)
        branch = self.conditionals.branch_at(first)
        if branch is not self.conditionals.branch_at(declaration.end):
            return False
        if not branch.previous or declaration.start > branch.start:
            return True
        # As the first in an #else, it may be the other ending of one that began before the #if.
        return self.first_offset(self.declaration_at(branch.opening)) >= branch.opening

    def first_offset(self, declaration: Declaration) -> int:
        """Past the blanks and preprocessor lines that it starts with."""
        first = _NOT_BLANK.search(self.bare, declaration.start, declaration.end)
        return first.start() if first else declaration.end

    def preprocessor_lines_in(self, start: int, end: int) -> list[PreprocessorLine]:
        lines = self.preprocessor_lines
        return lines[bisect_left(lines, (start,)) : bisect_left(lines, (end,))]


def read_outline(code: str, lines: list[PreprocessorLine], conditionals: Conditionals) -> Outline:
    bare = spliced(code, ((line.start, line.end, " " * (line.end - line.start)) for line in lines))
    outline = Outline(lines, conditionals, bare)
    _split(without_misleading_branches(outline), outline)
    return outline


def without_misleading_branches(outline: Outline) -> str:
    """Blanks `#if 0`, and each later branch that opens or closes the same bracket as the first."""
    bare = outline.bare
    misleading = (
        (each.start, each.end, " " * (each.end - each.start))
        for each in outline.conditionals.branches
        if each.end and (each.is_disabled or each.is_alternative)
        if each.is_disabled or not is_balanced(bare[each.start : each.end])
    )
    return spliced(bare, misleading)


class _Scope(NamedTuple):
    is_class: bool = False
    owner: str = ""
    owner_start: int | None = None

    def with_class(self, name: str, start: int) -> "_Scope":
        owner = "::".join(filter(None, (self.owner, name)))
        return _Scope(True, owner, start if self.owner_start is None else self.owner_start)


def _split(text: str, outline: Outline) -> None:
    scope, outer = _Scope(), list[_Scope]()
    declarations, bodies = outline.declarations, list[tuple[int, int]]()
    outermost = Class(0, range(0), [], [])
    start = position = parentheses = 0
    is_enum = follows_class = False

    def finish(end: int) -> None:
        nonlocal start, parentheses, is_enum, follows_class
        own = Declaration(start, end, *scope[1:], tuple(bodies), is_enum, follows_class)
        declarations.append(own)
        bodies.clear()
        start, parentheses, is_enum, follows_class = position, 0, False, False

    while match := _MARK.match(text, position):
        mark, position = match[1], match.end()
        if mark == ";":
            if not parentheses:
                finish(position)
        elif mark == "(":
            parentheses += 1
        elif mark[-1] == ")":
            if mark == ")":
                parentheses = max(0, parentheses - 1)
            # A macro around a table often has no semicolon.
            is_closed = bodies and not parentheses
            if is_closed and MACRO_CALL.match(text, start) and _WORD.match(text, position):
                finish(position)
        elif mark == "}":
            finish(position - 1)
            closed, scope = scope, outer.pop() if outer else scope
            follows_class = closed.is_class
            if closed.is_class and scope.owner_start is None:
                members = range(outermost.members.start, len(declarations))
                outline.classes.append(outermost._replace(members=members))
        else:
            head = text[max(start, position - _LONGEST_HEAD) : position - 1].lstrip()
            opens, name = ("initialiser", "") if parentheses else _classify(head)
            if opens == "function" and _is_enum_behind_macro(head, text, position):
                opens = "enum"
            if opens == "class" and scope.owner_start is None:
                outermost = Class(start, range(len(declarations), 0), [], [])
            if opens in ("class", "enum"):
                outline.type_heads.append(head)
            if opens == "class" or (opens == "enum" and scope.is_class):
                outermost.heads.append(head)
            if opens in ("namespace", "class"):
                outer.append(scope)
                if opens == "class":
                    outermost.names.append(name)
                    scope = scope.with_class(name, position - 1 - len(head))
                else:
                    scope = scope._replace(is_class=False)
                bodies.clear()
                start = position
                continue
            close = closing_brace(text, position)
            bodies.append((position, close))
            position = min(close + 1, len(text))
            is_enum = is_enum or opens == "enum"
            if opens == "function":
                finish(position)
    finish(len(text))


def _is_enum_behind_macro(head: str, text: str, position: int) -> bool:
    """`enum BASE(int) { A, B }` and `DECLARE(Name) { A, B }` have the heads of functions."""
    return bool(_ENUMERATORS.match(text, position) and _ENDS_IN_MACRO_CALL.search(head))


def _classify(head: str) -> tuple[str, str]:
    """What the brace after `head` opens, and a class's name."""
    if ("namespace" in head or "ex" in head) and _NAMESPACE.search(head):
        return "namespace", ""
    if "class" in head or "struct" in head or "enum" in head or "union" in head:
        plain = without_template_arguments(_ATTRIBUTE.sub(" ", head))
        if match := _TYPE.search(plain):
            names = [word for word in match[2].split() if word != "final"]
            return "enum" if match[1] == "enum" else "class", names[-1] if names else ""
        if (match := _DERIVED_CLASS.search(head)) and "(" not in head[: match.end(1)]:
            return "class", match[1].strip().removesuffix(" final").split()[-1]
    if "(" not in head or _MEMBER_INITIALISER.search(head):
        return "initialiser", ""
    if "=" in head and _ASSIGNS.search(without_template_arguments(_PARAMETERS.sub("", head))):
        return "initialiser", ""
    return "function", ""
