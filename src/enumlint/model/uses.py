"""What the project's own code does with a member, outside its tests."""

from typing import Literal

from msgspec import Struct

from enumlint.model.locations import Location

UseKind = Literal[
    "returned",  # or assigned
    "passed",
    "compared",  # with == or !=
    "ordered",  # with <= or >=, which include it
    "bound",  # with < or >, or in arithmetic
    "size",  # of an array
    "loop",  # which stops before it
    "last",  # one more than it is a constant, a size or a loop's end
    "bits",  # an operand of & or ~
    "listed",
]


class Use(Struct, frozen=True, array_like=True):
    kind: UseKind
    location: Location
    callee: str = ""

    @property
    def produces(self) -> bool:
        return self.kind in ("returned", "passed")

    @property
    def counts(self) -> bool:
        return self.kind in ("size", "loop")
