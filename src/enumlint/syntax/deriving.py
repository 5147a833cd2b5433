"""Lets any module keep what it works out about a file or a unit on that object."""

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

T = TypeVar("T")


class Deriving:
    def __init__(self) -> None:
        self._derived: dict[object, Any] = {}

    def derived(self, derive: Callable[[Self], T]) -> T:
        """What `derive` makes of it, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])
