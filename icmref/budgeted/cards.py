"""The reference's answers about cards, within their limits."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count
from pkgutil import resolve_name

from icmref.budgeted import forecasts
from icmref.model.cards import CLASSES
from icmref.model.equilibrium import Certificate
from icmref.model.hands import parse_hands
from icmref.model.lines import COUNTED_HANDS, decisions_met, hands_that_count, lines
from icmref.model.models import CHIPS
from icmref.model.pushfold import PushFold
from icmref.model.showdown import HEADS_UP_DIGEST, MAX_HANDS, Matchup, Places, Showdown
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.strategy import with_strategy
from icmref.model.table import Table
from icmref.model.tree import End
from icmref.reference import every_deal, heads_up, heads_up_table, pushfold, responses, showdowns
from icmref.reference.pots import Worth
from icmref.support import jobs, progress
from icmref.support.cache import Counts, Stored
from icmref.support.errors import UnsupportedError

_TASK = "Visiting every board"


def _admit(seconds: float) -> None:
    jobs.admit("the reference", seconds, "narrow it, or use the engine", limit=jobs.DAY)


def _chips(table: Table) -> list[Fraction]:
    return list(table.stacks)


def _exact_model(spot: Spot) -> Worth:
    """The exact twin of the spot's model."""
    if spot.valuation is CHIPS:
        return _chips
    if spot.valuation.reference is None:
        raise UnsupportedError(f"the reference has no exact values for the model {spot.model}; use the engine")
    twin: Worth = resolve_name(spot.valuation.reference)
    return twin


def showdown_of(matchup: Matchup) -> Showdown:
    """The showdown of a matchup that is already parsed."""
    _admit(forecasts.of_showdown(matchup))
    return showdowns.solve(matchup)


def showdown(ranges: Sequence[str], *, board: str = "", dead: str = "") -> Showdown:
    """Exact pot shares and finishing orders for 2 to 6 hands or ranges, as a `Showdown`.

    `board` is the cards that are dealt already, and `dead` those that are out of the deck.

    >>> showdown(["AcAs", "KhKd"], board="Ks 7d 2c 9h").orderings
    {(1, 2): 2, (2, 1): 42}
    """
    return showdown_of(Matchup.parse(ranges, board, dead))


def push_fold(spot: Mapping[str, object] | Spot, hands: Sequence[str] | None = None) -> PushFold:
    """The exact value of each action at the spot's decision, as a `PushFold`, for `hands` (by default all 169).

    It visits every board of every deal, so it needs narrow ranges. A job of over a day is refused.

    >>> spot = {"stacks": [1500] * 4, "blinds": [50, 100], "decision": "BB vs SB", "ranges": {"SB": "KhKd"}}
    >>> push_fold(spot, ["AcAs"]).hands["AcAs"].fold
    Fraction(1400, 1)
    """
    game = parse_spot(spot)
    asked = parse_hands(hands)
    if game.card_removal == "full" and len(game.stacks) > MAX_HANDS:
        raise UnsupportedError(f"the reference takes full card removal for at most {MAX_HANDS} seats; use the engine")
    every_line = lines(game)
    if max(hands_that_count(game, line) for line in every_line) > MAX_HANDS:
        raise UnsupportedError(f"the reference takes at most {MAX_HANDS} hands that count at once; use the engine")
    worth = _exact_model(game)
    _admit(forecasts.of_push_fold(game, every_line, list(asked.values()), worth, jobs.DAY))
    return pushfold.solve(game, progress.tracked(_TASK, list(asked.items())), worth)


def _build_heads_up_table() -> Counts:
    progress.remark("The reference is building its own heads-up table, which takes about a minute, once.")
    return heads_up_table.table(progress.tracked(_TASK, heads_up_table.distinct_boards()))


HEADS_UP_TABLE = Stored(
    name="reference-heads-up",
    digest=HEADS_UP_DIGEST,
    shape=(len(CLASSES), len(CLASSES), len(heads_up_table.ORDERS)),
    make=_build_heads_up_table,
    seconds=60,
)


def _by_every_deal(game: Spot, worth: Worth) -> Certificate:
    """The certificate where no table serves: at three seats, or with dead cards."""
    pushfold.check_enough_cards(game, len(game.stacks))
    way_out = "make the deck small with dead cards, narrow the ranges, or use the engine"
    if game.card_removal == "full" and len(game.stacks) > 2:
        way_out = "make the deck small with dead cards, or use the engine"  # Those who fold hold all the other hands.
    jobs.admit("the reference", forecasts.of_certificate(game), way_out, limit=jobs.DAY)
    counted = every_deal.chances_on(game)
    total = sum(len(responses.ends_met(game, seat)) for seat in responses.viewing_seats(game))
    done = count()

    def with_progress(seat: int, others: responses.Steps, end: End) -> Mapping[Places, responses.ByClass]:
        progress.advance(_TASK, next(done) / total)
        return counted(seat, others, end)

    return responses.certificate(game, with_progress, worth)


def exploitability(spot: Mapping[str, object] | Spot, strategy: Mapping[str, object] | None = None) -> Certificate:
    """Audit a strategy for two or three seats exactly. The `Certificate` has each seat's gain from a best response.

    `strategy` gives each decision the hands that push, as a range or as a frequency for each hand, or a table with
    those for each action. By default it is the spot's ranges. Three seats need narrow ranges, or a deck that is made
    small with the spot's `dead` cards.
    """
    game = with_strategy(spot, strategy, takes_dead_cards=True)
    seats = len(game.stacks)
    if seats > COUNTED_HANDS:
        raise UnsupportedError(f"the reference certifies strategies for 2 or 3 seats, not {seats}; use the engine")
    if game.leaves_out_play:
        raise UnsupportedError("the reference certifies no strategy that leaves out play; use the engine")
    worth = _exact_model(game)
    decisions_met(game)  # A missing range is reported before any long work.
    if seats == 2 and not game.dead:
        return heads_up.certificate(game, HEADS_UP_TABLE.counts(), worth)
    return _by_every_deal(game, worth)
