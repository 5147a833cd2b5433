"""Writes an `enumlint: ignore` above a reported site."""

import re
from collections.abc import Iterator, Sequence

from enumlint.check.directives import ignore_request
from enumlint.fix.change import Draft, FileFix, Insertion, UnfixableError
from enumlint.model.findings import Finding
from enumlint.registry import comment_mark_of, language_of
from enumlint.syntax.lexer import FOLD
from enumlint.workspace.tasks import Addition

_LINE = re.compile(r"([ \t]*)[^\r\n]*")


class IgnoreDraft(Draft):
    def __init__(self, findings: Sequence[Finding], line: int, file: FileFix) -> None:
        start = file.source.lines.starts[line - 1]
        language = language_of(file.path)
        if not language and start and file.source.code[start - 1] == FOLD:
            raise UnfixableError("its line continues a comment or a macro")
        directive = f"{comment_mark_of(file.path)} enumlint: {ignore_request(findings)}"
        if not language and "/*" in file.text and "//" not in file.text:
            directive = f"/*{directive[2:]} */"  # it may be built as C89
        own = _LINE.match(file.text, start)
        assert own
        if language and language.has_docstrings_above and file.text[:start].rstrip()[-1:] == '"':
            self._insertion = Insertion(own.end(), f"  {directive}")
        else:
            self._insertion = Insertion(start, f"{own[1]}{directive}\n")

    def addition(self, name: str) -> Addition:
        return Addition("directive", "ignore")

    def insertions(self, names: Sequence[str]) -> Iterator[Insertion]:
        yield self._insertion
