"""Speaks the Language Server Protocol, with pygls, and hands the work to each folder's checker."""

import asyncio
import os
from collections.abc import Callable, Iterable
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from enumlint.project.tree import SOURCE_SUFFIXES
from enumlint.server.checker import Channel, Checker, Shown
from enumlint.server.diagnostics import Buffer, Places
from enumlint.server.requests import actions_at, hover_at
from enumlint.server.session import Load, Session

T = TypeVar("T")
_CLIENT_SECONDS = 2  # between looks at whether its process is still there


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: Any) -> None:
        # pygls would keep a finished future for every keystroke.
        for finished in [key for key, each in self._request_futures.items() if each.done()]:
            del self._request_futures[finished]
        # It would also leave a request that follows `shutdown` without a reply.
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            error = JsonRpcInvalidRequest("the server has been shut down")
            self._send_response(message.id, error=error.to_response_error())
        else:
            super().handle_message(message)


class _Server(LanguageServer):
    def __init__(self, load: Load) -> None:
        # pygls would apply partial changes to lines that it also splits at form feeds.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("enumlint", metadata.version("enumlint"), sync, protocol_cls=_Protocol)
        self._load = load
        self._buffers: dict[str, Buffer] = {}
        self._shown: Shown = {}
        self.opened: set[Path] = set()
        self.checkers: dict[Path, Checker] = {}

    def set_opened(self, folders: set[Path]) -> None:
        if bool(folders) != bool(self.opened):  # loose files are checked in another way
            self._keep_only(set())
        self.opened = folders
        self._follow()

    def pass_on(self, uri: str, version: int | None, text: str | None) -> None:
        """Every checker gets it, since one folder may include a header from another."""
        if not (path := to_fs_path(uri)):
            return
        data = None if text is None else text.encode("utf-8", "replace")
        buffer = self._buffers[path] = Buffer(uri, version, data)
        if data is None:
            del self._buffers[path]
        self._follow()
        for checker in self.checkers.values():
            checker.take(path, buffer)

    async def ask(self, uri: str, answer: Callable[[Session, str, Places], T]) -> T | None:
        if not (path := to_fs_path(uri)) or not self.checkers:
            return None
        nearest = (self.checkers[each] for each in Path(path).parents if each in self.checkers)
        checker = next(nearest, next(iter(self.checkers.values())))
        return await asyncio.wrap_future(checker.ask(path, answer))

    def _follow(self) -> None:
        """With no folder open, the folders of the open files stand in."""
        loose = {Path(path).parent for path in self._buffers if path.endswith(SOURCE_SUFFIXES)}
        wanted = self.opened or loose
        self._keep_only(wanted)
        for folder in sorted(wanted - self.checkers.keys()):
            channel, codec = Channel(self, self._shown), self.workspace.position_codec
            checker = Checker(folder, not self.opened, self._load, channel, codec)
            for path, buffer in self._buffers.items():
                checker.take(path, buffer)
            self.checkers[folder] = checker
            checker.thread.start()

    def _keep_only(self, wanted: set[Path]) -> None:
        for folder in self.checkers.keys() - wanted:
            self.checkers[folder].client.close()
            self.checkers.pop(folder).stop()

    def stop_checkers(self) -> None:
        for checker in self.checkers.values():
            checker.stop()
        for checker in self.checkers.values():
            checker.thread.join(timeout=2)  # a slow file is not waited for


def _paths(uris: Iterable[str | None]) -> set[Path]:
    return {Path(path) for uri in uris if uri and (path := to_fs_path(uri))}


def _initialized(server: _Server, _params: types.InitializedParams) -> None:
    workspace = server.workspace
    announced = _paths(each.uri for each in workspace.folders.values())
    server.set_opened(announced or _paths([workspace.root_uri]))
    # From within a container, the client's process cannot be seen at all.
    if server.process_id and psutil.pid_exists(server.process_id):
        _end_with_client(server.process_id)


def _folders_changed(server: _Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    added = _paths(each.uri for each in params.event.added)
    removed = _paths(each.uri for each in params.event.removed)
    server.set_opened(server.opened - removed | added)


def _end_with_client(process: int) -> None:
    """Exits once the client has gone, even if another process holds the pipe open."""
    if not psutil.pid_exists(process):
        os._exit(1)
    asyncio.get_running_loop().call_later(_CLIENT_SECONDS, _end_with_client, process)


def _opened(server: _Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.pass_on(document.uri, document.version, document.text)


def _changed(server: _Server, params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        server.pass_on(params.text_document.uri, params.text_document.version, change.text)


def _closed(server: _Server, params: types.DidCloseTextDocumentParams) -> None:
    server.pass_on(params.text_document.uri, None, None)


def _disk_changed(server: _Server, _params: object) -> None:
    for checker in server.checkers.values():
        checker.look_at_disk()


async def _hover(server: _Server, params: types.HoverParams) -> types.Hover | None:
    document = server.client_capabilities.text_document
    kinds = document.hover.content_format if document and document.hover else None
    kind = kinds[0] if kinds else types.MarkupKind.PlainText
    answer = partial(hover_at, position=params.position, kind=kind)
    return await server.ask(params.text_document.uri, answer)


async def _actions(server: _Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
        return []
    workspace = server.client_capabilities.workspace
    edits = workspace.workspace_edit if workspace else None
    takes_versions = bool(edits and edits.document_changes)
    answer = partial(actions_at, span=params.range, takes_versions=takes_versions)
    return await server.ask(params.text_document.uri, answer) or []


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
        (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, _folders_changed, None),
        (types.TEXT_DOCUMENT_HOVER, _hover, None),
        (types.TEXT_DOCUMENT_CODE_ACTION, _actions, quick_fixes),
    ):
        server.feature(method, options)(partial(handler, server))
    # No worker may inherit the client's pipes. With a read pending there, it would hang.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        server.start_io(incoming, outgoing)
    server.stop_checkers()
    return 0 if server.protocol._shutdown else 1
