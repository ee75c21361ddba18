"""Public names that are imported when they are first used."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any


def attributes(module: str, homes: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for this module. `homes` maps each name to where it lives, as "package.module:name"."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return resolve_name(homes[name])

    return find
