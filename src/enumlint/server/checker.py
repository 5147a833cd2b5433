"""The thread that checks one folder. It takes the newest text, and drops stale work."""

import asyncio
import gc
import queue
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from enumlint.model.errors import InputError, log
from enumlint.model.findings import Finding
from enumlint.report.view import printable
from enumlint.server.diagnostics import Buffer, Places, diagnostic_of, diagnostics_by_file
from enumlint.server.session import Load, Session
from enumlint.workspace.workspace import StaleError, Tuning

P = ParamSpec("P")
# By URI, what each checker shows there. Folders may lie within each other.
Shown = dict[str, dict["Channel", list[types.Diagnostic]]]
T = TypeVar("T")
_PAUSE_SECONDS = 0.1  # without typing, before the other files are checked
_CHECKS_BETWEEN_COLLECTIONS = 20  # the program collects old garbage too rarely for a server
_WATCH_SECONDS = 2
_WATCH_SHARE = 0.03  # of the time, at most, in a tree so large that a look takes long
# Checkers take turns. A worker forked by one would hold open the pipes that another has to git.
_TURN = threading.Lock()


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


class Checker:
    """Its public methods are called by the protocol's thread, and the rest by its own."""

    def __init__(
        self, folder: Path, is_loose: bool, load: Load, client: Channel, codec: PositionCodec
    ) -> None:
        self._folder, self.client, self._codec = folder, client, codec
        tuning = Tuning(self._on_progress, is_stale=self._is_stale)
        self._session = Session(folder, is_loose, load, tuning)
        self._typed: queue.SimpleQueue[tuple[str, Buffer]] = queue.SimpleQueue()
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._woken, self._disk_changed, self._stopping = (threading.Event() for _ in range(3))
        self._buffers: dict[str, Buffer] = {}
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._owed: set[str] = set()  # the URIs that get an answer even if it is the same
        self._is_behind, self._is_answering, self._has_scanned = True, False, False
        self._next_look, self._checks, self._error = 0.0, 0, ""
        self.thread = threading.Thread(target=self._run, daemon=True)

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()

    def take(self, path: str, buffer: Buffer) -> None:
        self._typed.put((path, buffer))
        self._woken.set()

    def look_at_disk(self) -> None:
        self._disk_changed.set()
        self._woken.set()

    def ask(self, path: str, answer: Callable[[Session, str, Places], T]) -> "Future[T | None]":
        """It is answered once all that was typed before has been checked."""
        future: Future[T | None] = Future()

        def request() -> None:
            if future.set_running_or_notify_cancel():
                result, workspace = None, self._session.workspace
                try:
                    if workspace:
                        name = workspace.project.tree.name_of(path)
                        result = answer(self._session, name, self._places())
                except Exception as error:  # the findings that are shown still hold
                    log.warning("could not answer for %s: %r", path, error)
                finally:
                    future.set_result(result)

        self._requests.put(request)
        self._woken.set()
        return future

    def _is_stale(self) -> bool:
        return self._stopping.is_set() or not (self._is_answering or self._typed.empty())

    def _on_progress(self, done: int, total: int) -> None:
        if not self._has_scanned:
            self.client.soon(self.client.show_progress, done, total)

    def _run(self) -> None:
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                with _TURN:
                    self._step()
            except StaleError:
                continue
            except Exception as error:  # the server outlives any one fault
                self._give_up(error)
            if self._requests.empty():
                self._woken.wait(max(0, self._next_look - time.monotonic()))
        self._session.close()
        self._end_scan()
        while not self._requests.empty():
            self._requests.get()()

    def _step(self) -> None:
        is_due = self._typed.empty() and time.monotonic() >= self._next_look
        if is_due or self._disk_changed.is_set():
            self._follow_disk()
        edited = self._take_typed()
        if self._is_behind:
            self._check(edited)
        elif self._owed:
            self._publish_all()
        while self._typed.empty() and not self._requests.empty():
            self._is_answering = True
            try:
                self._requests.get()()
            finally:
                self._is_answering = False

    def _follow_disk(self) -> None:
        self._disk_changed.clear()
        start = time.monotonic()
        self._next_look = start + _WATCH_SECONDS
        self._is_behind |= self._session.follow_disk()
        self._next_look = start + max(_WATCH_SECONDS, (time.monotonic() - start) / _WATCH_SHARE)

    def _take_typed(self) -> list[str]:
        typed = dict(self._typed.get() for _ in range(self._typed.qsize()))
        for path, buffer in typed.items():
            self._buffers[path] = buffer
            self._owed.add(buffer.uri)
            if buffer.data is None:
                del self._buffers[path]
        edited = self._session.take({path: buffer.data for path, buffer in typed.items()})
        self._is_behind |= bool(edited)
        return edited

    def _check(self, edited: list[str]) -> None:
        session = self._session
        if not session.workspace:
            self._on_progress(0, 0)
            tree = session.open().project.tree
            edited = list(map(tree.name_of, self._buffers))
        if edited:
            self._publish_early(session.check_only(edited))
            if self._requests.empty():
                self._woken.wait(_PAUSE_SECONDS)
        session.check()
        self._is_behind, self._error = False, ""
        self._publish_all()
        self._checks += 1
        if self._checks % _CHECKS_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        if not self._has_scanned and session.workspace:
            session.workspace.cache.save()
        self._end_scan()

    def _end_scan(self) -> None:
        if not self._has_scanned:
            self._has_scanned = True
            self.client.soon(self.client.end_progress)

    def _give_up(self, error: Exception) -> None:
        """Shows the error, and checks nothing more until a buffer or the disk changes."""
        self._is_behind = False
        self._end_scan()
        message = str(error) if isinstance(error, InputError) else f"{error!r}. This is a bug"
        if message != self._error:
            self._error = message
            self.client.soon(self.client.show_error, message)
        self._session.forget_results()
        self._publish_all()

    def _places(self) -> Places:
        assert self._session.workspace
        return Places(self._session.workspace.project, self._folder, self._buffers, self._codec)

    def _publish_early(self, findings: Mapping[str, list[Finding]]) -> None:
        """Publishes findings alone. The notes on enumerators count every site, so they wait."""
        places = self._places()
        for name, own in findings.items():
            self._publish(places.uri(name), [diagnostic_of(each, places) for each in own])

    def _publish_all(self) -> None:
        session, current = self._session, {}
        if session.workspace:
            places = self._places()
            by_file = diagnostics_by_file(session, places)
            current = {places.uri(name): each for name, each in by_file.items()}
        for uri in sorted({*current, *self._published, *self._owed}):
            if uri in self._owed or current.get(uri) != self._published.get(uri):
                self._publish(uri, current.get(uri, []))
        self._owed.clear()

    def _publish(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        self._published.pop(uri, None)
        if diagnostics:
            self._published[uri] = diagnostics
        version = next((each.version for each in self._buffers.values() if each.uri == uri), None)
        self.client.soon(self.client.publish, uri, version, diagnostics)
