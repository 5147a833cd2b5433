"""Copies of an enum, in other languages and in C."""

# ruff: noqa: E501

import json

import pytest

INK = "enum Ink { INK_RED, INK_DARK_GREEN, INK_BLUE, INK_CYAN, INK_PALE_PINK, INK_COUNT };\n"
# Each lacks the last member. The second string is what --fix puts in place of the `$`.
COPIES = {
    "enum.py": ("class Ink(enum.IntEnum):\n    RED = 0\n    DARK_GREEN = 1\n    BLUE = 2\n    CYAN = 3  # cold$\n", "\n    PALE_PINK = 4"),
    "auto.py": ("class Ink(Enum):\n    RED = auto()\n    DARK_GREEN = auto()\n    BLUE = auto()\n    CYAN = auto()$\n", "\n    PALE_PINK = auto()"),
    "strings.py": ('class Ink(Enum):\n    RED = "red"\n    DARK_GREEN = "dark-green"\n    BLUE = "blue"\n    CYAN = "cyan"$\n', '\n    PALE_PINK = "pale-pink"'),
    "flat.py": ("LEVEL = 9\nINK_RED = 0x00\nINK_DARK_GREEN = 0x01\nINK_BLUE = 0x02\nINK_CYAN = 0x03$\nprint 'old'\n", "\nINK_PALE_PINK = 0x04"),
    "Ink.java": ("public enum Ink {\n  RED((byte) 0),\n  DARK_GREEN((byte) 1),\n  BLUE((byte) 2),\n  CYAN((byte) 3)$;\n  Ink(byte b) {}\n}\n", ",\n  PALE_PINK((byte) 4)"),
    "Flat.java": ("interface Flat {\n  int INK_RED = 0;\n  int INK_DARK_GREEN = 1;\n  int INK_BLUE = 2;\n  int INK_CYAN = 3;$\n}\n", "\n  int INK_PALE_PINK = 4;"),
    "Ink.kt": ("enum class Ink(val raw: Int) {\n  RED(0),\n  DARK_GREEN(1),\n  BLUE(2),\n  CYAN(3),$\n}\n", "\n  PALE_PINK(4),"),
    "Flat.kt": ("object Inks {\n  const val INK_RED = 0\n  const val INK_DARK_GREEN = 1\n  const val INK_BLUE = 2\n  const val INK_CYAN = 3$\n}\n", "\n  const val INK_PALE_PINK = 4"),
    "Ink.cs": ("namespace N { public enum Ink { Red, DarkGreen, Blue, Cyan$ } }\n", ", PalePink"),
    "Flat.cs": ("class Native {\n  const uint INK_RED = 0u;\n  const uint INK_DARK_GREEN = 1u;\n  const uint INK_BLUE = 2u;\n  const uint INK_CYAN = 3u;$\n}\n", "\n  const uint INK_PALE_PINK = 4u;"),
    "ink.rs": ("#[repr(C)]\npub enum Ink {\n    Red = 0,\n    DarkGreen = 1,\n    Blue = 2,\n    Cyan = 3,$\n}\n", "\n    PalePink = 4,"),
    "flat.rs": ("pub const INK_RED: u32 = 0;\npub const INK_DARK_GREEN: u32 = 1;\npub const INK_BLUE: u32 = 2;\npub const INK_CYAN: u32 = 3;$\n", "\npub const INK_PALE_PINK: u32 = 4;"),
    "ink.jl": ("@enum Ink::Cint begin\n    INK_RED = 0\n    INK_DARK_GREEN = 1\n    INK_BLUE = 2\n    INK_CYAN = 3$\nend\n", "\n    INK_PALE_PINK = 4"),
    "line.jl": ("@enum Ink red dark_green blue cyan$\n", " pale_pink"),
    "flat.jl": ("const INK_RED = Cint(0)\nconst INK_DARK_GREEN = Cint(1)\nconst INK_BLUE = Cint(2)\nconst INK_CYAN = Cint(3)$\n", "\nconst INK_PALE_PINK = Cint(4)"),
}  # fmt: skip
STALE = COPIES["enum.py"][0].replace("$", "")
WHOLE = COPIES["enum.py"][0].replace("$", COPIES["enum.py"][1])


