import re

import pytest
from support import REPOSITORY

from enumlint.rules.catalogue import RULE_IDS, explanations
from enumlint.rules.intent import CLASSES, EXCUSES, ON_A_CHANGE

SUFFIXES = {"cpp": "cpp", "c": "c", "python": "pyi", "py": "py"}


def files_in(text):
    blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
    return {f"example.{SUFFIXES[language]}": code for language, code in blocks}


def test_every_rule_has_a_section():
    assert tuple(explanations()) == RULE_IDS


def test_every_class_and_excuse_is_in_the_docs():
    page = (REPOSITORY / "docs/intent.md").read_text()
    assert [
        name for name, *_ in (*CLASSES, *ON_A_CHANGE, *EXCUSES) if f"`{name}`" not in page
    ] == []


@pytest.mark.parametrize("rule", RULE_IDS)
def test_the_bad_example_fires_and_the_good_one_does_not(project, rule):
    before, bad, good = re.split("Bad:|Good:", project.run("explain", rule).stdout)
    if "Before:" in before:
        project.write(files_in(before)).commit()
    options = ["--strict"] if rule == "tiling-unselected-value" else [f"--select=*,{rule}"]
    for text, rules in ((bad, {rule}), (good, set())):
        project.write(files_in(text))
        assert {finding["rule"] for finding in project.report(*options)["findings"]} == rules
