"""`explain FILE:LINE`"""

import pytest
from support import DAY, LACKS_SUN, name_switch


def explained(project, *arguments):
    """The title, and the text under each label."""
    done = project.run("explain", *arguments)
    assert done.returncode == 0, done.stderr
    title, *lines = done.stdout.splitlines()
    rows = {}
    for line in lines:
        rows[line[2:12].strip()] = rows.get(line[2:12].strip(), "") + line[13:]
    return title, rows


def test_a_reported_site_shows_its_reading_its_reason_and_a_directive_that_works(project):
    title, rows = explained(project.write({"a.cpp": LACKS_SUN}), "a.cpp:5")
    assert title == "a.cpp:3:3: the switch in name"
    assert rows["enum"] == "Day, declared at a.cpp:1:12"
    assert rows["entries"] == '2: Fri = "Fri", Sat = "Sat"'
    assert (rows["this line"], rows["lacks"]) == ('Sat = "Sat"', "Sun")
    assert rows["verdict"] == "partial; name table: its strings are the members' names"
    directive = rows["to silence"].split("`")[1]
    project.write({"a.cpp": LACKS_SUN.replace("  switch", f"  {directive}\n  switch")})
    assert project.findings() == []
    _, rows = explained(project, "a.cpp:4:3:")
    assert rows["silenced"].startswith("by the directive on line 3: the switch in name lacks Sun")


def test_a_quiet_site_shows_its_one_excuse_and_how_to_have_it_reported(project):
    source = "enum E { OFF, B, C };\nvoid f(E e) {\n  switch (e) { case B: case C: g(); }\n}\n"
    _, rows = explained(project.write({"a.cpp": source}), "a.cpp:3")
    assert rows["verdict"].startswith("partial; no choice: the member means none")
    assert "reported" not in rows
    assert rows["to report"].startswith("`// enumlint: complete` above line 3")


@pytest.mark.parametrize(
    ("path", "configuration", "silencer"),
    [
        ("a.cpp", 'baseline = "b.json"', "the baseline"),
        ("a.cpp", 'ignore-enums = ["Day"]', "ignore-enums"),
        ("a.cpp", 'ignore = ["missing-case"]', "the choice of rules"),
        ("tests/a.cpp", "", "the default for tests"),
    ],
)
def test_it_says_what_silenced_a_finding(project, path, configuration, silencer):
    project.write({path: LACKS_SUN, "enumlint.toml": configuration})
    project.run("check", "--update-baseline", "--baseline=b.json")
    assert explained(project, f"{path}:3")[1]["silenced"].startswith(f"by {silencer}")


def test_it_says_when_a_file_was_read_through_another(project):
    project.write({"a.inl": name_switch("Fri", "Sat"), "a.cpp": DAY + '#include "a.inl"\n'})
    assert "read through a.cpp" in explained(project, "a.inl:2")[1]["resolved"]


def test_a_call_leads_to_its_registry_in_another_file(project):
    head = '#include "day.h"\n'
    calls = "REGISTER(Day::Fri, f);\nREGISTER(Day::Sat, g);\n"
    project.write({"day.h": DAY, "a.cpp": head + calls, "b.cpp": head + "REGISTER(Day::Sun, h);\n"})
    assert explained(project, "b.cpp:2")[0] == "a.cpp:2:1: the list of REGISTER calls"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (1, "it defines an enum"),
        (2, "holds no code"),
        (3, "it defines a macro"),
        (5, "#if 0"),
        (7, "its keys (1, 2) are not the members of one enum"),
        (8, "ties"),
        (9, "a lone test"),
    ],
)
def test_where_there_is_no_site_it_says_why(project, line, cause):
    source = """// a comment
#define NAME(x) #x
#if 0
int dead;
#endif
int f(int n) { switch (n) { case 1: return 2; case 2: return 3; } return 0; }
static const char* words[] = {"one", "two", "three"};
bool g(Day d) { return d == Day::Fri; }
"""
    title, rows = explained(project.write({"a.cpp": DAY + source}), f"a.cpp:{line}")
    assert title.endswith("there is no site here")
    assert cause in rows["because"]


@pytest.mark.parametrize(
    ("subject", "cause"),
    [("a.cpp:99", "has 8 lines"), ("b.cpp:1", "no such file"), ("a.cpp", "give a line too")],
)
def test_a_place_that_does_not_exist_is_an_error(project, subject, cause):
    assert cause in project.write({"a.cpp": LACKS_SUN}).error("explain", subject)


def test_a_line_is_not_in_a_registry_for_having_the_number_of_a_call_elsewhere(project):
    def calls(*names):
        return "".join(f'REGISTER_OP(Op::{name}, "{name}");\n' for name in names)

    project.write(
        {
            "op.h": "enum class Op { Add, Sub, Mul, Div, Neg, Abs };",
            "a.cpp": f'#include "op.h"\n{calls("Add", "Sub", "Mul")}int unrelated = 1;\n',
            "b.cpp": f'#include "op.h"\n\n{calls("Div", "Neg", "Abs")}',
        }
    )
    assert explained(project, "a.cpp:5")[0].endswith("there is no site here")
