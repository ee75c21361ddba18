"""Seeded random betting trees on a deck so small that the reference can value them."""

from dataclasses import replace
from itertools import combinations
from random import Random

from icmref.model.betting import tree_of
from icmref.model.lines import lines
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import Turn
from icmref.support.errors import InputError
from tests.strategies import CARDS

BIG_BLIND = 10
ANTES = [{}, {"ante": 2}, {"bb_ante": 10}, {"bb_ante": 7, "bb_ante_order": "ante first"}]
PRIZES = [{}, {"payouts": [50, 30, 20]}, {"payouts": [9, 7, 4, 3, 1], "other_stacks": [40]}]
COMBOS_AN_ACTION = 3


def _table(random, seats):
    """A spot without cards. Short stacks make short all-ins and side pots common."""
    keys = {
        "stacks": [random.choice([random.randint(13, 45), random.randint(30, 150)]) for _ in range(seats)],
        "blinds": [random.choice([0, 5, 5]), BIG_BLIND],
        "odd_chip": random.choice(["split", "whole"]),
        **random.choice(ANTES),
        **random.choice(PRIZES),
    }
    if "payouts" in keys:
        keys["model"] = random.choice(["icm", "icm", "weitzman", "weitzman-shared"])
        if random.random() < 0.5:
            keys["bounties"] = [random.randint(0, 40) for _ in range(seats)]
            keys["progressive"] = random.choice([0, "0.5"])
    return keys


def _play(random, combos, actions):
    """A few combos for each action. They have weights, so that one combo may take several."""
    share = 100 // len(actions)
    play = {}
    for action in actions:
        chosen = random.sample(combos, COMBOS_AN_ACTION)
        play[action] = ",".join(f"{combo}@{random.choice([share, share // 2])}" for combo in chosen)
    return play


def _walk(random, keys, combos):
    """Give a play of its own to each decision along one way through the tree, and return their names."""
    names = []
    taken = []
    while True:
        spot = parse_spot(keys)
        node = tree_of(spot)
        for action in taken:
            node = node.after(action)
        if not isinstance(node, Turn):
            return names
        if not node.is_choice:
            taken.append(node.branches[0].action)
            continue
        name = spot.name(node.decision)
        actions = random.sample(["call", "push", random.randint(2 * BIG_BLIND, 6 * BIG_BLIND)], 2)
        with_play = keys["ranges"] | {name: _play(random, combos, actions)}
        try:
            lines(replace(parse_spot(keys | {"ranges": with_play}), decision=node.decision))
        except InputError:  # The rules allow no such raise here, so the stand-in stays.
            actions = ["call"]
        else:
            keys["ranges"] = with_play
        names.append(name)
        taken.append(random.choice([*map(str, actions), node.branches[-1].action]))


def random_tree(seed, *, seats, cards, **keys):
    """A spot in a deck of so many cards, and a hand to value in it. `keys` replace the spot's own."""
    random = Random(seed)
    deck = random.sample(CARDS[24:], cards)
    # The ranges draw on few combos, so that a seat that acts again often has a hand to go on with.
    combos = ["".join(combo) for combo in random.sample(list(combinations(deck, 2)), 2 * COMBOS_AN_ACTION + seats)]
    spot = _table(random, seats) | keys
    spot["dead"] = "".join(card for card in CARDS if card not in deck)
    spot["ranges"] = {"other": _play(random, combos, ["call"])}
    spot["decision"] = random.choice(_walk(random, spot, combos))
    return spot, random.choice(combos)
