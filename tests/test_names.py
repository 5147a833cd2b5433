"""How strings relate to enumerators, and which enumerators are no real values."""

import pytest
from support import DAY

from enumlint.model.enums import Enumerator, Sentinels
from enumlint.model.locations import Location
from enumlint.model.names import Affixes, echoes, words


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("OP_MAX_POOL", "OP MAX POOL"),
        ("kHTTPServer2", "k HTTP Server2"),
        ("fp8_e4m3", "fp8 e4 m3"),
        ("_2D", "2 D"),
    ],
)
def test_words(name, parts):
    assert words(name) == tuple(parts.split())


@pytest.mark.parametrize(
    ("names", "stems"),
    [
        ("OP_ADD OP_MAX_POOL", "ADD MAX_POOL"),
        ("kRedTone kBlueTone", "Red Blue"),
        ("MODE MODE_FAST", "MODE MODE_FAST"),
        ("OP_ADD", "OP_ADD"),
    ],
)
def test_a_stem_is_what_tells_a_name_from_its_family(names, stems):
    affixes = Affixes.shared_by(names.split())
    assert ["_".join(affixes.stem(name)) for name in names.split()] == stems.split()


@pytest.mark.parametrize(
    ("text", "is_echo"),
    [
        ("max-pool", True),
        ("OpMaxPool", True),
        ("Op::MaxPool", True),
        ("pool", True),
        ("max", False),
        ("takes the max pool", False),
        ("", False),
    ],
)
def test_echoes(text, is_echo):
    assert echoes(text, "OP_MAX_POOL", Affixes(prefix=("OP",))) == is_echo


def sentinels_of(body):
    """`body` is like that of an enum, with plain numbers."""
    members, value = [], -1
    for written in body.split():
        name, _, number = written.partition("=")
        value = int(number) if number else value + 1
        members.append(Enumerator(name, value, Location("")))
    return Sentinels(members)


@pytest.mark.parametrize(
    ("body", "markers"),
    [
        ("RED GREEN NUM_COLOURS", "NUM_COLOURS"),
        ("kLow kHigh kMaxValue=1", "kMaxValue"),
        ("D_READ D_WRITE D_LAST D_WAIT=-1", "D_LAST"),
        ("Read Write _Shift=32", "_Shift"),
        ("SUM MIN MAX", ""),
        ("Load LoopBegin LoopEnd", ""),
        ("Depth MaxWidth MaxHeight", ""),
        ("Name FontSize", ""),
        ("COUNT SUM MEAN", ""),
    ],
)
def test_markers(body, markers):
    assert sentinels_of(body).markers == set(markers.split())


@pytest.mark.parametrize(
    ("body", "nulls"),
    [
        ("kNotSet kOn kOff", "kNotSet"),
        ("CAST_NONE CAST_RINT CAST_FLOOR", "CAST_NONE"),
        ("Cpu Gpu Reserved3", "Reserved3"),
        ("BAD_FD INVALID_SHAPE INVALID_TILE", ""),
        ("Bypass NONE_CACHEABLE", ""),
    ],
)
def test_null_values(body, nulls):
    assert sentinels_of(body).nulls == set(nulls.split())


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        ("}", "absent"),
        ('default: throw Error("no"); }', "refuses"),
        ('default: assert(false); return "Sun"; }', "refuses"),
        ('default: return "?"; }', "placeholder"),
        ('} return "unknown day";', "placeholder"),
        ("default: return nullptr; }", "placeholder"),
        ('default: return "weekend"; }', "value"),
        ("default: return compute(d); }", "other"),
    ],
)
def test_the_kind_of_a_fallback(project, ending, kind):
    project.write(
        {"a.cpp": f'{DAY}auto f(Day d) {{ switch (d) {{ case Day::Fri: return "Fri"; {ending} }}'}
    )
    with project.workspace() as workspace:
        (site,) = workspace.facts(["a.cpp"])["a.cpp"].sites
    assert site.fallback.kind == kind
