"""The report of `icmref equity`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.model.cards import cards_text
from icmref.model.range_text import range_size, range_text
from icmref.model.showdown import Matchup, Places, Showdown
from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text, shortened

# A longer range is cut short in its label, so that the figures beside it stay on the screen.
_RANGE_WIDTH = 48
_PERCENT_DECIMALS = 4


class _Record(NamedTuple):
    """The shares of all showdowns in which one player wins alone, ties for the best hand, and loses."""

    win: Fraction
    tie: Fraction
    lose: Fraction


def labels(matchup: Matchup) -> list[str]:
    """Each player's number and range. A long range is cut short here, and shown whole by `context`."""
    ranges = [range_text(hands) for hands in matchup.ranges]
    return [f"{player} {shortened(written, _RANGE_WIDTH)}" for player, written in enumerate(ranges, 1)]


def _spaced(cards: Sequence[int]) -> str:
    """The cards, as in `Qh 9d 3c`."""
    return " ".join(cards_text((card,)) for card in cards)


def context(matchup: Matchup) -> list[str]:
    """Lines for what the labels leave out: each long range in full, the board and the dead cards."""
    lines = []
    for player, hands in enumerate(matchup.ranges, 1):
        written = range_text(hands)
        if len(written) > _RANGE_WIDTH:
            lines.append(f"Range {player}: {written}")
    if matchup.board:
        lines.append(f"Board: {_spaced(matchup.board)}.")
    if matchup.dead:
        lines.append(f"Dead: {_spaced(matchup.dead)}.")
    return lines


def finish(names: Sequence[str], places: Places) -> str:
    """The players in their finishing order, the best hand first.

    >>> finish(["BTN", "SB", "BB"], (3, 1, 1))
    'SB = BB > BTN'
    """
    tied_at: dict[int, list[str]] = {}
    for name, place in zip(names, places, strict=True):
        tied_at.setdefault(place, []).append(name)
    return " > ".join(" = ".join(tied_at[place]) for place in sorted(tied_at))


def _percent(share: Fraction) -> str:
    return fixed_text(100 * share, _PERCENT_DECIMALS)


def _total(found: Showdown) -> Fraction:
    """How many deals × boards there are."""
    return Fraction(sum(found.orderings.values()))


def _record(found: Showdown, player: int) -> _Record:
    wins = ties = losses = Fraction(0)
    for places, count in found.orderings.items():
        if places[player] > 1:
            losses += count
        elif places.count(1) > 1:
            ties += count
        else:
            wins += count
    total = _total(found)
    return _Record(wins / total, ties / total, losses / total)


def _player_columns(matchup: Matchup, found: Showdown, fractions: bool) -> str:
    """A row for each player. With `fractions`, it ends with the exact equity."""
    rows = []
    for player, label in enumerate(labels(matchup)):
        equity = found.equities[player]
        record = _record(found, player)
        shares = [equity, record.win, record.tie, record.lose]
        row = [label, range_size(matchup.ranges[player]), *map(_percent, shares)]
        if fractions:
            row.append(fraction_text(equity))
        rows.append(row)

    header = ["range", "size", "equity %", "win %", "tie %", "lose %"]
    left = [header.index("range")]
    if fractions:
        header.append("exact")
        left.append(header.index("exact"))
    return text.columns(header, rows, left)


def _order_columns(matchup: Matchup, found: Showdown) -> str:
    """A row for each finishing order that happens."""
    names = [str(player) for player in range(1, len(matchup.ranges) + 1)]
    total = _total(found)
    rows = []
    for places, count in found.orderings.items():
        by_player = ",".join(map(str, places))
        rows.append([finish(names, places), by_player, text.given(Fraction(count)), _percent(count / total)])
    header = ["order", "places", "count", "%"]
    return text.columns(header, rows, left=(header.index("order"), header.index("places")))


def showdown(matchup: Matchup, found: Showdown, fractions: bool, orders: bool) -> str:
    """Each player's equity, wins, ties and losses, and on request the exact fractions and every finishing order."""
    parts = [_player_columns(matchup, found, fractions)]
    if orders:
        parts.append(_order_columns(matchup, found))
    how = text.accuracy(found.method, found.accuracy, found.error)
    counts = f"{text.given(_total(found))} deals x boards; counts are {how}."
    footer = [*context(matchup), counts, *text.notes(matchup.notes())]
    return text.paragraphs(*parts, footer)
