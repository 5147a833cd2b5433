"""Each folder in fixtures/ is a project. `expect: RULE NAME...` marks the line of each finding."""

import re

import pytest
from support import FIXTURES

FOLDERS = sorted(path.name for path in FIXTURES.iterdir() if path.is_dir())


def expected(root):
    return sorted(
        f"{path.relative_to(root).as_posix()}:{number} {match[1].strip()}"
        for path in root.rglob("*.*")
        if path.is_file() and ".enumlint_cache" not in path.parts
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (match := re.search(r"expect: (.*)", line))
    )


@pytest.mark.parametrize("folder", FOLDERS)
def test_findings_are_exactly_those_marked(project, folder):
    found = project.copy(folder).report()["findings"]
    lines = [" ".join([f"{f['path']}:{f['line']}", f["rule"], *f["enumerators"]]) for f in found]
    assert sorted(lines) == expected(FIXTURES / folder)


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
