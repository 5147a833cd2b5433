"""Where something stands: its place in a file, and the configuration of #if branches around it."""

from msgspec import Struct

Setting = tuple[str, int | None]  # a macro and its value; None for undefined


class Location(Struct, frozen=True, order=True, array_like=True, gc=False):
    """`path` is relative to the root, or absolute outside it. Columns count code points."""

    path: str
    line: int = 1
    column: int = 1

    def is_on(self, path: str, line: int) -> bool:
        return self.path == path and self.line == line


Position = tuple[int, int]  # a line and a column


class Variant(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """How it differs from the configuration that the flags give."""

    command: int = 0  # which of the file's entries in the compile database
    settings: tuple[Setting, ...] = ()

    def arguments(self) -> tuple[str, ...]:
        return tuple(
            f"-U{name}" if value is None else f"-D{name}={value}" for name, value in self.settings
        )


AS_GIVEN = Variant()


class VariantPlan(Struct, frozen=True, omit_defaults=True):
    """The further configurations that a file needs."""

    settings: tuple[tuple[Setting, ...], ...] = ()
    lines: tuple[tuple[int, ...], ...] = ()  # for each, those of the sites that it is meant for
    unreached: tuple[Location, ...] = ()  # sites of which none brings in some part
    replaces_first: bool = False  # the one that the flags give reaches an #error
