"""New entries for a C or C++ site: whether they follow from the others, and where they go."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import PurePosixPath

from enumlint.fix.change import Draft, FileFix, Insertion, UnfixableError
from enumlint.fix.pattern import NOT_DERIVED, Example, Pattern
from enumlint.model.findings import Finding
from enumlint.model.sites import MemberList, Site
from enumlint.project.tree import Tree
from enumlint.registry import FEATURES
from enumlint.rules.situation import Checklist
from enumlint.syntax.lexer import FOLD, IDENTIFIER, lex
from enumlint.syntax.preprocessor import all_of
from enumlint.syntax.source import Source
from enumlint.workspace.tasks import Addition
from enumlint.workspace.workspace import Workspace

_RAW_STRING = re.compile(r'\b(?:u8|[uUL])?R"')
_NO_CODE = re.compile(r"(?:[\s,;]|#\s*if\s+0\b[^#]*#\s*endif)*+")
_STYLE_FILES = (".clang-format", "_clang-format")
_COLUMN_LIMIT = re.compile(rb"^\s*ColumnLimit\s*:\s*['\"]?(\d{1,6})", re.MULTILINE)
_BASE_STYLE = re.compile(rb"^\s*BasedOnStyle\s*:\s*['\"]?(\w+)", re.MULTILINE)
_LIMITS_OF_STYLES = {b"microsoft": 120, b"gnu": 79, b"webkit": 0}
_USUAL_LIMIT = 80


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
        real = set(checklist.by_name) - checklist.sentinels
        if unread := sorted(real.intersection(site.mentioned)):
            raise UnfixableError(f"it deals with {unread[0]} in a way that was not understood")
        fallback = site.traits().fallback.entry
        if fallback and fallback.span and fix.source.outline.preprocessor_lines_in(*fallback.span):
            raise UnfixableError("what becomes of a gap depends on an #if")
        self._needs_values = inserter.needs_values
        self._pattern = Pattern(site, inserter, fix, real)
        if any(_RAW_STRING.search(fix.text, one.start, one.end) for one in self._pattern.examples):
            raise UnfixableError("its entries hold raw strings")
        width = _column_limit(workspace.project.tree, fix.path) or _longest_line(fix.text)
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


class Layout:
    def __init__(self, site: Site, source: Source, pattern: Pattern, width: int) -> None:
        assert site.enum
        self._site, self._code, self._pattern = site, source.code, pattern
        self._width = width
        self._order = site.enum.places
        start = source.lines.starts[site.location.line - 1]
        # Beside an entry under #if, the new one would be conditional too.
        in_one_branch = source.conditionals.in_one_branch
        self._anchors = [each for each in pattern.examples if in_one_branch(start, each.start)]
        if not self._anchors:
            raise UnfixableError("all its entries are under #if")
        self._separator = self._usual_separator()

    def insertions(self, names: Sequence[str]) -> Iterator[Insertion]:
        """In the enum's order where the site keeps it, else at the end."""
        order = self._order
        ranks = [order[anchor.name] for anchor in self._anchors]
        keeps_order = sum(a < b for a, b in pairwise(ranks)) >= 0.7 * (len(ranks) - 1)
        can_lead = self._pattern.inserter.can_precede(self._site, self._anchors[0].start)
        after: dict[int, list[str]] = defaultdict(list)
        for name in sorted(names, key=order.__getitem__):
            earlier = [(rank, at) for at, rank in enumerate(ranks) if rank < order[name]]
            index = max(earlier, default=(0, -1))[1] if keeps_order else len(ranks) - 1
            after[index if index >= 0 or can_lead else 0].append(name)
        added: Counter[int] = Counter()  # to each line, by its start
        for index, group in after.items():
            anchor = self._anchors[max(index, 0)]
            entries = [self._pattern.write(name, anchor) for name in group]
            if self._would_stretch(anchor, entries, added):
                yield self._on_own_lines(anchor, entries, leads=index < 0)
            elif index < 0:
                yield Insertion(anchor.start, "".join(e + self._separator for e in entries))
            else:
                yield from self._following(anchor, entries)

    def _line_around(self, offset: int) -> tuple[int, str]:
        start, end = self._code.rfind("\n", 0, offset) + 1, self._code.find("\n", offset)
        return start, self._code[start : end if end >= 0 else None].rstrip()

    def _would_stretch(self, anchor: Example, entries: list[str], added: Counter[int]) -> bool:
        """Whether entries that share a line would take it past the file's width."""
        start, line = self._line_around(anchor.end)
        if "\n" in self._separator and not line[anchor.end - start :].strip(" \t,;"):
            return False
        mark = self._separator.replace("\n", " ").strip()
        added[start] += sum(len(mark + entry) + 1 for entry in entries)
        return len(line.expandtabs()) + added[start] > self._width

    def _on_own_lines(self, anchor: Example, entries: list[str], leads: bool) -> Insertion:
        """Breaks the anchor's line, so that the order is kept and nothing grows."""
        start, line = self._line_around(anchor.start if leads else anchor.end)
        indent = line[: len(line) - len(line.lstrip())]
        if not any(each.start == start + len(indent) for each in self._anchors):
            indent += "    "  # the line begins with the site's head
        mark = self._separator.strip()
        glued, spaced = (mark, "") if mark[:1] in ",;" else ("", f"{mark} ")
        line_break = f"{glued}\n{indent}{spaced}"
        if leads:
            return Insertion(anchor.start, "".join(entry + line_break for entry in entries))
        text = "".join(line_break + entry for entry in entries)
        rest = line[anchor.end - start :]
        fits = len((indent + spaced + entries[-1] + rest).expandtabs()) <= self._width
        if fits or not rest.startswith(f"{glued} "):
            return Insertion(anchor.end, text)
        # The rest of the line follows on a new one, where its leading space ends the indent.
        text = f"{text.removeprefix(glued)}{glued}\n{indent.removesuffix(' ')}"
        return Insertion(anchor.end + len(glued), text)

    def _following(self, anchor: Example, entries: list[str]) -> Iterator[Insertion]:
        """A comment at the end of the anchor's line stays with the anchor."""
        tail, newline, head = self._separator.partition("\n")
        line_end = re.compile(r"\r?\n|$").search(self._code, anchor.end)
        assert line_end
        rest = self._code[anchor.end : line_end.start()].strip(" \t")
        if newline and rest == tail:
            yield Insertion(line_end.start(), "".join(f"\n{head}{each}{tail}" for each in entries))
        elif newline and not rest:
            yield Insertion(anchor.end, tail)
            yield Insertion(line_end.start(), "\n" + head + self._separator.join(entries))
        else:
            yield Insertion(anchor.end, "".join(self._separator + entry for entry in entries))

    def _usual_separator(self) -> str:
        spans = sorted(entry.span for entry in self._site.entries if entry.span)
        gaps = ((end, start) for (_, end), (start, _) in pairwise(spans) if end <= start)
        between = (self._code[end:start] for end, start in gaps)
        inserter = self._pattern.inserter
        seen = Counter(_tidied(text) for text in between if re.fullmatch(inserter.separator, text))
        if seen:
            return seen.most_common(1)[0][0]
        first = self._anchors[0]
        indent = self._code[self._code.rfind("\n", 0, first.start) + 1 : first.start]
        space = inserter.space if indent.strip() else "\n" + indent
        return inserter.punctuation + space


def _tidied(separator: str) -> str:
    """With one line break at most, and without the blanks that stand for comments."""
    lines = separator.replace(FOLD, "\n").split("\n")
    if len(lines) == 1:
        return separator
    return "".join(line.strip() for line in lines[:-1]) + "\n" + lines[-1]


@lru_cache(maxsize=1)
def _longest_line(text: str) -> int:
    return max(_USUAL_LIMIT, *(len(line.expandtabs()) for line in text.splitlines()))


def _column_limit(tree: Tree, path: str) -> int:
    """That of the nearest .clang-format; zero without one."""
    names = (str(folder / each) for folder in PurePosixPath(path).parents for each in _STYLE_FILES)
    for style in map(tree.peek, filter(None, map(tree.find, names))):
        if limit := _COLUMN_LIMIT.search(style):
            return int(limit[1])
        base = match[1].lower() if (match := _BASE_STYLE.search(style)) else b""
        if base != b"inheritparentconfig":
            return _LIMITS_OF_STYLES.get(base, _USUAL_LIMIT)
    return 0
