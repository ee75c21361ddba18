"""What each action was worth at one decision of a played hand, and what was lost. docs/played.md, "What is a loss"."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from icmref import engine
from icmref.engine.tree.stakes import at_stake
from icmref.formats.histories.hand import Hand
from icmref.model.betting import tree_of
from icmref.model.cap import binds_at
from icmref.model.cards import CLASS_COMBOS, CLASSES, class_of, parse_cards
from icmref.model.equilibrium import STEPS, Equilibrium
from icmref.model.plays import Play, actions_of
from icmref.model.pushfold import Leaf, PushFold
from icmref.model.ranges import ANY_TWO, NO_HANDS, Range
from icmref.model.spot import RangeKey, Spot
from icmref.model.strategy import is_sampled
from icmref.model.tree import CHECK, FOLD, PUSH, Turn, choices, path_to
from icmref.model.units import InUnit
from icmref.support import progress
from icmref.support.errors import InputError
from icmref.verify.played_games import Moment, bets_offered, game_of, turn_at
from icmref.verify.played_verdict import Entry, PassedOver, PlayedDecision, Reason


class _Effort(NamedTuple):
    """A search ends at this share of what is at stake, or after so many steps."""

    tolerance: float
    steps: int


# Far tighter than `nash` asks for, since a value is off by about the square root of the exploitability.
# The first shows that most plays are right. The next gives a loss its digits, and the last is for a close, rare one.
_QUICK = _Effort(1e-10, 1000)
_CAREFUL = _Effort(1e-11, 5000)
_UTMOST = _Effort(1e-13, STEPS)
# An error above this share of what is at stake is too wide to say that two actions are as good as each other.
_WIDEST_ERROR = 2e-3
# The replies to an action that is taken less often than this, over all hands, are left open by the equilibrium.
_SELDOM = 1e-3
# A hand that takes an action this often is indifferent to it, and any gap is the search's.
_MIXED = 0.01
# A frequency becomes a whole number of these parts, which is finer than the search finds it.
_PARTS = 2**40


@dataclass(frozen=True)
class PlayedQuestion:
    """All that a worker needs to judge one decision. `allowed` is the loss that passes, in the unit that is shown."""

    hand: Hand
    moment: Moment
    table: InUnit
    cards: str
    allowed: float
    seed: int

    @property
    def hand_class(self) -> str:
        """The one of the 169 hands that the cards belong to."""
        low, high = sorted(parse_cards(self.cards, "the cards"))
        return CLASSES[class_of((high, low))]


class _NotValuedError(Exception):
    """A decision has no values, for this reason."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class _Valued(NamedTuple):
    """A solved game, and the values of the player's cards in it. `action` is the one taken, by the tree's name."""

    game: Spot
    turn: Turn
    solved: Equilibrium
    found: PushFold
    action: str
    values: Mapping[str, float]
    error: float
    notes: tuple[str, ...] = ()

    @property
    def margin(self) -> float:
        """What the action that was taken gains over the best other one."""
        others = [value for action, value in self.values.items() if action != self.action]
        return self.values[self.action] - max(others)

    @property
    def is_decided(self) -> bool:
        """Whether the error leaves no doubt of which action is better, or is too small to matter."""
        return abs(self.margin) > self.error or self.error <= _WIDEST_ERROR * at_stake(self.game)

    @property
    def share(self) -> float:
        """How often the action is taken at this decision, over all hands."""
        by_hand = self.solved.actions[self.game.name(self.game.decision)][self.action]
        combos = sum(often * len(CLASS_COMBOS[hand]) for hand, often in by_hand.items())
        return combos / len(ANY_TWO.weights)

    @property
    def loses_to_arbitrary_replies(self) -> bool:
        """Whether the action loses, and is followed by choices that the equilibrium all but never meets."""
        return self.margin < 0 and self.share < _SELDOM and bool(choices(self.turn.after(self.action)))


def _play(frequencies: Mapping[str, Mapping[str, float]]) -> Play:
    """A solved decision's frequencies as its play. They are rounded down, so that they never sum to more than 1."""
    table = {}
    for action, by_hand in frequencies.items():
        if action in (FOLD, CHECK):
            continue
        parts = {hand: math.floor(often * _PARTS) for hand, often in by_hand.items()}
        weights = {combo: parts[hand] for hand in by_hand if parts[hand] > 0 for combo in CLASS_COMBOS[hand]}
        table[action] = Range(weights, _PARTS)
    return table[PUSH] if list(table) == [PUSH] else table