def messages(project, *arguments):
    return [each["message"] for each in project.report(*arguments)["findings"]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_form_is_paired_and_its_missing_member_is_appended(project, line_end):
    def saved(path, text):
        comment = "#" if path.endswith((".py", ".jl")) else "//"
        code = text.replace("\n", line_end).encode()
        return b"\xef\xbb\xbf" + f"{comment} 颜色{line_end}".encode("gbk") + code

    project.write({path: saved(path, text.replace("$", "")) for path, (text, _) in COPIES.items()})
    project.write({"ink.h": INK})
    expected = [f"{path} copy-mismatch INK_PALE_PINK" for path in sorted(COPIES)]
    assert project.findings("--select=copy-mismatch") == expected
    without_numbers = {each.split()[0] for each in set(expected).difference(project.findings())}
    assert without_numbers == {"auto.py", "strings.py"}
    assert project.run("check", "--select=copy-mismatch", "--fix").returncode == 0
    assert {path: (project.root / path).read_bytes() for path in COPIES} == {
        path: saved(path, text.replace("$", added)) for path, (text, added) in COPIES.items()
    }


def test_a_wrong_value_is_told_with_its_consequence_and_is_never_renumbered(project):
    shifted = "public enum Ink { Red, Blue, Cyan, PalePink }\n"
    project.write({"ink.h": INK, "Ink.cs": shifted})
    (finding,) = project.report()["findings"]
    assert "lacks INK_DARK_GREEN and gives 3 members the wrong value" in finding["message"]
    assert "1 is Blue here and INK_DARK_GREEN in C++" in finding["notes"]
    assert "never renumbered" in project.run("check", "--fix").stderr
    assert project.read("Ink.cs") == shifted


def test_a_member_is_not_appended_where_its_place_would_give_it_another_value(project):
    copy = "public enum Ink { Red, DarkGreen, Blue, Cyan }\n"
    project.write({"ink.h": INK.replace("PINK", "PINK = 9"), "Ink.cs": copy})
    assert (project.run("check", "--fix").returncode, project.read("Ink.cs")) == (1, copy)


def test_flags_are_read_from_shifts_and_from_bitflags(project):
    flags = "enum Mode { MODE_READ = 1, MODE_WRITE = 2, MODE_SYNC = 4, MODE_LOCK = 8 };\n"
    lines = "".join(
        f"    const {name} = 1 << {at};\n" for at, name in enumerate(["READ", "WRITE", "SYNC"])
    )
    project.write(
        {"mode.h": flags, "a.rs": f"bitflags! {{\n  pub struct Mode: u32 {{\n{lines}  }}\n}}\n"}
    )
    assert project.run("check", "--fix").returncode == 0
    assert "    const LOCK = 1 << 3;\n" in project.read("a.rs")


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": WHOLE.replace("PALE_PINK", "ROSE")},
        {"a.py": STALE + "    # not supported: PALE_PINK\n    COUNT = 5\n"},
        {
            "a.py": "class Ink(Enum):\n"
            + "".join(
                f"    {n} = {v}\n"
                for v, n in enumerate(["RED", "DARK_GREEN", "BLUE", "CYAN", "PALE_PINK"], 10)
            )
        },
        {
            "Ink.java": "enum Ink { RED(0), DARK_GREEN(1), BLUE(2), CYAN(4), PALE_PINK(3); }",
            "jni.cpp": '#include "ink.h"\nint f(Ink i) { switch (i) { case INK_CYAN: return 4; case INK_PALE_PINK: return 3; default: return i; } }',
        },
    ],
    ids=["rename", "comment", "own numbering", "converter"],
)
def test_what_is_meant_is_quiet(project, files):
    report = project.write({"ink.h": INK, **files}).report()
    assert [each["status"] for each in report["sites"] if each["kind"] == "copy"] == ["complete"]
    assert report["findings"] == []


def test_strangers_that_share_words_and_untied_namesakes_are_no_copies(project):
    stranger = (
        "class Mood(Enum):\n    BLUE = 0\n    CALM = 1\n    RED = 2\n    CYAN = 3\n    GLAD = 4\n"
    )
    namesake = "namespace sim { enum class Paint { Red, DarkGreen, Blue, Cyan }; }"
    assert (
        project.write({"ink.h": INK, "a.py": stranger, "sim.h": namesake}).report()["sites"] == []
    )


