"""Opening a hand at a decision: a player's first, or any other with a note on how the real action differs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from icmref.formats.histories.hand import Action, Hand
from icmref.model.notes import UnreadNote
from icmref.model.plays import action_phrase
from icmref.model.seats import decision_name
from icmref.model.spot import DEFAULT_MAX_ALL_IN, Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.tree import CHECK, FOLD, PUSH, Decision
from icmref.support.errors import InputError
from icmref.support.wording import quote

HERO = "hero"


def spot_of(hand: Hand, keys: Mapping[str, Any]) -> Spot:
    """The hand's spot from these keys, of which `decision` may also be `hero` or a player's name."""
    asked = keys.get("decision")
    table = parse_spot({**keys, "decision": None})
    seat = _seat_named(hand, table, asked)
    spot = parse_spot(keys if seat is None else {**keys, **_first_decision_keys(hand, table, seat)})
    return replace(spot, source_notes=tuple(_on_the_real_action(hand, spot, is_named=asked is not None)))


def known_cards(hand: Hand, spot: Spot, asked: str | None) -> str | None:
    """The cards of the player whom `asked` names, if it names one and they are known."""
    seat = _seat_named(hand, spot, asked)
    return None if seat is None else hand.seats[seat].cards


def _seat_named(hand: Hand, spot: Spot, asked: object) -> int | None:
    """The seat of `hero` or of the player with this name, or None if that is a decision of the spot's own.

    A seat's name wins over a player's, so a player who is called BTN is reached by their position.
    """
    if asked is None:
        return None
    try:
        spot.parse_decision(asked)
    except InputError as error:
        return _player(hand, str(asked).strip(), error)
    return None


def _player(hand: Hand, name: str, not_a_decision: InputError) -> int:
    if name.lower() == HERO and hand.hero is not None:
        return hand.hero
    players = [seat.player for seat in hand.seats]
    if players.count(name) == 1:
        return players.index(name)
    folded = [player.casefold() for player in players]
    if folded.count(name.casefold()) == 1:
        return folded.index(name.casefold())
    listed = f"its players are {', '.join(map(quote, players))}" if any(players) else "it names no players"
    if name.lower() == HERO:
        raise InputError(f"hand {hand.name} does not show whose it is, so name a player or a seat; {listed}")
    raise InputError(f"{not_a_decision}; hand {hand.name} also takes {HERO} or a player's name, and {listed}")


def _first_decision_keys(hand: Hand, spot: Spot, seat: int) -> dict[str, Any]:
    """The keys that open the hand's spot at this seat's first decision, after the real actions."""
    if len(spot.stacks) != len(hand.seats):
        raise InputError(f"hand {hand.name} has {len(hand.seats)} seats, so its action needs as many stacks")
    decision = _first_decision(hand, spot, seat)
    keys: dict[str, Any] = {"decision": decision_name(spot.seats, decision)}
    entering = len({seat, *spot.forced, *(bet.seat for bet in decision.bets)})
    is_all_pushes = all(bet.total is None for bet in decision.bets)
    if spot.max_all_in is None and is_all_pushes and entering > DEFAULT_MAX_ALL_IN:
        keys["max_all_in"] = entering  # The usual cap would fold this seat by force.
    return keys


def _first_decision(hand: Hand, spot: Spot, seat: int) -> Decision:
    for decision, action in hand.decisions():
        if action.seat == seat:
            return decision
    player = quote(hand.seats[seat].player)
    if seat in spot.forced:
        raise InputError(f"{player} has no decision in hand {hand.name}, being all in from posting")
    # A hand that is pasted to ask what to do stops just before the player acts.
    acted = {action.seat for action in hand.actions}
    if any(earlier not in acted and earlier not in spot.forced for earlier in range(seat)):
        raise InputError(f'hand {hand.name} stops before the turn of {player}; name the decision, as in "BB vs SB"')
    bets = tuple(action.bet for action in hand.actions if action.bet)
    if seat == len(hand.seats) - 1 and not bets and not spot.forced:
        raise InputError(f"{player} has no decision in hand {hand.name}, since everyone folds to the big blind")
    return Decision(seat, bets)


def _told(spot: Spot, action: Action) -> str:
    return f"{spot.seats[action.seat]} {action_phrase(action.name)}"


def _on_the_real_action(hand: Hand, spot: Spot, is_named: bool) -> list[str]:
    """What really happened, where the spot's decision would suggest something else.

    `is_named` says whether the decision was asked for, or is only the first of the hand.
    """
    if len(spot.stacks) != len(hand.seats) or not hand.actions:
        return []
    taken = dict(hand.decisions()).get(spot.decision)
    if is_named and taken is not None:
        note = f"in the hand, {_told(spot, taken)} here"
        if taken.name in (FOLD, CHECK, PUSH):
            return [note]
        return [f"{note}, which is valued only with {spot.range_flag(spot.decision, taken.name)}"]
    if not is_named and all(action.name in (FOLD, PUSH) for action in hand.actions):
        return []
    entered = ", ".join(_told(spot, action) for action in hand.actions if action.bet)
    way_out = f"--decision {HERO}, or a player's name, follows the real action"
    return [UnreadNote(f"the real action differs: {entered or 'everyone folds'}; {way_out}")]
