"""Reads the ASCENDC_TPL_* macros, with clang to expand every other macro and evaluate constants."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from enumlint.reading.listing import Chunk
from enumlint.semantics.expansion import Expansion
from enumlint.semantics.questions import Questions
from enumlint.semantics.unit import Unit
from enumlint.shapes.tiling import model, values
from enumlint.shapes.tiling.values import Reading
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.tokens import Stream

_TILING_MACRO = re.compile(r"ASCENDC_TPL_|GET_TPL_TILING_KEY\b")
_Evaluate = Callable[[Chunk, str, int], int | None]
_DECLARATION, _SELECTION, _GROUP = (
    f"{model.PREFIX}{name}" for name in ("ARGS_DECL", "SEL", "ARGS_SEL")
)
_CALLS = {"GET_TPL_TILING_KEY": 0, f"{model.PREFIX}SEL_PARAM": 1}  # and their leading arguments
_CLAUSE = re.compile(
    rf"{model.PREFIX}(?:(UINT|BOOL|DTYPE|DATATYPE|FORMAT)_(?:DECL|SEL)"
    r"|(KERNEL_TYPE)_DECL|SHARED_(KERNEL_TYPE)_SEL)"
)
_ATTRIBUTE = re.compile(
    rf"{model.PREFIX}(KERNEL_TYPE|TILING_STRUCT|DETERMINISTIC(?:_LEVEL)?|LEGACY)_SEL"
)
_TENSORS = (f"{model.PREFIX}INPUT", f"{model.PREFIX}OUTPUT")


def read_tiling(unit: Unit, written: list[Chunk], expanded: list[Chunk]) -> list[model.TilingSite]:
    chunks = [chunk for chunk in expanded if any(map(_TILING_MACRO.match, chunk.stream.places))]
    if not chunks:
        return []
    names = _constant_names(unit, written, chunks)
    questions = Questions(unit)

    def read(evaluate: _Evaluate) -> list[model.TilingSite]:
        own = ((each.stream, names[each.stream], partial(evaluate, each)) for each in chunks)
        return _read([Reading(unit.target, *each) for each in own])

    def note(chunk: Chunk, expression: str, at: int) -> None:
        questions.ask(chunk.declaration, chunk.stream, at, [expression])

    # Most keys are plain numbers. Only where the first reading meets more is clang asked.
    sites = read(note)
    if not questions:
        return sites
    return read(lambda chunk, expression, at: questions.answer(chunk.stream, at, expression).value)


def _constant_names(
    unit: Unit, written: list[Chunk], chunks: list[Chunk]
) -> dict[Stream, list[str]]:
    """Expanding again, with the constants left alone, shows which name each number had."""
    tokens = {chunk.declaration: chunk.stream for chunk in written}
    unexpanded = Expansion(unit, [tokens[each.declaration] for each in chunks], keep_constants=True)
    names = {}
    for chunk in chunks:
        stream = chunk.stream
        named = [token.text for token in unexpanded.expand(tokens[chunk.declaration])]
        named = named if len(named) == len(stream) else stream.text
        alone = Counter(token.start for token in stream.tokens)
        names[stream] = [
            # A macro that makes just this token names it best, even if it only aliases another.
            token.macro if alone[token.start] == 1 else "" if name == token.text else name
            for token, name in zip(stream.tokens, named, strict=False)
        ]
    return names


def _read(readings: Sequence[Reading]) -> list[model.TilingSite]:
    """As in the vendor's tooling, only the first DECL and the first SEL count."""
    declaration, selection, calls = None, None, []
    for reading in readings:
        text, index = reading.stream.text, 0
        while index < len(reading.stream):
            word = text[index] if text[index + 1] == "(" else ""
            if word == _DECLARATION:
                declaration = declaration or _declaration(reading, index)
            elif word == _SELECTION:
                selection = selection or _selection(reading, index)
            elif word in _CALLS:
                calls.append(_call(reading, index))
            elif word == _GROUP or _CLAUSE.fullmatch(word):
                reading.fault(index, f"{word} stands outside the list that it belongs in")
                selection = selection and replace(selection, is_open=True)
            else:
                index += 1
                continue
            index = reading.stream.after(index + 1)
    own = (declaration,) if declaration else ()
    sites: list[model.TilingSite] = [replace(call, declarations=own) for call in calls]
    faults = tuple(dict.fromkeys(fault for reading in readings for fault in reading.faults))
    if first := declaration or selection or next(iter(faults), None):
        key = model.KeySite(
            name=declaration.name if declaration else "",
            location=first.location,
            declarations=own,
            declares=bool(declaration),
            selection=selection,
            faults=faults,
            unknown=tuple(dict.fromkeys(name for reading in readings for name in reading.unknown)),
        )
        sites.insert(0, key)
    return sites


def _items(reading: Reading, span: range) -> Iterator[int]:
    """The macros in a list, with its punctuation checked on the way.

    Each is the index of its name, or -1 for a macro that is not the vendor's.
    """
    stream, needs_comma = reading.stream, False
    for index in stream.top_level(span):
        word = stream.text[index]
        if word in (",", ";"):
            if word == ";":
                reading.fault(index, "a semicolon stands where a comma belongs")
            needs_comma = False
        elif word.isidentifier():
            is_vendors = _is_vendors(word) and stream.text[index + 1] == "("
            # A macro from an absent header may bring a comma of its own.
            if needs_comma and is_vendors:
                name = stream.text[index + 2] if _CLAUSE.fullmatch(word) else ""
                reading.fault(index, f"a comma is missing before {word}({name})", name)
            if not is_vendors:
                reading.unknown.append(word)
            needs_comma = is_vendors
            yield index if is_vendors else -1


