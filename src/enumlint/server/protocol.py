"""Speaks the Language Server Protocol, with pygls, and hands the work to the checker."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import metadata
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from enumlint.report.view import printable
from enumlint.server.actions import actions_at
from enumlint.server.checker import Buffer, Checker
from enumlint.server.hover import hover_at
from enumlint.server.session import Load

_SCAN = "enumlint/scan"
_CLIENT_SECONDS = 2  # between looks at whether its process is still there


class _Client:
    """The checker's way to the client. Each call is passed to the protocol's own thread."""

    def __init__(self, server: LanguageServer) -> None:
        self._server, self._loop = server, asyncio.get_running_loop()
        window = server.client_capabilities.window
        self._can_show_progress = bool(window and window.work_done_progress)
        self._has_asked = self._has_begun = self._has_ended = False

    def _soon(self, send: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(send, *arguments)

    def publish(self, uri: str, version: int | None, diagnostics: list[types.Diagnostic]) -> None:
        message = types.PublishDiagnosticsParams(uri, diagnostics, version)
        self._soon(self._server.text_document_publish_diagnostics, message)

    def show_error(self, message: str) -> None:
        shown = types.ShowMessageParams(types.MessageType.Error, f"enumlint: {printable(message)}")
        self._soon(self._server.window_show_message, shown)

    def show_progress(self, done: int, total: int) -> None:
        self._soon(self._report, done, total)

    def end_progress(self) -> None:
        self._soon(self._end)

    def _report(self, done: int, total: int) -> None:
        progress = self._server.work_done_progress
        if self._can_show_progress and not self._has_asked:
            self._has_asked = True
            progress.create(_SCAN, self._begin)
        elif self._has_begun and total:
            progress.report(_SCAN, types.WorkDoneProgressReport(message=f"{done} of {total} files"))

    def _begin(self, _result: object) -> None:
        self._has_begun = True
        self._server.work_done_progress.begin(_SCAN, types.WorkDoneProgressBegin("Checking enums"))
        if self._has_ended:
            self._end()

    def _end(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._server.work_done_progress.end(_SCAN, types.WorkDoneProgressEnd())


class _Server(LanguageServer):
    def __init__(self, load: Load) -> None:
        # pygls would apply partial changes to lines that it also splits at form feeds.
        super().__init__("enumlint", metadata.version("enumlint"), types.TextDocumentSyncKind.Full)
        self.load = load
        self.checker: Checker | None = None

    def pass_on(self, uri: str, version: int | None, text: str | None) -> None:
        if self.checker and (path := to_fs_path(uri)):
            self.checker.take(path, Buffer(uri, version, text))


def _initialized(server: _Server, _params: types.InitializedParams) -> None:
    workspace = server.workspace
    uris = [workspace.root_uri, *(each.uri for each in workspace.folders.values())]
    folder = next(filter(None, (to_fs_path(uri) for uri in uris if uri)), os.getcwd())
    server.checker = Checker(Path(folder), server.load, _Client(server), workspace.position_codec)
    server.checker.start()
    if _is_running(server.process_id):  # from within a container, it cannot be seen at all
        _end_with_client(server)


def _is_running(process: int | None) -> bool:
    if not process or sys.platform == "win32":  # there, this signal would end it
        return False
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True


def _end_with_client(server: _Server) -> None:
    """Exits once the client has gone, even if another process holds the pipe open."""
    if not _is_running(server.process_id):
        os._exit(1)
    asyncio.get_running_loop().call_later(_CLIENT_SECONDS, _end_with_client, server)


def _opened(server: _Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.pass_on(document.uri, document.version, document.text)


def _changed(server: _Server, params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        server.pass_on(params.text_document.uri, params.text_document.version, change.text)


def _closed(server: _Server, params: types.DidCloseTextDocumentParams) -> None:
    server.pass_on(params.text_document.uri, None, None)


def _disk_changed(server: _Server, _params: object) -> None:
    if server.checker:
        server.checker.look_at_disk()


async def _hover(server: _Server, params: types.HoverParams) -> types.Hover | None:
    if not server.checker or not (path := to_fs_path(params.text_document.uri)):
        return None
    asked = server.checker.ask(
        path, lambda session, name, places: hover_at(session, name, params.position, places)
    )
    return await asyncio.wrap_future(asked)


async def _actions(server: _Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    is_wanted = not params.context.only or types.CodeActionKind.QuickFix in params.context.only
    if not is_wanted or not server.checker or not (path := to_fs_path(params.text_document.uri)):
        return []
    asked = server.checker.ask(
        path, lambda session, name, places: list(actions_at(session, name, params.range, places))
    )
    return await asyncio.wrap_future(asked) or []


def serve(load: Load) -> int:
    server = _Server(load)
    quick_fixes = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    for method, handler, options in (
        (types.INITIALIZED, _initialized, None),
        (types.TEXT_DOCUMENT_DID_OPEN, _opened, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, _changed, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, _closed, None),
        (types.TEXT_DOCUMENT_DID_SAVE, _disk_changed, None),
        (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, _disk_changed, None),
        (types.TEXT_DOCUMENT_HOVER, _hover, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, _actions, quick_fixes),
    ):
        server.feature(method, options)(partial(handler, server))
    # A forked worker closes sys.stdin, and would wait for ever if another thread were reading it.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        os.dup2(2, 1)
        server.start_io(incoming, outgoing)
    if server.checker:
        server.checker.stop()
    return 0 if server.protocol._shutdown else 1
