"""Places in files."""

from msgspec import Struct


class Location(Struct, frozen=True, order=True, array_like=True):
    """`path` is relative to the root, or absolute outside it. Columns count code points."""

    path: str
    line: int = 1
    column: int = 1

    def is_on(self, path: str, line: int) -> bool:
        return self.path == path and self.line == line


Position = tuple[int, int]  # a line and a column
