"""Each way of installing enumlint, into a new environment. They need a package index."""

import shutil
import subprocess
import sys
import venv

import pytest
from support import DAY, LACKS_SUN, REPOSITORY, Project, name_switch
from test_action import ACTION, Job, pull_request, with_a_topic
from test_integrations import recipe, run


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project").write({".gitignore": ""})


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
    pip = [sys.executable, "-m", "pip"]
    if way == "wheel":
        subprocess.run(
            [*pip, "wheel", "-q", "--no-deps", "-w", tmp_path, repository.root], check=True
        )
        (source,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "venv")
    install = [*pip, "--python", tmp_path / "venv/bin/python", "install", "-q", "--no-compile"]
    subprocess.run([*install, source], check=True)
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


def test_the_step_installs_its_own_revision_and_runs_no_code_from_the_tree(project, tmp_path):
    origin = with_a_topic(project)
    job = Job(origin, "topic")
    job.clone.write(dict.fromkeys(["venv.py", "pip.py", "click.py"], "open('ran', 'w')"))
    script = ACTION["runs"]["steps"][-1]["run"]
    env = {"GITHUB_ACTION_PATH": str(REPOSITORY), "RUNNER_TEMP": str(tmp_path)}
    command = ["bash", "-eo", "pipefail", "-c", script]
    found = job.run("pull_request", pull_request(origin), command, PYTHON=sys.executable, **env)
    assert (found, job.exit_code) == (["a.cpp"], 1)
    assert "${{" not in script
    assert not (job.clone.root / "ran").exists()
