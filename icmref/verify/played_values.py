"""What each action was worth at one decision of a played hand, and what was lost. docs/played.md, "What is a loss"."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from icmref import engine
from icmref.engine.tree.stakes import at_stake
from icmref.formats.histories.hand import Hand
from icmref.model.cap import binds_at
from icmref.model.cards import CLASSES, class_of, parse_cards
from icmref.model.pushfold import Leaf, PushFold
from icmref.model.spot import Spot
from icmref.model.strategy import is_sampled
from icmref.model.tree import FOLD, PUSH, Turn, choices
from icmref.model.units import InUnit
from icmref.support import progress
from icmref.support.errors import InputError
from icmref.verify import further_hands
from icmref.verify.played_games import Moment, bets_offered, filling_the_cap, game_of, turn_at
from icmref.verify.played_solutions import CAREFUL, QUICK, SELDOM, UTMOST, Effort, Solution, forget_ranges
from icmref.verify.played_verdict import Entry, PassedOver, PlayedDecision, Reason

# An error above this share of what is at stake is too wide to say that two actions are as good as each other.
_WIDEST_ERROR = 2e-3
# A hand that takes an action this often is indifferent to it, and any gap is the search's.
_MIXED = 0.01
# A sampled solve takes up to minutes, and is too rough to judge a decision that is met less often than this.
_WORTH_SAMPLING = 0.01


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

    def __init__(self, reason: Reason, detail: str = "") -> None:
        self.reason = reason
        self.detail = detail


class _Valued(NamedTuple):
    """A solved game, and the values of the player's cards in it. `action` is the one taken, by the tree's name."""

    solution: Solution
    turn: Turn
    found: PushFold
    action: str
    values: Mapping[str, float]
    error: float
    notes: tuple[str, ...] = ()

    @property
    def game(self) -> Spot:
        return self.solution.game

    @property
    def has_replies(self) -> bool:
        """Whether anyone has a choice after the action that was taken."""
        return bool(choices(self.turn.after(self.action)))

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
    def is_too_rough(self) -> bool:
        """Whether the error of the further hands alone leaves it undecided, so that no longer search would help."""
        return self.game.has_further_hands and not self._replace(error=2 * self.found.error).is_decided

    @property
    def loses_to_arbitrary_replies(self) -> bool:
        """Whether the action loses, and is followed by choices that the equilibrium all but never meets."""
        return self.margin < 0 and self.has_replies and self.solution.share(self.game.decision, self.action) < SELDOM


def _tree_name(turn: Turn, action: str) -> str:
    """The name that an equilibrium gives to this action. Whatever puts the seat all in is a push."""
    branch = next((branch for branch in turn.branches if action in branch.names), None)
    if branch is None:
        raise _NotValuedError(Reason.NO_SUCH_DECISION)
    if branch.bet is not None and branch.bet.total is None:
        return PUSH
    return branch.action


def _values(question: PlayedQuestion, solution: Solution) -> tuple[PushFold, dict[str, float]]:
    """The tree of the player's cards against the equilibrium, and the value of each action."""
    decision = solution.game.decision
    if not solution.reach(decision):
        raise _NotValuedError(Reason.NEVER_MET)
    found = engine.push_fold(solution.facing(question.hand_class), [question.cards], seed=question.seed)
    (held,) = found.hands.values()
    if held is None:
        raise _NotValuedError(Reason.NEVER_MET)
    return found, {action: float(held.actions[action]) for action in solution.actions(decision)}


def _valued(question: PlayedQuestion, game: Spot, effort: Effort) -> _Valued:
    """The values of the player's cards in this game."""
    turn = turn_at(game)
    if turn is None:
        raise _NotValuedError(Reason.NO_SUCH_DECISION)
    action = _tree_name(turn, question.moment.action.name)
    solution = Solution.of(game, effort, question.seed)
    notes = []
    while fold := solution.unexpected_fold():
        solution = solution.after(fold, FOLD, effort, question.seed)
        notes.append(f"hardly any hand folds at {game.name(fold)} in the equilibrium, so what follows is solved apart")
    found, values = _values(question, solution)
    valued = _Valued(solution, turn, found, action, values, error=0.0, notes=tuple(notes))

    reach = solution.reach(game.decision)
    if valued.margin < 0 and valued.has_replies:
        reach *= max(solution.share(game.decision, action), SELDOM)  # The loss rests on those, which are rarer still.
    error = solution.left_open(reach) + 2 * found.error
    if solution.actions(game.decision)[action][question.hand_class] >= _MIXED:
        error = max(error, -valued.margin)
    return valued._replace(error=error)


