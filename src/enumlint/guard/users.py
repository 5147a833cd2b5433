"""The files that use a macro, a constant or an alias, by their text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from enumlint.project.graph import Project
from enumlint.project.tree import HEADER_SUFFIXES
from enumlint.syntax.declarators import declared_names, head_of
from enumlint.syntax.lexer import IDENTIFIER, encode, split_words
from enumlint.syntax.preprocessor import conditions_of
from enumlint.syntax.source import Source

Conditions = dict[str, set[str]]  # for each header as it is written, what it is included under
_CONSTANT_OR_ALIAS = re.compile(
    r"\b(?:using|typedef|constexpr|consteval)\b|^[^(]*\bconst\b[^(]*=|\bnamespace\s+\w+\s*="
)


def users_of(project: Project, home: str, names: Iterable[str]) -> dict[str, set[str]]:
    """Those that use what `home` declares, each with the names that it does so by.

    Those may be other macros, constants and aliases that rest on it.
    """
    used: dict[str, set[str]] = defaultdict(set)
    queue = [(home, set(names))]
    for path, own in queue:
        for user, found in _direct_users(project, path, own):
            fresh = found - used[user]
            used[user] |= fresh
            if fresh and user in project.included_files:
                defined = project.text(user).source.derived(definitions_in)
                derived = {name for name, text in defined if fresh & set(split_words(text))}
                queue.append((user, derived - used[user]))
    return dict(used)


def _direct_users(project: Project, home: str, names: set[str]) -> Iterator[tuple[str, set[str]]]:
    if not names:
        return
    seeing = project.files_that_see(home)
    macros = names & project.text(home).source.macros.keys()
    # A header may use a macro without including it, and leave that to its includers.
    beside = project.included_by(seeing) - seeing if macros else set()
    for paths, own in ((seeing, names), (beside, macros)):
        wanted = {encode(name): name for name in own}
        for path in sorted(paths):
            if found := project.text(path).words_among(wanted.keys()):
                yield path, {wanted[word] for word in found}


def splicers_of(project: Project, names: Iterable[str]) -> set[str]:
    """The files that include one of these as a part of their own enum, table or function."""
    queue = list(names)
    found = set[str]()
    for name in queue:
        for includer in set(project.direct_includers(name)) - found:
            data = project.text_bytes(includer)
            is_late = 0 <= data.find(b"{") < data.rfind(encode(name.rpartition("/")[2]))
            if is_late or not name.endswith(HEADER_SUFFIXES):
                found.add(includer)
                queue.append(includer)
    return found


def definitions_in(source: Source) -> set[tuple[str, str]]:
    """The name and text of its macros, constants and aliases."""
    return {(name, _text(source, start, end)) for name, start, end in _spans(source)}


def enum_texts_in(source: Source) -> set[str]:
    outline = source.outline
    enums = (each for each in outline.declarations if each.is_enum)
    return {_text(source, outline.first_offset(each), each.end) for each in enums}


def includes_in(source: Source) -> Conditions:
    conditions = defaultdict(set)
    for offset, header in source.headers.items():
        conditions[header].add(_text(source, offset, offset))
    return conditions


def _spans(source: Source) -> Iterator[tuple[str, int, int]]:
    for line in source.preprocessor_lines:
        if line.keyword in ("define", "undef") and (macro := IDENTIFIER.match(line.argument)):
            yield macro[0], line.start, line.end
    outline = source.outline
    for each in outline.declarations:
        if not each.is_enum and _CONSTANT_OR_ALIAS.search(head := head_of(outline, each)):
            for name in declared_names(head):
                yield name, outline.first_offset(each), each.end


def _text(source: Source, start: int, end: int) -> str:
    """With the #if conditions around it, and without its indentation and blank lines."""
    branch = source.branch_at(start)
    conditions = ("0",) if branch.is_disabled else conditions_of(branch)
    lines = (" ".join(line.split()) for line in source.code[start:end].split("\n"))
    return "\n".join([*conditions, *filter(None, lines)])
