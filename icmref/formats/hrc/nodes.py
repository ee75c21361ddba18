"""The tree in a HoldemResources export: each node's decision, strategy and values. docs/hrc.md describes the files."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from icmref.formats.hrc.node_files import (
    CALLS,
    CHECKS,
    FOLDS,
    RAISES,
    NodeFiles,
    Record,
    claims_in,
    in_file,
    number_of,
    records,
)
from icmref.model.betting import check_decision, decisions, is_decision, tree_of
from icmref.model.cards import CLASSES
from icmref.model.exported import ClaimedNode, ExportedTree
from icmref.model.lines import step_of
from icmref.model.numbers import amount, as_written, whole
from icmref.model.plays import Play
from icmref.model.ranges import NO_HANDS, Range
from icmref.model.seats import MAX_SEATS
from icmref.model.spot import RangeKey, Spot
from icmref.model.tree import CALL, CHECK, FOLD, PUSH, Bet, Decision, passive_action, path_to
from icmref.support import progress
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_EXPORT_NODES
from icmref.support.wording import amount_text, quote

# Amounts are stored in hundredths of a chip.
PARTS = 100
# Frequencies are printed to a few decimals, so a hand's may miss 1 by this much.
_ROUNDING = Fraction(11, 1000)


class _Action(NamedTuple):
    """An action by our name for it, and the bet that it makes."""

    name: str
    bet: Bet | None


class _Table:
    """The betting as a node's sequence has left it. Amounts are in front of a seat, antes aside."""

    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        self._chips = [max(Fraction(0), chips - spot.ante) for chips in spot.in_play]
        self._in_front = [max(Fraction(0), posted - spot.ante) for posted in spot.posted]
        self._level = spot.blinds[1]
        self._live = set(range(len(spot.stacks)))
        self.bets: tuple[Bet, ...] = ()

    def _total(self, seat: int, record: Record) -> Fraction:
        kind = record.get("type")
        if kind in (CHECKS, CALLS):
            return min(self._level, self._chips[seat])
        if kind != RAISES:
            raise InputError(f"the type of action {quote(str(kind))} is unknown")
        # A raise that names no amount is all in.
        total = amount(record.get("amount"), "an amount") / PARTS or self._chips[seat]
        if total > self._chips[seat] and self._spot.leaves_out_play:
            has = amount_text(self._chips[seat])
            raise InputError(f"a raise to {amount_text(total)} is illegal: {self._spot.seats[seat]} has only {has}")
        return min(total, self._chips[seat])

    def _is_all_in(self, seat: int, total: Fraction) -> bool:
        """Whether the total is all of the seat's chips, or all that anyone who can still be in the pot could match."""
        entered = {seat, *self._spot.forced, *(bet.seat for bet in self.bets)}
        rivals = self._live if len(entered) < self._spot.cap else self._live & entered
        return total >= min(self._chips[seat], max((self._chips[other] for other in rivals - {seat}), default=0))

    def action(self, seat: int, record: Record) -> _Action:
        """What this record of an action is, for the seat whose turn it is."""
        if record.get("type") == FOLDS:
            return _Action(FOLD, None)
        total = self._total(seat, record)
        if self._is_all_in(seat, total):
            return _Action(PUSH, Bet(seat))
        name = {CHECKS: CHECK, CALLS: CALL}.get(record["type"], amount_text(total))
        return _Action(name, Bet(seat, total))

    def check_call(self, seat: int, record: Record) -> None:
        """Refuse a call whose amount is not the chips that it adds."""
        added = self._total(seat, record) - self._in_front[seat]
        stated = amount(record.get("amount"), "an amount") / PARTS
        if stated != added:
            raise InputError(f"a call of {amount_text(stated)} is illegal: there is {amount_text(added)} to call")

    def take(self, seat: int, record: Record) -> None:
        """Move on by one step of a sequence. A seat that posting has put all in is listed, but makes no bet."""
        if seat in self._spot.forced:
            return
        bet = self.action(seat, record).bet
        if bet is None:
            self._live.discard(seat)
            return
        self._in_front[seat] = self._total(seat, record)
        self._level = max(self._level, self._in_front[seat])
        self.bets += (bet,)


