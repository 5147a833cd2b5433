"""A state in a file that is committed, reviewed and merged. Older formats still pass."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import Any, cast
from urllib.parse import quote, unquote

import msgspec
from msgspec.structs import replace

from enumlint.copies.stubs import StubClass
from enumlint.guard.past import Pairing
from enumlint.guard.state import LISTS, Record, State
from enumlint.model.enums import EarlierEnum
from enumlint.model.errors import InputError
from enumlint.model.findings import Verdict
from enumlint.model.locations import AS_GIVEN
from enumlint.model.names import unqualified
from enumlint.model.sites import Array, Binding, Chain, Switch, Table
from enumlint.project.tree import write_atomically
from enumlint.rules.findings import excusing, keeping, without_gaps
from enumlint.shapes.tiling.model import CallSite, KeySite

VERSION = 3

_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_INACTIVE = re.compile(r"#(\w+)")
_NAMES = r"(?: (lacks|handles|skips|accepts [\w-]+)\(([^()]*)\))"
_RECORD = re.compile(
    rf"(?P<status>whole|partial|unchecked) (?P<kind>[\w-]+)(?P<lists>{_NAMES}*): (?P<site>.*)",
    re.DOTALL,
)
_TOO_OLD = "a baseline from an older enumlint"
_KNOWN_TO_FORMAT_1 = (Switch, Chain, Table, Array, Binding, StubClass, KeySite, CallSite)
_IsUnchanged = Callable[[str], bool]


class _Header(msgspec.Struct):
    version: int


class _Version1(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    enums: dict[str, tuple[str, ...]]
    sites: tuple[Record, ...]


class _Block(msgspec.Struct, forbid_unknown_fields=True):
    enum: str
    members: dict[str, list[str]] | str  # by path; format 2 has all of that name in one, sorted
    sites: dict[str, list[str]]  # by path


class _Blocks(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    enums: list[_Block | str]  # the strings are headings


def load(path: Path) -> State:
    try:
        text = path.read_text("utf-8-sig", "replace")
        if _CONFLICT.search(text):
            raise InputError(
                f"{path} has merge conflict markers; take either side, as with "
                "`git checkout --ours`, then review what `enumlint check` reports, "
                "and accept it with --update-baseline"
            )
        document = json.loads(text)
        version = msgspec.convert(document, _Header).version
        if version == 1:
            stored = msgspec.convert(document, _Version1)
            enums = (_unnumbered(name, members) for name, members in stored.enums.items())
            return State(tuple(enums), stored.sites, baseline_format=1)
        if version not in (2, VERSION):
            raise InputError(f"{path} has format version {version}; upgrade enumlint to read it")
        return _state_of(msgspec.convert(document, _Blocks))
    except FileNotFoundError as error:
        raise InputError(f"no baseline at {path}; create it with --update-baseline") from error
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        advice = "restore it from version control, or delete it and run --update-baseline"
        raise InputError(f"{path} is not a usable baseline ({error}); {advice}") from error


def _state_of(stored: _Blocks) -> State:
    blocks = [each for each in stored.enums if isinstance(each, _Block)]
    records = (
        _record(block.enum, path, line)
        for block in blocks
        for path, lines in block.sites.items()
        for line in lines
    )
    enums = (enum for block in blocks if block.enum for enum in _enums_in(block))
    return State(tuple(enums), tuple(records), baseline_format=stored.version)


def _enums_in(block: _Block) -> list[EarlierEnum]:
    if isinstance(block.members, str):
        return [_unnumbered(block.enum, block.members.split())]
    return [
        EarlierEnum(block.enum, tuple(_numbered(written)), path, tuple(_INACTIVE.findall(written)))
        for path, enums in block.members.items()
        for written in enums
    ]


def _unnumbered(name: str, members: Iterable[str]) -> EarlierEnum:
    return EarlierEnum(name, tuple((each, None) for each in members))


def _numbered(written: str) -> Iterator[tuple[str, int | None]]:
    """As in C, a member without a number follows the one before it. `?` is an unknown number."""
    value: int | None = -1
    for member in _INACTIVE.sub("", written).split():
        name, _, number = member.partition("=")
        if number:
            value = None if number == "?" else int(number)
        elif value is not None:
            value += 1
        yield name, value


def _written(enum: EarlierEnum) -> str:
    members, expected = [], cast(int | None, 0)
    for name, value in enum.members:
        members.append(name if value == expected else f"{name}={'?' if value is None else value}")
        expected = None if value is None else value + 1
    return " ".join([*members, *(f"#{name}" for name in enum.inactive)])


def _record(enum: str, path: str, line: str) -> Record:
    if not (match := _RECORD.fullmatch(line)):
        raise ValueError(f"cannot read the site '{line}'")
    names = {
        key: tuple(map(unquote, written.split()))
        for key, written in re.findall(_NAMES, match["lists"])
    }
    accepted = {key.split()[1]: each for key, each in names.items() if key.startswith("accepts")}
    record = Record(path, match["site"], match["kind"], cast(Any, match["status"]), enum)
    lists = {key: names.get(key, ()) for key in LISTS}
    return replace(record, accepted=accepted, **lists)


def _line(record: Record) -> str:
    """The site's name comes last, since it may hold any character."""
    lists = {key: getattr(record, key) for key in LISTS}
    lists |= {f"accepts {rule}": names for rule, names in record.accepted.items()}
    quoted = {key: " ".join(quote(name, safe="*") for name in lists[key]) for key in lists}
    written = (f" {key}({names})" for key, names in quoted.items() if names)
    return f"{record.status} {record.kind}{''.join(written)}: {record.site}"


