"""The report of `icmref equity`."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from icmref.model.cards import cards_text
from icmref.model.range_text import range_size, range_text
from icmref.model.showdown import Matchup, Places, Showdown
from icmref.report import text
from icmref.support.wording import fixed_text, fraction_text

_RANGE_WIDTH = 48


def labels(matchup: Matchup) -> list[str]:
    """Each player's number and range. A long range is cut short here, and shown whole by `context`."""
    ranges = [range_text(hands) for hands in matchup.ranges]
    return [f"{n} {each[:_RANGE_WIDTH]}{'...' * (len(each) > _RANGE_WIDTH)}" for n, each in enumerate(ranges, 1)]


def context(matchup: Matchup) -> list[str]:
    """What was understood, beyond the labels."""
    ranges = enumerate(map(range_text, matchup.ranges), 1)
    cards = {"Board": matchup.board, "Dead": matchup.dead}
    return [
        *(f"Range {player}: {each}" for player, each in ranges if len(each) > _RANGE_WIDTH),
        *(f"{name}: {' '.join(cards_text((card,)) for card in held)}." for name, held in cards.items() if held),
    ]


def finish(names: Sequence[str], places: Places) -> str:
    """`BTN > SB = BB`."""
    groups = ([name for name, at in zip(names, places, strict=True) if at == place] for place in sorted(set(places)))
    return " > ".join(" = ".join(group) for group in groups)


def showdown(matchup: Matchup, found: Showdown, fractions: bool, orders: bool) -> str:
    """Each player's equity, wins and ties, and on request every finishing order."""
    total = Fraction(sum(found.orderings.values()))

    def percent(test: Callable[[Places], bool]) -> str:
        return fixed_text(100 * sum(count for places, count in found.orderings.items() if test(places)) / total, 4)

    def row(player: int, label: str) -> list[str]:
        wins = percent(lambda places: places[player] == 1 == places.count(1))
        ties = percent(lambda places: places[player] == 1 < places.count(1))
        share = found.equities[player]
        figures = [fixed_text(100 * share, 4), wins, ties, percent(lambda places: places[player] > 1)]
        return [label, range_size(matchup.ranges[player]), *figures, *[fraction_text(share)] * fractions]

    header = ["range", "size", "equity %", "win %", "tie %", "lose %", *["exact"] * fractions]
    names = [str(player + 1) for player in range(len(matchup.ranges))]
    by_order = [
        [
            finish(names, places),
            ",".join(map(str, places)),
            text.given(Fraction(count)),
            fixed_text(100 * count / total, 4),
        ]
        for places, count in found.orderings.items()
    ]
    how = f"{text.given(total)} deals x boards; counts are {text.accuracy(found.method, found.accuracy, found.error)}."
    return text.paragraphs(
        text.columns(header, (row(*pair) for pair in enumerate(labels(matchup))), left=(0, 6)),
        text.columns(["order", "places", "count", "%"], by_order, left=(0, 1)) if orders else "",
        [*context(matchup), how, *text.notes(matchup.notes())],
    )
