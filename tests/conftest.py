import os

import pytest
from hypothesis import settings
from support import Project

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Each test process keeps to one core, where forking costs far less. A test can ask for -j."""
    if (name := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, [cores[int(name.removeprefix("gw")) % len(cores)]])


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    return Project(root)


@pytest.fixture(params=["since", "baseline"])
def remember(request, project):
    """Makes `files` the earlier state, and returns the option that compares with it."""

    def remember(files):
        project.write(files)
        if request.param == "since":
            project.commit()
            return "--since=HEAD"
        option = "--baseline=baseline.json"
        assert project.run("check", option, "--update-baseline").returncode == 0
        return option

    return remember


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI must run every test, and this one was skipped: {report.longrepr}"
    return report
