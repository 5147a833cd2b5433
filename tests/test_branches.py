"""Every #if branch in one run."""

import json

import pytest
from support import DAY, name_switch

from enumlint.model import limits

LACKING = name_switch("Fri", "Sat")
WHOLE = name_switch("Fri", "Sat", "Sun")
DAY_WITH_MON = "enum class Day { Fri, Sat, Sun,\n#ifdef LONG_WEEK\n  Mon,\n#endif\n};\n"


def under(test, text):
    return f"#if {test}\n{text}#endif\n"


def conditions(project, *arguments):
    found = project.report(*arguments)["findings"]
    return [(*each["enumerators"], each.get("condition")) for each in found]


@pytest.mark.parametrize(
    ("source", "condition"),
    [
        (under("defined(A)", LACKING), "A is defined"),
        (under("defined(A)", under("B", LACKING)), "A is defined and B is true"),
        (under("A\n#elif !defined(B) || C", LACKING), "A is false and (B is not defined or C)"),
        (under("V > 0x0300 && V != 0x0301", LACKING), "V > 0x0300 and V != 0x0301"),
        ("#define AT(n) (V >= n * 100)\n" + under("AT(3)", LACKING), "AT(3)"),
        ("#ifndef V\n#define V 0\n#endif\n" + under("V == 7", LACKING), "V == 7"),
        (under("A", "#define B\n") + under("defined(B)", LACKING), "B is defined"),
        (
            under("defined(__linux__) || defined(__APPLE__)\n#else", LACKING),
            "not (defined(__linux__) || defined(__APPLE__))",
        ),
        (under("A and not B", LACKING), "A and not B"),
        (under("V == 'x'", LACKING), "V == 'x'"),
        (under("V == 0644 && W > 1'000", LACKING), "V == 0644 and W > 1'000"),
        (
            under("A && __has_builtin(__builtin_trap)", LACKING),
            "A and __has_builtin(__builtin_trap)",
        ),
        (under("IS_ON(A)", LACKING), "IS_ON(A)"),
        ("#ifndef A_H\n#define A_H\n" + LACKING + "#endif\n", None),
    ],
)
def test_a_branch_is_reached_and_its_condition_is_given(project, source, condition):
    report = project.write({"a.cpp": DAY + source}).report()
    ((finding,), (site,)) = report["findings"], report["sites"]
    assert finding.get("condition") == site.get("condition") == condition
    assert (
        finding["message"].partition("; ")[0].endswith(f" when {condition}" if condition else "Sun")
    )
    assert report["inactive"] == []


@pytest.mark.parametrize(
    "source",
    [
        under("defined(_WIN32) && defined(__linux__)", LACKING),
        under("defined(OS_WIN)", under("defined(OS_MAC)", LACKING)),
        under("defined(A) && defined(B)", "#error choose one\n") + under("A && B", LACKING),
        "#define A 0\n" + under("A", LACKING),
        under("A", "#define B\n") + under("defined(B) && !A", LACKING),
    ],
)
def test_what_no_real_configuration_reaches_is_counted(project, source):
    done = project.write({"a.cpp": DAY + source}).run("check")
    assert (done.returncode, "1 more in inactive #if branches" in done.stderr) == (0, True)


def test_a_configuration_that_reaches_an_error_is_not_judged_even_if_it_is_the_first(project):
    names = 'const char* names[N] = {"a", "b",\n' + under("defined(X)", '"c",\n') + '"d"};\n'
    source = under("!defined(X)", "#error define X\n") + "enum E { A, B, C, D, N };\n" + names
    assert project.write({"a.c": source}).findings() == []
    assert project.findings("--single-config") == ["a.c array-mismatch C"]


def test_one_fault_is_one_finding_and_each_member_has_its_own_condition(project):
    (finding,) = project.write({"a.cpp": DAY_WITH_MON + LACKING}).report()["findings"]
    assert (finding["enumerators"], "condition" in finding) == (["Sun", "Mon"], False)
    assert finding["notes"][-1] == "for Mon, only when LONG_WEEK is defined"