def _is_vendors(word: str) -> bool:
    return word == _GROUP or bool(_CLAUSE.fullmatch(word) or _ATTRIBUTE.fullmatch(word))


def _declaration(reading: Reading, start: int) -> model.KeyDeclaration:
    text, parameters, known_prefix = reading.stream.text, list[model.Clause](), None
    for index in _items(reading, reading.stream.inside(start + 1)[1:]):
        if index >= 0 and text[index].endswith("_DECL"):
            parameters.append(_clause(reading, index))
            continue
        if index >= 0:
            reading.fault(index, f"{text[index]} stands inside {_DECLARATION}")
        known_prefix = len(parameters) if known_prefix is None else known_prefix
    return model.KeyDeclaration(
        text[start + 2], reading.locate(start), tuple(parameters), known_prefix
    )


def _selection(reading: Reading, start: int) -> model.Selection:
    stream, is_open = reading.stream, False
    members: dict[int, list[int]] = {}
    for index in _items(reading, stream.inside(start + 1)):
        if index < 0:
            is_open = True
        elif stream.text[index] == _GROUP:
            members[index] = list(_items(reading, stream.inside(index + 1)))
        else:
            name = stream.text[index + 2]
            reading.fault(index, f"the selector of {name} stands outside its {_GROUP}", name)
            members.setdefault(max(members, default=start), []).append(index)
    groups = tuple(_group(reading, *each) for each in members.items())
    return model.Selection(reading.locate(start), groups, is_open)


def _group(reading: Reading, start: int, members: list[int]) -> model.Group:
    stream, clauses, builds = reading.stream, [], list[str]()
    is_open = -1 in members
    words = {stream.text[index] for index in members if index >= 0}
    if {f"{model.PREFIX}KERNEL_TYPE_SEL", f"{model.PREFIX}SHARED_KERNEL_TYPE_SEL"} <= words:
        reading.fault(start, "a group has both KERNEL_TYPE_SEL and SHARED_KERNEL_TYPE_SEL")
    for index in (index for index in members if index >= 0):
        word, name = stream.text[index], stream.text[index + 2]
        arguments = [stream.spell(part) for part in stream.arguments(index + 1)]
        if word == _GROUP:
            reading.fault(index, f"an {_GROUP} stands inside another; a parenthesis is misplaced")
            is_open = True
        elif _CLAUSE.fullmatch(word):
            if word.endswith("_DECL"):
                reading.fault(index, f"{word}({name}) stands inside {_SELECTION}", name)
            clauses.append(_clause(reading, index))
        elif word.endswith(("_LEVEL_SEL", "_LEGACY_SEL")):
            builds += arguments or ["legacy"]
        elif word.endswith("_DETERMINISTIC_SEL") and len(arguments) != 1:
            reading.fault(index, f"{word} takes exactly one value")
    return model.Group(reading.locate(start), tuple(clauses), is_open, tuple(builds))


def _clause(reading: Reading, start: int) -> model.Clause:
    stream, name = reading.stream, reading.stream.text[start + 2]
    match = _CLAUSE.fullmatch(stream.text[start])
    assert match
    kind = next(filter(None, match.groups()))
    inside = stream.inside(start + 1)
    if ";" in stream.texts(inside):
        reading.fault(start, f"a semicolon stands in the values of {name}", name)
        return model.Clause(name, kind, reading.locate(start), (), is_open=True)
    arguments = stream.split(inside)[1:]
    tensors = [part for part in arguments if stream.text[part.start] in _TENSORS]
    if kind == "FORMAT" and (tensors or "C_FORMAT_" in stream.spell(inside)):
        kind = "native FORMAT"
    bits = {"BOOL": 1, "UINT": None}.get(kind, model.TYPE_BITS)
    if kind == "UINT" and stream.text[start].endswith("_DECL") and arguments:
        width = values.kernel_value(reading, arguments.pop(0), name, kind)
        bits = width.low if width and width.low > 0 else None
        if width and not bits:
            reading.fault(start, f"{name} has a width of {width.low} bits", name)
    plain = (part for part in arguments if part not in tensors)
    read = [values.kernel_value(reading, part, name, kind) for part in plain]
    if kind == "UINT" and read:
        read = values.by_mode(reading, start, name, read)
    if not read:
        reading.fault(start, f"{name} has no values", name)
    tensor = "".join(stream.texts(tensors[0])).removeprefix(model.PREFIX) if tensors else ""
    runs, is_open = tuple(filter(None, read)), not read or None in read
    return model.Clause(name, kind, reading.locate(start), runs, is_open, bits, tensor)


def _call(reading: Reading, start: int) -> model.CallSite:
    stream = reading.stream
    parts = stream.arguments(start + 1)[_CALLS[stream.text[start]] :]
    arguments: list[model.Run | None] = []
    is_open = False
    for part in parts:
        words = stream.texts(part)
        names = [word for word in words if word.isidentifier() and word not in ("true", "false")]
        may_be_constant = not names or not names[-1].islower()
        arguments.append(values.host_value(reading, part) if may_be_constant else None)
        may_be_macro = looks_like_macro(words[0]) and words[1:2] == ["("]
        is_open |= words[-1] == "..." or bool(may_be_macro and arguments[-1] is None)
    name, place = stream.text[start], reading.locate(start)
    return model.CallSite(name=name, location=place, arguments=tuple(arguments), is_open=is_open)
