"""The only place that says what a claim is about. The command line, batches and Python all come through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace

from icmref.formats.flags import Typed
from icmref.formats.hand_quantities import DIFFERENCE
from icmref.model import frames
from icmref.model.models import RUIN
from icmref.model.numbers import is_left_out
from icmref.model.plays import NAMED_ACTIONS, is_action, parse_action
from icmref.model.units import UNITS
from icmref.support import remembering
from icmref.support.errors import InputError
from icmref.support.wording import quote
from icmref.verify import (
    answers,
    deals,
    equities,
    exports,
    hand_values,
    leftovers,
    matrices,
    played_hands,
    ranges,
    showdowns,
    strategies,
)
from icmref.verify.case import Case, Judgement

_IN_MONEY = ("money", "percent")
_IN_ANY_UNIT = tuple(UNITS)


@dataclass(frozen=True)
class Kind:
    """A kind of claim: the function that judges it, and the options that bear on it. Any other option is refused."""

    judge: Callable[[Case], Judgement]
    # The values of `--of` that it takes, besides the actions if it `takes_an_action`.
    quantities: tuple[str, ...] = ()
    takes_an_action: bool = False
    # Whether it is about a table, and so takes none of a spot's flags. Its quantities are then all that asks for it.
    is_about_a_table: bool = False
    # The values of `--unit` that it takes.
    units: tuple[str, ...] = ("percent",)
    # Whether it takes the flags of gambler's ruin under that model, and whether it takes `--samples`.
    takes_ruin: bool = False
    takes_samples: bool = False


# A kind of claim is its function and an entry here. Unless `--of` asks for it, `_kind_of` needs a rule for it too.
KINDS = {
    "equities": Kind(equities.judge_equities, is_about_a_table=True, units=_IN_MONEY, takes_ruin=True),
    "deal": Kind(deals.judge_deal, is_about_a_table=True, takes_ruin=True),
    "values": Kind(
        hand_values.judge_values, (DIFFERENCE,), takes_an_action=True, units=_IN_ANY_UNIT, takes_samples=True
    ),
    "range": Kind(ranges.judge_range, takes_an_action=True, units=_IN_ANY_UNIT, takes_samples=True),
    "strategy": Kind(strategies.judge_strategy, units=_IN_ANY_UNIT, takes_samples=True),
    "places": Kind(matrices.judge_places, (matrices.PLACES,), is_about_a_table=True, takes_ruin=True),
    "bubble-factors": Kind(matrices.judge_bubble_factors, (matrices.BUBBLE_FACTORS,), is_about_a_table=True),
    "export": Kind(exports.judge_export, takes_samples=True),
    "played": Kind(played_hands.judge_played, units=_IN_ANY_UNIT),
    "showdown": Kind(showdowns.judge_showdown),
    "numbers": Kind(answers.judge_numbers),
}
# The flags of a spot that a table takes too, and those that say how the hand is played and not what it is.
_TABLE_FLAGS = {"model", "other_stacks"}
_PLAY_FLAGS = {"ranges", "locks", "decision", "raises", "calls"}
# What FGS needs of a table. Where no model is named, they only serve to find the depth behind wrong claims.
_STAKES_FLAGS = {"blinds", "ante", "bb_ante", "levels"}


def quantities() -> list[str]:
    """The words that `--of` takes. It also takes a total to raise to."""
    return [*NAMED_ACTIONS, *(quantity for kind in KINDS.values() for quantity in kind.quantities)]


def _asked_of_a_table(case: Case) -> str | None:
    """The kind of claim about a table that `--of` asks for, if it asks for one."""
    return next((name for name, kind in KINDS.items() if kind.is_about_a_table and case.of in kind.quantities), None)


def _claims_by_hand(case: Case) -> bool:
    """Whether the claim maps hands to values. A Series' labels cannot tell, since a player may be called AJ."""
    if frames.is_labelled(case.claim):
        return case.sheet is not None and "ranges" in case.sheet.spot
    return isinstance(case.claim, Mapping)


def _is_of_one_decision(case: Case) -> bool:
    return bool(case.hands or case.of or case.claim_range is not None or _claims_by_hand(case))


def _needs_a_spot(case: Case) -> bool:
    return _is_of_one_decision(case) or case.strategy is not None or case.spot_unit not in (None, *_IN_MONEY)


