"""One file, with everything that the scan can tell of it worked out on demand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import Any, Self, TypeVar, cast

from enumlint.model.groups import grouped
from enumlint.model.locations import Location, Position
from enumlint.syntax import lexer, preprocessor
from enumlint.syntax.dependencies import Dependencies, read_dependencies
from enumlint.syntax.macros import Dialect, Macro, read_macros, without_bulky_statements
from enumlint.syntax.outline import Declaration, Outline, read_outline
from enumlint.syntax.tokens import Stream

T = TypeVar("T")
# Objective-C is read as C. These end in no semicolon, and would swallow the next declaration.
_OBJECTIVE_C_LINE = r"@(?:interface|implementation|protocol(?!\s*\()|end)\b[^\n\v{]*"

# A header's template may leave even its namespace to the build. Any name will do for it.
_BLANK_TO_FILL = re.compile(r"(?<!\w)@(\w+)@(?!\w)", re.ASCII)
_MAYBE_DEFINED = r"(?m)^#[ \t]*undef\b.*"  # as autoconf writes it
_DEFINED = re.compile(r"defined\s*\(?\s*(\w+)\s*\)?")


class Deriving:
    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, derive: Callable[[Self], T]) -> T:
        """What `derive` makes of it, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])


class Source(Deriving):
    def __init__(self, name: str, code: str, dialect: Dialect | None = None) -> None:
        super().__init__()
        self.name = name
        self.dialect = dialect
        self.code = code

    @classmethod
    def from_bytes(cls, name: str, data: bytes, dialect: Dialect | None = None) -> "Source":
        code = lexer.strip_comments(lexer.plain_text(data))
        if name.endswith(".in"):
            code = _BLANK_TO_FILL.sub(lambda blank: f" {blank[1].lower()} ", code)
            code = lexer.blanked(_MAYBE_DEFINED, code)
        if "@end" in code:
            code = lexer.blanked(_OBJECTIVE_C_LINE, code)
        return cls(name, code, dialect)

    @cached_property
    def preprocessor_lines(self) -> list[preprocessor.PreprocessorLine]:
        """Nothing is to expand some macros, so their definitions are changed or passed over."""
        lines = preprocessor.preprocessor_lines(self.code)
        if not self.dialect:
            return lines
        kept = self.dialect.kept_macros
        return [
            line._replace(keyword="")
            if line.keyword in ("define", "undef") and kept.match(line.argument)
            else line
            for line in without_bulky_statements(lines, self.dialect.holds_site)
        ]

    @cached_property
    def conditionals(self) -> preprocessor.Conditionals:
        return preprocessor.Conditionals(self.preprocessor_lines)

    @cached_property
    def headers(self) -> dict[int, str]:
        return preprocessor.included_headers(self.preprocessor_lines)

    @cached_property
    def outline(self) -> Outline:
        return read_outline(self.code, self.preprocessor_lines, self.conditionals)

    @cached_property
    def words(self) -> set[str]:
        """Its identifiers, with the words in its strings."""
        return set(lexer.split_words(self.code))

    @cached_property
    def dependencies(self) -> Dependencies:
        return read_dependencies(self.outline)

    @cached_property
    def macros(self) -> dict[str, Macro]:
        return read_macros(self.preprocessor_lines)

    @cached_property
    def macros_by_word(self) -> dict[str, list[str]]:
        """The names of those that have each word in their body."""
        return grouped(
            (word, name) for name, each in self.macros.items() for word in each.identifiers
        )

    @cached_property
    def tested_names(self) -> set[str]:
        tests = (
            each.argument
            for each in self.preprocessor_lines
            if each.keyword in preprocessor.CONDITIONALS
        )
        return set(lexer.IDENTIFIER.findall(" ".join(tests)))

    def declarations_of(self, name: str) -> list[Declaration]:
        """The functions, variables and aliases that may be called `name`."""
        if name not in self.words:
            return []
        scopes = list(self.dependencies.with_word(name))
        values = (each for scope in scopes for each in scope.run_time.get(name, ()))
        constants = (set(scope.compile_time.get(name, ())) - scope.types for scope in scopes)
        return [*sorted(values), *sorted(chain.from_iterable(constants))]

    def stream_of(self, declaration: Declaration) -> Stream:
        """Its tokens as written, every #if branch included."""
        return Stream.of_code(self.outline.bare, declaration.start, declaration.end)

    def text_of(self, declaration: Declaration) -> str:
        """Without its preprocessor lines."""
        return self.outline.bare[declaration.start : declaration.end]

    def users_of(self, name: str) -> list[Declaration]:
        """The declarations that have the identifier `name` in them."""
        return list(
            dict.fromkeys(map(self.declaration_at, lexer.offsets_of(name, self.outline.bare)))
        )

    def declaration_at(self, offset: int) -> Declaration:
        return self.outline.declaration_at(offset)

    def branch_at(self, offset: int) -> preprocessor.Branch:
        return self.conditionals.branch_at(offset)

    def offset_of(self, place: Location) -> int:
        return self.lines.offset(place.line, place.column)

    @cached_property
    def lines(self) -> lexer.Lines:
        return lexer.Lines(self.code)

    def locate(self, offset: int) -> Location:
        return Location(self.name, *self.lines.position(offset))

    def position_after(self, offset: int) -> Position:
        """Just past the character at `offset`."""
        last = self.locate(offset)
        return last.line, last.column + 1

    def locate_line(self, line: int, column: int) -> Location:
        return Location(self.name, line, column)

    def line_offset(self, line: int) -> int:
        """Where a line of the file on disk starts in `code`."""
        return bisect_left(range(len(self.code)), line, key=lambda at: self.locate(at).line)

    def own_offset(self, offset: int) -> int | None:
        """The offset in the file on disk; None for text that came from another file."""
        return offset


