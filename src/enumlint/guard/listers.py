"""The files that may list an enum, by their text alone. One too many costs only time."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from enumlint.copies.names import stems_of
from enumlint.guard.tracing import AffectedEnum, splicers_of, users_of
from enumlint.model.limits import LimitError
from enumlint.model.names import Affixes, unqualified, words
from enumlint.project.graph import Project
from enumlint.project.tree import HEADER_SUFFIXES
from enumlint.syntax.lexer import decode, encode, squash_bytes, strip_comments
from enumlint.syntax.tokens import Stream

_MOST_SEARCHES = 60  # more would take longer than reading every file
_MOST_SAMPLED = 24
_SPELLED = 1 / 3  # of the members, in a copy or an array of names
_LONGEST_BODY = 20_000  # bytes of an initialiser whose slots are counted
_STRING = re.compile(rb'"[^"\n]*"')
_NUMBERED_CASE = re.compile(rb"case[\s(]+-?\d")
_INITIALISERS = [re.compile(each) for each in (rb"=\s*+\{", rb"\]\s*+\{", rb">\s*+[\w:]++\s*+\{")]
_HEAD_BACKWARDS = re.compile(rb"[^;{}]{0,200}")
_VARIABLE = re.compile(rb"\b(\w++)\s*+(?:[\[=]|$)")
_DECLARED_ARRAY = re.compile(rb"(?:extern|static)\s[^;{}()=\[]{0,200}?(\w++)\s*+(?:\[[^;=]*)?;")


def listers_of(project: Project, enums: Collection[AffectedEnum], paths: Iterable[str]) -> set[str]:
    """A file that cannot be read may list anything, and is kept so that the run says so."""
    if len(enums) > _MOST_SEARCHES:
        return set(paths)
    searches = [_Search(project, enum) for enum in enums]
    return {
        path
        for path in (paths if searches else ())
        if project.summary(path).problem or any(each.may_be_in(path) for each in searches)
    }


class _Search:
    def __init__(self, project: Project, enum: AffectedEnum) -> None:
        self._project, self._enum = project, enum
        self._seeing = project.files_that_see(enum.path)
        self._name = encode(unqualified(enum.name))
        self._members = set(map(encode, enum.members))
        self._long_members = {encode(name) for name in enum.members if len(words(name)) > 1}
        stems = sorted(set(stems_of(enum.members).values()))
        self._sample = list(map(encode, stems[:: 1 + len(stems) // _MOST_SAMPLED]))

    def may_be_in(self, path: str) -> bool:
        project = self._project
        if not self._members:
            return path in self._seeing
        data = project.text_bytes(path)
        if b"enumlint:" in data and self._name in data:  # as in `copy-of(Name)`
            return True
        if not project.tree.is_c(path):
            return self._is_copied_in(project.text(path).words)
        twins = (encode(f"{each.name} {each.members}") for each in project.summary(path).enums)
        return (
            any(self._is_copied_in(set(each.split())) for each in twins)
            or self._is_named_in(path, data)
            or self._has_indexed_array(path, data)
        )

    def _is_copied_in(self, names: set[bytes]) -> bool:
        """A copy's names may differ by case, prefix and suffix."""
        text = squash_bytes(b"\n%b\n" % b"\n".join(names))
        count = sum(b"\n" + stem in text or stem + b"\n" in text for stem in self._sample)
        has_name = self._name and squash_bytes(self._name) in text
        needed = 0 if has_name else _SPELLED * len(self._sample)
        return count >= max(2, needed) or len(self._long_members & names) > 1

    def _is_named_in(self, path: str, data: bytes) -> bool:
        if path in self._users:
            return True
        if path not in self._seeing:
            return self._is_named_unseen(path)
        strings = squash_bytes(b"".join(_STRING.findall(data)))
        return (
            self._has_pasted_member(path, data)
            or len(_NUMBERED_CASE.findall(data)) >= _SPELLED * len(self._members)
            or sum(stem in strings for stem in self._sample) >= max(2, _SPELLED * len(self._sample))
        )

    def _is_named_unseen(self, path: str) -> bool:
        """A file need not include the enum: its includer or the build may supply it."""
        project, data = self._project, self._project.text_bytes(path)
        is_part = path in self._beside and not path.endswith(HEADER_SUFFIXES)
        if self._enum.is_scoped and self._name not in data and not is_part:
            return False
        is_pasted = path in self._beside and self._has_pasted_member(path, data)
        return is_pasted or len(self._members & project.text(path).words) > 1

    @cached_property
    def _users(self) -> set[str]:
        """Those that name a member, or use a macro or a fragment that does."""
        project, members = self._project, self._enum.members
        parts = set(filter(self._is_named_unseen, self._beside - self._seeing))
        users = parts.union(*(users_of(project, one, members) for one in (self._enum.path, *parts)))
        return users | splicers_of(project, users)

    @cached_property
    def _beside(self) -> set[str]:
        """The files that are compiled together with the enum."""
        return self._project.included_by(self._seeing)

    def _has_pasted_member(self, path: str, data: bytes) -> bool:
        """A macro may make `OP_ADD` of `CASE(ADD)`."""
        parts = self._parts & self._project.text(path).words
        return any(re.search(rb"%b\s*[,)]" % re.escape(part), data) for part in parts)

    @cached_property
    def _parts(self) -> set[bytes]:
        """What is left of each member without its first word, or the words that all share."""
        members = self._enum.members
        prefix, suffix = Affixes.shared_by(members[:-1])
        starts = ["[^_]*_", *("_*".join(prefix[:count]) for count in range(len(prefix) + 1))]
        patterns = [re.compile(rf"{start}_*(.+?)(?:_*{'_*'.join(suffix)})?") for start in starts]
        matches = (each.fullmatch(name) for each in patterns for name in members)
        return {encode(each[1]) for each in matches if each} - self._members

    @cached_property
    def _indexed(self) -> set[bytes]:
        summaries = map(self._project.summary, self._seeing)
        return {encode(name) for each in summaries for name in each.subscripted.split()}

    @cached_property
    def _defined_apart(self) -> set[bytes]:
        """Those that a header declares with no initialiser: `extern`, or static in a class."""
        texts = map(self._project.text_bytes, self._beside & self._project.included_files)
        return self._indexed & {name for each in texts for name in _DECLARED_ARRAY.findall(each)}

    def _has_indexed_array(self, path: str, data: bytes) -> bool:
        """An array of numbers need not name the enum. Nor need its file, if another indexes it."""
        names = self._indexed if path in self._beside else self._defined_apart
        if names.isdisjoint(self._project.text(path).words):
            return False
        for match in (match for each in _INITIALISERS for match in each.finditer(data)):
            start = match.end()
            body = data[start : data.find(b"};", start)]
            if 2 * (body.count(b",") + 1) < len(self._members) - 1:
                continue
            before = data[max(0, start - 200) : start - 1]
            head = _HEAD_BACKWARDS.findall(before[::-1])[0][::-1]
            is_table = b'"' in body or b"const" in head or b"static" in head
            own = names.intersection(_VARIABLE.findall(head)) if is_table else ()
            is_indexed = any(self._may_be_index_of(name, path, data) for name in own)
            if is_indexed and self._may_lack_a_slot(body[:_LONGEST_BODY]):
                return True
        return False

    def _may_lack_a_slot(self, body: bytes) -> bool:
        """Designators name their members, and with far more slots than values none is missing."""
        code = strip_comments(decode(body))
        try:
            stream = Stream.of_code(code, 0, len(code))
        except LimitError:
            return True
        slots = stream.split(stream.whole)
        return not code.lstrip().startswith((".", "[")) and len(slots) <= 2 * self._enum.highest + 4

    def _may_be_index_of(self, array: bytes, path: str, data: bytes) -> bool:
        """One that only its own file indexes, by numbers alone, is other data."""
        if path in self._project.included_files or array in self._defined_apart:
            return True
        index = rb"%b\s*(?:\.at\(|\[(?![\d\s]*\]))" % re.escape(array)
        return bool(re.search(index, data))