def _seat(spot: Spot, record: Record) -> int:
    return whole(record.get("player"), "a player", 0, len(spot.stacks) - 1)


def _rows(node: Record, key: str, actions: int) -> dict[str, Sequence[Any]]:
    """Each hand's list under this key, for the hands that have one."""
    hands = node.get("hands")
    rows: dict[str, Sequence[Any]] = {}
    for hand, entry in hands.items() if isinstance(hands, dict) else ():
        if hand not in CLASSES:
            raise InputError(f"{quote(hand)} is not one of the 169 hands")
        row = entry.get(key) if isinstance(entry, dict) else None
        if row is not None and not (isinstance(row, list) and len(row) == actions):
            raise InputError(f'"{key}" of {hand} does not have one entry for each action')
        if row is not None:
            rows[hand] = row
    return rows


@lru_cache(maxsize=4096)
def _frequencies(row: tuple[str, ...]) -> tuple[Fraction, ...]:
    """A hand's frequencies, scaled down if their rounding has taken them past 1."""
    played = [Fraction(as_written(often, "a frequency")) for often in row]
    total = sum(played)
    if min(played) < 0 or (total and abs(total - 1) > _ROUNDING):
        raise InputError(f"sum to {float(total):g}" if min(played) >= 0 else "include a negative one")
    return tuple(often / max(1, total) for often in played)


def _play(node: Record, actions: Sequence[str]) -> Play:
    """The ranges of the node's actions. A fold is listed even where a check is free, since the values are beside it."""
    rows = _rows(node, "played", len(actions))
    if not rows or len(rows) < len(node["hands"]):
        raise InputError('"hands" does not say how often each action is played')
    played = {}
    for hand, row in rows.items():
        try:
            played[hand] = _frequencies(tuple(map(str, row)))
        except InputError as error:
            raise InputError(f"the frequencies of {quote(hand)} {error}") from None
    table = {FOLD: NO_HANDS} if CHECK in actions else {}
    for at, action in enumerate(actions):
        if action != passive_action(actions):
            table[action] = Range.of_classes({hand: row[at] for hand, row in played.items()})
    return table.get(PUSH, NO_HANDS) if table.keys() <= {PUSH} else table


def _value(text: object, hand: str) -> float:
    try:
        value = float(text) if isinstance(text, str) else math.nan
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"a value of {hand} is not a number")
    return value


def _read_node(spot: Spot, name: str, node: Any) -> tuple[ClaimedNode, Play | None]:
    """The node, and its play unless it has no part in the tree before the flop."""
    offered = records(node, "actions")
    blank = ClaimedNode(number_of(name), claims_in(node))
    if not offered:
        raise InputError("it offers no action")
    if str(node.get("street", 0)) != "0":
        return replace(blank, why_not="in nodes after the flop"), None
    if len(offered) == 1 and not blank.claims:
        return replace(blank, why_not="in nodes that offer no choice"), None
    table = _Table(spot)
    for step in records(node, "sequence"):
        table.take(_seat(spot, step), step)
    seat = _seat(spot, node)
    actions = [table.action(seat, record).name for record in offered]
    if len(set(actions)) < len(actions):
        raise InputError("two of its actions come to the same")
    values = {hand: [_value(each, hand) for each in row] for hand, row in _rows(node, "evs", len(actions)).items()}
    for record in offered if values else ():
        if record.get("type") == CALLS:
            table.check_call(seat, record)
    return replace(blank, decision=Decision(seat, table.bets), actions=actions, values=values), _play(node, actions)


def _game(spot: Spot, documents: Mapping[str, Any]) -> Spot:
    """The game that the nodes are of, without its ranges.

    HRC's values are for full card removal. Nodes without values are a plain strategy, in which nobody enters the pot
    beyond those that some node asks.
    """
    if any(map(claims_in, documents.values())):
        return replace(spot, card_removal="full", max_all_in=MAX_SEATS, leaves_out_play=True)
    most = 1
    for name, node in documents.items():
        with in_file(name):
            entered = {_seat(spot, step) for step in records(node, "sequence") if step.get("type") != FOLDS}
            if len(records(node, "actions")) > 1:
                most = max(most, len({*entered, *spot.forced, _seat(spot, node)}))
    return replace(spot, max_all_in=max(2, most))


