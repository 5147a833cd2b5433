"""Finds the root, reads its configuration and lays the options over it."""

import os
import re
import tomllib
from collections.abc import Mapping
from fnmatch import filter as matching
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from enumlint.cli.options import ACTIONS
from enumlint.model.errors import InputError, nearest_spelling
from enumlint.model.settings import Format, Settings
from enumlint.project.flags import STANDARD
from enumlint.project.tree import is_valid_pattern
from enumlint.rules.catalogue import RULE_IDS

_OWN_FILE, _PYPROJECT = "enumlint.toml", "pyproject.toml"
_SECTION = re.compile(rb"tool\.\W?enumlint|^\s*enumlint\s*[.=]", re.MULTILINE)


def load(options: Mapping[str, Any], folder: Path | None = None) -> tuple[Path, Settings]:
    """The root and the settings. Options that were not given are None or empty."""
    # On Windows, it may lead through a junction or a mapped drive.
    here = (folder or Path.cwd()).resolve()
    root, settings = _configured(here)
    given = {name: value for name, value in options.items() if value not in (None, ())}
    for name in {"select", "ignore"} & given.keys():
        given[name] = tuple(part.strip() for value in given[name] for part in value.split(","))
    overrides = _checked(Settings(**given), here, "")
    if given.keys() & {"since", "baseline"}:
        settings = replace(settings, since=None, baseline=None)
    settings = replace(settings, **{name: getattr(overrides, name) for name in given})
    if settings.since and settings.baseline:
        raise InputError("since and baseline each name the earlier state; give only one")
    return root, settings


def _configured(here: Path) -> tuple[Path, Settings]:
    for folder in (here, *here.parents):
        for path in (folder / _OWN_FILE, folder / _PYPROJECT):
            if path.is_file() and (table := _table(path)) is not None:
                return folder, _from_table(table, path)
        if (folder / ".git").exists():
            return folder, Settings()
    return here, Settings()


def _table(path: Path) -> object | None:
    try:
        data = path.read_bytes()
        if path.name == _PYPROJECT and not _SECTION.search(data):
            return None  # its faults are another tool's concern
        document = tomllib.loads(data.decode("utf-8-sig", "replace"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path}: {error}") from error
    tools = document.get("tool")
    section = tools.get("enumlint") if isinstance(tools, dict) else None
    return section if path.name == _PYPROJECT or section is not None else document


def _from_table(table: object, path: Path) -> Settings:
    keys = [field.encode_name for field in msgspec.structs.fields(Settings)]
    for key, value in table.items() if isinstance(table, dict) else ():
        if key in (*ACTIONS, "stdin-filename"):
            raise InputError(f"{path}: '{key}' can be given only on the command line")
        if key not in keys:
            raise InputError(f"{path}: unknown key '{key}'{nearest_spelling(key, keys)}")
        if key == "format" and value not in (formats := get_args(Format)):
            hint = nearest_spelling(str(value), formats)
            raise InputError(f"{path}: unknown format '{value}'{hint}")
    try:
        settings = _checked(msgspec.convert(table, Settings), path.parent, f"{path}: ")
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {str(error).replace('`$.', '`')}") from error
    # A checked-out file must not have us write elsewhere.
    for written in filter(None, (settings.output, settings.baseline)):
        real = Path(os.path.realpath(written))
        if not real.is_relative_to(path.parent) or ".git" in real.relative_to(path.parent).parts:
            raise InputError(f"{path}: {written} lies outside the project")
    return settings


def _checked(settings: Settings, folder: Path, origin: str) -> Settings:
    """Rejects what cannot be meant, and makes paths absolute."""
    per_path = settings.per_path_ignores
    for pattern in chain(settings.select, settings.ignore, *per_path.values()):
        if not matching(RULE_IDS, pattern):
            hint = nearest_spelling(pattern, RULE_IDS)
            raise InputError(f"{origin}unknown rule '{pattern}'{hint}")
    for pattern in chain(settings.exclude, settings.vendored or (), settings.tests or (), per_path):
        if not is_valid_pattern(pattern):
            raise InputError(f"{origin}'{pattern}' is not a valid pattern of paths")
    if settings.std and not STANDARD.fullmatch(settings.std):
        advice = "write c11, c++20, gnu++17 ..."
        raise InputError(f"{origin}unknown standard '{settings.std}'; {advice}")
    for definition in settings.define:
        if not re.match(r"[^\W\d]\w*(?:[=(]|$)", definition):
            raise InputError(f"{origin}cannot define '{definition}'; write NAME or NAME=VALUE")

    for name in settings.undefine:
        if not name.isidentifier():
            raise InputError(f"{origin}cannot undefine '{name}'; write a macro's name alone")
    paths = {name: getattr(settings, name) for name in ("build_dir", "output", "baseline")}
    flags = (*settings.include_dir, *settings.define, *settings.extra_arg)
    for text in (*paths.values(), settings.since, *flags):
        if text and "\0" in text:
            raise InputError(f"{origin}{text!r} holds a NUL character, which no path or flag can")

    paths = {name: path and os.path.join(folder, path) for name, path in paths.items()}
    include_dir = tuple(os.path.join(folder, path) for path in settings.include_dir)
    return replace(settings, include_dir=include_dir, **paths)
