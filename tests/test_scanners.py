"""Seeded tests of the parts that must take any input."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enumlint.model.limits import LimitError
from enumlint.registry import SHAPES
from enumlint.shapes.tiling.model import Run, common, without
from enumlint.syntax.decorations import decorations
from enumlint.syntax.enum_text import enum_texts
from enumlint.syntax.lexer import decode, encode
from enumlint.syntax.source import Source
from enumlint.syntax.summary import summarise

PIECES = [
    *"{}()[]<>;,:=.\"'\\#\n", "::", "...", "//", "/*", "*/", 'R"x(', ')x"', '"a"', "A", "b", "0",
    "||", "==", "switch (x) {", "case", "case A:", "default:", "return", "if (", "else", "enum",
    "class", "namespace", "operator", "enum_<E>(", ".value(", "x[] = {", '{A, "a"}', "[A] =",
    "std::array<T, N> a{", "static_cast<", "\n#if X\n", "\n#else\n", "\n#endif\n", "\n#define M(",
    "\n#include ", "// enumlint: ignore(",
]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join).map(str.encode) | st.binary())
def test_the_scanners_take_any_text(data):
    summarise(data)
    source = Source.from_bytes("a.cpp", data)
    assert len(source.code) == len(source.outline.bare) == len(decode(data))
    assert data.endswith(encode(decode(data)))
    assert source.dependencies is not None
    assert decorations(source) is not None
    for shape in SHAPES:
        shape.trigger(source.code)
    position = 0
    for declaration in source.outline.declarations:
        assert position <= declaration.start <= declaration.end <= len(source.code)
        position = declaration.end
        with contextlib.suppress(LimitError):
            stream = source.stream_of(declaration)
            assert all(
                0 <= each.first < len(stream) for shape in SHAPES for each in shape.find(stream)
            )


RUNS = st.lists(
    st.tuples(st.integers(0, 20), st.integers(0, 5)).map(lambda r: Run(r[0], sum(r))), max_size=4
)


@given(RUNS, RUNS)
def test_runs_behave_as_sets_of_numbers(one, other):
    def numbers(runs):
        return {number for run in runs for number in range(run.low, run.high + 1)}

    assert numbers(without(one, other)) == numbers(one) - numbers(other)
    assert numbers(common(one, other)) == numbers(one) & numbers(other)


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("enum export_as(foo) Z { A, B = f(1, 2) };", [("Z", "AB")]),
        ("enum class U : type_of(int) { A = int{1}, B };", [("U", "AB")]),
        (
            "typedef enum __attribute__((packed)) tag { A,\n#if X\nB,\n#endif\nC } T;",
            [("T", "ABC")],
        ),
        ("enum Ink pick(int at) { return A, B; }", []),
        ("enum Ink __pick(int at) { return A; }", []),
        ("enum Ink Pen::pick() const { return A; }", []),
    ],
)
def test_an_enum_is_found_in_text(code, found):
    assert [(each.name, "".join(dict(each.members()))) for each in enum_texts(code)] == found
