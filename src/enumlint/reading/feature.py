"""What a shape or a language registers: all that is particular to its kind of site."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Verdict
from enumlint.model.locations import AS_GIVEN, Variant
from enumlint.model.matrix import Matrix
from enumlint.model.sites import Array, Entry, Site
from enumlint.project.graph import Project
from enumlint.project.scope import Ownership
from enumlint.reading.listing import Chunk, Listing
from enumlint.rules.judge import Criteria, judge
from enumlint.semantics.unit import R, Task, Unit
from enumlint.syntax.lexer import LITERAL, Token
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import Stream

S = TypeVar("S", bound=Site)


class Template(NamedTuple):
    """What a site's entries have in common."""

    head: str  # the site's text before them
    fixed: list[str]  # the tokens that are the same in each
    varying: int  # how many tokens follow from the member's name
    member_count: int
    entries: list[Entry]  # those that follow it
    odd_count: int  # how many others there are

    def objection_to_data(self) -> str:
        if any(word[0] in '0123456789"' or word in ("true", "false") for word in self.fixed):
            return "its entries hold data that does not follow from their names"
        return ""


class Inserter(Struct, Generic[S], frozen=True, kw_only=True):
    separator: str  # a pattern for what may stand between two entries
    punctuation: str = ""  # what ends an entry, where the site has only one to go by
    space: str = " "  # and the space after that, within a line
    needs_values: bool = False  # two entries with one value would clash
    yields_constants: bool = True  # each entry has a constant of its own, made from the name
    essentials: Callable[[list[Token]], list[Token]] = lambda entry: entry  # what a new one needs
    objection: Callable[[S, Template], str] = lambda site, template: ""  # why not to add one
    can_precede: Callable[[S, int], bool] = lambda site, offset: True  # the entry at that offset


class Lookup(Protocol):
    """What a join may ask of the workspace."""

    project: Project
    ownership: Ownership

    def remembered(
        self,
        question: object,
        answer_type: type[R],
        work_out: Callable[[], R],
        rests_on: Callable[[], Iterable[str]] | None = None,
    ) -> R: ...

    def facts(
        self, paths: Iterable[str], variant: Variant | None = None
    ) -> dict[str, Facts | Failure]: ...

    def ask(
        self, tasks: Mapping[str, Task[R]], variant: Variant = AS_GIVEN
    ) -> dict[str, R | Failure]: ...


class Feature(Struct, Generic[S], frozen=True, kw_only=True, eq=False):
    site_types: tuple[type[S], ...]
    # Completes its sites with what other files say, and drops those that turn out to be none.
    join: Callable[[list[S], Lookup], Iterable[S]] = lambda sites, lookup: sites
    # Finds the sites that no file shows by itself, in the given files.
    discover: Callable[[Lookup, set[str]], Iterable[S]] = lambda lookup, paths: ()
    # Whether it is only another reading of one of the other sites in its file.
    repeats: Callable[[S, list[Site]], bool] = lambda site, others: False
    judge: Callable[[S, Criteria], Verdict] = judge
    inserter: Inserter[S] | None = None
    matrix: Callable[[S], Matrix | None] = lambda site: None  # for a site without an enum


class Shape(Feature[S], frozen=True, kw_only=True, eq=False):
    """A way of writing a site in C or C++."""

    # Cheap tests of text that must pass wherever `find` finds a site. A false yes costs only time.
    trigger: Callable[[str], bool] = lambda code: False
    macro_trigger: Callable[[str], bool] | None = None  # for a macro's body, if that needs another
    find: Callable[[Stream], Iterable[Listing]] = lambda stream: ()
    # May turn any listing into another, or into none, knowing the files of the unit.
    revise: Callable[[Listing, Stream, list[Source]], Listing | None] = lambda same, *_: same
    # For sites that only the text as written shows: the declarations that may hold one,
    # and their places among the expanded tokens.
    declarations: Callable[[Unit], Collection[Declaration]] = lambda unit: ()
    find_by_text: Callable[[Unit, Chunk], Iterable[Listing]] = lambda unit, chunk: ()
    # For sites that span declarations, which it gets as written and expanded; and where they begin.
    read_file: Callable[[Unit, list[Chunk], list[Chunk]], Iterable[Site]] | None = None
    starts: Callable[[Stream], Iterable[int]] = lambda stream: ()
    kept_macros: str = ""  # a pattern for the library macros that `find` must see unexpanded
    prelude: str = ""  # C++ that stands in for them


class Language(Feature[S], frozen=True, kw_only=True, eq=False):
    suffixes: tuple[str, ...]
    comment_mark: str
    read: Callable[[str, bytes], Facts]  # from a file's name and content
    # A cheap test that must pass for a file with a site or a directive. None reads every file.
    trigger: Callable[[bytes], bool] | None = None
    has_docstrings_above: bool = False  # so that no comment may stand between one and its site


# For a trigger, just inside a brace: what follows is no simple statement.
NO_STATEMENT = rf"""(?!(?:[^;{{}}"']++|{LITERAL})*+;)"""
# For a macro's trigger: an initialiser of several values, but not of fields or numbered slots.
INITIALISER = r"=\s*\{(?!\s*(?:\.\w|\[\d))[^;]*(?:,|__VA_ARGS__)"


def is_also_an_array(site: Site, others: list[Site]) -> bool:
    """Some enum indexes it, so its entries are judged by their places."""
    return any(isinstance(each, Array) and each.location == site.location for each in others)


def matching(*patterns: str) -> Callable[[str], bool]:
    """A trigger. Start each pattern with a literal, which makes the search many times faster."""
    compiled = [re.compile(pattern) for pattern in patterns]
    return lambda text: any(pattern.search(text) for pattern in compiled)
