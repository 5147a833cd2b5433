"""New entries for a C or C++ site, where they follow from the others without a doubt."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from enumlint.fix.change import FileFix, Insertion, UnfixableError
from enumlint.fix.draft import Draft
from enumlint.fix.layout import Layout, line_width
from enumlint.fix.pattern import NOT_DERIVED, Pattern
from enumlint.model.findings import Finding
from enumlint.model.sites import MemberList
from enumlint.registry import FEATURES
from enumlint.rules.checklist import Checklist
from enumlint.syntax.conditions import all_of
from enumlint.syntax.lexer import IDENTIFIER, lex
from enumlint.workspace.observing import Addition
from enumlint.workspace.workspace import Workspace

_RAW_STRING = re.compile(r'\b(?:u8|[uUL])?R"')
_NO_CODE = re.compile(r"(?:[\s,;]|#\s*if\s+0\b[^#]*#\s*endif)*+")


class EntryDraft(Draft):
    def __init__(
        self, workspace: Workspace, finding: Finding, checklist: Checklist, fix: FileFix
    ) -> None:
        assert finding.site
        site, self._circumstances = finding.site, dict(finding.circumstances)
        self._fix, self._site, self._checklist = fix, site, checklist
        inserter = FEATURES[type(site)].inserter
        if inserter is None:
            raise UnfixableError(NOT_DERIVED)
        real = set(checklist.by_name) - checklist.markers - checklist.nulls
        if unread := sorted(real.intersection(site.mentioned)):
            raise UnfixableError(f"it deals with {unread[0]} in a way that was not understood")
        fallback = site.traits().fallback.entry
        if fallback and fallback.span and fix.source.outline.preprocessor_lines_in(*fallback.span):
            raise UnfixableError("what becomes of a gap depends on an #if")
        self._needs_values = inserter.needs_values
        self._pattern = Pattern(site, inserter, fix.source, real)
        if any(_RAW_STRING.search(fix.text, one.start, one.end) for one in self._pattern.examples):
            raise UnfixableError("its entries hold raw strings")
        width = line_width(workspace.project.tree, fix.path, fix.text)
        self._layout = Layout(site, fix.source, self._pattern, width)

    def insertions(self, names: Sequence[str]) -> Iterator[Insertion]:
        return self._layout.insertions(names)

    def addition(self, name: str) -> Addition:
        member = self._checklist.by_name[name]
        if self._needs_values and member.value is None:
            raise UnfixableError("its value is not known, and may be that of another member")
        if not set(member.conditions) <= set(self._site.conditions):
            when = all_of(member.conditions)
            raise UnfixableError(f"the member exists only under an #if, when {when}")
        if not self._conditional_words.isdisjoint((name, "default")):
            raise UnfixableError("code under an #if may deal with it")
        entry = self._pattern.write(name, self._pattern.examples[0])
        if self._is_commented_out(name, entry):
            raise UnfixableError("its entry stands commented out")
        if when := self._circumstances.get(name, ""):
            raise UnfixableError(f"it is a gap only when {when}")
        return Addition("entry", name, self._site.name)

    @cached_property
    def _conditional_words(self) -> set[str]:
        """The words under an #if other than the site's, in its declaration or a list's file."""
        source = self._fix.source
        start = source.offset_of(self._site.location)
        home, around = source.branch_at(start), source.declaration_at(start)
        first = source.outline.first_offset(around)
        span = (0, len(source.code)) if isinstance(self._site, MemberList) else (first, around.end)
        lines = source.outline.preprocessor_lines_in(*span)
        return {
            word
            for one, following in pairwise(lines)
            if (branch := source.branch_at(one.end)).line and not branch.is_disabled
            if branch not in home.nesting()
            for word in IDENTIFIER.findall(source.outline.bare, one.end, following.start)
        }

    def _is_commented_out(self, name: str, entry: str) -> bool:
        """Whether the site's text has the entry up to its name, which can only be in a comment."""
        tokens = [token.text for token in lex(entry)]
        other = [token.text for token in self._pattern.examples[0].tokens]
        varying = [at for at, token in enumerate(tokens) if token != other[at]]
        last = next((at for at in varying if tokens[at] == name), varying[0])
        written = r"[\s/*]*".join(map(re.escape, tokens[: last + 1])) + r"(?!\w)"
        return bool(re.search(written, self._text_of_site))

    @cached_property
    def _text_of_site(self) -> str:
        """Up to the first code after its last entry."""
        source = self._fix.source
        end = max(entry.span[1] for entry in self._site.entries if entry.span)
        trailing = _NO_CODE.match(source.code, end)
        start = source.lines.starts[self._site.location.line - 1]
        return self._fix.text[start : trailing.end() if trailing else end]
