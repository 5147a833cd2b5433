"""Why a line holds no site."""

from enumlint.model.names import listed
from enumlint.reading.finder import Finder
from enumlint.registry import SHAPES
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.jobs import Task
from enumlint.semantics.unit import Unit

NOT_TAKEN = "no configuration that was tried takes its #if branch; -D or -U may bring it in"


class DescribeLine(Task[str], frozen=True):
    line: int

    def result_type(self) -> type[str]:
        return str

    def run(self, unit: Unit) -> str:
        source = unit.target
        start, end = source.line_offset(self.line), source.line_offset(self.line + 1)
        if not source.code[start:end].strip():
            return "the line holds no code"
        if source.conditionals.branch_at(start).is_disabled:
            return "it is under #if 0"
        for line in source.preprocessor_lines:
            if line.start <= start < line.end:
                if line.keyword == "define":
                    return "it defines a macro; a site in a macro is read where the macro is used"
                return "it is a preprocessor line"
        declaration = source.declaration_at(end - len(source.code[start:end].lstrip()))
        if declaration.is_enum:
            return "it defines an enum; `enumlint coverage NAME` shows the sites of that"
        stream = source.stream_of(declaration)
        for listing in reversed(list(Finder(unit, SHAPES).listings(stream))):
            last = min(listing.extent.stop, len(stream)) - 1
            if stream.tokens[listing.first].start < end and start < stream.tokens[last].end:
                if listing.is_likely_a_site(unit) and not Expansion(unit, []).is_live(start):
                    return NOT_TAKEN
                keys = listed([row.key for row in listing.rows if row.key], most=3)
                if keys:
                    return f"it was read, and its keys ({keys}) are not the members of one enum"
                return "it was read, and nothing ties it to an enum"
        return (
            "it is no switch, table, array, chain of tests, binding or list of members; "
            "a lone test, or a call with one or two members, is no site"
        )
