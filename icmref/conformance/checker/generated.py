"""Seeded questions beyond the golden corpus: random ones, and golden ones transformed in ways that keep the answer."""

import random
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from icmref.conformance.checker.questions import Question, fresh
from icmref.formats.exact_json import Numeral
from icmref.model.cards import DECK, cards_text

Input = dict[str, Any]

# Beyond this, a naive implementation takes long over each case, and the golden corpus has measured its reach already.
_MAX_PLAYERS = 7


def _stacks(draw: random.Random) -> list[int]:
    top = draw.choice([10, 100, 10_000, 100_000_000])
    stacks = [draw.randint(1, top) for _ in range(draw.randint(2, _MAX_PLAYERS))]
    if draw.random() < 0.1:
        stacks[draw.randrange(len(stacks))] = 0
    return stacks


def _icm(draw: random.Random) -> Input:
    stacks = _stacks(draw)
    paid = draw.randint(1, len(stacks) + (draw.random() < 0.1))
    return {"stacks": stacks, "payouts": sorted((draw.randint(1, 1000) for _ in range(paid)), reverse=True)}


def _hands(draw: random.Random, players: int) -> tuple[list[str], str]:
    cards = draw.sample(DECK, 2 * players + 3)
    return [cards_text(tuple(cards[2 * at : 2 * at + 2])) for at in range(players)], cards_text(tuple(cards[-3:]))


def _showdown(draw: random.Random) -> Input:
    return dict(zip(("ranges", "board"), _hands(draw, draw.randint(2, 6)), strict=True))


def _push_fold(draw: random.Random) -> Input:
    (hero, button, small_blind), _ = _hands(draw, 3)
    spot: Input = {
        "stacks": [draw.randint(150, 3000) for _ in range(3)],
        "blinds": [50, 100],
        "ante": draw.choice([0, 10]),
    }
    ranges = {"BTN": button, "SB vs BTN": small_blind}
    return spot | {"payouts": [50, 30, 20], "decision": "BB vs BTN SB", "ranges": ranges, "hands": [hero]}


def _nash(draw: random.Random) -> Input:
    spot: Input = {"stacks": [draw.randint(200, 2000) for _ in range(draw.randint(2, 3))], "blinds": [50, 100]}
    return spot | {"ante": draw.choice([0, 10])} | ({"payouts": [50, 30, 20]} if len(spot["stacks"]) > 2 else {})


# How to draw each operation's input, and how many to draw for each ICM one, by what the reference takes over them.
_DRAWS: dict[str, tuple[Callable[[random.Random], Input], float]] = {
    "icm": (_icm, 1),
    "places": (lambda draw: {"stacks": _stacks(draw)}, 0.2),
    "ruin": (lambda draw: {"stacks": [draw.randint(1, 5) for _ in range(draw.randint(3, 4))], "method": "exact"}, 0.1),
    "showdown": (_showdown, 0.2),
    "pushfold": (_push_fold, 0.04),
    "nash": (_nash, 0.02),
    "deal": (_icm, 0),  # Equal remainders are common in small tables, and code may break such ties as it likes.
}


def _scaled(values: Sequence[str], factor: int) -> list[Numeral]:
    return [Numeral(f"{Decimal(value) * factor:f}") for value in values]


def _transformed(question: Question, draw: random.Random) -> Input:
    """Seats permuted and, where the answer allows, chips and prizes scaled."""
    asked = dict(question.input)
    seats = "ranges" if question.op == "showdown" else "stacks"
    asked[seats] = draw.sample(asked[seats], len(asked[seats]))
    if question.op in ("icm", "places"):
        asked["stacks"] = _scaled(asked["stacks"], draw.choice([1, 3, 1000]))
    if question.op == "icm":
        asked["payouts"] = _scaled(asked["payouts"], draw.choice([1, 7, 100]))
    return asked


def _cheap(question: Question) -> bool:
    if (
        not question.expected
        or question.players > _MAX_PLAYERS
        or question.op in ("pushfold", "nash")
        or "bounties" in question.input
    ):
        return False
    return {"ruin": question.input.get("method") == "exact", "showdown": "board" in question.input}.get(
        question.op, True
    )


def generated(op: str, golden: Sequence[Question], count: int, seed: int) -> Iterator[Question]:
    """Random questions, and then half as many transformed ones."""
    draw, (make, share) = random.Random(f"{op} {seed}"), _DRAWS[op]
    for _ in range(round(count * share)):
        asked = make(draw)
        yield fresh(op, asked, frozenset(["board"] * ("board" in asked) + ["one-chip-walk"] * (op == "ruin")))
    sources = [question for question in golden if question.op == op and _cheap(question)]
    for _ in range(round(count * share / 2) if sources else 0):
        source = draw.choice(sources)
        yield fresh(op, _transformed(source, draw), source.flags - {"published", "misprint"})
