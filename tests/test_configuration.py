import pytest
from support import LACKS_SUN


def test_pyproject_with_a_bom_and_crlf_marks_the_root(project):
    project.write(
        {
            "pyproject.toml": '\ufeff[tool.enumlint]\r\nexclude = ["/sub/old.cpp"]\r\n',
            "sub/old.cpp": LACKS_SUN,
            "sub/new.cpp": LACKS_SUN,
        }
    )
    assert project.findings(cwd="sub") == ["new.cpp missing-case Sun"]


def test_options_override_the_configuration(project):
    project.write({"enumlint.toml": 'ignore = ["missing-*"]\nformat = "msvc"', "a.cpp": LACKS_SUN})
    assert project.findings() == []
    assert project.findings("--ignore=wrong-name") == ["a.cpp missing-case Sun"]


def test_another_tools_broken_pyproject_is_no_concern(project):
    project.write({"pyproject.toml": "[[[", "a.cpp": LACKS_SUN})
    assert project.findings() == ["a.cpp missing-case Sun"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ("complete_enums = []", "did you mean 'complete-enums'?"),
        ('select = ["wrong-names"]', "did you mean 'wrong-name'?"),
        ('format = "jsno"', "did you mean 'json'?"),
        ('exclude = "vendor"', "Expected `array`, got `str` - at `exclude`"),
        ("strict = ", "line 1"),
        ("fix = true", "only on the command line"),
        ('output = "../elsewhere"', "outside the project"),
        ('output = ".git/config"', "outside the project"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(project, text, cause):
    message = project.write({"enumlint.toml": text + "\n", "a.cpp": LACKS_SUN}).error("check")
    assert "enumlint.toml" in message
    assert cause in message
