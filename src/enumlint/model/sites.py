"""The constructs that list an enum's members."""

from collections.abc import Collection
from itertools import dropwhile
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from enumlint.model.enums import ANONYMOUS, Enum
from enumlint.model.locations import AS_GIVEN, Location, Position, Variant
from enumlint.model.names import unqualified, words

NULL_SLOT = "null"  # the result of an array slot that holds a null pointer

_SMALL_PART = 0.3  # of a function's tokens
_NEVER_PARSED = "cannot be read from its name"
_NOT_FOUND = "is not found when it is looked up"

FallbackKind = Literal["absent", "refuses", "placeholder", "value", "other"]
Reach = Literal["function", "includers", "program"]  # who can index an array
SubjectType = Literal["enum", "other", "unknown"]


class Entry(Struct, frozen=True, omit_defaults=True, gc=False):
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
    does_more: bool = False  # its arm has statements besides the one with its string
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


class Traits(NamedTuple):
    """What the rules know of a site. They ask for these, and never for its class."""

    direction: Literal["from-member", "to-member", "exported", "none"] = "none"
    # What its form alone says of its being complete.
    form: Literal[
        "", "binding", "serialiser", "export", "bounded", "indexed", "called", "no-default"
    ] = ""
    is_positional: bool = False  # an entry's place says which member it is for
    is_named: bool = False  # it is positional, and known to hold its members' names
    is_table: bool = False  # its entries are the rows of one initialiser
    is_designated: bool = False  # `[A] = ...`, where no negative value can stand
    is_map: bool = False  # it is looked up by key
    is_registry: bool = False  # its entries are calls, which may stand anywhere
    unique_key: Literal["", "member", "string"] = ""  # what no two entries may share
    takes_any_value: bool = False  # as a switch does; a list or a chain may expect only some
    is_selection: bool = False  # it picks the members that it needs
    is_incidental: bool = False  # it is a small part of its function
    is_inline: bool = False  # its arms assign, in the midst of other work
    does_more: bool = False  # most arms have statements besides the one with their string
    fallback: Fallback = Fallback()
    target: Enum | None = None  # the other enum whose members it yields
    title: str = ""  # of a plain list, the name that may say what it holds

    @property
    def is_searched(self) -> bool:
        """Its rows are gone through in order, by either of their columns."""
        return self.is_table and not self.is_map


class Site(Struct, frozen=True, kw_only=True, cache_hash=True, omit_defaults=True, tag=True):
    """One construct that lists an enum's members."""

    kind: ClassVar[str]
    gap_rule: ClassVar[str] = ""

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
    open_ended: str = ""  # why it may hold more entries than can be seen
    macro: str = ""  # the macro whose body holds the site
    conditions: tuple[str, ...] = ()  # of the #if branches around it
    variant: Variant = AS_GIVEN  # the configuration that it was read in

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def names(self) -> set[str]:
        """The members that its entries name."""
        return {entry.name for entry in self.entries if entry.name}

    @property
    def places(self) -> list[Location]:
        """Its own, and those of its entries."""
        return [self.location, *(entry.location for entry in self.entries)]

    @property
    def texts(self) -> tuple[str, ...]:
        """The string of each entry, or an empty one."""
        return tuple(entry.text or "" for entry in self.entries)

    def stands_in(self, paths: Collection[str]) -> bool:
        return any(place.path in paths for place in self.places)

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

    def traits(self) -> Traits:
        return Traits()

    def does_work(self) -> bool:
        """Whether it only picks out members to act on, so that having them all is chance."""
        return False

    def matters_elsewhere(self) -> bool:
        """Whether a change to it can put a site in another file at fault: a printer, or a stub."""
        return bool(self.enum) and self.traits().direction in ("to-member", "exported")


class Branching(Site, frozen=True, kw_only=True):
    """A statement with an arm for each entry. It is named after its function."""

    noun: ClassVar[str] = ""  # where its kind does not say what it looks like

    fallback: Fallback = Fallback()
    share_of_function: float = 1  # by their tokens

    def describe(self) -> str:
        noun = self.noun or self.kind
        return f"the {noun} in {self.name}" if self.name else f"this {noun}"

    def consequence(self) -> str:
        verb = "reaches" if self.fallback.kind == "refuses" else "falls to"
        return f"{verb} {self.fallback.code}" if self.fallback.code else "is not handled"


class Switch(Branching, frozen=True, kw_only=True):
    kind: ClassVar[str] = "switch"
    gap_rule: ClassVar[str] = "missing-case"

    has_default: bool = False  # without one, the fallback is a `return` that follows the switch
    subject: SubjectType = "other"
    target: Enum | None = None  # the other enum whose members its arms yield

    def traits(self) -> Traits:
        is_on_enum = self.subject == "enum" or (self.subject == "unknown" and len(self.entries) > 3)
        return Traits(
            "from-member",
            "no-default" if is_on_enum and not self.has_default else "",
            takes_any_value=True,
            does_more=2 * sum(each.does_more for each in self.entries) > len(self.entries),
            is_incidental=self.share_of_function < _SMALL_PART,
            fallback=self.fallback,
            target=self.target,
        )