def _always(action: str) -> Play:
    """The play in which every hand takes this action."""
    if action in (FOLD, CHECK):
        return NO_HANDS
    return ANY_TWO if action == PUSH else {action: ANY_TWO}


def _tree_name(turn: Turn, action: str) -> str:
    """The name that an equilibrium gives to this action. Whatever puts the seat all in is a push."""
    branch = next((branch for branch in turn.branches if action in branch.names), None)
    if branch is None:
        raise _NotValuedError(Reason.NO_SUCH_DECISION)
    if branch.bet is not None and branch.bet.total is None:
        return PUSH
    return branch.action


def _under_the_equilibrium(game: Spot, solved: Equilibrium, hand_class: str) -> Spot:
    """The game with the equilibrium as its ranges, but for the player's own other decisions.

    Their cards may never come this way in the equilibrium. So they make their earlier bets whatever it says, and at a
    later decision they do what is best.
    """
    ranges: dict[RangeKey, Play] = {}
    path, own_turn = path_to(tree_of(game), game.decision) or ([], None)
    earlier = {turn.decision: branch.action for turn, branch in path}
    later = choices(own_turn) if own_turn else []
    for turn in [*(turn for turn, _ in path if turn.is_choice), *later]:
        name = game.name(turn.decision)
        if turn.decision.seat != game.decision.seat or turn is own_turn:
            ranges[turn.decision] = _play(solved.actions[name])
        elif turn.decision in earlier:
            ranges[turn.decision] = _always(earlier[turn.decision])
        else:
            gains = {action: by_hand[hand_class] or 0.0 for action, by_hand in solved.values[name].items()}
            ranges[turn.decision] = _always(max(gains, key=lambda action: gains[action]))
    if not game.is_push_fold:
        # A big blind has its free check only in a tree that lists more than pushes.
        ranges[game.decision] = dict(actions_of(ranges[game.decision]))
    return replace(game, ranges=ranges, locks={})


def _solved(game: Spot, effort: _Effort, seed: int) -> Equilibrium:
    if is_sampled(game):
        return engine.nash(game, seed=seed)
    return engine.nash(game, tolerance=effort.tolerance * at_stake(game) or None, steps=effort.steps)


def _left_open(game: Spot, solved: Equilibrium, reach: float) -> float:
    """An estimate of how far a value may be from the equilibrium's, at a point that is met with this chance.

    A range that is off by a share d of its hands moves values by about d of what is at stake. It costs its owner only
    about d squared of that each time, since the hands at its edge are close to indifferent.
    """
    exploitability = solved.interval[1] if solved.interval else solved.exploitability
    return math.sqrt(max(exploitability, 0.0) * at_stake(game) / reach)


def _valued(question: PlayedQuestion, game: Spot, effort: _Effort) -> _Valued:
    """The values of the player's cards against the game's equilibrium."""
    turn = turn_at(game)
    if turn is None:
        raise _NotValuedError(Reason.NO_SUCH_DECISION)
    action = _tree_name(turn, question.moment.action.name)
    solved = _solved(game, effort, question.seed)
    name = game.name(game.decision)
    hand_class = question.hand_class
    if not solved.reach[name] or solved.values[name][action][hand_class] is None:
        raise _NotValuedError(Reason.NEVER_MET)

    found = engine.push_fold(_under_the_equilibrium(game, solved, hand_class), [question.cards], seed=question.seed)
    (held,) = found.hands.values()
    if held is None:
        raise _NotValuedError(Reason.NEVER_MET)
    values = {each: float(held.actions[each]) for each in solved.actions[name]}
    valued = _Valued(game, turn, solved, found, action, values, error=0.0)

    reach = solved.reach[name]
    if valued.margin < 0 and choices(turn.after(action)):
        reach *= max(valued.share, _SELDOM)  # The loss rests on the replies, which are met less often still.
    error = _left_open(game, solved, reach) + 2 * found.error
    if solved.actions[name][action][hand_class] >= _MIXED:
        error = max(error, -valued.margin)
    return valued._replace(error=error)


