"""Adds the members that a copy or a stub lacks. It never renumbers one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import add, ne

from enumlint.copies.site import Copy
from enumlint.copies.stubs import StubClass
from enumlint.copies.ties import differing
from enumlint.fix.change import Draft, FileFix, Insertion, UnfixableError
from enumlint.fix.pattern import Example, filled, slot_at
from enumlint.model.sites import Entry
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.lexer import lex, offsets_of
from enumlint.workspace.tasks import Addition

_MOST_EXAMPLES = 12
_NUMBER = re.compile(r"(0[xX]([\da-fA-F]+)|0|[1-9]\d*)([uUlL]*|_?[iu]\w+)")
_ENDS_A_LINE = re.compile(
    r"[ \t]*(,?)[ \t]*(?:(?://|\#)[^\r\n]*|/\*[^\r\n]*\*/[ \t]*)?(?=\r?\n|\Z)"
)
_CONDITION = re.compile(r"^\s*#\s*(?:if|el|endif|\[cfg)", re.MULTILINE)
_DOCSTRING = re.compile(r"""\s*\n\s*r?("{3}|'{3}).*?\1""", re.DOTALL)
_NARROW_TYPE = re.compile(r"(?i)\b(?:[su]?(?:byte|short|char)|(?:[iu]|u?int)(?:8|16)(?:_t)?)\b")
_NARROW_LIMITS, _WIDE_LIMITS = (2**7, 2**8, 2**15, 2**16), (2**31, 2**32, 2**63)
_NAME, _VALUE = "\0", "\1"
_ASSIGNS_A_NUMBER = re.compile(r"=\s*-?\d")


class CopyDraft(Draft):
    def __init__(self, site: Copy, file: FileFix) -> None:
        self._site, self._text = site, file.text
        _refuse_unknown_values(site)
        entries = [each for each in site.entries if each.name and each.span][-_MOST_EXAMPLES:]
        examples = [
            Example(each.name, *each.span, lex(file.text, *each.span))
            for each in entries
            if each.name and each.span
        ]
        if len(examples) < 2:
            raise UnfixableError("it has too few members to show a pattern")
        self._last = last = examples[-1]
        pairs = zip(examples, entries, strict=True)
        self._alike = [pair for pair in pairs if len(pair[0].tokens) == len(last.tokens)]
        if 2 * len(self._alike) <= len(examples):
            raise UnfixableError("its members follow no single pattern")
        next_line_end = file.text.find("\n", file.text.find("\n", last.end) + 1)
        if _CONDITION.search(file.text, examples[0].start, next_line_end):
            raise UnfixableError("some of its members are under a condition")

    def addition(self, name: str) -> Addition:
        site, tokens = self._site, self._last.tokens
        assert site.enum
        if name not in site.enum.values:
            raise UnfixableError("a fix never removes or renames a member")
        taken, value = {each.value for each in site.entries}, self._value_of(name)
        if taken != {None} and (value is None or value in taken):
            raise UnfixableError("its value is not known, or another member has it")
        place = [token.text for token in tokens].index(self._alike[-1][1].text or "")
        own_name = self._words_for(name)[place]
        if any(True for _ in offsets_of(own_name, self._text[slice(*site.extent)])):
            raise UnfixableError(f"the name {own_name} is taken")
        if value is not None and not self._has_room_for(value):
            raise UnfixableError(f"its type may be too small for {value}")
        return Addition("member", own_name, value=value)

    def insertions(self, names: Sequence[str]) -> list[Insertion]:
        gaps = pairwise(self._last.tokens)
        spaces = ["", *(self._text[one.end : other.start] for one, other in gaps)]
        entries = ["".join(map(add, spaces, self._words_for(name))) for name in names]
        return _appended(self._site, entries, self._text)

    def _value_of(self, name: str) -> int | None:
        assert self._site.enum
        has_values = any(each.value is not None for each in self._site.entries)
        return self._site.enum.values[name] if has_values else None

    def _words_for(self, name: str) -> list[str]:
        value = self._value_of(name)
        return [_word(self._alike, at, name, value) for at in range(len(self._last.tokens))]

    def _has_room_for(self, value: int) -> bool:
        if self._site.path.endswith(".py"):
            return True
        values = [each.value for each in self._site.entries if each.value is not None]
        if value < 0 <= min(values) or any(max(values) < each <= value for each in _WIDE_LIMITS):
            return False
        is_wider = any(max(values) < each <= value for each in _NARROW_LIMITS)
        return not (is_wider and _NARROW_TYPE.search(self._text))


