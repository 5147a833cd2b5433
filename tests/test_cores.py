"""The default number of workers."""

import os

import pytest

from enumlint.workspace.cores import usable_cores

pytestmark = pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux")
OLD = "sys/fs/cgroup/cpu,cpuacct"


@pytest.fixture(autouse=True)
def a_large_host(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64))


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/", {"sys/fs/cgroup/cpu.max": "150000 100000\n"}, 2),
        ("0::/", {"sys/fs/cgroup/cpu.max": "max 100000\n"}, 64),
        ("0::/", {"sys/fs/cgroup/cpu.max": "9900000 100000\n"}, 64),
        ("0::/pod/job", {"sys/fs/cgroup/pod/cpu.max": "20000 100000"}, 1),
        (
            "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a",
            {f"{OLD}/cpu.cfs_quota_us": "300000\n", f"{OLD}/cpu.cfs_period_us": "100000\n"},
            3,
        ),
        (
            "4:cpu,cpuacct:/",
            {f"{OLD}/cpu.cfs_quota_us": "-1\n", f"{OLD}/cpu.cfs_period_us": "100000\n"},
            64,
        ),
    ],
)
def test_a_quota_bounds_the_cores(project, groups, files, cores):
    project.write({"proc/self/cgroup": groups, **files})
    assert usable_cores(project.root) == cores


def test_without_cgroups_all_cores_count(project):
    assert usable_cores(project.root) == 64