def _with_solved_replies(question: PlayedQuestion, valued: _Valued, effort: Effort) -> _Valued:
    """The same, with the action valued against replies that are solved as if every hand took it."""
    decision = valued.game.decision
    forced = valued.solution.after(decision, valued.action, effort, question.seed)
    found, values = _values(question, forced)
    note = "hardly any hand does this in the equilibrium, so the replies are solved as if every hand did"
    return valued._replace(
        values={**valued.values, valued.action: values[valued.action]},
        error=forced.left_open(forced.reach(decision)) + found.error + valued.found.error,
        notes=(*valued.notes, note),
    )


def _judged_with(question: PlayedQuestion, effort: Effort) -> _Valued:
    """The values in the decision's game or, where that leaves the replies to the real action open, in a smaller one."""
    table = question.table.spot
    bets = bets_offered(table, question.hand, question.moment)
    valued = _valued(question, game_of(table, question.moment, bets), effort)
    if valued.loses_to_arbitrary_replies and len(bets) > 1 and valued.action in bets:
        (rival,) = set(bets) - {valued.action}
        valued = _valued(question, game_of(table, question.moment, [valued.action]), effort)
        valued = valued._replace(notes=(*valued.notes, f"no {rival} is offered, since no hand would then do this"))
    if valued.loses_to_arbitrary_replies:
        valued = _with_solved_replies(question, valued, effort)
    return valued


def _check_worth_sampling(question: PlayedQuestion) -> None:
    """Where a fourth seat enters, see in the exact game of the first three how often it gets that far."""
    table = question.table.spot
    third = filling_the_cap(table, question.moment)
    if third is None:
        return
    game = game_of(table, third, [third.action.name])
    turn = turn_at(game)
    if turn is None or is_sampled(game):
        return
    solution = Solution.of(game, QUICK, question.seed)
    share = solution.share(game.decision, _tree_name(turn, third.action.name))
    if solution.reach(game.decision) * share < _WORTH_SAMPLING:
        detail = f"the three before it enter in under {_WORTH_SAMPLING:.0%} of hands, too few for a sampled solve"
        raise _NotValuedError(Reason.NEVER_MET, detail)


def _judged_closely_enough(question: PlayedQuestion) -> _Valued:
    """The values from the least effort that settles the question."""
    _check_worth_sampling(question)
    valued = _judged_with(question, QUICK)
    if is_sampled(valued.game):
        return valued
    if valued.is_too_rough:

        def again(table: Spot) -> _Valued:
            return _judged_closely_enough(replace(question, table=question.table._replace(spot=table)))

        return further_hands.in_full(question.table.spot, again) or valued
    if valued.margin <= valued.error and not valued.solution.found.converged:
        valued = _judged_with(question, CAREFUL)
    return valued if valued.is_decided else _judged_with(question, UTMOST)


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
        return PassedOver(hand.name, hand.source, failure.reason, failure.detail)
    except InputError as error:
        return PassedOver(hand.name, hand.source, Reason.NOT_SOLVED, str(error))
    finally:
        forget_ranges()
    if valued.is_decided:
        return _decision(question, valued)
    if valued.is_too_rough and not is_sampled(valued.game):
        own_error = 2 * valued.found.error * float(question.table.scale)
        way_out = "; --every-hand removes it" if valued.game.valuation.has_depth else ""
        detail = f"the model's own error of {own_error:.2g} is more than the gap between the actions{way_out}"
        return PassedOver(hand.name, hand.source, Reason.NOT_SOLVED, detail)
    reach = valued.solution.reach(valued.game.decision)
    reason = Reason.NEVER_MET if reach < SELDOM else Reason.NOT_SOLVED
    return PassedOver(hand.name, hand.source, reason, f"the decision is met once in {1 / reach:,.0f} hands")