def _refuse_unknown_values(site: Copy) -> None:
    if site.is_generated:
        raise UnfixableError("its file is generated; generate it again")
    if differing(site):
        raise UnfixableError("its values differ from the original's, and are never renumbered")
    if site.enum and (site.enum.inactive_names or any(e.conditions for e in site.enum.enumerators)):
        raise UnfixableError("its values depend on an #if in the original")
    if not site.entries[-1].span:
        raise UnfixableError("its last member does not stand by itself")
    if site.entries[-1].value is None and any(each.value is not None for each in site.entries):
        raise UnfixableError("the value of its last member is not known")


def _word(alike: list[tuple[Example, Entry]], at: int, name: str, value: int | None) -> str:
    """One token of a new entry: what all have, or its name, its value or its bit."""
    examples, words = [each for each, _ in alike], [each.tokens[at].text for each, _ in alike]
    if len(set(words)) == 1:
        return words[0]
    numbers = [each for each in map(number_in, words) if each is not None]
    own_values = [entry.value for _, entry in alike]
    if value is not None and numbers == own_values and value >= 0:
        return _written_like(value, words[-1])
    if value and value.bit_count() == 1 and [1 << each % 128 for each in numbers] == own_values:
        return _written_like(value.bit_length() - 1, words[-1])
    slot = slot_at(examples, at)
    made = [] if isinstance(slot, str) else [slot[0].apply(each.name) for each in examples]
    if not made or sum(map(ne, made, words)) > len(words) // 10:
        raise UnfixableError("its members hold something that does not follow from their names")
    return filled(slot, name)


def _written_like(number: int, example: str) -> str:
    if not (found := _NUMBER.fullmatch(example)):
        raise UnfixableError("its numbers are written in a way that cannot be copied")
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
    if site.path.endswith(".py") and (docstring := _DOCSTRING.match(text, end)):
        end = docstring.end()
    if not (rest := _ENDS_A_LINE.match(text, end)):
        return [Insertion(end, "".join(f"{comma}\n{indent}{each}" for each in entries))]
    lines = comma.join(f"\n{indent}{each}" for each in entries) + rest[1]
    return [Insertion(end, "" if rest[1] else comma), Insertion(rest.end(), lines)]


class StubDraft(Draft):
    def __init__(self, site: StubClass, file: FileFix) -> None:
        assert site.binding
        self._text = text = file.text
        self._values = {entry.text: entry.value for entry in site.binding.entries}
        self._spans = {
            entry.text: _line_span(text, file.source.lines.starts[entry.location.line - 1])
            for entry in site.entries
            if entry.text and entry.text in self._values
        }
        written = {name: text[start:end] for name, (start, end) in self._spans.items()}
        self._template = _template(written, self._values)

    def addition(self, name: str) -> Addition:
        if name not in self._values or (_VALUE in self._template and self._values[name] is None):
            raise UnfixableError("its name or value is not known")
        return Addition("member", name)

    def insertions(self, names: Sequence[str]) -> Iterator[Insertion]:
        spans, bound = self._spans, [name for name in self._values if name]
        keeps_binding_order = list(spans) == [name for name in bound if name in spans]
        order = bound if keeps_binding_order or list(spans) != sorted(spans) else sorted(bound)
        for name in sorted(names, key=order.index):
            line = self._template.replace(_NAME, name).replace(_VALUE, str(self._values[name]))
            if earlier := [each for each in order[: order.index(name)] if each in spans]:
                end = spans[earlier[-1]][1]
                docstring = _DOCSTRING.match(self._text, end)
                end = _line_span(self._text, docstring.end() - 1)[1] if docstring else end
                yield Insertion(end, f"\n{line}")
            else:
                yield Insertion(min(spans.values())[0], f"{line}\n")


def _line_span(text: str, start: int) -> tuple[int, int]:
    return start, start + len(text[start : start + 1000].splitlines()[0])


def _template(written: dict[str, str], values: Mapping[str | None, int | None]) -> str:
    """What all the lines have in common; without their comments, if those differ."""
    uncommented = {name: line.partition("#")[0].rstrip() for name, line in written.items()}
    for lines in (written, uncommented):
        templates = set()
        for name, line in lines.items():
            named = re.sub(rf"(?<![\w\[]){name}\b(?![.\]])", _NAME, line)
            templates.add(re.sub(rf"(?<![\w-]){values[name]}\b", _VALUE, named))
        template = templates.pop() if len(templates) == 1 else ""
        if template.lstrip().startswith(_NAME) and not _ASSIGNS_A_NUMBER.search(template):
            return template
    raise UnfixableError("its members follow no single pattern")