def test_members_that_a_macro_or_a_fragment_lists_under_a_condition_count(project):
    listed = under("defined(A)", "#define MORE(X) X(Mon)\n#else\n#define MORE(X)\n")
    day = "#define M(x) x,\nenum class Day { Fri, Sat, Sun, MORE(M) };\n"
    project.write(
        {
            "a.cpp": listed + day + WHOLE,
            "days.def": "Fri, Sat, Sun,\n" + under("defined(B)", "Tue,\n"),
            "b.cpp": f'enum class Day {{\n#include "days.def"\n}};\n{WHOLE}',
        }
    )
    assert conditions(project) == [("Mon", "A is defined"), ("Tue", "B is defined")]


def test_rival_definitions_of_an_enum_are_never_on_together(project):
    short = "enum class Day { Fri, Sat };\n"
    source = under("defined(A)", short + LACKING) + under("defined(B)", DAY + WHOLE)
    report = project.write({"a.cpp": source}).report()
    assert [each["status"] for each in report["sites"]] == ["complete", "complete"]


def test_an_array_is_tied_to_its_enum_in_its_own_configuration(project):
    costs = "const int costs[] = {1, 2, 3,\n" + under("defined(LONG_WEEK)", "4,\n") + "};\n"
    project.write(
        {
            "day.h": f"{DAY_WITH_MON}extern const int costs[];\n",
            "costs.cpp": f'#include "day.h"\n{costs}',
            "use.cpp": '#include "day.h"\nint cost(Day d) { return costs[int(d)]; }\n',
        }
    )
    assert [(each["kind"], each["status"]) for each in project.report()["sites"]] == [
        ("array", "complete")
    ]


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        ({}, ["-U", "LONG_WEEK"]),
        ({}, ["--single-config"]),
        ({"enumlint.toml": 'undefine = ["LONG_WEEK"]'}, []),
        ({"compile_flags.txt": "-ULONG_WEEK\n"}, []),
    ],
)
def test_a_pinned_macro_is_not_varied_and_a_directive_for_it_stays_used(project, files, arguments):
    project.write({"a.cpp": DAY_WITH_MON + WHOLE, **files})
    assert project.report(*arguments)["findings"] == project.report(*arguments)["inactive"] == []
    project.write(
        {"a.cpp": DAY_WITH_MON + WHOLE.replace("  switch", "  // enumlint: ignore(Mon)\n  switch")}
    )
    assert project.findings(*arguments) == []


def test_a_built_in_macro_can_be_pinned_as_undefined(project):
    project.write({"a.cpp": DAY + under("defined(__clang__)", LACKING)})
    assert (project.findings(), project.findings("-U__clang__")) == (["a.cpp missing-case Sun"], [])


def test_every_entry_of_the_compile_database_is_checked(project):
    entries = [
        {"directory": ".", "file": "a.cpp", "command": f"c++ -DLEVEL={level} a.cpp"}
        for level in (1, 2)
    ]
    source = DAY + under("LEVEL == 2", LACKING) + under("LEVEL == 3", LACKING)
    project.write({"a.cpp": source, "compile_commands.json": json.dumps(entries)})
    assert conditions(project) == [("Sun", "LEVEL == 2")]


def test_what_lies_past_the_limit_is_listed_arrays_included(project):
    arrays = "".join(
        under(f"BOARD == {n}", 'const char* names[N] = {"a", "b", "c"};\n')
        for n in range(1, limits.VARIANTS + 4)
    )
    report = project.write({"a.c": "enum E { A, B, C, N };\n" + arrays}).report()
    assert (len(report["sites"]), len(report["inactive"])) == (limits.VARIANTS, 3)


def test_many_independent_macros_take_one_further_parse(project):
    members = "".join(under(f"defined(WITH_{n})", f"M{n},\n") for n in range(40))
    project.write({"a.cpp": f"enum class Day {{ Fri, Sat, Sun,\n{members}}};\n{WHOLE}"})
    done = project.run("check", "--verbose", "--strict", "--format=json")
    assert len(json.loads(done.stdout)["findings"][0]["enumerators"]) == 40
    assert done.stderr.count("parsed a.cpp for ReadSites(") == 2


