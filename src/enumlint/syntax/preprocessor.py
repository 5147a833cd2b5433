"""The `#` lines of a file: its #if branches, what they ask for in words, and its includes."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from enumlint.model.names import cut
from enumlint.syntax.lexer import storable

_HEADER_NAME = r'"[^"\n]{1,1024}"|<[^<>\n]{1,1024}>'
HAS_INCLUDE = re.compile(rf"__has_include(?:_next)?\s*\(\s*({_HEADER_NAME})\s*\)")
_INCLUDED = re.compile(_HEADER_NAME)
_NAMES_A_HEADER = re.compile(rf"(\w+)\s+({_HEADER_NAME})")
_LINE = re.compile(r"\n[ \t\v\f]*+#[ \t\v]*+(\w*)(.*)")
_NOT_DEFINED = re.compile(r"(?:ifndef|if !\s*defined)[\s(]*(\w+)[\s)]*")
_OF_A_HEADER = re.compile(r"(?i)_(?:h|hh|hpp|hxx|included?)_*$")
CONDITIONALS = frozenset({"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif"})
INCLUDES = frozenset({"include", "include_next", "import"})
_DEFINED = re.compile(r"(!\s*)?\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_LONGEST = 120


class PreprocessorLine(NamedTuple):
    start: int
    end: int
    keyword: str
    argument: str


def preprocessor_lines(code: str) -> list[PreprocessorLine]:
    return [
        PreprocessorLine(match.start(), match.end() - 1, match[1], match[2].strip())
        for match in _LINE.finditer("\n" + code)
    ]


class Branch(Struct, eq=False):
    """From an #if, #elif or #else to the line that ends it. The whole file is one too."""

    start: int
    end: int | None = None  # None where nothing ends it
    is_disabled: bool = False  # it is, or lies in, an `#if 0`
    is_alternative: bool = False  # it follows a branch that some build may take
    line: PreprocessorLine | None = None  # None for the whole file
    parent: "Branch | None" = None
    previous: "Branch | None" = None  # the one that its #elif or #else ends
    opening: int = 0  # where the first branch of its #if starts
    is_guard: bool = False  # `#ifndef X`, and then `#define X`

    def nesting(self) -> Iterator["Branch"]:
        """Itself and those around it, outward, without the whole file."""
        branch: Branch | None = self
        while branch and branch.line:
            yield branch
            branch = branch.parent

    def earlier(self) -> list["Branch"]:
        """The branches of its #if that must not be taken."""
        found, branch = [], self.previous
        while branch and branch.line:
            found.append(branch)
            branch = branch.previous
        return found[::-1]


class Conditionals:
    """The conditional lines cut a file into stretches, each of which lies in one branch."""

    def __init__(self, lines: Iterable[PreprocessorLine]) -> None:
        self.branches: list[Branch] = []
        self.stretch_starts = [0]
        nesting = [Branch(0)]
        self._branch_of_stretch = [nesting[0]]
        before = None
        for line in lines:
            if line.keyword == "define" and before and before is nesting[-1].line:
                nesting[-1].is_guard = _guards(before, line)
            before = line
            if line.keyword in CONDITIONALS:
                self._step(line, nesting)
                self.stretch_starts.append(line.end)
                self._branch_of_stretch.append(nesting[-1])

    def _step(self, line: PreprocessorLine, nesting: list[Branch]) -> None:
        is_alternative, ended = False, None
        if not line.keyword.startswith("if"):
            ended = nesting.pop()
            ended.end = line.start
            is_alternative = ended.is_alternative or not ended.is_disabled
            if not nesting:  # the #if is in another file
                nesting.append(Branch(line.end))
        if line.keyword != "endif":
            is_disabled = nesting[-1].is_disabled or line.argument in ("0", "false")
            branch = Branch(line.end, None, is_disabled, is_alternative, line, nesting[-1], ended)
            branch.opening = ended.opening if ended else line.end
            nesting.append(branch)
            self.branches.append(branch)

    def stretch_at(self, offset: int) -> int:
        return bisect_right(self.stretch_starts, offset) - 1

    def branch_at(self, offset: int) -> Branch:
        return self._branch_of_stretch[self.stretch_at(offset)]

    def in_one_branch(self, start: int, end: int) -> bool:
        """Whether the text between can be cut without tearing an #if apart."""
        return not self.branches or self.branch_at(start) is self.branch_at(end)


