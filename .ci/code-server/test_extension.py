"""The VS Code extension, installed in code-server and used from Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support import REPOSITORY

ENUMLINT = Path(sysconfig.get_path("scripts"), "enumlint")
SETTINGS = {
    "workbench.startupEditor": "none",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "chat.disableAIFeatures": True,
    "editor.quickSuggestions": {"other": "off"},
    "files.autoSave": "off",
}
expect.set_options(timeout=30_000)


@contextmanager
def editor_on(folder, is_trusted=True):
    """enumlint is not on its PATH."""
    home = folder.parent / "home"
    (home / "User").mkdir(parents=True)
    (home / "User/settings.json").write_text(json.dumps(SETTINGS))
    program = Path(shutil.which("code-server"))
    command = [program, "--user-data-dir", home, "--extensions-dir", home / "extensions"]
    # The editor needs the Node that came with it.
    path = [str(program.parent)]
    path += [each for each in os.get_exec_path() if not Path(each, "enumlint").exists()]
    env = {"HOME": str(home), "PATH": os.pathsep.join(path), "EXTENSIONS_GALLERY": "{}"}
    vsix = REPOSITORY / "editors/vscode/enumlint.vsix"
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True)
    command += "--auth=none", "--bind-addr=127.0.0.1:0", "--disable-update-check"
    command += "--disable-telemetry", *["--disable-workspace-trust"] * is_trusted
    server = subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        url = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"{url}?folder={folder}")
            expect(page.get_by_role("treeitem", name="include").first).to_be_visible()
            try:
                yield page
            finally:
                page.screenshot(path=folder.parent / "last.png")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.communicate()


def pick(page, typed, label):
    page.keyboard.press("Control+p")
    page.locator(".quick-input-box input").fill(typed)
    page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()


def run_command(page, title):
    pick(page, f">{title}", title)


def open_file(page, name):
    pick(page, name, name)
    expect(page.locator(f".monaco-editor.focused[data-uri$='{name}']")).to_be_visible()


def problems(page, text):
    return page.locator(".markers-panel .monaco-list-row", has_text=text)


def install_in(folder):
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / ".venv/bin/enumlint").symlink_to(ENUMLINT)


@pytest.fixture
def example(tmp_path):
    return Path(shutil.copytree(REPOSITORY / "fixtures/example", tmp_path / "example"))


def test_a_new_member_shows_as_a_problem_and_its_fix_is_applied(example):
    install_in(example)
    with editor_on(example) as page:
        open_file(page, "unary.h")
        page.locator(".view-line", has_text=re.compile(r"enum\sclass\sUnaryOpType")).click()
        for key in ("End", *["ArrowLeft"] * len("COUNT };")):
            page.keyboard.press(key)
        page.keyboard.type("CBRT, ")
        page.keyboard.press("Control+Shift+m")
        problem = problems(page, re.compile("the switch in GetUnaryOpName lacks .*CBRT"))
        # New problems close the menu of fixes, so wait for those of the other files too.
        expect(page.get_by_role("button", name="Warnings: 3, Infos: 3")).to_be_visible()
        problem.dblclick()
        expect(page.locator(".monaco-editor [class*='lightbulb']").first).to_be_visible()
        page.keyboard.press("Control+.")  # the editor may draw its pinned lines over the bulb
        expect(
            page.locator(".action-widget .focused", has_text=re.compile("Add .*CBRT"))
        ).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.locator(".view-line", has_text=re.compile(r'return\s"CBRT"'))).to_be_visible()
        expect(problem).to_have_count(0)

        run_command(page, "enumlint: Open the coverage page")
        shown = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(shown.get_by_text("UnaryOpType").filter(visible=True)).not_to_have_count(0)


def test_it_says_how_to_install_enumlint_and_finds_it_at_a_restart(example):
    with editor_on(example) as page:
        expect(page.locator(".notifications-toasts")).to_contain_text("pipx install")
        install_in(example)
        run_command(page, "enumlint: Restart the server")
        page.keyboard.press("Control+Shift+m")
        expect(problems(page, "GetUnaryOpName")).to_have_count(1)


def test_it_starts_the_program_of_the_setting_only_once_the_folder_is_trusted(example):
    started, program = example.parent / "started", example / "tool"
    program.write_text(f'#!/bin/sh\ntouch "{started}"\nexec "{ENUMLINT}" "$@"\n')
    program.chmod(0o755)
    (example / ".vscode").mkdir()
    (example / ".vscode/settings.json").write_text('{"enumlint.path": "tool"}')
    with editor_on(example, is_trusted=False) as page:
        open_file(page, "unary.h")
        page.wait_for_timeout(5000)
        assert not started.exists()
        run_command(page, "Manage Workspace Trust")
        page.get_by_role("button", name=re.compile(r"^Trust\b")).first.click()
        page.keyboard.press("Escape")
        page.keyboard.press("Control+Shift+m")
        expect(problems(page, "GetUnaryOpName").first).to_be_visible()
        assert started.exists()