def _is_showdown(case: Case) -> bool:
    """A range for each player, and no table."""
    flags = case.spot_flags.given().keys()
    return case.sheet is None and flags - {"dead"} == {"ranges"} and not _needs_a_spot(case)


def _has_ranges(case: Case) -> bool:
    return not {"ranges", "locks"}.isdisjoint([*case.spot_flags.given(), *case.subject().spot])


def _flags_beyond_a_table(case: Case) -> set[str]:
    """The flags that were given and that have no bearing on a table's equities."""
    flags = set(case.spot_flags.given())
    if case.table_model().plays_hands:
        return flags & _PLAY_FLAGS
    names_a_model = "model" in flags or "model" in case.subject().spot
    may_be_fgs = "blinds" in {*flags, *case.subject().spot} and not (names_a_model or case.of or _has_ranges(case))
    return flags - _TABLE_FLAGS - (_STAKES_FLAGS if may_be_fgs else set())


def asks_about_the_play(case: Case) -> bool:
    """Whether nothing is claimed and no range is given, so that all there is to judge in a history is its play."""
    has_a_claim = case.claim is not None or case.strategy is not None or case.deal or case.keep is not None
    has_ranges = bool(case.spot_flags.ranges or case.spot_flags.locks)
    return not (has_a_claim or has_ranges or case.board is not None or _is_of_one_decision(case))


def is_played(case: Case) -> bool:
    """Whether the claim is the play in a history, or in the one hand that is picked from it."""
    is_of_a_history = case.history is not None or (case.sheet is not None and case.sheet.hand is not None)
    return is_of_a_history and asks_about_the_play(case)


def _without_a_claim(case: Case) -> str | None:
    """The kind where the file alone holds what is to be judged, or None if it holds nothing."""
    sheet = case.subject()
    if case.strategy is not None:
        return "strategy"
    if sheet.claims and _flags_beyond_a_table(case) <= {"ranges", "locks"}:
        return "equities"
    if _has_ranges(case):
        return "strategy"
    if sheet.printed is None:
        return None
    # The export's other figures are for its own game and unit, so with such a flag its strategy is judged alone.
    changes_the_question = case.spot_flags.given() or case.exact or case.spot_unit
    if changes_the_question and exports.has_a_strategy(sheet.printed):
        return "strategy"
    if case.spot_flags.given() or _needs_a_spot(case):
        raise InputError("an export's figures are for its own game and unit; give a claim of your own, or no such flag")
    return "export"


def _refuse_a_spots_flags(case: Case) -> None:
    is_of_a_hand = case.hands or case.claim_range is not None or case.strategy is not None
    if is_of_a_hand or case.deal or _flags_beyond_a_table(case):
        raise InputError(f"--of {case.of} is about a table, so it takes none of the flags of a spot or a deal")


def _about_a_spot(case: Case) -> str:
    if case.deal:
        raise InputError("a deal is of a table, so it takes none of a spot's flags")
    if case.claim_range is None:
        return "values"
    if case.hands:
        raise InputError("--claim-range judges every hand, so it takes no --hand")
    return "range"


def _kind_of(case: Case) -> str:
    """What the claim is about, from what was given."""
    if case.kind == "equities":
        return _asked_of_a_table(case) or case.kind
    if case.kind:
        return case.kind
    if is_played(case):
        return "played"
    if _is_showdown(case):
        return "showdown"
    if case.board is not None:
        raise InputError("--board goes with a showdown: a --range for each player, and no table")
    if kind := _asked_of_a_table(case):
        _refuse_a_spots_flags(case)
        return kind
    has_a_claim = case.claim is not None or case.deal or _is_of_one_decision(case)
    if has_a_claim and case.strategy is not None:
        raise InputError("--strategy is a claim of its own, so it takes no other")
    if not has_a_claim and (kind := _without_a_claim(case)):
        return kind
    if _flags_beyond_a_table(case) or _needs_a_spot(case) or (_has_ranges(case) and case.claim_file):
        return _about_a_spot(case)
    if "ranges" in case.subject().spot:
        raise InputError("for a spot, give --hand AA with --claim, or --claim-range, or neither to audit its ranges")
    return "deal" if case.deal else "equities"


