"""Errors and notes for the user. Warnings are always shown, and other notes with --verbose."""

import difflib
import logging
from collections.abc import Iterable


class InputError(Exception):
    """Something the user gave us is unusable; the message names the cause."""


def nearest_spelling(word: str, valid: Iterable[str]) -> str:
    """A clause that suggests the valid word most like `word`."""
    close = difflib.get_close_matches(word, sorted(valid), n=1, cutoff=0)
    return f"; did you mean '{close[0]}'?" if close else ""


log = logging.getLogger("enumlint")
