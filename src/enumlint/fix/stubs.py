"""Writes a new member of a stub class as its neighbours are written."""

import re
from collections.abc import Iterator, Mapping, Sequence

from enumlint.copies.stubs import StubClass
from enumlint.fix.change import FileFix, Insertion, UnfixableError
from enumlint.fix.draft import Draft
from enumlint.syntax.encoding import Lines, with_plain_breaks
from enumlint.workspace.observing import Addition

_NAME, _VALUE = "\0", "\1"
_NUMBER = re.compile(r"=\s*-?\d")
_DOCSTRING = re.compile(r"""\s*\n\s*r?("{3}|'{3}).*?\1[^\r\n]*""", re.DOTALL)


class StubDraft(Draft):
    def __init__(self, site: StubClass, file: FileFix) -> None:
        assert site.binding
        self._text = text = file.text
        self._values = {entry.text: entry.value for entry in site.binding.entries}
        lines = Lines(with_plain_breaks(text))
        self._spans = {
            entry.text: _line_span(text, lines.starts[entry.location.line - 1])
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
                yield Insertion(docstring.end() if docstring else end, f"\n{line}")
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
        if template.lstrip().startswith(_NAME) and not _NUMBER.search(template):
            return template
    raise UnfixableError("its members follow no single pattern")
