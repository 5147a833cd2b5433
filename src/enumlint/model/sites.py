"""The constructs that list an enum's members."""

from typing import ClassVar, Literal

from msgspec import Struct

from enumlint.model.enums import Enum
from enumlint.model.locations import Location, Position
from enumlint.model.names import words
from enumlint.model.variants import AS_GIVEN, Variant

NULL_SLOT = "null"  # the result of an array slot that holds a null pointer

_NEVER_PARSED = "cannot be read from its name"

FallbackKind = Literal["absent", "refuses", "placeholder", "value", "other"]
Reach = Literal["function", "includers", "program"]  # who can index an array
SubjectType = Literal["enum", "other", "unknown"]


class Entry(Struct, frozen=True, omit_defaults=True):
    """One case, row, slot or `.value()` of a site."""

    location: Location
    end: Position | None = None
    name: str | None = None  # the enumerator, as written
    value: int | None = None
    last_name: str | None = None  # the end of a `case A ... B` range
    last_value: int | None = None
    text: str | None = None  # the string that stands beside the enumerator
    result: str | None = None  # the constant that the entry yields, strings included
    joins_default: bool = False  # a case that only falls through to `default:`
    shares_arm: bool = False  # a case that has its statements in common with another
    falls_through: bool = False  # a case that does not leave
    hints: tuple[str, ...] = ()  # its other strings, and a slot's identifiers and comments
    is_joined: bool = False  # `text` is several adjacent literals
    span: tuple[int, int] | None = None  # its own stretch of the file, if it has one


class Fallback(Struct, frozen=True, omit_defaults=True):
    """What becomes of a value that no entry handles."""

    kind: FallbackKind = "absent"
    entry: Entry | None = None
    code: str = ""  # as written, shortened


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a site cannot be checked."""

    message: str
    undeclared: tuple[str, ...] = ()  # identifiers that more context might declare
    can_be_mended: bool = True  # by a flag
    is_failure: bool = False  # a file that it needs could not be read
    header: str = ""  # the absent one that is likely to blame


class Site(Struct, frozen=True, kw_only=True, cache_hash=True, omit_defaults=True, tag=True):
    """One construct that lists an enum's members."""

    kind: ClassVar[str]
    gap_rule: ClassVar[str] = ""
    first_baseline_format: ClassVar[int] = 1  # older baselines have no record of its sort

    is_listed: ClassVar[bool] = True  # else only its findings are shown

    name: str
    location: Location
    end: Position | None = None  # of its head: what stands before its entries
    scope: str = ""  # the function or class around it
    enum: Enum | None = None
    entries: tuple[Entry, ...] = ()
    mentioned: tuple[str, ...] = ()  # members that its construct deals with, though in no entry
    kept_out: tuple[str, ...] = ()  # members that never reach it
    problem: Problem | None = None
    inactive_names: tuple[str, ...] = ()  # identifiers in its inactive #if branches
    macro: str = ""  # the macro whose body holds the site
    conditions: tuple[str, ...] = ()  # of the #if branches around it
    variant: Variant = AS_GIVEN  # the configuration that it was read in

    def describe(self) -> str:
        """A local's own name may be a mere `map` or `t`, and its function's says more."""
        if not self.scope:
            return f"the {self.kind} {self.name}".rstrip()
        if len(words(self.name)) <= 1:
            return f"the {self.kind} in {self.scope}"
        return f"the {self.kind} {self.name} in {self.scope}"

    def consequence(self) -> str:
        """What a gap does when the code runs, as a predicate: `falls to ...`."""
        return ""

    def why_open_ended(self) -> str:
        """Why it may hold more entries than can be seen, if so."""
        return ""

    def is_selection(self) -> bool:
        """Whether it is of a sort that picks some members, as a set or a dispatch chain does."""
        return False

    def matters_elsewhere(self) -> bool:
        """Whether a change to it can put a site in another file at fault."""
        return False


class Branching(Site, frozen=True, kw_only=True):
    """A statement with an arm for each entry. It is named after its function."""

    fallback: Fallback = Fallback()
    share_of_function: float = 1  # by their tokens

    def describe(self) -> str:
        return f"the {self.kind} in {self.name}" if self.name else f"this {self.kind}"

    def consequence(self) -> str:
        fallback = self.fallback
        if not fallback.code:
            return "is not handled"
        return (
            f"reaches {fallback.code}"
            if fallback.kind == "refuses"
            else f"falls to {fallback.code}"
        )