def test_a_baseline_and_since_guard_a_site_against_a_conditional_member(project):
    cases = "case Day::Fri: case Day::Sat: case Day::Sun: return 1; default: return 0;"
    costs = f"int cost(Day d) {{ switch (d) {{ {cases} }} }}\n"
    project.write({"day.h": DAY, "a.cpp": '#include "day.h"\n' + under("defined(A)", costs)})
    project.commit().run("check", "--baseline=b.json", "--update-baseline")
    project.write({"day.h": DAY_WITH_MON})
    expected = [("Mon", "A is defined and LONG_WEEK is defined")]
    assert (
        conditions(project, "--since=HEAD") == conditions(project, "--baseline=b.json") == expected
    )
    project.run("check", "--baseline=b.json", "--update-baseline")
    assert project.findings("--baseline=b.json") == []


def test_a_first_format_baseline_is_not_failed_by_branches_that_it_never_saw(project):
    record = {"path": "a.cpp", "site": "name", "kind": "switch", "status": "whole", "enum": "Day"}
    stored = {"version": 1, "enums": {"Day": ["Fri", "Sat", "Sun"]}, "sites": [record]}
    project.write({"b.json": json.dumps(stored)})
    other = under("defined(A)", name_switch("Fri", "Sat", function="label"))
    done = project.write({"a.cpp": DAY_WITH_MON + WHOLE + other}).run("check", "--baseline=b.json")
    assert (done.returncode, "hid 2 findings that an older" in done.stderr) == (0, True)


def test_coverage_has_the_members_and_sites_of_every_configuration(project):
    project.write({"a.cpp": DAY_WITH_MON + under("defined(A)", WHOLE)})
    (day,) = json.loads(project.run("coverage", "Mon", "--format=json").stdout)["enums"]
    assert [site["cells"] for site in day["sites"]] == [{"Mon": "reported"}]


def test_fix_mends_a_site_in_any_branch_and_leaves_a_conditional_member(project):
    project.write({"a.cpp": DAY_WITH_MON + under("defined(A)", LACKING + "#else\n" + LACKING)})
    done = project.run("check", "--fix")
    assert project.read("a.cpp") == DAY_WITH_MON + under("defined(A)", WHOLE + "#else\n" + WHOLE)
    assert "Mon left out: the member exists only under an #if, when LONG_WEEK" in done.stderr


OPTIONAL = "#ifdef A\n#define IF_A(x) x\n#else\n#define IF_A(x)\n#endif\n"
PASTING = "#define CASE(x) case INK_##x: return #x;\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "enum Ink { INK_R, INK_G, INK_B, INK_K };\n#ifdef A\n{}\n#endif",
            [("INK_K", "A is defined")],
        ),
        (
            "#define M(x) INK_##x,\nenum Ink { M(R) M(G) M(B) IF_A(M(K)) };\n{}",
            [("INK_K", "A is defined")],
        ),
        (
            "enum Ink { INK_R, INK_G, INK_B, INK_K };\n#if __has_include(<sdk.h>)\n{}\n#endif",
            [("INK_K", "__has_include(<sdk.h>)")],
        ),
        ("enum Ink { INK_R, INK_G, INK_B,\n#ifdef DOXYGEN\nINK_K\n#endif\n};\n{}", []),
    ],
)
def test_macros_hide_neither_a_site_nor_a_member(project, source, expected):
    site = 'const char* name(Ink i) { switch (i) { CASE(R) CASE(G) CASE(B) } return "?"; }'
    assert (
        conditions(project.write({"a.cpp": OPTIONAL + PASTING + source.replace("{}", site) + "\n"}))
        == expected
    )


def test_an_entry_that_a_macro_makes_under_a_condition_is_a_choice(project):
    source = (
        OPTIONAL
        + DAY
        + LACKING.replace("    default", '    IF_A(case Day::Sun: return "Sun";)\n    default')
    )
    assert project.write({"a.cpp": source}).findings() == []


def test_an_enum_that_each_platform_s_header_defines_is_checked_in_each(project):
    includes = under("defined(_WIN32)", '#include "win.h"\n#else\n#include "posix.h"\n')
    project.write({"win.h": DAY, "posix.h": DAY.replace(", Sun", ""), "a.cpp": includes + LACKING})
    assert conditions(project) == [("Sun", "_WIN32 is defined")]


