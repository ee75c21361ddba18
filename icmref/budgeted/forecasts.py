"""How long the reference will take over a showdown, a push/fold spot or a certificate."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, prod
from random import Random
from timeit import repeat

from icmref.model.cards import BOARD_CARDS, DECK
from icmref.model.lines import Line, hands_that_count, held_by_seat, history, posted_all_in
from icmref.model.ranges import ANY_TWO, Range
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.table import Table
from icmref.reference import responses, showdowns
from icmref.reference.pots import Worth

# For one hand of one deal, and for each of its boards, on the machine of docs/benchmarks.md.
_SECONDS_A_HAND = 4e-5
_SECONDS_A_BOARD = 1.5e-8
# So many random deals show how many are lost to clashes.
_TRIALS = 300
# In how many orders so many players can finish, ties included.
_ORDERS = (1, 1, 3, 13, 75, 541, 4683)


def _deal_count(matchup: Matchup) -> float:
    """About how many ways there are to deal the ranges."""
    gone = set(matchup.board + matchup.dead)
    choices = [[combo for combo in hands.weights if gone.isdisjoint(combo)] for hands in matchup.ranges]
    with_clashes = float(prod(map(len, choices)))
    if with_clashes <= _TRIALS:
        return with_clashes
    random = Random(0)
    sound = 0
    for _ in range(_TRIALS):
        cards = {card for combos in choices for card in random.choice(combos)}
        sound += len(cards) == 2 * len(choices)
    return with_clashes * max(1, sound) / _TRIALS


def _of_one_deal(matchup: Matchup) -> float:
    """The seconds that every board of one deal takes."""
    players = len(matchup.ranges)
    cards_left = len(DECK) - len(matchup.board + matchup.dead) - 2 * players
    boards = comb(cards_left, BOARD_CARDS - len(matchup.board))
    return players * (_SECONDS_A_HAND + _SECONDS_A_BOARD * boards)


def of_showdown(matchup: Matchup) -> float:
    """The seconds that counting this matchup takes."""
    distinct_deals = _deal_count(matchup) / len(showdowns.symmetries(matchup))
    return distinct_deals * _of_one_deal(matchup)


def _counted_at_the_end(spot: Spot, line: Line, hand: Range) -> tuple[Range, ...]:
    decider = spot.decision.seat
    counting = range(len(spot.stacks)) if spot.card_removal == "full" else line.end.entered
    held = held_by_seat(
        step for step in [*history(spot), *line.steps] if step.seat != decider and step.seat in counting
    )
    return (hand, *held.values())[-hands_that_count(spot, line) :]


def _of_showdowns(spot: Spot, lines: Sequence[Line], hands: Sequence[Range]) -> Iterator[float]:
    """The seconds for the showdown at the end of each line. Hands with as many combos are taken to cost alike."""
    alike = Counter(len(hand.weights) for hand in hands)
    typical = {len(hand.weights): hand for hand in hands}
    repeats: dict[tuple[Range, ...], int] = {}
    for size, hand in typical.items():
        for line in lines:
            counted = _counted_at_the_end(spot, line, hand)
            repeats[counted] = alike[size] if hand in counted else 1
    for ranges, count in repeats.items():
        yield count * of_showdown(Matchup(ranges, dead=spot.dead))


def _of_one_ending(spot: Spot, worth: Worth) -> float:
    """The seconds that the model takes over the table, measured. The first run may load a library."""
    table = Table((*spot.stacks, *spot.other_stacks), spot.payouts)
    return min(repeat(lambda: worth(table), repeat=2, number=1))


def of_push_fold(spot: Spot, lines: Sequence[Line], hands: Sequence[Range], worth: Worth, limit: float) -> float:
    """The seconds that valuing these hands takes. The forecast stops once it is past `limit`, since it is slow too."""
    seconds = 0.0
    for of_line in _of_showdowns(spot, lines, hands):
        seconds += of_line
        if seconds > limit:
            return seconds
    if spot.payouts:
        seconds += sum(_ORDERS[len(line.end.players)] for line in lines) * _of_one_ending(spot, worth)
    return seconds


def of_certificate(spot: Spot) -> float:
    """The seconds that a certificate takes where it visits every deal."""
    seconds = 0.0
    for seat in responses.viewing_seats(spot):
        for others, end in responses.ends_met(spot, seat):
            held = held_by_seat([*posted_all_in(spot), *others])
            counted = [hands for other, hands in held.items() if spot.card_removal == "full" or other in end.entered]
            matchup = Matchup((ANY_TWO, *counted), dead=spot.dead)  # The seat's classes together are any two cards.
            without_boards = len(matchup.ranges) * _SECONDS_A_HAND
            seconds += _deal_count(matchup) * (_of_one_deal(matchup) if len(end.players) > 1 else without_boards)
    # A strategy holds whole classes, so only the dead cards tell suits apart.
    return seconds / len(showdowns.symmetries(Matchup((), dead=spot.dead)))
