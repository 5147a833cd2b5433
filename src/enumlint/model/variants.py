"""One configuration of a file's #if branches."""

from msgspec import Struct

from enumlint.model.locations import Location

Setting = tuple[str, int | None]  # a macro and its value; None for undefined


class Variant(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """How it differs from the configuration that the flags give."""

    command: int = 0  # which of the file's entries in the compile database
    settings: tuple[Setting, ...] = ()

    def arguments(self) -> tuple[str, ...]:
        return tuple(
            f"-U{name}" if value is None else f"-D{name}={value}" for name, value in self.settings
        )


AS_GIVEN = Variant()


class VariantPlan(Struct, frozen=True, omit_defaults=True):
    """The further configurations that a file needs."""

    settings: tuple[tuple[Setting, ...], ...] = ()
    lines: tuple[tuple[int, ...], ...] = ()  # for each, those of the sites that it is meant for
    unreached: tuple[Location, ...] = ()  # sites of which none brings in some part
    replaces_first: bool = False  # the one that the flags give reaches an #error
