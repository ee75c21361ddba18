"""The labels of a matrix's rows and columns. Those that are understood are followed, and any other is refused."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from icmref.formats.numerals import is_number
from icmref.formats.tables.header import place_headed
from icmref.formats.tables.labels import is_surely_a_summary, is_total
from icmref.support.errors import InputError
from icmref.support.wording import quote

Meaning = Literal["player", "place", "number"]

# P1 could be a player or a place, so it says no more than 1 does.
_NUMBER = re.compile(r"(?:p|#)?(?P<number>[0-9]{1,4})", re.IGNORECASE)
_PLAYER = re.compile(r"(?:player|seat|stack)[ _#]*(?P<number>[0-9]{1,4})", re.IGNORECASE)
# What may head the column of the rows' labels.
_OVER_PLACES = ("place", "finish")
_OVER_LABELS = ("", "player", "name", "seat", "vs", *_OVER_PLACES)


class Shape(NamedTuple):
    """What is known of the matrix: its side, the players' names, and whether its diagonal has a meaning.

    With a diagonal it is [player][place], and without one [player][opponent].
    """

    size: int
    names: Sequence[str] = ()
    has_diagonal: bool = True


class Labels(NamedTuple):
    """The text that labels the rows and the columns, of which either may be empty, and that above the rows' labels."""

    rows: Sequence[str]
    columns: Sequence[str]
    corner: str = ""


class Positions(NamedTuple):
    """Where each row and each column belongs, from 0, and whether the rows are places and the columns players."""

    rows: Sequence[int]
    columns: Sequence[int]
    is_transposed: bool


class _Label(NamedTuple):
    """What a label names, and its number, which counts from 1 unless it is a bare one."""

    meaning: Meaning
    number: int


class _Axis(NamedTuple):
    """What the labels along one side name, and each one's position. `unknown` holds them if none is understood."""

    meaning: Meaning | None = None
    positions: Sequence[int] = ()
    unknown: Sequence[str] = ()


def _label(text: str, names: Sequence[str]) -> _Label | None:
    seats = [seat for seat, name in enumerate(names, 1) if name and name.casefold() == text.casefold()]
    if len(seats) == 1:
        return _Label("player", seats[0])
    if found := _PLAYER.fullmatch(text):
        return _Label("player", int(found["number"]))
    if found := _NUMBER.fullmatch(text):
        return _Label("number", int(found["number"]))
    place = None if is_number(text) else place_headed(text)
    return None if place is None else _Label("place", place)


def is_label(text: str, shape: Shape) -> bool:
    """Whether the text is understood as a player, a place or a position."""
    return _label(text, shape.names) is not None


def is_corner(text: str) -> bool:
    """Whether this is a usual heading for the column of the rows' labels."""
    return text.lower().removesuffix("s") in _OVER_LABELS or text.lower() in _OVER_LABELS


def _not_understood(text: str) -> InputError:
    return InputError(f"the label {quote(text)} is no place and no player of this table; mend it, or leave it out")


def _axis(texts: Sequence[str], shape: Shape) -> _Axis:
    """The labels along one side, which must be all of one kind. Bare numbers count from 0 if that is among them."""
    if not texts or list(texts) == list(shape.names[: len(texts)]):  # In seat order, even namesakes can be told apart.
        return _Axis("player" if texts else None, range(len(texts)))
    if len(set(texts)) < len(texts):
        repeated = next(text for text in texts if texts.count(text) > 1)
        raise InputError(f"the label {quote(repeated)} is there twice")
    read = {text: _label(text, shape.names) for text in texts}
    labels = [label for label in read.values() if label is not None]
    if not labels:
        return _Axis(None, range(len(texts)), unknown=texts)
    for text, label in read.items():
        if label is None:
            raise _not_understood(text)
        if label.meaning != labels[0].meaning:
            raise InputError(f"the labels {quote(texts[0])} and {quote(text)} are not of one kind")
    first = 0 if _Label("number", 0) in labels else 1
    positions = [label.number - first for label in labels]
    for text, position in zip(texts, positions, strict=True):
        if position not in range(shape.size) or positions.count(position) > 1:
            raise InputError(f"the label {quote(text)} names no further one of the {shape.size:,} players or places")
    return _Axis(labels[0].meaning, positions)


def _check_players(axis: _Axis, shape: Shape) -> None:
    """Refuse labels that cannot be the players'. Where the table has no names, any name will do, in seat order."""
    if axis.meaning == "place":
        raise InputError("the labels name places where players are expected")
    for text in axis.unknown:
        if any(shape.names) or is_number(text) or is_surely_a_summary(text) or is_total(text):
            raise _not_understood(text)


def _check_places(axis: _Axis) -> None:
    if axis.meaning == "player":
        raise InputError("the labels name players where places are expected")
    if axis.unknown:
        raise _not_understood(axis.unknown[0])


def _check_opponents(rows: _Axis, columns: _Axis, shape: Shape) -> None:
    _check_players(rows, shape)
    _check_players(columns, shape)
    if any(row != column for row, column in zip(rows.unknown, columns.unknown, strict=False)):
        raise InputError("the rows and the columns name the players in different orders; list both in seat order")


def positions_of(labels: Labels, shape: Shape) -> Positions:
    """Where the labelled rows and columns belong. A side without labels has no positions."""
    rows = _axis(labels.rows, shape)
    columns = _axis(labels.columns, shape)
    if not shape.has_diagonal:
        _check_opponents(rows, columns, shape)
        return Positions(rows.positions, columns.positions, is_transposed=False)
    is_headed_as_places = rows.meaning == "number" and labels.corner.lower().removesuffix("s") in _OVER_PLACES
    is_transposed = rows.meaning == "place" or columns.meaning == "player" or is_headed_as_places
    _check_players(columns if is_transposed else rows, shape)
    _check_places(rows if is_transposed else columns)
    return Positions(rows.positions, columns.positions, is_transposed)
