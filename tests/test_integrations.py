"""The recipes in docs/integrations.md, with the real tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from support import DAY, LACKS_SUN, REPOSITORY, Project, name_switch, needs

from enumlint.project.tree import SOURCE_SUFFIXES
from enumlint.registry import LANGUAGES

TOOLS = Path(sysconfig.get_path("scripts"))
ENV = {**os.environ, "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}


def recipe(heading):
    page = (REPOSITORY / "docs/integrations.md").read_text()
    return re.search(rf"## {heading}\n.*?```\w+\n(.*?)```", page, re.DOTALL)[1]


def run(project, *command, **env):
    return subprocess.run(
        command, cwd=project.root, env=ENV | env, capture_output=True, text=True, input=""
    )


@pytest.fixture
def repository(tmp_path):
    """enumlint's files as they are now, committed to a repository of their own."""
    copy = Project(tmp_path / "enumlint")
    shutil.copytree(REPOSITORY / "src", copy.root / "src")
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", ".gitignore"):
        shutil.copy(REPOSITORY / name, copy.root)
    return copy.commit()


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_elsewhere_it_does_its_main_job(project, repository, tmp_path, way):
    source = f"git+{repository.root.as_uri()}"
    if way == "wheel":
        pip = [sys.executable, "-m", "pip"]
        subprocess.run(
            [*pip, "wheel", "-q", "--no-deps", "-w", tmp_path, repository.root], check=True
        )
        (source,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "install", "-q", source], check=True)
    command = tmp_path / "venv/bin/enumlint"
    assert "lacks HUB, ISFINITE" in run(project.copy("example"), command, "check").stdout
    assert "GetUnaryOpName" in run(project, command, "coverage", "--format=html").stdout
    assert "Bad:" in run(project, command, "explain", "missing-case").stdout


def test_the_pre_commit_hook_sees_a_file_that_the_commit_does_not_touch(
    project, repository, tmp_path
):
    config = recipe("pre-commit").replace("https://example.com/enumlint.git", str(repository.root))
    config = config.replace("COMMIT", repository.git("rev-parse", "HEAD").strip())
    source = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")
    project.write({".pre-commit-config.yaml": config, "day.h": DAY, "a.cpp": source})
    project.write({"old.cpp": LACKS_SUN.replace("Day", "Old")}).commit()
    project.write({"day.h": DAY.replace("Sun", "Sun, Mon")}).git("add", "day.h")
    project.write({"scratch.cpp": LACKS_SUN})
    done = run(project, "pre-commit", "run", PRE_COMMIT_HOME=str(tmp_path / "hooks"))
    assert done.returncode == 1
    assert "a.cpp:3:3: warning: the switch in name lacks Mon" in done.stdout
    assert "scratch.cpp" not in done.stdout
    assert "old.cpp" not in done.stdout


def test_the_pre_commit_hook_runs_for_every_suffix_that_is_checked():
    pattern = re.search(r"files: '(.*)'", (REPOSITORY / ".pre-commit-hooks.yaml").read_text())[1]
    others = [suffix for language in LANGUAGES for suffix in language.suffixes]
    assert [
        each for each in (*SOURCE_SUFFIXES, *others) if not re.search(pattern, f"a{each}")
    ] == []


def test_the_gitlab_job_fits_the_schema(project):
    project.write({"ci.yml": recipe("GitLab")})
    done = run(project, "check-jsonschema", "--builtin-schema=vendor.gitlab-ci", "ci.yml")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("base", "exit_code"), [("HEAD", 0), ("HEAD~1", 1), ("", 0)])
def test_the_gitlab_job_gates_on_the_change_and_writes_a_full_report(project, base, exit_code):
    project.write({"a.cpp": LACKS_SUN}).commit()
    project.write({"b.cpp": LACKS_SUN.replace("Day", "New")}).commit()
    _, *script = yaml.safe_load(recipe("GitLab"))["enumlint"]["script"]
    done = run(project, "sh", "-ec", "\n".join(script), CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
    assert (done.returncode, len(json.loads(project.read("enumlint.json")))) == (exit_code, 2)


@needs("cmake", "make", "c++")
def test_the_cmake_target_uses_the_flags_of_the_build(project):
    lists = f"cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\n{recipe('CMake')}"
    lists += "add_library(a a.cpp)\ntarget_compile_definitions(a PRIVATE CALENDAR)\n"
    project.write({"CMakeLists.txt": lists, "a.cpp": f"#ifdef CALENDAR\n{LACKS_SUN}#endif\n"})
    assert run(project, "cmake", "-B", "out").returncode == 0
    done = run(project, "cmake", "--build", "out", "--target", "enumlint")
    assert done.returncode != 0
    assert f"{project.root}/a.cpp:4:3: warning" in done.stdout


NEOVIM_SCRIPT = """
local function wait_for(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end))
end
vim.cmd.edit("a b.cpp")
wait_for(1)
local found = vim.diagnostic.get(0)[1]
vim.fn.writefile({ found.lnum .. " " .. found.code }, "shown")
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(each) return each.isPreferred end })
wait_for(0)
vim.cmd.write()
"""


@needs("nvim")
def test_neovim_shows_a_diagnostic_and_applies_its_fix(project, tmp_path):
    source = '#include "day.h"\n' + name_switch("Fri", "Sat")
    project.write({"day.h": DAY, "a b.cpp": source}).commit()
    project.write({"init.lua": recipe("Neovim"), "script.lua": NEOVIM_SCRIPT})
    done = run(project, "nvim", "-u", "init.lua", "-l", "script.lua", HOME=str(tmp_path))
    assert done.returncode == 0, done.stderr
    assert project.read("shown") == "2 missing-case\n"
    assert project.read("a b.cpp") == '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")


@needs("vim")
def test_vim_fills_its_quickfix_list(project):
    script = recipe("Vim") + (
        "silent make\n"
        "let found = map(getqflist(), 'join([bufname(v:val.bufnr), v:val.lnum, v:val.col])')\n"
        "call writefile(found, 'list')\n"
        "qall!\n"
    )
    source = '#include "day.h"\n' + name_switch("Fri", "Sat")
    project.write(
        {"the day.h": DAY, "a b.cpp": source.replace("day.h", "the day.h"), "s.vim": script}
    )
    run(project, "vim", "-Nesu", "NONE", "-S", "s.vim", "the day.h")
    assert project.read("list") == "a b.cpp 3 3\n"
