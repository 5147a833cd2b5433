"""The files that use a name, by their text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from enumlint.project.graph import Project
from enumlint.project.tree import HEADER_SUFFIXES
from enumlint.syntax.definitions import definitions_in
from enumlint.syntax.encoding import encode
from enumlint.syntax.lexer import split_words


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
                derived = {
                    each.name
                    for each in project.texts.source(user).derived(definitions_in)
                    if not fresh.isdisjoint(split_words(each.text))
                }
                queue.append((user, derived - used[user]))
    return dict(used)


def _direct_users(project: Project, home: str, names: set[str]) -> Iterator[tuple[str, set[str]]]:
    if not names:
        return
    seeing = project.files_that_see(home)
    macros = names & project.texts.source(home).macros.keys()
    # A header may use a macro without including it, and leave that to its includers.
    beside = project.included_by(seeing) - seeing if macros else set()
    for paths, own in ((seeing, names), (beside, macros)):
        wanted = {encode(name): name for name in own}
        for path in sorted(paths):
            if found := project.texts.words_among(path, wanted.keys()):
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
