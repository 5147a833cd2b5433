"""The members that a site's construct deals with outside its entries. They are no gaps."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from operator import attrgetter

from enumlint.model import vocabulary
from enumlint.model.enums import Enum
from enumlint.model.groups import grouped
from enumlint.model.names import Affixes, squash, words
from enumlint.model.vocabulary import is_refusal
from enumlint.reading.listing import Candidate
from enumlint.syntax.arithmetic import number_in
from enumlint.syntax.declarations import initialiser_of
from enumlint.syntax.expressions import (
    condition_of,
    core,
    final_jump,
    statement_at,
    statement_end,
    statements,
    strings_in,
)
from enumlint.syntax.mentions import Mention, Role, mentions_in
from enumlint.syntax.tokens import Stream

_MOST_USERS = 20


class Surroundings:
    def __init__(self, candidate: Candidate, enum: Enum, handled: Collection[str]) -> None:
        self.stream = candidate.stream
        self.members = enum.members
        self.function = candidate.stream.body_around(candidate.listing.extent.start)
        self._candidate = candidate
        self._handled = handled
        self.mentioned: set[str] = set()
        self.kept_out: set[str] = set()  # these never reach the site
        keys = [name for row in candidate.listing.rows for name in row.names or [row.key]]
        self._qualifiers = {key.split("::")[-2] for key in keys if "::" in key}
        self._qualifiers.update(enum.name.split("::"))
        if not enum.is_scoped or any("::" not in key for key in keys):
            self._qualifiers.add("")

    def mentions(self, span: range, stream: Stream | None = None) -> list[Mention]:
        """Without the namesakes in other enums."""
        found = mentions_in(stream or self.stream, span, self.members)
        return [each for each in found if each.qualifier in self._qualifiers]

    def note_mentions(self, spans: Iterable[range], role: Role | None = None) -> None:
        found = (each for span in spans for each in self.mentions(span))
        self.mentioned.update(each.name for each in found if role in (None, each.role))

    def note_unread(self, spans: Sequence[range]) -> None:
        """Any member that they name, or that a string in them spells."""
        self.note_mentions(spans)
        for span in spans:
            for text in strings_in(self.stream, span):
                self.mentioned.update(self.spelled_by(text))

    def note_named_rows(self, rows: Sequence[range]) -> None:
        """A row that is a constant or a call may hold any member that its declaration names."""
        stream = self.stream
        for row in rows:
            last = stream.after_name(row.start) - 1
            if last >= row.start and (name := stream.text[last]) not in self.members:
                self.note_initialiser(name)
                if (first := stream.find(name)[0]) < last and stream.is_declared_at(first):
                    self.note_mentions([statement_at(stream, first)])
                self.mentioned.update(*map(self.spelled_by, words(name)))

    def spelled_by(self, text: str) -> list[str]:
        return self._by_spelling.get(squash(text), [])

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        bare = Affixes.shared_by(self.members).bare
        return grouped((form, name) for name in self.members for form in (squash(name), bare(name)))

    def outside(self, spans: Iterable[range], whole: range | None = None) -> list[range]:
        """The rest of the function, or of `whole`."""
        whole = self.function if whole is None else whole
        rest, start = [], whole.start
        for span in sorted(spans, key=attrgetter("start")):
            rest.append(range(start, min(span.start, whole.stop)))
            start = max(start, span.stop)
        return [span for span in (*rest, range(start, whole.stop)) if span]

    def variables_of(self, subject: range) -> set[str]:
        """The variable that an expression starts with, and the one that this is a copy of."""
        variable = self._first_variable(subject)
        source = initialiser_of(self.stream, variable, subject.start) if variable else range(0)
        return {variable, self._first_variable(source)} - {""}

    def _first_variable(self, span: range) -> str:
        bare = self.stream.texts(core(self.stream, span))
        return next((word for word in bare if word.isidentifier() and word != "this"), "")

    def note_tests(self, spans: list[range], subject: range | None) -> None:
        """The members that tests in `spans` set apart. Without a `subject`, any test counts."""
        tests = [each for span in spans for each in self.mentions(span) if each.operand]
        if subject is not None and tests:
            variables = self.variables_of(subject)
            tests = [each for each in tests if variables & self.variables_of(each.operand)]
        compared = [each for each in tests if each.role == "compared"]
        site = self._candidate.listing.extent.start
        diverted = {each.name for each in compared if _diverts(self.stream, each.at, site)}
        if diverted and diverted == set(self._handled):
            self.kept_out.update(self.members)  # the test lets through only those that have entries
        self.mentioned |= diverted
        # Many tests that let the value pass are other work, and no exceptions to this site.
        others = {each.name for each in compared} - diverted - set(self._handled)
        if len(others) < len(self._handled):
            self.mentioned |= others
        for test in tests:
            if test.role == "ordered":
                self.kept_out.update(self._beyond(test))

    def note_numbers(self, subject: range) -> None:
        """The members that `if (!subject)` and `if (subject == 2)` test for, by their values."""
        stream = self.stream
        own, values = stream.spell(core(stream, subject)), set[int | None]()
        for keyword in stream.find_in("if", self.function):
            opener = condition_of(stream, keyword)
            test = stream.inside(opener) if stream.text[opener] == "(" else range(0)
            sides = [stream.spell(core(stream, each)) for each in stream.split(test, "==")]
            if stream.text[test.start] == "!" and stream.spell(core(stream, test[1:])) == own:
                values.add(0)
            elif own in sides:
                values.update(map(number_in, sides))
        values.discard(None)
        self.mentioned.update(name for name, each in self.members.items() if each.value in values)

    def note_additions(self, name: str) -> None:
        """The members that statements in its file add to the container `name`."""
        for stream in (self.stream, *self._other_users(name)):
            for at in stream.find(name):
                if stream.text[at + 1] in ("[", ".", "->") and may_add(stream, at):
                    added = self.mentions(statement_at(stream, at), stream)
                    self.mentioned.update(each.name for each in added)

    def note_initialiser(self, name: str) -> None:
        """The members that the container `name` starts with, if it is declared outside."""
        self.mentioned.update(*self._in_declarations_of(name))

    def _in_declarations_of(self, name: str) -> Iterator[set[str]]:
        """The members that each of them names."""
        for stream in self._candidate.unit.declarations_of(name):
            yield {each.name for each in self.mentions(stream.whole, stream)}

    def note_lookups(self, name: str) -> None:
        """The members that other functions deal with before they read `name`."""
        for stream in self._other_users(name):
            for at in stream.find(name):
                tests = (each for each in self.mentions(range(at), stream) if each.operator == "==")
                self.mentioned.update(each.name for each in tests if _leaves(stream, each.at, at))

    def _other_users(self, name: str) -> Iterator[Stream]:
        source = self._candidate.unit.target
        for declaration in () if self.function else source.users_of(name)[:_MOST_USERS]:
            if declaration != self._candidate.declaration:
                yield source.stream_of(declaration)

    def _beyond(self, test: Mention) -> list[str]:
        """The members on the side of a bound where the site has no entries."""
        ranks = {each.name: (each.value or 0, at) for at, each in enumerate(self.members.values())}
        low = [name for name in ranks if ranks[name] < ranks[test.name]]
        low += [test.name] if test.operator in ("<=", ">") else []
        if set(self._handled) <= set(low):
            return [name for name in ranks if name not in low]
        return low if set(low).isdisjoint(self._handled) else []

    def note_helpers(self, subject: range) -> None:
        """The members that `if (is_special(subject)) return ...` before the site lists."""
        stream, text = self.stream, self.stream.text
        before = range(self.function.start, self._candidate.listing.extent.start)
        for keyword in stream.find_in("if", before):
            callee = stream.after_name(keyword + 2) - 1
            if text[callee + 1] != "(":
                continue
            arm = statement_at(stream, stream.after(keyword + 1))
            is_whole_test = stream.after(callee + 1) == arm.start - 1
            if not is_whole_test or not final_jump(stream, statements(stream, arm)):
                continue
            if self.variables_of(stream.inside(callee + 1)) & self.variables_of(subject):
                self.kept_out.update(*self._in_declarations_of(text[callee]))

    def note_delegate(self, fallback: range, subject: range) -> None:
        """The members that `default: return other(subject);` deals with, if they are all others."""
        stream = self.stream
        for opener in stream.find_in("(", fallback)[:1]:
            is_given_it = self.variables_of(subject) & set(stream.texts(stream.inside(opener)))
            if is_given_it and stream.text[stream.after(opener)] == ";":
                for names in self._in_declarations_of(stream.text[opener - 1]):
                    self.kept_out |= names if names.isdisjoint(self._handled) else set()


def may_add(stream: Stream, container: int) -> bool:
    """Whether the container at that token starts a statement, is assigned to, or is filled."""
    text = stream.text
    is_assigned = text[container + 1] == "[" and text[stream.after(container + 1)] == "="
    is_filled = not vocabulary.FILLS.isdisjoint(text[container + 2].split("_"))
    return is_assigned or is_filled or container == stream.statement_start(container)


def _diverts(stream: Stream, test: int, site: int) -> bool:
    """Whether the test at that token decides if the site is reached."""
    for opener in _parentheses_around(stream, test) if test < site else ():
        if stream.text[opener - 1] == "if":
            return site < statement_end(stream, opener - 1) or _leaves(stream, test, site)
        if is_refusal(stream.text[opener - 1]):
            return True
    return False


def _leaves(stream: Stream, test: int, site: int) -> bool:
    """Whether it is the test of an `if` that jumps away before the site."""
    for opener in _parentheses_around(stream, test):
        if stream.text[opener - 1] == "if":
            arm = statement_at(stream, stream.after(opener))
            return site not in arm and bool(final_jump(stream, statements(stream, arm)))
    return False


def _parentheses_around(stream: Stream, index: int) -> Iterator[int]:
    return takewhile(lambda opener: stream.text[opener] == "(", stream.enclosing(index))
