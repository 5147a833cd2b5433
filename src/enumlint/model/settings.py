"""What the user asked for, from the configuration and the command line together."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Format = Literal["text", "concise", "json", "sarif", "github", "gitlab", "msvc"]
CoverageFormat = Literal["text", "json", "html"]


class Settings(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """Paths are absolute by the time that a run sees them."""

    build_dir: str | None = None
    include_dir: tuple[str, ...] = ()
    define: tuple[str, ...] = ()
    undefine: tuple[str, ...] = ()
    single_config: bool = False
    std: str | None = None
    extra_arg: tuple[str, ...] = ()
    strict: bool = False
    select: tuple[str, ...] = ("*",)
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    vendored: tuple[str, ...] | None = None
    tests: tuple[str, ...] | None = None
    format: Format = "text"
    output: str | None = None
    absolute_paths: bool = False
    since: str | None = None
    baseline: str | None = None
    no_guard: bool = False
    no_suggestions: bool = False
    no_sites: bool = False
    dependents: bool = False
    tracked_only: bool = False
    exit_zero: bool = False
    per_path_ignores: dict[str, tuple[str, ...]] = {}
    jobs: Annotated[int, Meta(ge=1)] | None = None
    no_cache: bool = False
    verbose: bool = False
    sentinels: tuple[str, ...] = ()
    complete_enums: tuple[str, ...] = ()
    stable_enums: tuple[str, ...] = ()
    complete_calls: tuple[str, ...] = ()
    ignore_enums: tuple[str, ...] = ()