def _normalised(case: Case) -> Case:
    """The case with the flags that imply or replace others applied."""
    for name, switch in {"percent": case.percent, "strict": case.strict}.items():
        if switch not in (True, False, None):
            raise InputError(f'"{name}" must be true or false')
    if case.of is not None and is_action(case.of):
        case = replace(case, of=parse_action(case.of, "--of"))
    elif case.of not in (None, *quantities()):
        choices = f"{', '.join(quantities())}, or a total to raise to"
        raise InputError(f"{quote(str(case.of))} cannot be claimed; claims are of one of {choices}")
    if case.deal or case.keep is not None:
        if case.coin is not None and case.unit is not None:
            raise InputError("the deal's unit is given twice")
        return replace(case, deal=True, coin=case.coin if case.unit is None else Typed(str(case.unit)), unit=None)
    if case.unit not in (None, *UNITS):
        raise InputError(f"the unit must be one of {', '.join(UNITS)}")
    if case.percent and case.unit not in (None, "percent"):
        raise InputError(f"--percent contradicts --unit {case.unit}")
    return case


def _refuse_idle_ranges(case: Case) -> None:
    """Refuse a --range beside --strategy, which replaces the ranges, unless a --lock holds a decision to it."""
    locked = {lock.strip() for lock in case.spot_flags.locks}
    for flag in case.spot_flags.ranges:
        decision, _, _ = flag.partition("=")
        if case.strategy is not None and decision.strip() not in locked:
            raise InputError("--strategy gives every range, so it takes no --range; --lock holds a decision to one")


def _refuse_an_idle_depth(case: Case) -> None:
    """Refuse a file's depth under a model that has none, unless a flag has replaced the file's model."""
    model = case.table_model()
    if "depth" in case.subject().spot and not model.has_depth and case.spot_flags.model is None:
        raise InputError(f'"depth" goes with a model that plays so many further hands, and the model is {model.name}')


def _refuse_idle_options(case: Case, name: str) -> None:
    """Refuse an option that would have no effect, since whoever gave it meant another question."""
    kind = KINDS[name]
    if case.max_stack is not None and name != "played":
        raise InputError("--max-stack goes with a hand history whose play is judged, and so with no other claim")
    if case.ruin and not (kind.takes_ruin and case.table_model() is RUIN):
        flag = next(iter(case.ruin)).replace("_", "-")
        raise InputError(f"--{flag} goes with a claim about a table under --model ruin")
    if case.samples is not None and not kind.takes_samples:
        raise InputError(
            "--samples goes with a spot or an export; for gambler's ruin, the budget is --error or --equity-error"
        )
    if case.sheet is None and (case.deal or case.spot_flags.model) and name in ("showdown", "numbers"):
        raise InputError("--deal and --model go with a table, and this claim is not about one")
    if case.of not in (None, *kind.quantities) and not (kind.takes_an_action and is_action(case.of)):
        raise InputError(f"this claim cannot be of {case.of}")
    if case.unit not in (None, *kind.units):
        raise InputError(f"this claim cannot be in {case.unit}")
    if kind.is_about_a_table:
        _refuse_an_idle_depth(case)
    _refuse_idle_ranges(case)


def _on_idle_stakes(case: Case) -> Iterator[str]:
    """A note of what was given for further hands, where a table's model plays none."""
    model = case.table_model()
    in_the_file = [key for key in ("levels", "every_hand") if not is_left_out(case.subject().spot.get(key))]
    idle = dict.fromkeys([*(key for key in case.spot_flags.given() if key in _STAKES_FLAGS), *in_the_file])
    if idle and not model.plays_hands:
        yield f"{model.title} plays no hands, so the true values do not use: {', '.join(idle)}; --model fgs does"


def judge_case(case: Case) -> Judgement:
    """The judgement of whatever the case claims. Its coverage counts every number that the case offers."""
    case = _normalised(case)
    name = _kind_of(case)
    _refuse_idle_options(case, name)
    case, left_over = leftovers.set_aside(case, name, KINDS[name].is_about_a_table)
    # A history is as many questions as it has hands, and may be of any length.
    with nullcontext() if name == "played" else remembering.one_question():
        judged = KINDS[name].judge(case)
    verdict = judged.verdict
    notes = (*verdict.notes, *leftovers.notes(case), *(_on_idle_stakes(case) if KINDS[name].is_about_a_table else ()))
    unjudged = (*verdict.unjudged, *left_over)
    return replace(judged, verdict=replace(verdict, notes=notes, unjudged=unjudged, strict=bool(case.strict)))
