"""A run of `if`s that turns names into values or back, or dispatches on a value."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

from msgspec.structs import asdict, replace

from enumlint.model.names import NAME_TABLE_ECHO, echo_share
from enumlint.model.sites import Chain, Site
from enumlint.reading.feature import Inserter, Shape, Template
from enumlint.reading.listing import Candidate, Listing
from enumlint.reading.resolution import Answered, KeyedListing
from enumlint.reading.rows import Row, outcome, with_names_chosen
from enumlint.reading.surroundings import Surroundings
from enumlint.semantics.unit import Unit
from enumlint.syntax import expressions
from enumlint.syntax.declarations import function_name
from enumlint.syntax.lexer import CHARACTER, split_words
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source
from enumlint.syntax.tokens import ARGUMENTS, Stream

_FEWEST_NAMED, _FEWEST_DISPATCHED = 2, 3
_FEWEST_LINKS = 2
_TEST = re.compile(rf"if\s*(?:constexpr\s*)?({ARGUMENTS}|\([^;{{}}]*)")
_CHARACTER = re.compile(CHARACTER)
_NO_NAME = re.compile(r"[\s(]*(?:-?\d\w*|nullptr|NULL|true|false)[\s)]*")
_OR = re.compile(r"\|\||\bor\b")
_YIELDS_A_STRING = re.compile(r'==[^;{}]*+\{?[^;{}"]*+(?:;\s*return[^;{}"]*+)?"|==[^;{}"]*"')
_MACRO_TESTS_A_NAME = re.compile(
    r"\bif\s*\((?=[^;{}]*(?:==|cmp|compare|[eE]qual))"
    r"(?:[^;{}]*#[^;]*(?:\breturn\b|[^=!<>]=[^=])|[^;]*(?:\breturn|=)\s*#)"
)
_MACRO_IS_A_LINK = re.compile(
    r"\s*(?:do\s*\{\s*|else\s+)?if\s*\((?![^;{}]*(?:NULL|nullptr))[^;{}]*(?:==|cmp|compare|[eE]qual)"
    r"[^;{}]*\)[\s{]*(?:return\b|[\w*.>-]+\s*=)\s*\(?[A-Za-z_][\w:]*\)?\s*(?:;|$)"
)
_BETWEEN_LINKS = frozenset({"else", ";", "do", "while", "0", *"{}()"})


class Subject(NamedTuple):
    """What the tests of one chain have in common."""

    spelling: str
    is_parser: bool = False


class ChainListing(KeyedListing, kw_only=True):
    site_type: type[Chain] = Chain
    is_parser: bool
    is_dispatch: bool = False
    is_inline: bool = False
    tested: range = range(0)  # the subject, in the first test

    is_open_at_end: ClassVar[bool] = True

    def may_be_reported(self) -> bool:
        return not self.is_dispatch and super().may_be_reported()

    def look_around(self, around: Surroundings) -> None:
        stream, rows = around.stream, [row.extent for row in self.rows]
        if self.is_parser:
            # A parser may make a member anywhere. One that assigns is only a part of its function.
            block = next((at for at in stream.enclosing(self.first) if at in stream.blocks), -1)
            whole = stream.inside(block) if self.is_inline and block >= 0 else around.function
            around.note_mentions(around.outside(rows, whole), "value")
            around.note_unread(around.outside(rows, self.extent))
        elif not self.is_dispatch:
            around.note_tests(around.outside(rows), self.tested)
            around.note_mentions(around.outside(rows), "label")
            around.note_numbers(self.tested)

    def site(self, candidate: Candidate, site: Site, answered: Answered) -> Chain:
        return self.site_type(
            **asdict(site),
            fallback=self.resolved_fallback(candidate, site, answered),
            share_of_function=candidate.share_of_function(),
            is_parser=self.is_parser,
            is_dispatch=self.is_dispatch,
            is_inline=self.is_inline,
        )


class Link(NamedTuple):
    subject: Subject
    tested: range
    row: Row


def links_in(stream: Stream, condition: range, read_arm: Callable[[], Row]) -> Iterator[Link]:
    """One for each alternative that compares something with a string or a name."""
    condition = expressions.core(stream, condition)
    tokens = stream.texts(condition)
    if '"' not in "".join(tokens) and ("&&" in tokens or "and" in tokens or "==" not in tokens):
        return
    for alternative in stream.split(condition, "||"):
        test = expressions.core(stream, alternative)
        if (text := expressions.only_string(stream, test)) is not None:
            if (arm := read_arm()).key:
                test = next(
                    part
                    for part in stream.split(test, "&&")
                    if expressions.strings_in(stream, part)
                )
                variable = next(iter(expressions.names_in(stream, test)), "")
                yield Link(Subject(variable, True), test, parser_row(arm, arm.key, text))
        elif len(sides := stream.split(test, "==")) == 2:
            subject, member = sides[::-1] if _is_reversed(stream, *sides) else sides
            if key := expressions.name_in(stream, member):
                yield Link(Subject(stream.spell(subject)), subject, replace(read_arm(), key=key))


def parser_row(arm: Row, key: str, text: str) -> Row:
    return Row(arm.extent, key, text, f'"{text}"', jump=arm.jump)


def _is_reversed(stream: Stream, left_side: range, right_side: range) -> bool:
    left, right = expressions.name_in(stream, left_side), expressions.name_in(stream, right_side)
    if not right or ("::" in left and "::" not in right):
        return True
    return expressions.looks_constant(left) and not expressions.looks_constant(right)


def is_named(subject: Subject, rows: list[Row]) -> bool:
    return (
        subject.is_parser
        or sum(bool(row.text and row.result) for row in rows) * 2 > len(rows)
        or (echo_share([(row.word, row.text) for row in rows]) >= NAME_TABLE_ECHO)
    )


def is_long_enough(subject: Subject, rows: list[Row]) -> bool:
    length = min(len({row.key for row in rows}), len({row.extent for row in rows}))
    if is_named(subject, rows):
        return length >= _FEWEST_NAMED
    return length >= _FEWEST_DISPATCHED and all(expressions.looks_constant(row.key) for row in rows)


def objection_to_odd_tests(site: Chain, template: Template) -> str:
    """Tests are tried in order, so a new one could take what an odd one now gets."""
    return "some of its tests are unlike the others" if template.odd_count else ""


def _with_parts_in_macros(unit: Unit) -> list[Declaration]:
    """Those that are worth expanding, for a chain of `if`s or of `?:`."""
    source, macros = unit.target, unit.macros
    names = {name for name in source.words & macros.keys() if macros[name].is_string_or_comparison}
    if not names:
        return []
    return [each for each in source.outline.declarations if _may_be_a_chain(source, each, names)]


def _may_be_a_chain(source: Source, declaration: Declaration, names: set[str]) -> bool:
    code = source.text_of(declaration)
    has_tests = max(code.count("if"), code.count("?")) >= _FEWEST_LINKS
    if not has_tests or sum(map(names.__contains__, split_words(code))) < _FEWEST_LINKS:
        return False
    stream = source.stream_of(declaration)
    uses = (at for name in stream.places.keys() & names for at in stream.find(name))
    links = min(len(stream.find("if")), sum(_is_tested_or_yielded(stream, at) for at in uses))
    return max(links, len(stream.find("?"))) >= _FEWEST_LINKS


def _is_tested_or_yielded(stream: Stream, at: int) -> bool:
    text = stream.text
    return text[at - 1] in ("return", "=") or any(
        text[opener - 1 : opener + 1] == ["if", "("] for opener in stream.enclosing(at)
    )


def _find(stream: Stream) -> Iterator[Listing]:
    if len(stream.find("if")) < 2:
        return
    chains: dict[tuple[int, Subject], list[list[Link]]] = defaultdict(list)
    for keyword in stream.find("if"):
        for link in _links(stream, keyword):
            runs = chains[_block_of(stream, keyword), link.subject]
            if not runs or not _continues(stream, runs[-1], link):
                runs.append([])
            runs[-1].append(link)
    for (_, subject), runs in chains.items():
        for run in runs:
            rows = with_names_chosen([link.row for link in run])
            if not is_long_enough(subject, rows):
                continue
            # A dispatch that one macro holds whole is a part of its workings, such as a type check.
            first, last = (stream.tokens[rows[at].extent.start] for at in (0, -1))
            if is_named(subject, rows) or first.end != last.end:
                yield _listing(stream, run[0], rows)


def _links(stream: Stream, keyword: int) -> Iterator[Link]:
    opener = expressions.condition_of(stream, keyword)
    if stream.text[opener] != "(":
        return

    def read_arm() -> Row:
        body = expressions.statement_at(stream, stream.after(opener))
        return replace(outcome(stream, body), extent=range(keyword, body.stop))

    yield from links_in(stream, stream.inside(opener), read_arm)


def _block_of(stream: Stream, keyword: int) -> int:
    """`do { if ... } while (0)` and `else { if ... }` do not end a chain."""
    text = stream.text
    for at in stream.enclosing(keyword):
        is_else_if = text[at - 1] == "else" and at + 1 == keyword
        if text[at - 1] != "do" and not is_else_if:
            return at
        keyword = stream.statement_start(at - 1) if is_else_if else keyword
    return -1


def _continues(stream: Stream, run: list[Link], link: Link) -> bool:
    """A chain of names may do other things between its tests; a dispatch runs unbroken."""
    previous, row = run[-1].row, link.row
    between = range(previous.extent.stop, row.extent.start)
    if link.subject.is_parser or _BETWEEN_LINKS.issuperset(stream.texts(between)):
        return True
    has_names = previous.result and previous.text and row.text
    return bool(has_names) and all(each.row.key != row.key for each in run)


def _listing(stream: Stream, link: Link, rows: list[Row]) -> Listing:
    first, end = rows[0].extent.start, _end_of_chain(stream, rows[-1].extent.stop)
    fallback, returns = None, "return" in stream.texts(rows[-1].extent)
    # After arms that return, whatever follows is the fallback.
    if stream.text[end] == "else" or returns:
        fallback = outcome(
            stream, expressions.statement_at(stream, end + (stream.text[end] == "else"))
        )
    is_parser = link.subject.is_parser
    return ChainListing(
        name=function_name(stream, first),
        head_last=stream.after(expressions.condition_of(stream, first)) - 1,
        extent=range(first, end),
        rows=rows,
        fallback=fallback if is_parser or not fallback else replace(fallback, key=""),
        tested=link.tested,
        is_inline=not returns,
        is_parser=is_parser,
        is_dispatch=not is_named(link.subject, rows),
    )


def _end_of_chain(stream: Stream, end: int) -> int:
    """Past the `else if`s after its last link."""
    while True:
        if stream.text[end] == ";":
            end += 1
        elif stream.text[end : end + 3] == ["else", "if", "("]:
            end = expressions.statement_end(stream, stream.after(end + 2))
        else:
            return end


def _trigger(code: str) -> bool:
    tests = _tests_in(code)
    return sum('"' in each for each in tests) >= _FEWEST_NAMED or _compares_repeatedly(code, tests)


def _macro_trigger(body: str) -> bool:
    if _MACRO_IS_A_LINK.match(body):
        return True
    may_name = '"' in body or "#" in body
    return may_name and (
        bool(_MACRO_TESTS_A_NAME.search(body)) or _compares_repeatedly(body, _tests_in(body))
    )


def _tests_in(code: str) -> list[str]:
    return _TEST.findall(_CHARACTER.sub("0", code))


def _compares_repeatedly(code: str, tests: list[str]) -> bool:
    """Whether one operand meets several others, as the subject of an if-chain does."""
    met = defaultdict(set)
    for test in (each for each in tests if "==" in each and ("&&" not in each or '"' in each)):
        for part in (each for each in _OR.split(test) if "==" in each):
            (left, _, member), (other, _, right) = part.rpartition("=="), part.partition("==")
            if not _NO_NAME.fullmatch(right) and not _NO_NAME.fullmatch(left):
                met[*split_words(left)].add(member)
                met[*split_words(right)].add(other)
    most = max(map(len, met.values()), default=0)
    is_named = most == _FEWEST_NAMED and len(_YIELDS_A_STRING.findall(code)) >= _FEWEST_NAMED
    return is_named or most >= _FEWEST_DISPATCHED


SHAPE = Shape(
    site_types=(Chain,),
    trigger=_trigger,
    macro_trigger=_macro_trigger,
    find=_find,
    declarations=_with_parts_in_macros,
    inserter=Inserter(separator=r"\s*(?:;|else)?\s*", objection=objection_to_odd_tests),
)