class SplicedSource(Source):
    """A file with the fragments that its functions and tables include written out in place."""

    def __init__(
        self, original: Source, fragments: Iterable[tuple[preprocessor.PreprocessorLine, Source]]
    ) -> None:
        pieces, position, length = list[str](), 0, 0
        # Where each stretch starts here, where in the original, and whether it is a fragment.
        self._stretches: list[tuple[int, int, bool]] = [(0, 0, False)]
        for line, fragment in fragments:
            pieces += original.code[position : line.start], fragment.code
            length += line.start - position
            self._stretches.append((length, line.start, True))
            length, position = length + len(fragment.code), line.end
            self._stretches.append((length, position, False))
        pieces.append(original.code[position:])
        super().__init__(original.name, "".join(pieces), original.dialect)
        self._original = original

    def _origin(self, offset: int) -> tuple[int, bool]:
        index = bisect_right(self._stretches, offset, key=lambda stretch: stretch[0]) - 1
        start, origin, is_fragment = self._stretches[index]
        return origin if is_fragment else origin + offset - start, is_fragment

    def locate(self, offset: int) -> Location:
        return self._original.locate(self._origin(offset)[0])

    def locate_line(self, line: int, column: int) -> Location:
        return self.locate(self.lines.offset(min(line, len(self.lines.starts)), column))

    def own_offset(self, offset: int) -> int | None:
        origin, is_fragment = self._origin(offset)
        return None if is_fragment else origin


def selected(
    fragment: Source,
    includer: Source,
    line: preprocessor.PreprocessorLine,
    is_set: Callable[[str], bool],
) -> Source | None:
    """Without its other sections, if it has any. `is_set` knows the macros that stay defined.

    A fragment may hold several lists, of which each includer selects one by defining a macro.
    """
    sections = fragment.derived(_sections)
    chosen = sections and sections.keys() & defined_after(includer, line.start)
    undefined = {each.argument for each in fragment.preprocessor_lines if each.keyword == "undef"}
    if not chosen or chosen <= defined_after(includer) - undefined:
        return None
    others = (name for name in sections.keys() - chosen if not is_set(name))
    cuts = sorted((start, end, "") for name in others for start, end in sections[name])
    return Source(fragment.name, lexer.spliced(fragment.code, cuts), fragment.dialect)


def _sections(source: Source) -> dict[str, list[tuple[int, int]]]:
    """By macro, the insides of the outermost `#ifdef`s."""
    sections: dict[str, list[tuple[int, int]]] = {}
    for branch in source.conditionals.branches:
        is_outermost = all(each.is_guard or each is branch for each in branch.nesting())
        if (
            is_outermost
            and branch.end
            and (test := _DEFINED.fullmatch(preprocessor.expression_of(branch)))
        ):
            sections.setdefault(test[1], []).append((branch.start, branch.end - 1))
    return sections


def defined_after(source: Source, offset: int | None = None) -> set[str]:
    """The macros that the file's own lines leave defined at that place, or at its end."""
    defined = set[str]()
    for line in source.outline.preprocessor_lines_in(0, offset or len(source.code)):
        if line.keyword in ("define", "undef") and (name := lexer.IDENTIFIER.match(line.argument)):
            (defined.add if line.keyword == "define" else defined.discard)(name[0])
    return defined
