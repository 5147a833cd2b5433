"""Drives the real server over its pipes, with pytest-lsp's client."""

import asyncio
import atexit
import os
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec, TextDocument
from pytest_lsp import ClientServerConfig
from support import COMMAND

_PATIENCE = 120  # seconds, so that a server that hangs fails its test
# Python 3.13 clears atexit in a forked worker. If nothing else held this, it would close there.
_UNTIL_EXIT = ExitStack()


@contextmanager
def editor_on(folder):
    """The tests share one server, as starting it takes longer than most of them."""
    editor = _shared_editor()
    editor.folder, editor.version = folder, 0
    editor.client.diagnostics.clear()
    editor.change_folders(added=["."])
    try:
        yield editor
    finally:
        editor.change_folders(removed=["."])
        for name in list(editor.texts):
            editor.close(name)
        editor.diagnostics()


@cache
def _shared_editor():
    atexit.register(_UNTIL_EXIT.close)
    return _UNTIL_EXIT.enter_context(new_editor_on(Path.cwd(), is_open=False))


@contextmanager
def new_editor_on(
    folder, encoding="utf-16", process_id=None, is_open=True, is_modern=True, kind=None
):
    """A client that is not modern takes neither Markdown nor edits with versions."""
    with asyncio.Runner() as runner:
        editor = (kind or Editor)(runner, folder, encoding)
        try:
            editor.run(editor.start(process_id, is_open, is_modern))
            yield editor
        finally:
            editor.run(editor.stop())


class Editor:
    command, environment = COMMAND, None

    def __init__(self, runner, folder, encoding):
        self._runner, self.folder, self._encoding = runner, folder, encoding
        self.version = 0
        self.texts = {}

    def run(self, work):
        return self._runner.run(asyncio.wait_for(work, _PATIENCE))

    async def start(self, process_id, is_open, is_modern):
        config = ClientServerConfig([*self.command, "server"], server_env=self.environment)
        self.client = await config.start()
        self.process = self.client._server
        markup = types.MarkupKind.Markdown if is_modern else types.MarkupKind.PlainText
        edits = types.WorkspaceEditClientCapabilities(document_changes=is_modern)
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[self._encoding]),
            window=types.WindowClientCapabilities(work_done_progress=True),
            text_document=types.TextDocumentClientCapabilities(
                publish_diagnostics=types.PublishDiagnosticsClientCapabilities(
                    related_information=True
                ),
                hover=types.HoverClientCapabilities(content_format=[markup]),
            ),
            workspace=types.WorkspaceClientCapabilities(workspace_edit=edits),
        )
        root = self._uri(self.folder) if is_open else None
        params = types.InitializeParams(capabilities, process_id, root_uri=root)
        self.capabilities = (await self.client.initialize_session(params)).capabilities

    async def stop(self):
        if self.process.returncode is None:
            await self.client.shutdown_session()
        await self.client.stop()

    def _uri(self, path):
        return Path(os.path.normpath(path)).as_uri()

    def _document(self, name):
        return types.TextDocumentIdentifier(self._uri(self.folder / name))

    def change_folders(self, added=(), removed=()):
        folders = (
            [types.WorkspaceFolder(self._document(name).uri, name) for name in names]
            for names in (added, removed)
        )
        self.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(types.WorkspaceFoldersChangeEvent(*folders))
        )

    def _name(self, uri):
        return os.path.relpath(to_fs_path(uri), self.folder)

    def type(self, name, text):
        """Replaces a buffer's text, and opens it if need be."""
        self.version += 1
        uri = self._document(name).uri
        if name in self.texts:
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(self.version, uri),
                    [types.TextDocumentContentChangeWholeDocument(text)],
                )
            )
        else:
            item = types.TextDocumentItem(uri, "cpp", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = text

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._document(name)))

    def _ask(self, method, params):
        async def answer():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(answer())

    def _start_of(self, name, word):
        lines = self.texts[name].split(word)[0].split("\n")
        units = PositionCodec(self._encoding).client_num_units(lines[-1])
        return types.Position(len(lines) - 1, units)

    def hover(self, name, word):
        params = types.HoverParams(self._document(name), self._start_of(name, word))
        found = self._ask(types.TEXT_DOCUMENT_HOVER, params)
        return found and found.contents.value

    def actions(self, name, word):
        """By their titles."""
        start = self._start_of(name, word)
        params = types.CodeActionParams(
            self._document(name), types.Range(start, start), types.CodeActionContext([])
        )
        return {each.title: each for each in self._ask(types.TEXT_DOCUMENT_CODE_ACTION, params)}

    def apply(self, action):
        versioned = {
            each.text_document.uri: each.edits for each in action.edit.document_changes or ()
        }
        for uri, edits in (action.edit.changes or versioned).items():
            name = self._name(uri)
            text = self.texts.get(name) or (self.folder / name).read_bytes().decode("utf-8-sig")
            document = TextDocument(uri, text, position_codec=PositionCodec(self._encoding))
            for edit in reversed(edits):
                document.apply_change(
                    types.TextDocumentContentChangePartial(edit.range, edit.new_text)
                )
            self.type(name, document.source)

    def diagnostics(self):
        """By file. A request is answered only after all that was typed has been checked."""
        nowhere = types.HoverParams(self._document("absent.txt"), types.Position(0, 0))
        self._ask(types.TEXT_DOCUMENT_HOVER, nowhere)
        return {self._name(uri): each for uri, each in self.client.diagnostics.items() if each}

    def findings(self):
        """Each as "path rule", without the notes on enumerators."""
        found = self.diagnostics()
        return sorted(f"{name} {each.code}" for name in found for each in found[name] if each.code)

    def wait_for(self, findings):
        """For changes on disk, of which the server is told nothing."""
        deadline = time.monotonic() + _PATIENCE
        while self.findings() != findings and time.monotonic() < deadline:
            time.sleep(0.2)
        return self.findings()
