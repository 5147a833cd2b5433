"""A positional array. It may be tied to the enum that indexes it in another function or file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from enumlint.model.facts import Failure
from enumlint.model.groups import reachable
from enumlint.model.locations import Variant
from enumlint.model.names import unqualified
from enumlint.model.sites import Array
from enumlint.project.graph import Project
from enumlint.project.tree import UNIT_SUFFIXES
from enumlint.reading.feature import INITIALISER, NO_STATEMENT, Lookup, Shape, matching
from enumlint.reading.finder import expanded_chunks, written_chunks
from enumlint.reading.listing import Chunk
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Task, Unit
from enumlint.shapes.array.comparison import judge_array
from enumlint.shapes.array.indexes import Index, IndexUse, index_use, indexes, through_helpers
from enumlint.shapes.array.reader import find
from enumlint.syntax.declarations import function_name
from enumlint.syntax.lexer import STRING, offsets_of
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source

_PAST_ITS_NAME = re.compile(r"[=(\[{]")


class FindIndexUses(Task[tuple[IndexUse, ...]], frozen=True):
    arrays: tuple[str, ...]

    def run(self, unit: Unit) -> tuple[IndexUse, ...]:
        names = unit.macros_leading_to(set(self.arrays)) & unit.target.words
        written = list(written_chunks(unit, (), chosen=set(_readers(unit.target, names))))
        expansion = Expansion(unit, [chunk.stream for chunk in written])
        questions, asked = Questions(unit), []
        for chunk in expanded_chunks(written, expansion):
            declaration, stream = chunk
            for name in self.arrays:
                found = indexes(stream, name, stream.whole, unit.target)
                for index in through_helpers(found, unit):
                    base = stream.spell(range(stream.name_start(index.at), index.at + 1))
                    if stream.text[index.at - 1] not in (".", "->"):
                        questions.ask(declaration, stream, index.at, [base, *index.expressions()])
                        asked.append((chunk, base, index))
        return tuple(dict.fromkeys(filter(None, (_use(questions, *each) for each in asked))))


def _readers(source: Source, names: set[str]) -> Iterator[Declaration]:
    """The declarations that use one of `names`, rather than only declare it. Those may be long."""
    for at in (at for name in names for at in offsets_of(name, source.outline.bare)):
        around = source.declaration_at(at)
        if _PAST_ITS_NAME.search(source.outline.bare, around.start, at):
            yield around


def _use(questions: Questions, chunk: Chunk, base: str, index: Index) -> IndexUse | None:
    answer = partial(questions.answer, chunk.stream, index.at)
    array, use = answer(base), index_use(unqualified(base), index, answer)
    if array.is_local or not use:
        return None
    if array.variable:
        return replace(use, owner=array.variable.owner, definition=array.variable.definition)
    # Clang lost the array with its type, so only the scopes around the use can tell.
    scope = base.rpartition("::")[0] or function_name(chunk.stream, index.at).rpartition("::")[0]
    return replace(use, owner=unqualified(scope or chunk.declaration.owner), is_guessed=True)


def tie_arrays(arrays: list[Array], lookup: Lookup) -> Iterator[Array]:
    """Leaves out those that are about no enum. An index is read in its array's configuration."""
    loose = [each for each in arrays if each.is_loose and each.reach != "function"]
    users = dict(_users(lookup.project, loose))
    wanted: dict[Variant, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for array, paths in users.items():
        for path in paths:
            wanted[array.variant][path].add(unqualified(array.name))
    uses = {}
    for variant, names in wanted.items():
        tasks = {path: FindIndexUses(tuple(sorted(names[path]))) for path in sorted(names)}
        uses[variant] = lookup.ask(tasks, variant)
    for array in arrays:
        if tied := _tied(array, {path: uses[array.variant][path] for path in users.get(array, ())}):
            yield tied


def _tied(array: Array, uses_by_path: dict[str, tuple[IndexUse, ...] | Failure]) -> Array | None:
    for uses in uses_by_path.values():
        for use in () if isinstance(uses, Failure) else uses:
            untied = array if array.enum else replace(array, problem=None, bound="")
            if use.is_of(array) and (tied := use.tying(untied)):
                return tied
    for path, uses in uses_by_path.items():
        if isinstance(uses, Failure):
            return replace(array, enum=None, problem=uses.problem(f"{path} indexes it"))
    return array if (array.enum or array.bound) and array.tie != "keys" else None


def _users(project: Project, arrays: list[Array]) -> Iterator[tuple[Array, list[str]]]:
    """The files that subscript each array's name and can see the array: its own first."""
    names = {unqualified(array.name) for array in arrays}
    subscripting, declaring = defaultdict(list), defaultdict(set)
    for path in project.sources if names else ():
        summary = project.summary(path)
        for name in names.intersection(summary.subscripted.split()):
            subscripting[name].append(path)
        for name in names.intersection(summary.externs):
            declaring[name].add(path)
    for array in arrays:
        name, home = unqualified(array.name), array.path
        sources = {home}
        if array.reach == "program" and home.endswith(UNIT_SUFFIXES):
            included = project.closure(home, project.flags_for(home))
            # A static member is declared in its class, with no `extern`.
            declared = declaring[name] if name == array.name else set(subscripting[name])
            sources |= (declared & included.keys()) or declaring[name]
        seeing = reachable(sources, project.direct_includers)
        paths = [path for path in subscripting[name] if path in seeing]
        yield array, sorted(paths, key=lambda path: path != home)


SHAPE = Shape(
    site_types=(Array,),
    trigger=matching(
        r"\](?:[\w\s()\[\]\".]{0,120}?=)?\s*\{(?!\s*\d*\s*\})",
        r"\]\s*\)\s*\([^;{}]*=\s*\{",  # of function pointers
        rf"\]\s*\)\s*\{{{NO_STATEMENT}(?!\s*(?:if|for)\b)",  # a compound literal
        r"array\s*<[^;{}]*\{",
        r"const(?:expr)?\s+(?!std::\w*(?:map|set)\b)[\w:]++\s*(?:<[^;{}()]*>)?\s*[\w:]++\s*=?\s*\{",
        rf"\{{\s*+\w*{STRING}\s*+[^;+<)}}]",
    ),
    macro_trigger=matching(INITIALISER),
    find=find,
    join=tie_arrays,
    judge=judge_array,
)
