"""Each folder in fixtures/ is a project, with its expectations in comments.

`expect: RULE NAME...` marks the line of each finding. `site: KIND STATUS EVIDENCE...` marks each
site that has no finding, so that a quiet line fails when its site is never seen. `site: none` marks
a line that must hold no site.
"""

import re

import pytest
from support import FIXTURES

from enumlint.guard.run import run_check

FOLDERS = sorted(path.name for path in FIXTURES.iterdir() if path.is_dir())


def marked(root, label):
    return sorted(
        f"{path.relative_to(root).as_posix()}:{number} {match[1].strip()}"
        for path in root.rglob("*")
        if path.is_file() and ".enumlint_cache" not in path.parts
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for match in re.finditer(rf"\b{label}: ([^;]*)", line)
    )


def line_of(item, *details):
    return " ".join([f"{item['path']}:{item['line']}", *details])


@pytest.mark.parametrize("folder", FOLDERS)
def test_findings_and_quiet_sites_are_exactly_those_marked(project, folder):
    report = project.copy(folder).report()
    findings = [line_of(each, each["rule"], *each["enumerators"]) for each in report["findings"]]
    assert sorted(findings) == marked(FIXTURES / folder, "expect")
    reported = {line_of(each) for each in report["findings"]}
    quiet = [
        line_of(site, site["kind"], site["status"], *site["evidence"])
        for site in report["sites"]
        if line_of(site) not in reported
    ]
    expected = marked(FIXTURES / folder, "site")
    assert sorted(quiet) == [line for line in expected if not line.endswith(" none")]


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_short_cuts_change_no_answer(project, folder):
    """The plain way uses no trigger and cuts nothing from a unit."""
    project.copy(folder)
    with project.workspace() as fast, project.workspace(plain=True) as plain:
        complete = run_check(fast)
        assert complete == run_check(plain)
        assert run_check(fast, needs_every_site=False).findings() == complete.findings()


@pytest.mark.parametrize(
    ("folder", "path"),
    [
        ("arrays", "bound.c"),
        ("stubs", "package/native.pyi"),
        ("tiling", "host.cpp"),
        ("includes", "b/src/costs.inl"),
    ],
)
def test_a_file_alone_gives_the_findings_of_a_full_run(project, folder, path):
    alone = project.copy(folder).findings(path, "--no-cache")
    assert alone
    assert alone == [line for line in project.findings() if line.startswith(f"{path} ")]
