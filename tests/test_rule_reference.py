import re

import pytest
from support import REPOSITORY

from enumlint.rules.catalogue import RULE_IDS, explanations, reference

SUFFIXES = {"cpp": "cpp", "c": "c", "python": "pyi"}


def test_the_docs_are_the_text_that_explain_prints():
    assert (REPOSITORY / "docs/rules.md").read_text() == reference()
    assert tuple(explanations()) == RULE_IDS


@pytest.mark.parametrize("rule", RULE_IDS)
def test_the_bad_example_fires_and_the_good_one_does_not(project, rule):
    bad, good = project.run("explain", rule).stdout.split("Bad:")[1].split("Good:")
    options = ["--strict"] if rule == "tiling-unselected-value" else []
    for text, rules in ((bad, {rule}), (good, set())):
        blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
        project.write({f"example.{SUFFIXES[language]}": code for language, code in blocks})
        assert {finding["rule"] for finding in project.report(*options)["findings"]} == rules
