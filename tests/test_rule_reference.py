import re

import pytest
from support import REPOSITORY

from enumlint.intent.classes import CLASSES, ON_A_CHANGE
from enumlint.intent.excuses import EXCUSES
from enumlint.rules.catalogue import RULE_IDS, explanations

SUFFIXES = {"cpp": "cpp", "c": "c", "python": "pyi", "py": "py"}


def test_every_rule_has_a_section():
    assert tuple(explanations()) == RULE_IDS


def test_every_class_and_excuse_is_in_the_docs():
    page = (REPOSITORY / "docs/intent.md").read_text()
    assert [
        name for name, *_ in (*CLASSES, *ON_A_CHANGE, *EXCUSES) if f"`{name}`" not in page
    ] == []


@pytest.mark.parametrize("rule", RULE_IDS)
def test_the_bad_example_fires_and_the_good_one_does_not(project, rule):
    bad, good = project.run("explain", rule).stdout.split("Bad:")[1].split("Good:")
    options = ["--strict"] if rule == "tiling-unselected-value" else [f"--select=*,{rule}"]
    for text, rules in ((bad, {rule}), (good, set())):
        blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
        project.write({f"example.{SUFFIXES[language]}": code for language, code in blocks})
        assert {finding["rule"] for finding in project.report(*options)["findings"]} == rules