def _with_ranges(game: Spot, read: Mapping[str, tuple[ClaimedNode, Play | None]]) -> Spot:
    """The game with the nodes' ranges, once each node is known to be a legal decision of it."""
    ranges: dict[RangeKey, Play] = {}
    for name, (node, play) in read.items():
        if node.decision is not None and play is not None:
            if node.decision in ranges:
                raise InputError(f'{name}: the decision "{game.name(node.decision)}" has two nodes')
            ranges[node.decision] = play
    plain = replace(game, ranges=ranges, leaves_out_play=False)
    spot = replace(plain, leaves_out_play=game.leaves_out_play or not plain.is_push_fold)
    first = next((seat for seat in range(len(spot.stacks)) if seat not in spot.forced), 0)
    for decision in [Decision(first)] if spot.leaves_out_play else decisions(spot):
        if decision not in ranges:
            raise UnsupportedError(f'there is no node for "{spot.name(decision)}"')
    for name, (node, _) in read.items():
        try:
            if node.decision is not None and not is_decision(spot, node.decision):
                with in_file("it does not belong to the tree"):
                    check_decision(spot, node.decision)
        except InputError as error:
            # Where no value is claimed, a strategy that cannot be audited is no obstacle to the rest of the export.
            refusal = InputError if game.leaves_out_play else UnsupportedError
            raise refusal(f"{name}: {error}") from None
    return spot


def _check_hands(spot: Spot, node: ClaimedNode, document: Any) -> None:
    """Refuse a node that lacks a hand which gets there, since that hand would be taken to fold."""
    missing = [hand for hand in CLASSES if node.values and hand not in document["hands"]]
    if node.decision is None or not missing:
        return
    earlier, _ = path_to(tree_of(spot), node.decision) or ((), None)
    seat = node.decision.seat
    own = [step_of(spot, turn, branch).held.frequencies() for turn, branch in earlier if turn.decision.seat == seat]
    for hand in missing:
        if math.prod(played[hand] for played in own) > _ROUNDING:
            raise InputError(f"it has no entry for {hand}, which gets there")


def _unread(files: NodeFiles, names: Sequence[str], why: str) -> list[ClaimedNode]:
    return [ClaimedNode(number_of(name), claims_in(files.document(name)), why_not=why) for name in names]


def without_a_tree(files: NodeFiles, why: str) -> ExportedTree:
    """The nodes, counted, of an export whose tree cannot be used."""
    return ExportedTree(_unread(files, files.names, "that are the EVs in its nodes"), None, why)


def read_tree(spot: Spot, files: NodeFiles) -> ExportedTree:
    """The tree of an export with this table. An error names the first node that is at fault."""
    if len(files.names) > MAX_EXPORT_NODES:
        return without_a_tree(files, f"it has {len(files.names):,} nodes, and the limit is {MAX_EXPORT_NODES:,}")
    documents = files.of_the_tree()
    game = _game(spot, documents)
    read = {}
    for name in progress.tracked("Reading the nodes", list(documents)):
        with in_file(name):
            read[name] = _read_node(game, name, documents[name])
    try:
        played = _with_ranges(game, read)
    except UnsupportedError as error:
        return without_a_tree(files, str(error))
    for name, (node, _) in read.items():
        with in_file(name):
            _check_hands(played, node, documents[name])
    strays = [name for name in files.names if name not in documents]
    share = "most" if 2 * len(strays) > len(files.names) else "some"
    why = (
        f"because {share} nodes ({len(strays):,} of {len(files.names):,}) are from another hand, and outside this tree"
    )
    nodes = [*(node for node, _ in read.values()), *_unread(files, strays, why)]
    return ExportedTree(sorted(nodes, key=lambda node: node.number), played)