def test_a_twin_is_not_compared_with_a_larger_relative_of_its_original(project):
    project.write(
        {
            "api.h": "typedef enum { API_RED, API_BLUE, API_CYAN } api_paint;\n"
            "typedef enum { API_PEN_NONE, API_PEN_RED, API_PEN_BLUE, API_PEN_CYAN } api_pen;\n",
            "paint.h": "enum class Paint { Red, Blue, Cyan };",
            "use.cpp": '#include "api.h"\n#include "paint.h"\n'
            "Paint f(api_paint p, api_pen) { return static_cast<Paint>(p); }",
        }
    )
    assert project.findings() == []
    project.write({"paint.h": "enum class Paint { Red, Blue, Cyan, Pink };"})
    assert "api.h copy-mismatch Pink" in project.findings()


@pytest.mark.parametrize(
    "tie",
    [
        {"use.cpp": "api_ink f(Paint p) { return static_cast<api_ink>(p); }"},
        {"use.cpp": "static_assert(API_CYAN == int(Paint::Cyan));"},
        {"api.h": "// enumlint: copy-of(Paint)\n"},
    ],
)
def test_a_twin_needs_a_tie_and_is_then_found_and_fixed(project, tie):
    api = "typedef enum { API_RED, API_BLUE, API_CYAN } api_ink;\n"
    includes = '#include "api.h"\n#include "paint.h"\n'
    project.write(
        {
            "paint.h": "enum class Paint { Red, Blue, Cyan, Pink };",
            "api.h": api,
            "use.cpp": includes,
        }
    )
    assert project.findings() == []
    project.write(
        {"use.cpp": includes + tie.get("use.cpp", ""), "api.h": tie.get("api.h", "") + api}
    )
    assert project.findings("paint.h", "--dependents") == ["api.h copy-mismatch Pink"]
    project.run("check", "--fix")
    assert "API_CYAN, API_PINK }" in project.read("api.h")


def test_directives_work_in_a_copy_s_own_comments(project):
    rust = COPIES["ink.rs"][0].replace("$", "")
    project.write(
        {"ink.h": INK, "a.py": STALE, "a.rs": rust, "b.py": 'x = "# enumlint: nonsense"\n'}
    )
    assert project.run("check", "--add-ignores").returncode == 0
    assert project.read("a.py") == "# enumlint: ignore(INK_PALE_PINK)\n" + STALE
    project.write({"b.rs": "/* enumlint: ignore -- old */\n" + rust})
    assert project.findings() == []


def test_a_declared_original_that_does_not_exist_is_reported(project):
    project.write({"ink.h": INK, "a.py": "# enumlint: copy-of(Pen)\n" + STALE})
    assert messages(project) == ["the copy Ink was not checked: no C or C++ enum is called Pen"]


def test_a_copy_is_guarded_and_in_the_coverage(project):
    project.write({"ink.h": INK, "a.py": WHOLE}).commit().run(
        "check", "--baseline=b.json", "--update-baseline"
    )
    project.write({"ink.h": INK.replace("INK_COUNT", "INK_GOLD, INK_COUNT")})
    for arguments in (["--since=HEAD"], ["--baseline=b.json"], ["ink.h", "--dependents"]):
        assert project.findings(*arguments) == ["a.py copy-mismatch INK_GOLD"]
    (ink,) = json.loads(project.run("coverage", "INK_GOLD", "--format=json").stdout)["enums"]
    assert [(each["kind"], each["cells"]) for each in ink["sites"]] == [
        ("copy", {"INK_GOLD": "reported"})
    ]


def test_a_generated_copy_is_reported_and_not_fixed(project):
    project.write({"ink.h": INK, "a.py": "# Generated by a script. Do not edit.\n" + STALE})
    assert messages(project)[0].endswith("; generate it again")
    assert project.run("check", "--diff").stdout == ""


