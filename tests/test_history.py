"""--since and --baseline are one comparison, so most tests run against both."""

import pytest
from support import DAY, LACKS_SUN, Project, name_switch

WITH_MON = DAY.replace("Sun", "Sun, Mon")
INCLUDE = '#include "day.h"\n'
WHOLE = (
    "switch (d) { case Day::Fri: case Day::Sat: work(); break; case Day::Sun: rest(); default: ; }"
)
PARTIAL = "switch (d) { case Day::Fri: case Day::Sat: ; }"


def function(*statements, name="plan"):
    return f"{INCLUDE}void {name}(Day d) {{\n" + "\n".join(statements) + "\n}\n"


@pytest.fixture
def remember(remember):
    return lambda files: remember({"day.h": DAY, **files})


def test_a_new_enumerator_breaks_a_whole_site_in_an_unchanged_file(project, remember):
    option = remember({"a.cpp": function(WHOLE)})
    assert project.findings(option) == []
    project.write({"day.h": WITH_MON})
    assert project.findings("--no-guard") == []
    (finding,) = project.report(option)["findings"]
    assert finding["notes"] == [
        "Mon is not handled",
        "this is reported because it was complete before this change",
    ]
    assert finding["related"][0] == {
        "path": "day.h",
        "line": 1,
        "column": 33,
        "message": "Mon was added here",
    }


def test_an_accepted_gap_does_not_hide_the_next(project, remember):
    option = remember({"a.cpp": function(PARTIAL)})
    assert project.findings(option) == []
    assert project.write({"day.h": WITH_MON}).findings(option) == ["a.cpp missing-case Mon"]


def test_ignoring_one_member_keeps_the_guard(project, remember):
    ignoring = function("// enumlint: ignore(Mon)", WHOLE)
    option = remember({"day.h": WITH_MON, "a.cpp": ignoring})
    assert project.findings(option) == []
    project.write({"day.h": WITH_MON.replace("Mon", "Mon, Tue")})
    assert project.findings("--no-guard") == []
    assert project.findings(option) == ["a.cpp missing-case Tue"]


def test_dependents_shows_what_a_header_broke(project, remember):
    option = remember({"a.cpp": function(WHOLE)})
    project.write({"day.h": WITH_MON})
    assert project.findings(option, "day.h") == []
    assert project.findings(option, "--dependents", "day.h") == ["a.cpp missing-case Mon"]


def test_a_partial_site_that_can_no_longer_be_checked(project, remember):
    other = "enum Ink { Red };\nvoid f(Ink i) { switch (i) { case Red: ; } }"
    subset = "switch (d) { case Day::Sat: work(); break; case Day::Sun: rest(); default: ; }"
    option = remember({"a.cpp": function(subset), "b.cpp": other})
    (project.root / "day.h").unlink()
    assert project.findings(option) == ["a.cpp unchecked-site"]


def test_subsets_dispatch_chains_and_ignored_sites_may_stay_behind(project, remember):
    chain = "if (d == Day::Fri) a(); else if (d == Day::Sat) b(); else if (d == Day::Sun) c();"
    subset = "switch (d) { case Day::Sun: rest(); default: ; }"
    option = remember({"a.cpp": function(chain, subset, WHOLE)})
    project.write(
        {"day.h": WITH_MON, "a.cpp": function(chain, subset, WHOLE + " // enumlint: ignore(Mon)")}
    )
    assert project.findings(option) == []


@pytest.mark.parametrize(
    "after",
    [
        {"a.cpp": "\n\n" + function(WHOLE, PARTIAL)},
        {"a.cpp": "", "moved/b.cpp": function(PARTIAL, WHOLE)},
        {"a.cpp": function(PARTIAL, WHOLE, name="renamed")},
        {"a.cpp": function(WHOLE), "b.cpp": function(PARTIAL, name="split_off")},
        {
            "a.cpp": function(PARTIAL, WHOLE).replace("Day", "Weekday"),
            "day.h": DAY.replace("Day", "Weekday"),
        },
    ],
)
def test_moving_and_renaming_bring_no_gap_back(project, remember, after):
    option = remember({"a.cpp": function(PARTIAL, WHOLE)})
    project.write(after)
    assert len(project.findings("--no-guard")) == 1
    assert project.findings(option) == []
    assert project.findings(option, max(name for name in after if name.endswith(".cpp"))) == []


def test_a_copy_of_an_accepted_site_is_new(project, remember):
    option = remember({"a.cpp": function(PARTIAL)})
    project.write({"b.cpp": function(PARTIAL)})
    assert (
        project.findings(option) == project.findings(option, "b.cpp") == ["b.cpp missing-case Sun"]
    )


def test_a_site_that_can_no_longer_be_checked(project, remember):
    option = remember({"a.cpp": function(WHOLE)})
    (project.root / "day.h").unlink()
    assert project.findings("--no-guard") == []
    assert project.findings(option) == ["a.cpp unchecked-site"]


def test_accepted_unchecked_files_and_sites_stay_accepted_when_renamed(project, remember):
    option = remember({"binary.c": b"\0", "a.cpp": name_switch("Fri", "Sat").replace("Day", "Sdk")})
    (project.root / "binary.c").rename(project.root / "blob.c")
    (project.root / "a.cpp").rename(project.root / "b.cpp")
    assert len(project.findings("--no-guard")) == 2
    assert project.findings(option) == []


def test_since_uses_the_merge_base_and_touches_nothing(project):
    project.write({"day.h": DAY, "a.cpp": function(WHOLE)}).commit()
    project.git("branch", "feature")
    project.write({"day.h": WITH_MON}).commit()
    project.git("switch", "--quiet", "feature")
    project.write({"day.h": WITH_MON})

    def git_files():
        return {
            path: path.read_bytes() for path in (project.root / ".git").rglob("*") if path.is_file()
        }

    before = git_files()
    assert project.findings("--since=main") == ["a.cpp missing-case Mon"]
    assert (git_files(), project.read("day.h")) == (before, WITH_MON)


def test_since_from_a_root_below_the_repository(project):
    project.write(
        {"lib/enumlint.toml": "", "lib/day.h": DAY, "lib/a.cpp": function(WHOLE)}
    ).commit()
    project.write({"lib/day.h": WITH_MON})
    assert project.findings("--since=HEAD", cwd="lib") == ["a.cpp missing-case Mon"]


def test_since_says_what_to_do_without_the_history(project, tmp_path):
    project.write({"a.cpp": LACKS_SUN})
    assert "needs a git repository" in project.error("check", "--since=HEAD")
    project.commit().write({"b.cpp": ""}).commit()
    assert "git does not know 'mian'" in project.error("check", "--since=mian")
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))
    assert "fetch-depth: 0" in Project(tmp_path / "shallow").error("check", "--since=HEAD~1")
