"""The push/fold tree in Fractions. docs/pushfold.md states the model."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod

from icmref.model.cards import DECK
from icmref.model.lines import Line, history, lines
from icmref.model.pushfold import NO_HAND, HandValue, Leaf, PushFold, notes, parse_hands
from icmref.model.ranges import Range
from icmref.model.showdown import MAX_HANDS, Matchup, Places
from icmref.model.spot import MAX_ALL_IN, Spot, parse_spot
from icmref.model.table import Table
from icmref.reference import exact, pots, showdowns, subsets, weitzman
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError

# Seats and the ranges that they hold.
Seen = dict[int, Range]
# Deals × boards for each finishing order of those seats, with fractional weights.
Count = Callable[[Seen], Mapping[Places, Fraction]]

_SECONDS_AN_EFFORT = 1.5e-9


def _places(scores: Sequence[int]) -> Places:
    """Places from any scores in which lower is better."""
    return tuple(1 + sum(other < score for other in scores) for score in scores)


def _leaves(spot: Spot, line: Line) -> list[Leaf]:
    players = len(line.all_in)
    leaves = []
    for places in sorted({_places(scores) for scores in product(range(players), repeat=players)}):
        by_seat = dict(zip(line.all_in, places, strict=True))
        stacks = pots.settle(spot, by_seat)
        leaves.append(Leaf(line.push, line.all_in, places, stacks, pots.values(spot, stacks, by_seat)))
    return leaves


def _among(all_in: Sequence[int], seen: Seen, count: Count) -> Counter[Places]:
    """The counts for the all-in seats' places. The other seen hands only take cards from the deck."""
    tally: Counter[Places] = Counter()
    for places, ways in count(seen).items():
        by_seat = dict(zip(seen, places, strict=True))
        tally[_places([by_seat[seat] for seat in all_in])] += ways  # type: ignore[assignment]
    return tally


def _deals(spot: Spot, seen: Seen, count: Count) -> Fraction:
    boards = comb(len(DECK) - len(spot.dead) - 2 * len(seen), 5)
    return sum(count(seen).values(), Fraction(0)) / boards


def _known(spot: Spot, hand: Range) -> Seen:
    """The hands that count at the decision."""
    others = {step.seat: step.hands if step.all_in else step.hands.complement() for step in history(spot)}
    return {spot.decision[0]: hand} | others


def _chances(spot: Spot, line: Line, known: Seen, count: Count) -> dict[Places, Fraction]:
    """The chance of this line and each showdown result, given the hand and its action."""
    seen, chance = dict(known), Fraction(1)
    for step in line.steps:
        counts_too = step.all_in or spot.card_removal == "full"
        base = dict(seen)
        if spot.card_removal == "active" and len(base) == MAX_ALL_IN:
            if line.push or not step.hands.weights:
                continue  # No room is left, so this seat folds any hand.
            base.pop(spot.decision[0], None)
        hands = step.hands.complement() if counts_too and not step.all_in else step.hands
        unseen = comb(len(DECK) - len(spot.dead) - 2 * len(base), 2)
        holds = _deals(spot, base | {step.seat: hands}, count) / (_deals(spot, base, count) * unseen)
        chance *= holds if counts_too else 1 - holds
        seen = base | {step.seat: hands} if counts_too else seen
        if not chance:
            return {}
    if len(line.all_in) == 1:
        return {(1,): chance}
    tally = _among(line.all_in, seen, count)
    return {places: chance * ways / tally.total() for places, ways in tally.items()}


def _forecast(spot: Spot, tree: Sequence[Line], hands: Sequence[Range]) -> float:
    """Seconds, from the showdown at the end of each line. Hands with as many combos are taken to cost alike."""
    full, sizes = spot.card_removal == "full", Counter(len(hand.weights) for hand in hands)
    repeats: dict[tuple[Range, ...], int] = {}
    for hand in {len(hand.weights): hand for hand in hands}.values():
        known = list(_known(spot, hand).values())
        for line in tree:
            seen = known + [s.hands if s.all_in else s.hands.complement() for s in line.steps if s.all_in or full]
            counted = tuple(seen if full else seen[-MAX_ALL_IN:])
            repeats[counted] = sizes[len(hand.weights)] if hand in counted else 1
    seconds = sum(count * showdowns.seconds(Matchup(ranges, (), spot.dead)) for ranges, count in repeats.items())
    if spot.model.startswith("weitzman"):
        seconds += 13 * len(tree) * weitzman.seconds(spot.players)
    elif spot.payouts:
        table = Table((*spot.stacks, *spot.other_stacks), spot.payouts)
        seconds += 13 * len(tree) * exact.effort(table.live, subsets.paid_places(table)) * _SECONDS_AN_EFFORT
    return seconds


def push_fold(spot: Mapping[str, object] | Spot, hands: Sequence[str] | None = None) -> PushFold:
    """The exact value of going all in and of folding, for each hand (by default all 169) at the spot's decision.

    >>> spot = {"stacks": [1500] * 4, "blinds": [50, 100], "decision": "BB vs SB", "ranges": {"SB": "KhKd"}}
    >>> push_fold(spot, ["AcAs"]).hands["AcAs"].fold
    Fraction(1400, 1)
    """
    game, asked = parse_spot(spot), parse_hands(hands)
    if game.card_removal == "full" and len(game.stacks) > MAX_HANDS:
        raise UnsupportedError(f"the reference takes full card removal for at most {MAX_HANDS} seats; use the engine")
    pots.check_model(game)
    tree = lines(game)
    showdowns.announce(_forecast(game, tree, list(asked.values())))
    endings = [(line, _leaves(game, line)) for line in tree]
    leaves = [leaf for _, line_leaves in endings for leaf in line_leaves]

    @cache
    def counted(weights: tuple[tuple[frozenset[tuple[tuple[int, int], int]], int], ...]) -> dict[Places, Fraction]:
        ranges = tuple(Range(dict(combos), scale) for combos, scale in weights)
        counts = showdowns.orderings(Matchup(ranges, (), game.dead))
        return {places: Fraction(ways, prod(each.scale for each in ranges)) for places, ways in counts.items()}

    def count(seen: Seen) -> dict[Places, Fraction]:
        return counted(tuple((frozenset(each.weights.items()), each.scale) for each in seen.values()))

    def value(hand: Range) -> HandValue | None:
        known, chances = _known(game, hand), []
        if not count(known):
            return None
        for line, line_leaves in endings:
            found = _chances(game, line, known, count)
            chances += [found.get(leaf.places, Fraction(0)) for leaf in line_leaves]
        terms = [
            (leaf.push, chance * leaf.equities[game.decision[0]]) for leaf, chance in zip(leaves, chances, strict=True)
        ]
        push, fold = (subsets.total([term for pushed, term in terms if pushed == action]) for action in (True, False))
        return HandValue(push, fold, chances)

    values: dict[str, HandValue | None] = {}
    for name, hand in asked.items():
        progress.advance("Visiting every board", len(values) / len(asked))
        values[name] = value(hand)
    before = dict(list(_known(game, Range({})).items())[1:])
    if not any(values.values()) and before and not count(before):
        raise InputError(NO_HAND)
    return PushFold(values, leaves, "every board", "exact", 0.0, notes(game, tree, leaves))
