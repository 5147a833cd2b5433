"""Looks through every text file for the lists of the enums that changed."""

import re
from collections.abc import Collection, Iterable, Iterator

from enumlint.check.context import ProjectContext
from enumlint.copies.names import is_a_family
from enumlint.history.text_lists import TextSearch
from enumlint.intent.no_values import is_count
from enumlint.model import limits
from enumlint.model.changes import EnumChange, Suggestion
from enumlint.model.findings import Finding, Verdict
from enumlint.model.sites import Site
from enumlint.project.tree import HEADER_SUFFIXES, UNIT_SUFFIXES
from enumlint.syntax.encoding import decode, with_plain_breaks
from enumlint.syntax.lexer import only_strings, squash_bytes
from enumlint.workspace.workspace import Workspace

_CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change[-_]?logs?|changes|news|history|release[-_]?notes|whats[-_]?new)"
    r"(?:[-_./]|$)"
)
_BASELINE = re.compile(rb'\{\s*"version": \d+,\s*"enums": ')


def lists_in_text(
    workspace: Workspace,
    changes: Iterable[EnumChange],
    verdicts: list[Verdict],
    findings: list[Finding],
) -> Iterator[Suggestion]:
    """One for each file and event. In C and C++, only strings count."""
    searches = list(_searches(workspace, changes))
    reported = {each.site for each in findings if each.site}
    sites = {*reported, *(each.site for each in verdicts if each.site.gap_rule)}
    for path, data, squashed in _texts(workspace) if searches else ():
        if not (own := [each for each in searches if each.may_be_in(squashed)]):
            continue
        if workspace.scope.ownership.is_generated(path):
            continue
        text = with_plain_breaks(decode(data))
        text = only_strings(text) if path.endswith(UNIT_SUFFIXES + HEADER_SUFFIXES) else text
        for search in own:
            found = dict[bool, Suggestion]()
            for lines, each in sorted(search.suggestions(path, text), key=lambda one: one[0].start):
                # A site knows best whether it needs a new member.
                is_new = each.enumerators[0] in search.change.added
                if not _is_a_site(each, lines, sites if is_new else reported):
                    found.setdefault(is_new, each)
            yield from found.values()


def _searches(workspace: Workspace, changes: Iterable[EnumChange]) -> Iterator[TextSearch]:
    context, seen = ProjectContext(workspace), set()
    for change in changes:
        enum, earlier = change.enum, change.earlier
        if not earlier or change.is_empty or not earlier.real_values() or enum.identity in seen:
            continue
        if is_a_family(enum.name):
            continue
        checklist = context.policy.checklist(enum)
        assert checklist
        real = {each.name for each in checklist.required.values()}
        added = [
            name for name in change.added if name in real and not is_count(context, enum, name)
        ]
        if (added or change.gone()) and not context.policy.ignores(enum):
            seen.add(enum.identity)
            yield TextSearch(change, added)


def _texts(workspace: Workspace) -> Iterator[tuple[str, bytes, bytes]]:
    scope, tree = workspace.scope, workspace.project.tree
    texts, sources = workspace.project.texts, set(workspace.project.sources)
    for path in scope.included(
        sorted(tree.files, key=lambda name: (scope.ownership.is_test(name), name))
    ):
        workspace.stop_if_stale()
        if scope.ownership.is_vendored(path) or _CHANGELOG.search(path):
            continue
        data = tree.peek(path, limits.TEXT_BYTES)
        if b"\0" not in data and not _BASELINE.match(data):
            is_read = path in sources
            yield path, data, texts.squashed(path) if is_read and data else squash_bytes(data)


def _is_a_site(suggestion: Suggestion, lines: range, sites: Collection[Site]) -> bool:
    return any(
        entry.location.path == suggestion.location.path and entry.location.line in lines
        for site in sites
        if site.enum and site.enum.identity == suggestion.enum.identity
        for entry in site.entries
    )
