"""What a fix is made of."""

from typing import NamedTuple


class UnfixableError(Exception):
    """The gap is left as it is; the message says why."""


class Insertion(NamedTuple):
    offset: int
    text: str


class Addition(NamedTuple):
    """An entry, a member or a directive, as a parse shows it."""

    site: str  # its name; empty for the members of a copy or a stub
    name: str
    value: int | None = None