def _with_solved_replies(question: PlayedQuestion, valued: _Valued, effort: _Effort) -> _Valued:
    """The same, with the action valued against replies that are solved as if every hand took it."""
    game = valued.game
    path, _ = path_to(tree_of(game), game.decision) or ([], None)
    locks: dict[RangeKey, Play] = {game.decision: _always(valued.action)}
    for turn, _ in path:
        if turn.is_choice:
            locks[turn.decision] = _play(valued.solved.actions[game.name(turn.decision)])
    forced = _valued(question, replace(game, locks=locks), effort)
    reach = forced.solved.reach[game.name(game.decision)]
    error = _left_open(game, valued.solved, reach) + _left_open(game, forced.solved, reach) + 2 * valued.found.error
    note = "hardly any hand does this in the equilibrium, so the replies are solved as if every hand did"
    values = {**valued.values, valued.action: forced.values[valued.action]}
    return valued._replace(values=values, error=error, notes=(*valued.notes, note))


def _judged_with(question: PlayedQuestion, effort: _Effort) -> _Valued:
    """The values in the decision's game or, where that leaves the replies to the real action open, in a smaller one."""
    table = question.table.spot
    bets = bets_offered(table, question.hand, question.moment)
    valued = _valued(question, game_of(table, question.moment, bets), effort)
    if valued.loses_to_arbitrary_replies and len(bets) > 1 and valued.action in bets:
        (rival,) = set(bets) - {valued.action}
        valued = _valued(question, game_of(table, question.moment, [valued.action]), effort)
        valued = valued._replace(notes=(f"no {rival} is offered, since it would leave this action never taken",))
    if valued.loses_to_arbitrary_replies:
        valued = _with_solved_replies(question, valued, effort)
    return valued


def _judged_closely_enough(question: PlayedQuestion) -> _Valued:
    """The values from the least effort that settles the question."""
    valued = _judged_with(question, _QUICK)
    if is_sampled(valued.game):
        return valued
    if valued.margin <= valued.error and not valued.solved.converged:
        valued = _judged_with(question, _CAREFUL)
    return valued if valued.is_decided else _judged_with(question, _UTMOST)


def _greatest_chance(found: PushFold, happens: Callable[[Leaf], bool]) -> float:
    """The chance of such an ending, after the action that makes it likeliest."""
    (held,) = found.hands.values()
    chances: Sequence[float] = [float(chance) for chance in held.chances] if held else []
    by_action = dict.fromkeys(found.actions, 0.0)
    for leaf, chance in zip(found.leaves, chances, strict=True):
        if happens(leaf):
            by_action[leaf.action] += chance
    return max(by_action.values())


def _decision(question: PlayedQuestion, valued: _Valued) -> PlayedDecision:
    hand = question.hand
    game = valued.game
    seat = game.decision.seat
    scale = float(question.table.scale)
    error = valued.error * scale
    loss = -valued.margin * scale if -valued.margin > valued.error else 0.0
    return PlayedDecision(
        hand=hand.name,
        source=hand.source,
        player=hand.seats[seat].player,
        seat=game.seats[seat],
        decision=game.name(game.decision),
        cards=question.cards,
        stack=float(question.moment.effective_stack(hand)),
        action=valued.action,
        values={action: value * scale for action, value in valued.values.items()},
        loss=loss,
        error=error,
        is_mistake=loss > error + question.allowed,
        max_all_in=game.cap,
        capped=_greatest_chance(valued.found, lambda leaf: binds_at(game, leaf)),
        checked_down=_greatest_chance(valued.found, lambda leaf: leaf.checked_down),
        is_sampled=is_sampled(game),
        notes=valued.notes,
    )


def judge_decision(question: PlayedQuestion) -> Entry:
    """The decision with its values and its loss, or the reason why it has none."""
    hand = question.hand
    try:
        with progress.only_remarks():
            valued = _judged_closely_enough(question)
    except _NotValuedError as failure:
        return PassedOver(hand.name, hand.source, failure.reason)
    except InputError as error:
        return PassedOver(hand.name, hand.source, Reason.NOT_SOLVED, str(error))
    if valued.is_decided:
        return _decision(question, valued)
    reach = valued.solved.reach[valued.game.name(valued.game.decision)]
    reason = Reason.NEVER_MET if reach < _SELDOM else Reason.NOT_SOLVED
    return PassedOver(hand.name, hand.source, reason, f"the decision is met once in {1 / reach:,.0f} hands")
