"""Appends the members that a copy lacks. It never renumbers one."""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from enumlint.copies.crossing import differing
from enumlint.copies.site import Copy
from enumlint.fix.change import FileFix
from enumlint.fix.draft import Left
from enumlint.fix.pattern import Example, filled, slot_at
from enumlint.model.enums import values_by_name
from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Finding
from enumlint.model.insertions import Insertion, UnfixableError
from enumlint.model.sites import Entry
from enumlint.reading.enums import ReadEnums
from enumlint.registry import language_of
from enumlint.syntax.lexer import lex
from enumlint.workspace.workspace import Workspace

_MOST_EXAMPLES = 12
_NUMBER = re.compile(r"(0[xX]([\da-fA-F]+)|\d+)(\w*)")
_ENDS_A_LINE = re.compile(
    r"[ \t]*(,?)[ \t]*(?:(?://|\#)[^\r\n]*|/\*[^\r\n]*\*/[ \t]*)?(?=\r?\n|\Z)"
)
_CONDITION = re.compile(r"^\s*#\s*(?:if|el|endif|\[cfg)", re.MULTILINE)
_DOCSTRING = re.compile(r"""\s*\n\s*r?("{3}|'{3}).*?\1""", re.DOTALL)
_METHOD = re.compile(r"\bdef\s+(\w+)")
_RESERVED = ("Self", "self", "super", "true", "false", "null")
_NARROW_TYPE = re.compile(r"(?i)\b(?:[su]?(?:byte|short|char)|(?:[iu]|u?int)(?:8|16)(?:_t)?)\b")
_NARROW_LIMITS, _WIDE_LIMITS = (2**7, 2**8, 2**15, 2**16), (2**31, 2**32, 2**63)
_Member = tuple[str, int | None]  # its name in the copy, and its value there


def plan_copies(
    workspace: Workspace, findings: Sequence[Finding], left: list[Left]
) -> list[FileFix]:
    files: dict[str, FileFix] = {}
    added: dict[str, Counter[_Member]] = defaultdict(Counter)
    for finding in findings:
        site, path = finding.site, finding.location.path
        if not isinstance(site, Copy) or finding.rule != site.gap_rule:
            continue
        fix = files.setdefault(path, FileFix(path, workspace.project.tree.read(path)))
        try:
            entries = _new_entries(site, finding.enumerators, fix.text)
        except UnfixableError as error:
            left += [(finding, name, str(error)) for name in finding.enumerators]
            continue
        fix.put(finding, _appended(site, list(entries), fix.text))
        fix.entry_count += len(entries)
        added[path].update(entries.values())
    before = _members(workspace, added)
    with workspace.trying({path: files[path].content() for path in added}):
        after = _members(workspace, added)
    for path in [path for path in added if after[path] != before[path] + added[path]]:
        why = "parsing the change did not show just the new members"
        left += [
            (each, name, why) for each in files.pop(path).insertions for name in each.enumerators
        ]
    return [fix for fix in files.values() if fix.insertions]


def _members(workspace: Workspace, paths: Collection[str]) -> dict[str, Counter[_Member]]:
    found: dict[str, Counter[_Member]] = defaultdict(Counter)
    for path, facts in workspace.facts(filter(language_of, paths)).items():
        for site in facts.sites if isinstance(facts, Facts) else ():
            found[path].update((each.text or "", each.value) for each in site.entries)
    twins = {path: ReadEnums() for path in paths if not language_of(path)}
    for path, enums in workspace.ask(twins).items():
        for enum in () if isinstance(enums, Failure) else enums:
            found[path].update(values_by_name(enum).items())
    return found


