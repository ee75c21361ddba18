"""Full card removal beyond three seats: deal whole hands, play them out, and count the endings."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from icmref.engine.arrays import Floats, Integers
from icmref.engine.jit import kernel
from icmref.engine.showdowns import orders, strength
from icmref.engine.showdowns.deck import BOARD_CARDS, CARD_COUNT, COMBO_CARDS, COMBO_INDEX, COMBO_MASKS, SUIT_COUNT
from icmref.engine.showdowns.strength import MULTISETS_BELOW, PAIR_INDEX, Strengths
from icmref.model.lines import Line, history
from icmref.model.pushfold import NO_HAND
from icmref.model.ranges import Range
from icmref.model.spot import Spot
from icmref.model.tree import PUSH
from icmref.support import jobs, progress
from icmref.support.errors import InputError, UnsupportedError

# Known hands are drawn until none clash. A hand that needs more tries than this, on average, is refused...
_MAX_TRIES = 2000
# ...where the average is taken as if this many samples had come first, so that early bad luck refuses nothing.
_GRACE_SAMPLES = 50
# A search for one sound deal gives up after this many steps, and leaves it to the sampler.
_SEARCH_STEPS = 100_000
# The nodes that follow the decider's fold and push, and the seat of a node at which the betting has ended.
_AFTER_FOLD, _AFTER_PUSH = _ROOTS = (0, 1)
_NOBODY = -1


class _Known(NamedTuple):
    """The seats whose hands are known in part, the decider first, and their summed weights as [such a seat][combo]."""

    seats: Integers
    cumulative: Floats


class _Tree(NamedTuple):
    """The lines from the decision, as arrays over nodes."""

    seat: Integers  # Whose turn it is, or _NOBODY.
    plays: Floats  # [node][combo]: the chance of going all in.
    children: Integers  # [node]: the next node after a fold, and after going all in.
    player_count: Integers  # Where the betting has ended: how many are in...
    players: Integers  # ...their seats...
    first_ending: Integers  # ...and the number of their first ending.
    order_of: Integers  # [players][an order's code]: its position among their endings.


def _frequencies(hands: Range) -> Floats:
    frequencies = np.zeros(len(COMBO_CARDS))
    for combo, weight in hands.weights.items():
        frequencies[COMBO_INDEX[combo]] = weight / hands.scale
    return frequencies


def _tree(lines: Sequence[Line]) -> tuple[_Tree, int]:
    """The lines as arrays, and how many endings they have."""
    most_nodes = len(_ROOTS) + len(
        {(line.action, line.steps[:n]) for line in lines for n in range(len(line.steps) + 1)}
    )
    most_players = max(len(line.end.players) for line in lines)
    tree = _Tree(
        seat=np.full(most_nodes, _NOBODY),
        plays=np.zeros((most_nodes, len(COMBO_CARDS))),
        children=np.zeros((most_nodes, 2), np.int64),
        player_count=np.zeros(most_nodes, np.int64),
        players=np.zeros((most_nodes, most_players), np.int64),
        first_ending=np.zeros(most_nodes, np.int64),
        order_of=np.zeros((most_players + 1, most_players**most_players), np.int64),
    )
    for count in range(1, most_players + 1):
        tree.order_of[count, orders.codes(count)] = range(len(orders.orders(count)))
    nodes = len(_ROOTS)
    endings = 0
    for line in lines:
        node = _AFTER_PUSH if line.action == PUSH else _AFTER_FOLD
        for step in line.steps:
            if tree.seat[node] == _NOBODY:
                tree.seat[node] = step.seat
                tree.plays[node] = _frequencies(step.hands)
            if not tree.children[node, int(step.bets)]:
                tree.children[node, int(step.bets)] = nodes
                nodes += 1
            node = tree.children[node, int(step.bets)]
        count = len(line.end.players)
        tree.player_count[node] = count
        tree.players[node, :count] = line.end.players
        tree.first_ending[node] = endings
        endings += len(orders.orders(count))
    return tree, endings


@kernel()
def _deal_known(known: _Known, dead: int, random: np.random.Generator, combos: Integers) -> int:
    """Draw each known seat's combo from its range. Returns the cards that are used, or 0 if two hands clash."""
    used = dead
    for at in range(len(known.seats)):
        row = known.cumulative[at]
        combo = min(np.searchsorted(row, random.random() * row[-1], side="right"), len(row) - 1)
        if used & COMBO_MASKS[combo]:
            return 0
        combos[known.seats[at]] = combo
        used |= COMBO_MASKS[combo]
    return used


@kernel()
def _deal_later_seats(known: _Known, used: int, random: np.random.Generator, combos: Integers) -> int:
    """Deal any two cards to each seat that is still to act. Returns the cards that are used."""
    for seat in range(known.seats[0] + 1, len(combos)):
        if seat not in known.seats:
            combo = int(random.random() * len(COMBO_MASKS))
            while used & COMBO_MASKS[combo]:
                combo = int(random.random() * len(COMBO_MASKS))
            combos[seat] = combo
            used |= COMBO_MASKS[combo]
    return used


