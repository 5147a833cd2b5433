"""What a fix is made of."""

from typing import Literal, NamedTuple


class UnfixableError(Exception):
    """The gap is left as it is; the message says why."""


class Insertion(NamedTuple):
    offset: int
    text: str


class Addition(NamedTuple):
    """What a parse shows of a change."""

    kind: Literal["entry", "member", "directive"]  # copies and stubs have members
    name: str
    site: str = ""  # of an entry
    value: int | None = None  # of a copy's member
