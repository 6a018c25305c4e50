"""The base class of all immutable values that are stored in the database."""

import msgspec


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """Stored keys and defaults are part of the database format: changing one needs a migration."""


def replace_item[T](items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