def test_a_file_that_its_grammar_cannot_read_costs_only_that_file(project):
    torn = "enum Ink { RED(0), DARK_GREEN(1) BLUE(2) ] CYAN(3), PALE_PINK(4); }"
    report = project.write(
        {"ink.h": INK, "Ink.java": torn, "a.py": STALE, "b.py": "class (:\n"}
    ).report()
    assert [(each["path"], each["status"]) for each in report["sites"]] == [
        ("Ink.java", "unchecked"),
        ("a.py", "partial"),
    ]


def test_a_tree_with_no_c_in_it_is_an_error(project):
    assert "no C or C++ source" in project.write({"a.py": STALE}).error("check")


def test_no_grammar_is_loaded_for_files_that_hold_no_enum(project):
    project.write({"ink.h": INK, "a.py": "print(1)\n", "A.java": "class A {}\n"})
    assert "a.py" not in project.run("check", "--verbose").stderr


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "INK_RED, INK_DARK_GREEN, INK_BLUE, INK_CYAN = map(c_int, range(4))\n"),
        ("a.py", STALE + "    UNKNOWN = auto()\n"),
        ("a.py", STALE + "    def PALE_PINK(self): pass\n"),
        ("a.cs", "enum Ink {\n  Red,\n  DarkGreen,\n  Blue,\n#if NEW\n  Cyan,\n#endif\n}\n"),
        ("a.java", "enum Ink { RED(8, 0), DARK_GREEN(2, 1), BLUE(8, 2), CYAN(4, 3); }\n"),
        (
            "a.jl",
            '@enum Ink begin\n  "not blue"\n  red\n  dark_green\n  blue\n  cyan\n  UNKNOWN = 99\nend\n',
        ),
    ],
)
def test_odd_forms_are_read_and_left_as_they_are(project, path, source):
    assert project.write({"ink.h": INK, path: source}).findings() == [
        f"{path} copy-mismatch INK_PALE_PINK"
    ]
    assert project.run("check", "--diff").stdout == ""


def test_a_value_that_may_not_fit_the_copy_s_type_is_left(project):
    copy = "enum Ink : byte { Red = 0, DarkGreen = 1, Blue = 2, Cyan = 3 }\n"
    project.write({"ink.h": INK.replace("PINK", "PINK = 256"), "Ink.cs": copy})
    assert "too small for 256" in project.run("check", "--fix").stderr


def test_a_constant_with_an_ending_of_its_own_is_still_the_member(project):
    names = ["SLIDE", "PIVOT", "HINGE", "WELD", "BALL"]
    constants = "".join(f"{name} = {at}\n" for at, name in enumerate(names)).replace(
        "WELD", "WELDS"
    )
    files = {"joint.h": f"enum joint {{ {', '.join(names)} }};", "joint.py": constants}
    assert [each["status"] for each in project.write(files).report()["sites"]] == ["complete"]


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("a.py", "# IGNORE\n@enum.unique\nclass Op(IntEnum):\n  NEG = 0\n  ABS = 1\n  EXP = 2\n"),
        ("a.rs", "// IGNORE\n#[derive(\n  Debug,\n)]\nenum Op { Neg = 0, Abs = 1, Exp = 2 }\n"),
    ],
)
def test_a_directive_may_stand_above_the_attributes_of_a_copy(project, name, copy):
    project.write({"op.h": "enum Op { OP_NEG, OP_ABS, OP_EXP, OP_LOG };", name: copy})
    assert project.findings() == [f"{name} copy-mismatch OP_LOG"]
    ignoring = copy.replace("IGNORE", "enumlint: ignore(OP_LOG)")
    assert project.write({name: ignoring}).findings() == []


@pytest.mark.parametrize(
    ("members", "is_reported"),
    [
        ("INK_RED, INK_DARK_GREEN, INK_BLUE, INK_CYAN", True),
        ("INK_BLUE, INK_CYAN, INK_DARK_GREEN, INK_RED", False),
        ("RED, DARK_GREEN, BLUE, CYAN", False),
    ],
)
def test_a_copy_without_numbers_needs_the_same_names_in_the_same_places(
    project, members, is_reported
):
    project.write({"ink.h": INK, "Ink.java": f"enum Ink {{ {members} }}"})
    assert project.findings() == ["Ink.java copy-mismatch INK_PALE_PINK"] * is_reported