@pytest.mark.parametrize(
    "source",
    [
        "#ifdef A\n#define MORE\n#else\n#define MORE Sun\n#endif\n"
        + DAY.replace("Sun", "MORE")
        + LACKING,
        "#ifdef A\n#define LAST 0\n#else\n#define LAST 2\n#endif\n"
        + DAY.replace("Sun", "Sun = LAST")
        + LACKING,
        DAY
        + LACKING.replace(
            '    default: return "?";\n  }\n',
            "  }\n" + under("A", 'if (d == Day::Sun) return "rest";\n') + 'return "?";\n',
        ),
        DAY
        + LACKING.replace(
            '    default: return "?";\n  }\n',
            under("A", 'default: return "rest";\n') + '}\nreturn "?";\n',
        ),
    ],
)
def test_fix_leaves_what_would_harm_another_configuration(project, source):
    done = project.write({"a.cpp": source}).run("check", "--fix")
    assert (project.read("a.cpp"), "Sun left out" in done.stderr) == (source, True)


def test_coverage_does_not_take_shifted_members_for_aliases(project):
    day = "enum class Day { Fri, Sat,\n#ifdef A\n  Mon,\n#endif\n  Sun };\n"
    (found,) = json.loads(
        project.write({"a.cpp": day + WHOLE}).run("coverage", "Day", "--format=json").stdout
    )["enums"]
    assert {each["role"] for each in found["enumerators"]} == {"value"}
    assert found["sites"][0]["cells"] == {
        "Fri": "handled",
        "Sat": "handled",
        "Mon": "reported",
        "Sun": "handled",
    }


def test_a_directive_elsewhere_in_the_file_adds_no_configuration(project):
    asserts = "void f(Day day) { ASSERT(day == Day::Fri || day == Day::Sat); }\n"
    foreign = "int g(int code) { switch (code) { case LIB_OK: case LIB_BUSY: return 1; } }\n"
    head = "#include <lib.h>\n#define ASSERT(x) (void)(x)\n"
    source = head + DAY + under("A", asserts + foreign) + WHOLE
    without = project.write({"a.cpp": source}).report()
    declared = source.replace(WHOLE, WHOLE.replace("{\n", "{\n// enumlint: complete\n", 1))
    assert declared != source
    with_one = project.write({"a.cpp": declared}).report()
    assert [site["status"] for site in with_one["sites"]] == ["complete"]
    assert [site["status"] for site in without["sites"]] == ["complete"]


def test_a_row_macro_with_too_few_arguments_is_no_member(project):
    rows = "#ifdef FISH\n#define F ROW\nF(Cod, 1)\nF(Eel, 2)\nF(Ray, 3)\n#endif\n"
    rows += "#ifdef NETS\n#define N ROW\nN(Seine)\nN(Trawl)\n#endif\n"
    source = """#define FISH
enum class Fish {
#define ROW(name, number) name,
#include "rows.inc"
#undef ROW
};
const std::pair<Fish, const char*> names[] = {
#define ROW(name, number) {Fish::name, #name},
#include "rows.inc"
};
"""
    report = project.write({"rows.inc": rows, "fish.cpp": source}).report()
    assert (report["findings"], [each["status"] for each in report["sites"]]) == ([], ["complete"])


def test_an_entry_under_the_opposite_condition_is_no_choice(project):
    case = '#ifndef LONG_WEEK\n    case Day::Mon: return "Mon";\n#endif\n    default'
    project.write({"a.cpp": DAY_WITH_MON + WHOLE.replace("    default", case)})
    assert conditions(project) == [("Mon", "LONG_WEEK is defined")]


def test_the_else_of_a_member_s_compound_condition_holds_no_choice(project):
    test = "#if LONG_WEEK && WORKING\n"
    enum = f"enum class Day {{ Fri, Sat, Sun,\n{test}Mon\n#endif\n}};\n"
    case = f'{test}#else\n    case Day::Mon: return "Mon";\n#endif\n    default'
    project.write({"a.cpp": enum + WHOLE.replace("    default", case)})
    assert conditions(project) == [("Mon", "LONG_WEEK and WORKING")]


def test_a_configuration_that_reaches_a_false_assertion_is_not_tried(project):
    refusal = under("defined(LONG_WEEK) && defined(B)", 'static_assert(false, "choose");\n')
    source = DAY_WITH_MON + under("defined(B)", WHOLE)
    assert project.write({"a.cpp": source}).findings() == ["a.cpp missing-case Mon"]
    assert project.write({"a.cpp": refusal + source}).findings() == []