class Chain(Branching, frozen=True, kw_only=True):
    kind: ClassVar[str] = "if-chain"
    gap_rule: ClassVar[str] = "missing-entry"

    is_parser: bool = False  # goes from a string to the enum
    is_dispatch: bool = False  # its arms do work, and name nothing
    is_inline: bool = False  # its arms assign, in the midst of other work

    def traits(self) -> Traits:
        return Traits(
            "to-member" if self.is_parser else "from-member",
            is_selection=self.is_dispatch or self.fallback.kind == "absent",
            is_inline=self.is_inline,
            is_incidental=self.share_of_function < _SMALL_PART,
            fallback=self.fallback,
        )

    def does_work(self) -> bool:
        return self.is_dispatch and not all(each.result for each in self.entries)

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

    def traits(self) -> Traits:
        return Traits(
            "to-member" if self.is_parser else "from-member",
            "serialiser" if self.is_serialiser else "called" if self.is_called else "",
            is_table=True,
            is_designated=self.is_designated,
            is_map=self.is_map,
            unique_key="member" if self.is_map and not self.is_parser else "",
            is_selection=self.is_nested,
        )

    def consequence(self) -> str:
        if self.is_serialiser:
            throws = self.name.endswith("_STRICT")
            return "throws when it is written" if throws else "is written as the first entry"
        if self.is_called:
            return "is a call through a null pointer"
        if self.is_designated:
            return "has an empty slot, or none"
        return _NEVER_PARSED if self.is_parser else _NOT_FOUND


class Array(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "array"
    gap_rule: ClassVar[str] = "array-mismatch"

    # What ties it to its enum. Keys count only once an index is found.
    tie: Literal["", "bound", "index", "names", "keys"] = ""
    bound: str = ""  # the enumerator in its bound
    slot_count: int = 0  # the value of that bound
    first_value: int = 0  # the value that its first slot stands for
    is_negated: bool = False  # it is read as `array[-value - first_value]`
    compared: tuple[tuple[str, str], ...] = ()  # the operators and operands that test its index
    reach: Reach = "function"
    assigned: tuple[str, ...] = ()  # the members whose slots are filled when it runs
    doubt: Problem | None = None  # why it may have more slots than it seems to

    @property
    def is_loose(self) -> bool:
        """Whether an index elsewhere may still decide what it is about."""
        return self.tie not in ("bound", "index")

    def traits(self) -> Traits:
        return Traits(
            form="bounded" if self.tie == "bound" else "indexed" if self.tie == "index" else "",
            is_positional=True,
            is_named=self.tie == "names",
        )


class Binding(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "binding"
    gap_rule: ClassVar[str] = "missing-binding"

    bound_name: str = ""  # what the other language calls the enum
    unbound_value: str = ""  # what its library does with one

    def traits(self) -> Traits:
        return Traits("exported", "binding", unique_key="string")

    def describe(self) -> str:
        return f"the binding {self.name}"

    def consequence(self) -> str:
        return self.unbound_value


class MemberList(Site, frozen=True, kw_only=True):
    """A set or a plain array of members."""

    kind: ClassVar[str] = "list"
    gap_rule: ClassVar[str] = "missing-entry"

    is_sized: bool = False

    def traits(self) -> Traits:
        return Traits(title=self.name)

    def consequence(self) -> str:
        return "is left out"


class Calls(MemberList, frozen=True, kw_only=True):
    """Like statements, each with a member as its key. It is named after what they call or fill."""

    spread: Literal["function", "file", "project"] = "project"  # where more of them may be
    regular_count: int = 0  # of those that stand in a run, or else look like registrations
    is_one_run: bool = False  # they stand in rows, or outside any function
    pasted: tuple[str, str] = ("", "")  # what a macro puts around its argument to make the member
    qualifiers: tuple[str, ...] = ()  # the scopes that its keys are written with
    is_declared: bool = False

    def traits(self) -> Traits:
        """Only what follows "all" in its function's name says what it lists."""
        parts = dropwhile(lambda word: word.lower() != "all", words(unqualified(self.scope)))
        is_map = self.name.endswith("[]")
        return Traits(is_map=is_map, is_registry=not is_map, title="_".join(parts))

    def matters_elsewhere(self) -> bool:
        return self.spread == "project" and bool(self.enum)

    def describe(self) -> str:
        where = f" in {self.scope}" if self.scope and self.spread == "function" else ""
        if self.name.endswith("[]"):
            return f"the list that fills {self.name[:-2]}{where}"
        return f"the list of {self.name} calls{where}"

    def consequence(self) -> str:
        return _NOT_FOUND if self.name.endswith("[]") else "is never passed to it"


class Exports(Calls, frozen=True, kw_only=True):
    """Calls that give the members to another language as constants."""

    gap_rule: ClassVar[str] = "missing-binding"

    def traits(self) -> Traits:
        return Traits("exported", "export")

    def consequence(self) -> str:
        return "is not exported"


class EnumDefinition(Site, frozen=True, kw_only=True):
    """Its entries are its members. `text` is what one is written equal to, if that is a number."""

    kind: ClassVar[str] = "enum"
    is_listed: ClassVar[bool] = False

    explained: tuple[str, ...] = ()  # members with a comment that speaks of an alias

    def describe(self) -> str:
        return "this enum" if self.name.endswith(ANONYMOUS) else f"the enum {self.name}"
