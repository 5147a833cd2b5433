"""The recipes in docs/integrations.md, with the real tools."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
import yaml
from support import DAY, LACKS_SUN, REPOSITORY, name_switch, needs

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
