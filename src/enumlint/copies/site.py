"""A copy, as a site."""

from collections.abc import Iterable
from typing import ClassVar

from enumlint.model.facts import Directive
from enumlint.model.sites import Site
from enumlint.syntax.lexer import IDENTIFIER


class Copy(Site, frozen=True, kw_only=True):
    """An entry's `text` is its own name, and its `name` the original's, once they are paired."""

    kind: ClassVar[str] = "copy"
    gap_rule: ClassVar[str] = "copy-mismatch"

    is_flat: bool = False  # constants, rather than an enum
    extent: tuple[int, int] = (0, 0)  # the stretch of its file in which no name may stand twice
    declared: str = ""  # the enum that its `copy-of` names
    noted: tuple[str, ...] = ()  # the words of the comments in it
    has_same_names: bool = False  # letter for letter
    shifted: tuple[str, ...] = ()  # the members whose other values an #if in the original explains
    values_cross: bool = False  # its numbers are passed to or from the original's code
    is_generated: bool = False
    original_side: str = "C++"  # what a message calls the place of its original

    def describe(self) -> str:
        return f"the copy {self.name}"

    def consequence(self) -> str:
        return "has no name here"


def names_in_comments(remarks: Iterable[str]) -> tuple[str, ...]:
    """The words that are written as names are. Prose may use any member's word by chance."""
    found = (word for remark in remarks for word in IDENTIFIER.findall(remark))
    return tuple(dict.fromkeys(word for word in found if not word[1:].islower() or "_" in word))


def declared_originals(directives: Iterable[Directive]) -> dict[int, str]:
    """By line, the enum that a `copy-of` names."""
    own = (each for each in directives if each.action == "copy-of" and not each.problem)
    return {each.target_line: each.names[0] for each in own}
