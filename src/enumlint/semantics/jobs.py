"""What a worker is asked to do."""

from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model.variants import AS_GIVEN, Variant
from enumlint.project.flags import Flags
from enumlint.project.includes import NO_LEEWAY, Leeway

if TYPE_CHECKING:
    from enumlint.semantics.unit import Unit

R = TypeVar("R")


class Task(Struct, Generic[R], frozen=True):
    """What to find out about a file. Its fields are part of the cache key."""

    reads_includes: ClassVar[bool] = True

    def result_type(self) -> type[R]:
        raise NotImplementedError

    def run(self, unit: "Unit") -> R:
        raise NotImplementedError


class Margins(NamedTuple):
    """How many lines at each end of a file are passed over. An edit between them moves neither."""

    top: int = 0
    bottom: int = 0


class Job(Struct, Generic[R], frozen=True):
    task: Task[R]
    path: str
    start: str  # the file that the unit begins with: `path`, or one that includes it
    flags: Flags
    leeway: Leeway = NO_LEEWAY
    complete_calls: tuple[str, ...] = ()  # globs for callees that are registries on any showing
    variant: Variant = AS_GIVEN  # its settings are among the flags
    margins: Margins | None = None
    lines: tuple[int, ...] = ()  # if any, only the declarations that hold one are read
    is_brief: bool = False  # only what a check can report without a change is read
    plain: bool = False  # read and parse every declaration: the reference for the short cuts

    def under(self, variant: Variant) -> "Job[R]":
        if variant == self.variant:
            return self
        flags = self.flags.overridden_by(Flags(arguments=variant.arguments()))
        return replace(self, flags=flags, variant=variant)