def _guards(test: PreprocessorLine, definition: PreprocessorLine) -> bool:
    """A definition with a value gives a default instead, unless the name is a header's."""
    tested = _NOT_DEFINED.fullmatch(f"{test.keyword} {test.argument}")
    name, *value = definition.argument.split() or [""]
    return bool(tested and tested[1] == name and (not value or _OF_A_HEADER.search(name)))


def included_headers(preprocessor_lines: list[PreprocessorLine]) -> dict[int, str]:
    """What each #include names, by its offset. A macro is followed within the file."""
    headers, named = {}, dict[str, str]()
    for line in preprocessor_lines:
        if line.keyword in INCLUDES:
            written = named.get(line.argument, line.argument)
            match = _INCLUDED.match(written)
            headers[line.start] = storable(match[0] if match else written)
        elif line.keyword == "define" and (alias := _NAMES_A_HEADER.fullmatch(line.argument)):
            named[alias[1]] = alias[2]
    return headers


def with_includes_probed(test: str, is_present: Callable[[str], bool]) -> str:
    """An #if line without `__has_include`. For an absent header, a macro can stand in."""

    def answer(match: re.Match[str]) -> str:
        name = re.sub(r"\W", "_", match[1][1:-1], flags=re.ASCII)
        return "1" if is_present(match[1]) else f"HAS_INCLUDE_{name}"

    return HAS_INCLUDE.sub(answer, test)


def conditions_of(
    branch: Branch, within: Branch | None = None, denied: bool = False
) -> tuple[str, ...]:
    """All that must hold for it to be taken, given that `within` is. The outermost come first.

    Where they are `denied`, it gives the opposite of each.
    """
    given = set(within.nesting()) if within else set()
    terms = []
    for each in reversed([each for each in branch.nesting() if each not in given]):
        terms += [_worded(other, denied) for other in each.earlier() if not other.is_disabled]
        terms.append(_worded(each, not denied))
    return tuple(dict.fromkeys(filter(None, terms)))


def expression_of(branch: Branch) -> str:
    """Its own line as an expression; nothing for an #else."""
    assert branch.line
    keyword, argument = branch.line.keyword, " ".join(branch.line.argument.split())
    if keyword.endswith("def"):
        name = argument.partition(" ")[0]
        return f"!defined({name})" if keyword.endswith("ndef") else f"defined({name})"
    return "" if keyword == "else" else argument


def _worded(branch: Branch, holds: bool) -> str:
    test = expression_of(branch)
    if branch.is_guard or test in ("", "1", "defined(__cplusplus)"):
        return ""
    if lone := _DEFINED.fullmatch(test):
        return _definedness(lone, holds)
    if re.fullmatch(r"!?\s*\w+", test):
        is_on = holds != test.startswith("!")
        return f"{test.lstrip('! ')} is {'true' if is_on else 'false'}"
    if holds:
        test = _DEFINED.sub(lambda match: _definedness(match, holds), test)
        words = re.sub(r"\s*\|\|\s*", " or ", re.sub(r"\s*&&\s*", " and ", test))
    else:
        words = f"not ({test})"
    return cut(storable(words), _LONGEST)


def _definedness(match: re.Match[str], holds: bool) -> str:
    return f"{match[2] or match[3]} is {'defined' if holds != bool(match[1]) else 'not defined'}"


def all_of(terms: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, terms)))
    return " and ".join(
        f"({each})" if " or " in each and len(distinct) > 1 else each for each in distinct
    )
