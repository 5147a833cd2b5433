"""The GitHub action, on shallow clones of a local repository."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from support import DAY, LACKS_SUN, REPOSITORY, Project, name_switch, needs
from test_integrations import recipe, run

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
NO_COMMIT = "0" * 40
WHOLE = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")


def tip(project, ref="HEAD"):
    return run(project, "git", "rev-parse", ref).stdout.strip()


@pytest.fixture
def origin(project):
    return with_a_topic(project)


def with_a_topic(project):
    """`topic` adds Mon and then a note. Meanwhile `main` has gained a gap of its own."""
    project.write({"day.h": DAY, "a.cpp": WHOLE, "old.cpp": LACKS_SUN.replace("Day", "Old")})
    for number in range(4):
        project.write({"notes.txt": str(number)}).commit()
    project.git("config", "uploadpack.allowAnySHA1InWant", "true")
    project.git("checkout", "--quiet", "-b", "topic")
    project.write({"day.h": DAY.replace("Sun", "Sun, Mon")}).commit()
    project.write({"notes.txt": "on the topic"}).commit().git("checkout", "--quiet", "main")
    return project.write({"theirs.cpp": LACKS_SUN.replace("Day", "Theirs")}).commit()


class Job:
    def __init__(self, origin, branch):
        self.clone = Project(origin.root.parent / "clone")
        url = origin.root.as_uri()
        origin.git("clone", "--quiet", "--depth=1", "--branch", branch, url, str(self.clone.root))

    def run(self, name, event, command=None, **env):
        folder = self.clone.root.parent
        event = {"repository": {"default_branch": "main"}, **event}
        (folder / "event.json").write_text(json.dumps(event))
        done = run(
            self.clone,
            *(command or [sys.executable, "-I", REPOSITORY / "action/run.py"]),
            GITHUB_EVENT_NAME=name,
            GITHUB_EVENT_PATH=str(folder / "event.json"),
            GITHUB_STEP_SUMMARY=str(folder / "summary.md"),
            **env,
        )
        assert "Traceback" not in done.stderr, done.stderr
        self.output, self.exit_code = done.stdout, done.returncode
        return sorted(set(re.findall(r"^::warning file=(\w+\.cpp)", done.stdout, re.MULTILINE)))

    def summary(self):
        return (self.clone.root.parent / "summary.md").read_text()


def pull_request(origin, base="main"):
    return {
        "pull_request": {"base": {"sha": tip(origin, base)}, "head": {"sha": tip(origin, "topic")}}
    }


def push(before, branch="topic", forced=False):
    return {"before": before, "ref": f"refs/heads/{branch}", "forced": forced}


def test_a_pull_request_is_not_blamed_for_a_base_that_has_moved_on(origin):
    event = pull_request(origin, "main~1")
    origin.git("checkout", "--quiet", "-b", "merged")
    origin.git("merge", "--quiet", "--no-edit", "topic")
    job = Job(origin, "merged")
    assert job.run("pull_request", event) == ["a.cpp"]
    assert run(job.clone, "git", "cat-file", "-e", tip(origin, "main~3")).returncode


def test_a_merge_queue(origin):
    event = {"merge_group": {"base_sha": tip(origin, "main")}}
    assert Job(origin, "topic").run("merge_group", event) == ["a.cpp"]


@pytest.mark.parametrize(("before", "found"), [("topic~1", []), ("topic~2", ["a.cpp"])])
def test_a_push_answers_for_its_own_commits(origin, before, found):
    job = Job(origin, "topic")
    assert (job.run("push", push(tip(origin, before))), job.exit_code) == (found, len(found))


def test_the_first_push_of_a_branch_is_compared_with_the_default_branch(origin):
    assert Job(origin, "topic").run("push", push(NO_COMMIT)) == ["a.cpp"]


def test_a_force_push_after_a_rebase(origin):
    before = tip(origin, "topic")
    origin.git("rebase", "--quiet", "main", "topic")
    assert Job(origin, "topic").run("push", push(before, forced=True)) == ["a.cpp"]


@pytest.mark.parametrize(
    ("name", "event"),
    [("push", push(NO_COMMIT, "main")), ("push", push("1" * 40, "main", True)), ("schedule", {})],
)
def test_without_an_earlier_commit_it_checks_everything_and_says_so(origin, name, event):
    job = Job(origin, "main")
    assert job.run(name, event) == ["old.cpp", "theirs.cpp"]
    assert "::notice::enumlint has no earlier commit" in job.output


def test_inputs_stay_text(origin):
    job = Job(origin, "topic")
    arguments = "--exit-zero --exclude '$(touch ran)'"
    assert job.run("schedule", {}, INPUT_SINCE="main", INPUT_ARGS=arguments) == ["a.cpp"]
    assert job.exit_code == 0
    assert job.run("schedule", {}, INPUT_SINCE="--upload-pack=touch ran") == []
    assert (job.exit_code, "cannot find where this change left" in job.output) == (2, True)
    assert not (job.clone.root / "ran").exists()


def test_the_summary_has_findings_and_suggestions_as_code(origin):
    origin.git("checkout", "--quiet", "topic")
    origin.write({"day.h": DAY.replace("Sat", "Tue, Sat"), "<b>.cpp": WHOLE}).commit()
    job = Job(origin, "topic")
    job.run("push", push(NO_COMMIT))
    assert "\n    <b>.cpp:3: the switch in name lacks Tue" in job.summary()
    assert "\n### 1 suggestion\n\n    day.h:1: " in job.summary()


@needs("actionlint")
@pytest.mark.parametrize(("name", "exit_code"), [("args", 0), ("arguments", 1)])
def test_actionlint_checks_the_workflow_against_the_action(project, name, exit_code):
    step = f"./tool\n        with: {{{name}: src}}"
    workflow = recipe("GitHub Actions").replace("OWNER/enumlint@COMMIT", step)
    project.write({".github/workflows/w.yml": workflow, "tool/README": ""}).commit()
    shutil.copy(REPOSITORY / "action.yml", project.root / "tool")
    done = subprocess.run(["actionlint"], cwd=project.root, capture_output=True, text=True)
    assert done.returncode == exit_code, done.stdout


def test_the_action_fits_the_schema(project):
    schema = "--builtin-schema=vendor.github-actions"
    done = run(project, "check-jsonschema", schema, REPOSITORY / "action.yml")
    assert done.returncode == 0, done.stdout


def test_a_configured_report_is_written_beside_the_annotations(origin):
    job = Job(origin, "topic")
    job.clone.write({"enumlint.toml": 'format = "sarif"\noutput = "found.sarif"'})
    assert job.run("pull_request", pull_request(origin)) == ["a.cpp"]
    assert len(json.loads(job.clone.read("found.sarif"))["runs"][0]["results"]) == 1
    assert "### 1 finding" in job.summary()


def test_a_configured_baseline_takes_the_place_of_the_base(origin):
    job = Job(origin, "topic")
    job.clone.write({"enumlint.toml": 'baseline = "old.json"'}).run("check", "--update-baseline")
    assert (job.run("pull_request", pull_request(origin)), job.exit_code) == ([], 0)


@pytest.mark.parametrize(("setting", "given"), [('since = "origin/main"', ""), ("", "HEAD~2")])
def test_history_is_fetched_for_any_kind_of_since(origin, setting, given):
    job = Job(origin, "topic")
    job.clone.write({"enumlint.toml": setting})
    assert job.run("workflow_dispatch", {}, INPUT_SINCE=given) == ["a.cpp"]
