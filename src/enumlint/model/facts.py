"""What reading a file gives."""

from msgspec import Struct

from enumlint.model.locations import Location, VariantPlan
from enumlint.model.sites import Problem, Site


class Directive(Struct, frozen=True):
    """An `enumlint:` comment."""

    line: int
    column: int
    target_line: int  # its own line if that holds code, else the next line that does
    action: str
    names: tuple[str, ...] = ()
    problem: str = ""
    is_on_a_definition: bool = False  # of an enum or a constant, which a change may put at fault


class Facts(Struct, frozen=True, omit_defaults=True):
    sites: tuple[Site, ...] = ()
    directives: tuple[Directive, ...] = ()  # without those in #if branches that are not taken
    inactive: tuple[Location, ...] = ()  # likely sites in such branches
    plan: VariantPlan = VariantPlan()
    errors: tuple[str, ...] = ()  # the compiler's, where they were asked for


class Failure(Struct, frozen=True):
    """A file could not be read. It is never stored, since it may not happen again."""

    cause: str
    traceback: str = ""
    may_be_memory: bool = False  # so that the worker's earlier jobs may be to blame

    def problem(self, what: str) -> Problem:
        """For a site that needed that file. `what` says why, as in "a.h may bind it"."""
        return Problem(f"{what}, and could not be read: {self.cause}", is_failure=True)
