"""What the checkers tell the client."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ParamSpec

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from enumlint.report.view import printable

P = ParamSpec("P")
# By URI, what each checker shows there. Folders may lie within each other.
Shown = dict[str, dict["Channel", list[types.Diagnostic]]]


class Channel:
    """One checker's way to the client. Another thread must go through `soon`."""

    def __init__(self, server: LanguageServer, shown: Shown) -> None:
        self._shown, self._token, self._is_closed = shown, f"enumlint/{uuid.uuid4()}", False
        self._server, self._loop = server, asyncio.get_running_loop()
        window = server.client_capabilities.window
        self._can_show_progress = bool(window and window.work_done_progress)
        self._has_asked = self._has_begun = self._has_ended = False

    def soon(self, send: Callable[P, object], *arguments: P.args, **named: P.kwargs) -> None:
        """Has the protocol's own thread call one of the other methods."""
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(partial(send, *arguments, **named))

    def publish(self, uri: str, version: int | None, own: list[types.Diagnostic]) -> None:
        if self._is_closed:
            return
        shown = self._shown.setdefault(uri, {})
        shown[self] = own
        merged: list[types.Diagnostic] = []
        for diagnostics in shown.values():
            merged += [each for each in diagnostics if each not in merged]
        message = types.PublishDiagnosticsParams(uri, merged, version)
        self._server.text_document_publish_diagnostics(message)

    def close(self) -> None:
        """Takes back all that it has shown."""
        for uri, shown in self._shown.items():
            if shown.get(self):
                self.publish(uri, None, [])
            shown.pop(self, None)
        self._is_closed = True

    def show_error(self, message: str) -> None:
        if not self._is_closed:
            text = f"enumlint: {printable(message)}"
            shown = types.ShowMessageParams(types.MessageType.Error, text)
            self._server.window_show_message(shown)

    def show_progress(self, done: int, total: int) -> None:
        progress = self._server.work_done_progress
        if self._can_show_progress and not self._has_asked:
            self._has_asked = True
            progress.create(self._token, self._begin)
        elif self._has_begun and total:
            report = types.WorkDoneProgressReport(message=f"{done} of {total} files")
            progress.report(self._token, report)

    def _begin(self, _result: object) -> None:
        self._has_begun = True
        begin = types.WorkDoneProgressBegin("Checking enums")
        self._server.work_done_progress.begin(self._token, begin)
        if self._has_ended:
            self.end_progress()

    def end_progress(self) -> None:
        self._has_ended = True
        if self._has_begun:
            self._server.work_done_progress.end(self._token, types.WorkDoneProgressEnd())
