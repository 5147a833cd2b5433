"""Each language names and numbers its members by its own rules."""

import pytest

from enumlint.copies.languages import csharp, java, julia, kotlin, python, rust
from enumlint.registry import language_for

THREE = "{ A, B, C }"


def members(language, text):
    copy, *_ = language_for(language.GRAMMAR).read("a", text.encode()).sites
    return {entry.text: entry.value for entry in copy.entries}


def autos(bases, first="auto()"):
    return f"class K({bases}):\n    A = {first}\n    B = auto()\n    C = enum.auto()\n"


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        (python, autos("IntEnum"), [1, 2, 3]),
        (python, autos("enum.IntFlag", "2"), [2, 4, 8]),
        (python, autos("Enum", "0"), [0, 1, 2]),
        (python, autos("Enum"), [None, None, None]),
        (python, "A = 1 << 3 - 1\nB = 2 ** 3 ^ 1\nC = A / 2\n", [4, 9, None]),
        (python, "A = 10 ** 3\nB = 10 ** 30\nC = 10 ** 30 - 1\n", [1000, None, None]),
        (julia, "const A = 1 << 3 - 1\nconst B = 2^3\nconst C = 1 + 6 & 2\n", [7, 8, 3]),
        (julia, "@enum K A=1<<2-1 B C=010", [3, 4, 10]),
        (kotlin, "val A = 1 or 2 shl 1\nval B = 1 shl 1 + 1\nval C = -A", [6, 4, -6]),
        (java, "interface K { int A = 010; int B = 1 | 2 << 1; int C = 1 << 64; }", [8, 5, None]),
        (java, "enum K { A, B, C; int id() { return ordinal(); } }", [0, 1, 2]),
        (java, f"class P {{ enum K {THREE} int f(K k) {{ return k.ordinal(); }} }}", [0, 1, 2]),
        (java, f"class P {{ enum K {THREE} int f(L l) {{ return l.ordinal(); }} }}", [None] * 3),
        (rust, "#[repr(u8)] enum K { A, #[cfg(gpu)] B, C }", [0, None, None]),
        (rust, "#[repr(C)] struct S {}\nenum K { A, B, C }", [None, None, None]),
        (rust, "#[repr(u8)] enum K { A, B(u8), r#C }", [None, None, None]),
        (csharp, "enum K { @A = 010, B,\n#if GPU\n#endif\nC }", [10, 11, None]),
    ],
)  # fmt: skip
def test_values(language, text, values):
    assert members(language, text) == dict(zip("ABC", values, strict=True))


GRADE = "enum grade { GRADE_LOW, GRADE_FAIR, GRADE_GOOD, GRADE_FINE, GRADE_TOP };\n"


def python_copy(*names):
    return "class Grade(IntEnum):\n" + "".join(f"    {n} = {at}\n" for at, n in enumerate(names))


def test_a_copys_own_null_value_is_no_name_for_a_real_member(project):
    copy = python_copy("LOW", "FAIR", "GOOD", "FINE", "INVALID")
    project.write({"a.h": GRADE, "a.py": copy})
    assert project.findings("--fix") == ["a.py copy-mismatch GRADE_TOP"]


@pytest.mark.parametrize(
    ("test", "names"),
    [("ifdef", "LOW FAIR GOOD FINE TOP"), ("ifndef", "LOW FAIR FINE TOP")],
)
def test_a_copy_may_follow_either_side_of_an_if_in_its_original(project, test, names):
    original = GRADE.replace("GRADE_GOOD,", f"\n#{test} FEW\nGRADE_GOOD,\n#endif\n")
    copy = python_copy(*names.split())
    assert project.write({"a.h": original, "a.py": copy}).findings() == []
    project.write({"a.py": copy.replace("FAIR = 1", "FAIR = 2")})
    assert project.findings() == ["a.py copy-mismatch GRADE_FAIR"]


@pytest.mark.parametrize(
    ("member", "beside", "why"),
    [("TOP", 'String TOP = "";', "TOP is taken"), ("class", "", "class is a keyword")],
)
def test_a_fix_gives_a_copy_no_name_that_it_cannot_have(project, member, beside, why):
    names = ["LOW", "FAIR", "GOOD", "FINE"]
    names = [each.lower() for each in names] if member.islower() else names
    fields = "".join(f"  static final int {name} = {at};\n" for at, name in enumerate(names))
    copy = f"interface Grade {{\n  {beside}\n{fields}}}\n"
    project.write({"a.h": GRADE.replace("TOP", member.upper()), "Grade.java": copy})
    assert why in project.run("check", "--fix").stderr
    assert project.read("Grade.java") == copy


def test_an_ignore_does_not_part_a_docstring_from_its_enum(project):
    copy = '"""\nMarks.\n"""\n@enum Grade low fair good fine'
    project.write({"a.h": GRADE, "a.jl": f"{copy}\n"}).run("check", "--add-ignores")
    assert project.read("a.jl") == f"{copy}  # enumlint: ignore(GRADE_TOP)\n"
    assert project.findings() == []


@pytest.mark.parametrize(
    ("call", "values"),
    [
        ('enum.IntEnum("K", ["A", "B", "C"], start=0)', [0, 1, 2]),
        ('IntEnum("K", "A, B C")', [1, 2, 3]),
        ('IntFlag("K", names=("A", "B", "C"))', [1, 2, 4]),
        ('Enum("K", [("A", 5), ("B", 7), ("C", "c")])', [5, 7, None]),
        ('Enum("K", {"A": 0, "B": -1, "C": 9})', [0, -1, 9]),
        ('Enum("K", "A B C")', [None, None, None]),
    ],
)
def test_the_functional_api_of_python(call, values):
    assert members(python, f"K = {call}\n") == dict(zip("ABC", values, strict=True))
