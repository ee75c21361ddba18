"""Reprs that fit a notebook's cell, however large the answer is."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from fractions import Fraction
from math import prod
from typing import Any

# A field is shown whole if it has at most this many items and characters, and is otherwise summed up.
_MOST_ITEMS = 12
_MOST_CHARACTERS = 120
# A fraction with more bits than this is shown by its value.
_MOST_BITS = 128


def _summary(value: Mapping[Any, Any] | Sequence[Any]) -> str:
    return f"<{type(value).__name__} of {len(value):,}>"


def _container(value: Mapping[Any, Any] | list[Any] | tuple[Any, ...]) -> str:
    if len(value) > _MOST_ITEMS:
        return _summary(value)
    if isinstance(value, Mapping):
        whole = "{" + ", ".join(f"{_short(key)}: {_short(item)}" for key, item in value.items()) + "}"
    else:
        items = ", ".join(map(_short, value))
        whole = f"[{items}]" if isinstance(value, list) else f"({items})"
    return whole if len(whole) <= _MOST_CHARACTERS else _summary(value)


def _short(value: object) -> str:
    if isinstance(value, Fraction):
        bits = value.numerator.bit_length() + value.denominator.bit_length()
        return str(value) if bits <= _MOST_BITS else f"<Fraction near {float(value)!r}>"
    shape = getattr(value, "shape", ())
    if prod(shape) > _MOST_ITEMS:
        return f"<array of shape {shape}>"
    if isinstance(value, Mapping | list | tuple):
        return _container(value)
    if isinstance(value, str) and len(value) > _MOST_CHARACTERS:
        return repr(value[:_MOST_CHARACTERS] + "...")
    return repr(value)


class ShortRepr:
    """A base for a dataclass with `repr=False`. Its repr sums up long fields, and leaves out those at their default."""

    def _first_in_repr(self) -> list[str]:
        """The names of the properties that say most, which are shown before the fields."""
        return []

    def __repr__(self) -> str:
        shown = [f"{name}={_short(getattr(self, name))}" for name in self._first_in_repr()]
        for each in fields(self):  # type: ignore[arg-type]
            value = getattr(self, each.name)
            default = each.default if each.default_factory is MISSING else each.default_factory()
            if each.repr and (not isinstance(default, type(value)) or value != default):
                shown.append(f"{each.name}={_short(value)}")
        return f"{type(self).__name__}({', '.join(shown)})"