def save(path: Path, state: State) -> None:
    """Each enum has lines of its own, under a heading that is always there.

    So two branches that change different enums change lines that lie apart, and git merges them.
    """
    members: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, path_of_enum, written in sorted({(e.name, e.path, _written(e)) for e in state.enums}):
        members[name].setdefault(path_of_enum, []).append(written)
    sites: dict[str, dict[str, list[str]]] = {name: defaultdict(list) for name in members}
    for record in state.records:
        sites.setdefault(record.enum, defaultdict(list))[record.path].append(_line(record))
    entries = []
    for letter in ("", *ascii_uppercase):
        entries += [json.dumps(letter or "other")]
        names = [name for name in sites if _heading(name) == letter]
        names.sort(key=lambda name: (unqualified(name), name))
        entries += [_block(name, members[name], sites[name]) for name in names]
    text = ",\n".join([*entries, '"end"'])
    try:
        write_atomically(path, f'{{"version": {VERSION}, "enums": [\n{text}]}}\n'.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _heading(enum: str) -> str:
    letter = unqualified(enum)[:1].upper()
    return letter if letter in ascii_uppercase else ""


def _block(enum: str, members: dict[str, list[str]], sites: dict[str, list[str]]) -> str:
    lists = {json.dumps(path): json.dumps(sorted(sites[path])) for path in sorted(sites)}
    files = ",".join(f"\n    {path}: {lines}" for path, lines in lists.items())
    return (
        f'{{"enum": {json.dumps(enum)},\n'
        f'  "members": {json.dumps(members)},\n'
        f'  "sites": {{{files}\n}}}}'
    )


def tolerate(
    state: State, verdicts: list[Verdict], is_unchanged: _IsUnchanged
) -> Iterator[Verdict]:
    """Without the findings that it could not know of."""
    pairing = Pairing(state, verdicts, [], [])
    for index, verdict in enumerate(verdicts):
        record, site = pairing.earlier_record(index), verdict.site
        if verdict.findings and state.baseline_format == 1:
            verdict = _under_format_1(pairing, record, verdict, is_unchanged)
        elif verdict.findings and not record and site.enum and is_unchanged(site.path):
            # Format 2 left out the partial sites that had no finding then.
            old_gaps = pairing.members[site.enum.name].intersection(verdict.gaps)
            verdict = excusing(verdict, old_gaps, _TOO_OLD)
        yield verdict


def _under_format_1(
    pairing: Pairing, record: Record | None, verdict: Verdict, is_unchanged: _IsUnchanged
) -> Verdict:
    """It knew one configuration alone, and fewer kinds of site."""
    site, silenced = verdict.site, keeping(verdict, (), _TOO_OLD)
    if site.variant != AS_GIVEN or (record and record.status == "unchecked"):
        return silenced
    verdict = excusing(verdict, verdict.found_elsewhere, _TOO_OLD)
    if record is None:
        is_known = type(site) in _KNOWN_TO_FORMAT_1
        return verdict if is_known and not is_unchanged(site.path) else silenced
    if site.enum is None:
        return verdict
    known = pairing.members[record.enum]
    if is_unchanged(site.path) and is_unchanged(site.enum.path) and known >= set(site.enum.members):
        return silenced
    old_gaps = known.difference(record.handles) if record.handles else set(record.lacks)
    old_gaps |= known & site.enum.sentinels.markers
    return keeping(verdict, without_gaps(verdict, old_gaps), _TOO_OLD)
