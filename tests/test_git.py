"""Which files git counts, and --since in the states that a repository can be in."""

import os

import pytest
from support import DAY, LACKS_SUN, Project, name_switch

WHOLE = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")
WITH_MON = DAY.replace("Sun", "Sun, Mon")
PLAIN = {"plain.cpp": "int x;\n"}


def gap(path):
    return [f"{path} missing-case Sun"]


def test_a_file_that_gitignore_lets_back_in(project):
    project.write(PLAIN).commit().write({"d/a.cpp": LACKS_SUN, ".gitignore": "*\n!*/\n!*.cpp\n"})
    assert project.findings() == gap("d/a.cpp")


def test_a_tracked_file_that_matches_gitignore(project):
    project.write({"build/a.cpp": LACKS_SUN}).commit()
    project.write({".gitignore": "build/\n", "build/b.cpp": LACKS_SUN})
    assert project.findings() == gap("build/a.cpp")


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "../config/git/ignore"])
def test_ignore_rules_from_outside_the_root(project, tmp_path, rules):
    project.write({"sub/enumlint.toml": "", "sub/a.cpp": LACKS_SUN}).commit()
    project.write({rules: "gen/\n", "sub/gen/b.cpp": LACKS_SUN})
    env = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path / "config")}
    assert project.findings(cwd="sub", env=env) == gap("a.cpp")


def test_a_worktree_inside_the_tree_is_not_entered_and_has_the_same_excludes(project):
    project.write({"a.cpp": LACKS_SUN}).commit().git("worktree", "add", "--quiet", "trees/x")
    project.write({".git/info/exclude": "gen/\n", "trees/x/gen/b.cpp": LACKS_SUN})
    assert project.findings() == project.findings(cwd="trees/x") == gap("a.cpp")
    assert project.findings("--since=HEAD") == []


def test_a_hook_in_a_linked_worktree_with_a_root_below_the_top(project):
    project.write({"sub/enumlint.toml": "", "sub/a.cpp": LACKS_SUN, "sub/b.cpp": DAY}).commit()
    project.git("worktree", "add", "--quiet", "../x")
    project.write({"../x/sub/b.cpp": LACKS_SUN})
    env = {"GIT_DIR": str(project.root / ".git/worktrees/x")}
    found = project.findings("--since=HEAD", "--tracked-only", cwd="../x/sub", env=env)
    assert found == gap("b.cpp")


def test_tracked_only_skips_scratch_files_and_sees_staged_ones(project):
    project.write(PLAIN).commit().write({"new.cpp": LACKS_SUN, "scratch.cpp": LACKS_SUN})
    project.git("add", "new.cpp")
    assert project.findings("--since=HEAD") == gap("new.cpp") + gap("scratch.cpp")
    assert project.findings("--since=HEAD", "--tracked-only") == gap("new.cpp")


def test_without_git_the_gitignore_files_decide(project):
    project.write({"a.cpp": LACKS_SUN, "gen/b.cpp": LACKS_SUN, ".gitignore": "gen/\n"}).commit()
    assert project.findings(env={"PATH": os.devnull}) == gap("a.cpp")


def test_a_gitignore_that_names_everything_and_lets_folders_back_in(project):
    ignore = "*\n!*.*\n!*/\nbuild/\n"
    project.write({".gitignore": ignore, "src/a.cpp": LACKS_SUN, "build/b.cpp": LACKS_SUN})
    assert project.findings() == ["src/a.cpp missing-case Sun"]


def test_before_the_first_commit_everything_is_new(project):
    project.write(PLAIN).git("init", "--quiet")
    assert project.findings("--since=HEAD") == []
    assert project.write({"a.cpp": LACKS_SUN}).findings("--since=HEAD") == gap("a.cpp")


@pytest.mark.parametrize("ref", ["HEAD", "main"])
def test_a_merge_is_blamed_only_for_what_neither_branch_had(project, ref):
    project.write({"day.h": DAY}).commit().git("branch", "side")
    project.write({"old.cpp": LACKS_SUN, "day.h": WITH_MON}).commit()
    project.git("switch", "--quiet", "side")
    project.write({"a.cpp": WHOLE}).commit().git("merge", "--no-commit", "main")
    assert project.findings(f"--since={ref}") == ["a.cpp missing-case Mon"]


@pytest.fixture
def submodule(project, tmp_path):
    Project(tmp_path / "days").write({"day.h": DAY, "old.cpp": LACKS_SUN}).commit()
    project.write({"a.cpp": WHOLE}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../days", "days")
    project.commit()
    return Project(project.root / "days")


def test_a_submodule_is_compared_at_its_own_two_commits(project, submodule):
    submodule.write({"day.h": WITH_MON}).commit()
    hook = {"GIT_INDEX_FILE": str(project.root / ".git/index")}
    assert project.findings("--since=HEAD", env=hook) == ["a.cpp missing-case Mon"]
    assert project.commit().findings("--since=HEAD~1") == ["a.cpp missing-case Mon"]
    assert project.findings("--since=HEAD") == []


def test_a_gitignore_stops_at_a_submodule(project, submodule):
    project.write({".gitignore": "*.cpp\n", "enumlint.toml": "vendored = []"})
    submodule.write({"new.cpp": LACKS_SUN})
    assert project.findings("--since=HEAD") == gap("days/new.cpp")


def test_a_submodule_that_lacks_its_earlier_commit(project, submodule):
    project.git("update-index", "--cacheinfo", f"160000,{'1' * 40},days")
    project.git("commit", "--quiet", "--message=bump")
    assert "run `git fetch` in it" in project.error("check", "--since=HEAD")


def partial_clone(project, *options):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--filter=blob:none", *options, project.root.as_uri(), "../clone")
    return Project(project.root.parent / "clone")


def test_since_never_fetches_in_a_partial_clone(project):
    project.write({"day.h": DAY, "a.cpp": WHOLE}).commit().write({"day.h": WITH_MON}).commit()
    clone = partial_clone(project)
    objects = clone.git("count-objects", "-v")
    assert "enumlint never fetches" in clone.error("check", "--since=HEAD~1")
    assert clone.git("count-objects", "-v") == objects
    clone.git("diff", "HEAD~1")
    assert clone.findings("--since=HEAD~1") == ["a.cpp missing-case Mon"]


def test_a_sparse_checkout_needs_only_its_own_files(project):
    project.write({"day.h": DAY, "a.cpp": WHOLE, "far/b.cpp": LACKS_SUN}).commit()
    clone = partial_clone(project, "--sparse").write({"day.h": WITH_MON})
    assert clone.findings("--since=HEAD") == ["a.cpp missing-case Mon"]


def test_it_says_when_git_refuses_a_repository_of_another_user(project):
    project.write({"a.cpp": DAY}).commit().write({"untracked.cpp": LACKS_SUN})
    foreign = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": "/dev/null"}
    done = project.run("check", "--tracked-only", env=foreign | {"GIT_CONFIG_NOSYSTEM": "1"})
    assert "untracked.cpp" in done.stdout
    assert "another user owns it. So untracked files are checked too" in done.stderr