@kernel()
def _deal_board(used: int, random: np.random.Generator, ranks: Integers, by_suit: Integers) -> int:
    """Deal a board, and fill in its ranks in each suit as bit masks. Returns the number of its multiset of ranks."""
    by_suit[:] = 0
    for drawn in range(BOARD_CARDS):
        card = int(random.random() * CARD_COUNT)
        while used >> card & 1:
            card = int(random.random() * CARD_COUNT)
        used |= 1 << card
        rank = card // SUIT_COUNT
        by_suit[card % SUIT_COUNT] |= 1 << rank
        at = drawn  # The ranks are kept sorted.
        while at and ranks[at - 1] > rank:
            ranks[at] = ranks[at - 1]
            at -= 1
        ranks[at] = rank
    multiset = 0
    for at in range(BOARD_CARDS):
        multiset += MULTISETS_BELOW[at, ranks[at]]
    return multiset


@kernel()
def _strength(combo: int, multiset: int, by_suit: Integers, plain: Strengths, flush: Strengths) -> int:
    high, low = COMBO_CARDS[combo, 0], COMBO_CARDS[combo, 1]
    best: int = plain[PAIR_INDEX[high // SUIT_COUNT, low // SUIT_COUNT], multiset]
    for suit in range(SUIT_COUNT):
        held = by_suit[suit]
        for card in (high, low):
            held |= (card % SUIT_COUNT == suit) << card // SUIT_COUNT
        best = max(best, flush[held])
    return best


@kernel()
def _order_code(strengths: Integers, players: int) -> int:
    """The finishing order, as the number whose digits count the players ahead of each."""
    code = 0
    for player in range(players):
        code *= players
        for rival in range(players):
            code += strengths[rival] > strengths[player]
    return code


@kernel()
def _play(
    known: _Known,
    tree: _Tree,
    plain: Strengths,
    flush: Strengths,
    seats: int,
    dead: int,
    samples: int,
    random: np.random.Generator,
    tally: Integers,
) -> bool:
    """Count the endings after a fold and after a push, on the same deals. False if the known hands clash too often."""
    combos = np.empty(seats, np.int64)
    strengths = np.empty(seats, np.int64)
    ranks = np.empty(BOARD_CARDS, np.int64)
    by_suit = np.empty(SUIT_COUNT, np.int64)
    clashes = 0
    for sample in range(samples):
        used = _deal_known(known, dead, random, combos)
        while not used:
            clashes += 1
            if clashes > _MAX_TRIES * (sample + _GRACE_SAMPLES):
                return False
            used = _deal_known(known, dead, random, combos)
        used = _deal_later_seats(known, used, random, combos)
        multiset = _deal_board(used, random, ranks, by_suit)
        for root in _ROOTS:
            node = root
            while tree.seat[node] != _NOBODY:
                bets = random.random() < tree.plays[node, combos[tree.seat[node]]]
                node = tree.children[node, int(bets)]
            players = tree.player_count[node]
            for player in range(players):
                strengths[player] = _strength(combos[tree.players[node, player]], multiset, by_suit, plain, flush)
            tally[tree.first_ending[node] + tree.order_of[players, _order_code(strengths, players)]] += 1
    return True


def _can_deal(ranges: Sequence[Floats], dead: int) -> bool:
    """Whether some deal takes a combo from each range. A search that outlasts its budget says yes."""
    choices = [COMBO_MASKS[frequencies > 0] for frequencies in ranges]
    steps = 0

    def completes(dealt: int, used: int) -> bool:
        nonlocal steps
        steps += 1
        if dealt == len(choices) or steps > _SEARCH_STEPS:
            return True
        free = choices[dealt][(choices[dealt] & used) == 0]
        return any(completes(dealt + 1, used | mask) for mask in free.tolist())

    return completes(0, dead)


def tallies(spot: Spot, lines: Sequence[Line], hands: Sequence[Range], samples: int, seed: int) -> Integers:
    """How often each hand met each ending, as [hand][ending]. A hand that cannot occur meets none."""
    steps = history(spot)
    dead = sum(1 << card for card in spot.dead)
    others = [_frequencies(step.held) for step in steps]
    narrowest_first = sorted(others, key=np.count_nonzero)
    if not _can_deal(narrowest_first, dead):
        raise InputError(NO_HAND)
    tree, endings = _tree(lines)
    known_seats = np.array([spot.decision.seat, *(step.seat for step in steps)])
    plain, flush = strength.tables()

    def play(hand: Range) -> Integers:
        own = _frequencies(hand)
        tally = np.zeros(endings, np.int64)
        if not _can_deal([own, *narrowest_first], dead):
            return tally
        # The stream depends on the hand, so a hand gets the same answer alone and in a grid.
        random = np.random.default_rng([seed, *np.flatnonzero(own).tolist()])
        known = _Known(known_seats, np.cumsum([own, *others], axis=1))
        if not _play(known, tree, plain, flush, len(spot.stacks), dead, samples, random, tally):
            raise UnsupportedError('the known ranges clash too often to be sampled; use card_removal = "active"')
        return tally

    pool = ThreadPoolExecutor(jobs.cores())
    try:
        started = [pool.submit(play, hand) for hand in hands]
        return np.array([future.result() for future in progress.tracked("Sampling deals", started)])
    finally:
        pool.shutdown(cancel_futures=True)
