import pytest
from support import DAY, LACKS_SUN, name_switch

WHOLE = DAY + name_switch("Fri", "Sat", "Sun")
NEEDS_SDK = "#include <sdk/day.h>\n" + name_switch("Fri", "Sat")


def test_an_unchecked_site_is_counted_with_the_header_that_would_mend_it(project):
    done = project.write({"a.cpp": WHOLE, "b.cpp": NEEDS_SDK}).run("check")
    assert (done.returncode, done.stdout) == (0, "")
    assert "1 unchecked (1 without <sdk/day.h>)" in done.stderr


@pytest.mark.parametrize("argument", ["b.cpp", "--strict", "--select=unchecked-site,*"])
def test_an_unchecked_site_is_a_finding_on_request(project, argument):
    project.write({"a.cpp": WHOLE, "b.cpp": NEEDS_SDK})
    assert project.findings(argument) == ["b.cpp unchecked-site"]


def test_a_run_that_can_check_nothing_is_not_clean(project):
    assert project.write({"b.cpp": NEEDS_SDK}).findings() == ["b.cpp unchecked-site"]


@pytest.mark.parametrize(
    "marking",
    [
        {".gitattributes": "zip/** linguist-vendored\n"},
        {".gitmodules": '[submodule "zip"]\n  path = zip\n'},
        {"enumlint.toml": 'vendored = ["zip/"]'},
    ],
)
def test_vendored_code_is_counted_and_checked_only_from_inside(project, marking):
    done = project.write({"a.cpp": WHOLE, "zip/b.cpp": LACKS_SUN, **marking}).run("check")
    assert done.returncode == 0
    assert "1 vendored file not checked" in done.stderr
    assert project.findings("zip") == ["zip/b.cpp missing-case Sun"]


@pytest.mark.parametrize(("folder", "key"), [("third_party", "vendored"), ("tests", "tests")])
def test_an_empty_list_checks_every_folder(project, folder, key):
    assert project.write({"a.cpp": WHOLE, f"{folder}/b.cpp": LACKS_SUN}).findings() == []
    project.write({"enumlint.toml": f"{key} = []"})
    assert project.findings() == [f"{folder}/b.cpp missing-case Sun"]


@pytest.mark.parametrize(("flag", "count"), [("-Wswitch", 1), ("-Wno-switch", 0)])
def test_the_build_files_say_whether_a_switch_without_default_is_whole(project, flag, count):
    source = "void go(); void f(Day d) { switch (d) { case Day::Fri: case Day::Sat: go(); } }"
    project.write({"a.cpp": DAY + source, "Makefile": f"CXXFLAGS = {flag}\n"})
    assert len(project.findings()) == count


def test_a_finding_points_to_a_line_that_produces_the_member(project):
    project.write({"a.cpp": LACKS_SUN + "Day rest() { return Day::Sun; }\n"})
    (finding,) = project.report()["findings"]
    assert 'Sun falls to default: return "?"' in finding["notes"]
    assert finding["fixable"]
    assert [(each["line"], each["message"]) for each in finding["related"]][-1] == (
        9,
        "Sun is produced here",
    )


def test_a_default_that_may_never_return_is_quoted_itself(project):
    source = LACKS_SUN.replace(
        'default: return "?";\n  }', 'default: CHECK(false);\n  }\n  return "";'
    )
    (finding,) = project.write({"a.cpp": source}).report()["findings"]
    assert finding["notes"][0].startswith("Sun falls to default: CHECK(false)")


@pytest.mark.parametrize(("ending", "found"), [(";", []), (" kind;", ["a.c missing-case E"])])
def test_a_subject_that_clang_lost_is_not_of_an_enum_that_nothing_can_have(project, ending, found):
    cases = "".join(f"case {name}: work(); break; " for name in "ABCD")
    source = f'#include "sdk.h"\nenum {{ A, B, C, D, E }}{ending}\nvoid work(void);\n'
    source += f"void f(sdk_t *s) {{ switch (s->kind) {{ {cases}}} }}\n"
    assert project.write({"a.c": source}).findings() == found