class Switch(Branching, frozen=True, kw_only=True):
    kind: ClassVar[str] = "switch"
    gap_rule: ClassVar[str] = "missing-case"

    has_default: bool = False  # without one, the fallback is a `return` that follows the switch
    subject: SubjectType = "other"
    target: Enum | None = None  # the other enum whose members its arms yield


class Chain(Branching, frozen=True, kw_only=True):
    kind: ClassVar[str] = "if-chain"
    gap_rule: ClassVar[str] = "missing-entry"

    is_parser: bool = False  # goes from a string to the enum
    is_dispatch: bool = False  # its arms do work, and name nothing
    is_inline: bool = False  # its arms assign, in the midst of other work

    def is_selection(self) -> bool:
        return self.is_dispatch

    def matters_elsewhere(self) -> bool:
        return self.is_parser and bool(self.enum)

    def consequence(self) -> str:
        return _NEVER_PARSED if self.is_parser else super().consequence()


class Table(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "table"
    gap_rule: ClassVar[str] = "missing-entry"

    is_parser: bool = False  # goes from some other key to the enum
    is_map: bool = False  # looked up by key, and keeps one entry for each
    is_designated: bool = False  # `[A] = ...`, where no negative value can stand
    is_serialiser: bool = False  # NLOHMANN_JSON_SERIALIZE_ENUM
    is_nested: bool = False  # a row of another table
    is_sized: bool = False  # the number of its entries is stated somewhere
    is_called: bool = False  # its entries are called or dereferenced, untested

    def matters_elsewhere(self) -> bool:
        return self.is_parser and bool(self.enum)

    def consequence(self) -> str:
        if self.is_serialiser:
            throws = self.name.endswith("_STRICT")
            return "throws when it is written" if throws else "is written as the first entry"
        if self.is_designated:
            return (
                "is a call through a null pointer"
                if self.is_called
                else "has an empty slot, or none"
            )
        return _NEVER_PARSED if self.is_parser else "is not found when it is looked up"


class Array(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "array"
    gap_rule: ClassVar[str] = "array-mismatch"

    tie: Literal["", "bound", "index", "names"] = ""  # what ties it to its enum
    bound: str = ""  # the enumerator in its bound
    slot_count: int = 0  # the value of that bound
    first_value: int = 0  # the value that its first slot stands for
    compared: tuple[tuple[str, str], ...] = ()  # the operators and operands that test its index
    reach: Reach = "function"
    assigned: tuple[str, ...] = ()  # the members whose slots are filled when it runs
    doubt: Problem | None = None  # why it may have more slots than it seems to


class Binding(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "binding"
    gap_rule: ClassVar[str] = "missing-binding"

    bound_name: str = ""  # what the other language calls the enum
    open_ended: str = ""
    unbound_value: str = ""  # what its library does with one

    def describe(self) -> str:
        return f"the binding {self.name}"

    def consequence(self) -> str:
        return self.unbound_value

    def matters_elsewhere(self) -> bool:
        return bool(self.enum)

    def why_open_ended(self) -> str:
        return self.open_ended


class MemberList(Site, frozen=True, kw_only=True):
    """A set or a plain array of members."""

    kind: ClassVar[str] = "list"
    gap_rule: ClassVar[str] = "missing-entry"
    first_baseline_format: ClassVar[int] = 2

    is_sized: bool = False

    def consequence(self) -> str:
        return "is left out"


class Calls(MemberList, frozen=True, kw_only=True):
    """Like statements, each with a member as its key. It is named after what they call or fill."""

    spread: Literal["function", "file", "project"] = "project"  # where more of them may be
    regular_count: int = 0  # of those that stand in a run, or else look like registrations
    pasted: tuple[str, str] = ("", "")  # what a macro puts around its argument to make the member
    qualifiers: tuple[str, ...] = ()  # the scopes that its keys are written with
    is_declared: bool = False
    open_ended: str = ""

    def matters_elsewhere(self) -> bool:
        return self.spread == "project" and bool(self.enum)

    def describe(self) -> str:
        where = f" in {self.scope}" if self.scope and self.spread == "function" else ""
        if self.name.endswith("[]"):
            return f"the list that fills {self.name[:-2]}{where}"
        return f"the list of {self.name} calls{where}"

    def consequence(self) -> str:
        return (
            "is not found when it is looked up"
            if self.name.endswith("[]")
            else "is never passed to it"
        )

    def why_open_ended(self) -> str:
        return self.open_ended


class Exports(Calls, frozen=True, kw_only=True):
    """Calls that give the members to another language as constants."""

    gap_rule: ClassVar[str] = "missing-binding"

    def consequence(self) -> str:
        return "is not exported"
