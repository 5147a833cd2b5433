"""`switch (subject) { case ...: }`"""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from enumlint.model.sites import Switch
from enumlint.model.vocabulary import is_refusal
from enumlint.reading.feature import Inserter, Shape, Template, matching
from enumlint.reading.rows import (
    Row,
    fallback_kind,
    outcome,
    with_names_chosen,
    without_shared_names,
)
from enumlint.shapes.switch.listing import SwitchListing
from enumlint.syntax.declarations import function_name
from enumlint.syntax.expressions import JUMPS, core, statement_at, statements
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream


def find_switches(stream: Stream) -> list[SwitchListing]:
    listings = [
        _read(stream, keyword, body)
        for keyword in stream.find("switch")
        if stream.text[keyword + 1] == "(" and stream.text[body := stream.after(keyword + 1)] == "{"
    ]
    by_subject: dict[str, list[SwitchListing]] = defaultdict(list)
    for listing in listings:
        listing.siblings = by_subject[stream.spell(core(stream, listing.condition))]
        listing.siblings.append(listing)
    return listings


def _read(stream: Stream, keyword: int, body: int) -> SwitchListing:
    close = min(stream.partner[body], len(stream) - 1)
    labels = list(_labels(stream, stream.inside(body)))
    condition = _condition(stream, stream.inside(keyword + 1))
    listing = SwitchListing(
        name=function_name(stream, keyword),
        head_last=body - 1,
        extent=range(keyword, close + 1),
        anchor=close,
        rows=[],
        condition=condition,
        subject=stream.spell(condition),
        unread=list(_unreachable(stream, range(body + 1, close), labels)),
    )
    words = (stream.text[step.start] for step in listing.unread)
    listing.unknown_macro = next(filter(looks_like_macro, words), "")
    _read_arms(stream, labels, listing)
    if listing.has_default and any(row.key[:1].isalpha() for row in listing.rows):
        listing.subject = ""  # its labels tell the enum, and its type decides nothing else
    default = listing.fallback
    if not default or (not default.result and default.jump in ("", "break")):
        around = _value_before(stream, listing) or _return_after(stream, listing)
        listing.fallback = around or default
        if default and listing.fallback and _does_work(stream, default):
            listing.fallback = replace(listing.fallback, extent=default.extent)
    return listing


def _does_work(stream: Stream, default: Row) -> bool:
    """It may never get as far as what follows the switch."""
    return "(" in stream.texts(default.extent) or fallback_kind(stream, default) == "refuses"


def _value_before(stream: Stream, listing: SwitchListing) -> Row | None:
    """Where the arms assign a variable, a gap leaves it with the value that it had."""
    arms = [row for row in listing.rows if row.result and not row.is_bare_label]
    if not arms or "=" not in stream.texts(arms[0].extent):
        return None
    variable = stream.text[stream.text.index("=", arms[0].extent.start) - 1]
    uses = stream.find_in(variable, range(stream.body_around(listing.first).start, listing.first))
    earlier = [at for at in uses if stream.text[at + 1] == "="]
    if not earlier:
        return None
    before = outcome(stream, statement_at(stream, earlier[-1]))
    return replace(before, key="") if before.result else None


def _return_after(stream: Stream, listing: SwitchListing) -> Row | None:
    """Or a refusal. It may follow the `if` that the switch ends."""
    start = listing.extent.stop
    while stream.text[start] == ";" or (stream.text[start] == "}" and _ends_an_if(stream, start)):
        start += 1
    after = statement_at(stream, start)
    if stream.text[start] != "return" and not any(map(is_refusal, stream.texts(after[:3]))):
        return None
    return replace(outcome(stream, after), key="")


def _ends_an_if(stream: Stream, closer: int) -> bool:
    opener = stream.partner.get(closer, 0)
    return stream.text[opener - 1] == "else" or stream.text[stream.before(opener) - 1] == "if"


def _read_arms(stream: Stream, labels: list[range], listing: SwitchListing) -> None:
    """From the last, since a bare label has the arm of the next."""
    rows, end, yielded = list[Row](), listing.anchor, Row(range(0))
    for label in reversed(labels):
        arm, extent, end = range(label.stop + 1, end), range(label.start, end), label.start
        if statements(stream, arm):
            yielded = outcome(stream, arm)
        else:
            yielded = replace(yielded, shares_arm=True, is_bare_label=True)
            if rows:
                rows[-1] = replace(rows[-1], shares_arm=True)
        if stream.text[label.start] == "default":
            listing.has_default, listing.fallback = True, replace(yielded, extent=extent, key="")
            yielded = replace(yielded, joins_default=True)
        elif ends := stream.split(label[1:], "..."):
            last_key = yielded.keyed(stream, ends[1]).key if len(ends) > 1 else ""
            rows.append(replace(yielded.keyed(stream, ends[0]), extent=extent, last_key=last_key))
    listing.rows = with_names_chosen(without_shared_names(rows[::-1]))


def _unreachable(stream: Stream, body: range, labels: list[range]) -> Iterator[range]:
    """Statements that nothing leads to. Any macro or call among them must make labels."""
    starts = [body.start, *(label.stop + 1 for label in labels)]
    stops = [*(label.start for label in labels), body.stop]
    for start, stop in zip(starts, stops, strict=True):
        is_dead = start == body.start
        for step in statements(stream, range(start, stop)):
            word, following = stream.text[step.start], stream.text[step.start + 1]
            may_be_a_macro = following == "(" or len(step) == 1 or looks_like_macro(following)
            if following == ":":
                is_dead = False  # a goto may lead here
            elif is_dead and word.isidentifier() and may_be_a_macro:
                yield step
            is_dead = is_dead or word in JUMPS


def _condition(stream: Stream, inside: range) -> range:
    """The subject, past any statement before it. A declaration stands for its variable."""
    parts = stream.split(inside, ";")
    if not parts:
        return inside
    sides = stream.split(parts[-1], "=")
    return sides[0][-1:] if len(sides) == 2 else parts[-1]


def _labels(stream: Stream, body: range) -> Iterator[range]:
    """Each label up to its colon. Those of a nested switch are its own."""
    index = body.start
    while index < body.stop:
        token = stream.text[index]
        if token == "switch":
            index = stream.after(stream.after(index + 1))
            continue
        if token == "case" or (token == "default" and stream.text[index + 1] == ":"):
            questions = 0
            for colon in stream.top_level(range(index, body.stop)):
                questions += {"?": 1, ":": -1}.get(stream.text[colon], 0)
                if questions < 0:
                    yield range(index, colon)
                    break
        index += 1


def _objection(site: Switch, template: Template) -> str:
    if any(entry.falls_through for entry in template.entries[:-1] or template.entries):
        return "its cases fall through"
    if "case" in template.fixed and template.varying < 2 and template.member_count < 2:
        return "one entry is too few to show a pattern"
    return ""


def _is_first_arm(site: Switch, offset: int) -> bool:
    """Nothing can fall through into a case that is put before the first."""
    arms = (*site.entries, site.fallback.entry)
    return offset == min(arm.span[0] for arm in arms if arm and arm.span)


SHAPE = Shape(
    site_types=(Switch,),
    trigger=matching(r"switch\s*\((?!\s*\d+\s*\))"),  # `switch (0)` is only a macro's wrapper
    find=find_switches,
    inserter=Inserter(
        separator=r"\s*;?\s*", objection=_objection, can_precede=_is_first_arm, needs_values=True
    ),
)