def _new_entries(site: Copy, names: Sequence[str], text: str) -> dict[str, _Member]:
    """The text of each, and the member that it should make."""
    assert site.enum
    if site.is_generated:
        raise UnfixableError("its file is generated; generate it again")
    if differing(site):
        raise UnfixableError("its values differ from the original's, and are never renumbered")
    if not site.entries[-1].span:
        raise UnfixableError("its last member does not stand by itself")
    if site.entries[-1].value is None and any(each.value is not None for each in site.entries):
        raise UnfixableError("the value of its last member is not known")
    entries = [each for each in site.entries if each.name and each.span][-_MOST_EXAMPLES:]
    examples = [
        Example(each.name, *each.span, lex(text, *each.span))
        for each in entries
        if each.name and each.span
    ]
    if len(examples) < 2:
        raise UnfixableError("it has too few members to show a pattern")
    last = examples[-1]
    alike = [
        (each, entry)
        for each, entry in zip(examples, entries, strict=True)
        if len(each.tokens) == len(last.tokens)
    ]
    if 2 * len(alike) <= len(examples):
        raise UnfixableError("its members follow no single pattern")
    if _CONDITION.search(text, examples[0].start, text.find("\n", text.find("\n", last.end) + 1)):
        raise UnfixableError("some of its members are under a condition")
    values, taken = values_by_name(site.enum), {each.value for each in site.entries}
    new = {}
    for name in names:
        value = None if taken == {None} else values[name]
        if taken != {None} and (value is None or value in taken):
            raise UnfixableError("its value is not known, or another member has it")
        words = [_word(alike, at, name, value) for at in range(len(last.tokens))]
        gaps = ["", *(text[one.end : other.start] for one, other in pairwise(last.tokens))]
        own_name = words[[token.text for token in last.tokens].index(entries[-1].text or "")]
        _refuse_clashes(site, own_name, value, text)
        new["".join(chain.from_iterable(zip(gaps, words, strict=True)))] = own_name, value
    return new


def _refuse_clashes(site: Copy, name: str, value: int | None, text: str) -> None:
    if keyword.iskeyword(name) or name in _RESERVED or name in _methods(text):
        raise UnfixableError(f"the name {name} is taken")
    if value is None or site.location.path.endswith(".py"):
        return
    limits = _NARROW_LIMITS + _WIDE_LIMITS if _has_narrow_type(text) else _WIDE_LIMITS
    values = [each.value for each in site.entries if each.value is not None]
    if any(max(values) < limit <= value for limit in limits) or value < 0 <= min(values):
        raise UnfixableError(f"its type may be too small for {value}")


@lru_cache(maxsize=1)
def _methods(text: str) -> frozenset[str]:
    return frozenset(_METHOD.findall(text))


@lru_cache(maxsize=1)
def _has_narrow_type(text: str) -> bool:
    return bool(_NARROW_TYPE.search(text))


def _word(alike: list[tuple[Example, Entry]], at: int, name: str, value: int | None) -> str:
    """One token of a new entry: what all have, or its name, its value or its bit."""
    examples, words = [each for each, _ in alike], [each.tokens[at].text for each, _ in alike]
    if len(set(words)) == 1:
        return words[0]
    numbers = [
        int(found[1], 16 if found[2] else 10) for found in map(_NUMBER.fullmatch, words) if found
    ]
    own_values = [entry.value for _, entry in alike]
    if value is not None and numbers == own_values and value >= 0:
        return _written_like(value, words[-1])
    if value and value.bit_count() == 1 and [1 << each % 128 for each in numbers] == own_values:
        return _written_like(value.bit_length() - 1, words[-1])
    slot = slot_at(examples, at)
    if (
        isinstance(slot, str)
        or sum(slot[0].apply(each.name) != word for each, word in zip(examples, words, strict=True))
        > len(words) // 10
    ):
        raise UnfixableError("its members hold something that does not follow from their names")
    return filled(slot, name)


def _written_like(number: int, example: str) -> str:
    found = _NUMBER.fullmatch(example)
    assert found
    if not found[2]:
        return f"{number}{found[3]}"
    digits = f"{number:0{len(found[2])}x}"
    return f"{example[:2]}{digits if found[2] != found[2].upper() else digits.upper()}{found[3]}"


def _appended(site: Copy, entries: list[str], text: str) -> list[Insertion]:
    """A comment at the end of the last member's line stays with it."""
    (_, previous_end), (start, end) = (each.span or (0, 0) for each in site.entries[-2:])
    comma = "," if text[previous_end:start].lstrip().startswith(",") else ""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    if indent.strip():
        return [Insertion(end, "".join(f"{comma} {each}" for each in entries))]
    if site.location.path.endswith(".py") and (docstring := _DOCSTRING.match(text, end)):
        end = docstring.end()
    if not (rest := _ENDS_A_LINE.match(text, end)):
        return [Insertion(end, "".join(f"{comma}\n{indent}{each}" for each in entries))]
    lines = comma.join(f"\n{indent}{each}" for each in entries) + rest[1]
    return [Insertion(end, "" if rest[1] else comma), Insertion(rest.end(), lines)]
