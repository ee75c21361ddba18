"""The only place that says what a claim is about. The command line, batches and Python all come through here."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from icmref.formats.flags import Typed
from icmref.support.errors import InputError
from icmref.verify import deals, equities, exports, pushfolds, showdowns, strategies
from icmref.verify.case import Case, Judgement

# A kind of claim is a function that judges it, a line here, and the rule in `_kind_of` that recognises it.
KINDS: Mapping[str, Callable[[Case], Judgement]] = {
    "equities": equities.judge_equities,
    "deal": deals.judge_deal,
    "export": exports.judge_export,
    "showdown": showdowns.judge_showdown,
    "values": pushfolds.judge_values,
    "range": pushfolds.judge_range,
    "strategy": strategies.judge_strategy,
}


def _is_of_one_decision(case: Case) -> bool:
    return bool(case.hands or case.of or case.claim_range is not None or isinstance(case.claim, Mapping))


def _needs_a_spot(case: Case) -> bool:
    return _is_of_one_decision(case) or case.strategy is not None or case.spot_unit not in (None, "percent")


def _is_showdown(case: Case) -> bool:
    """A range for each player, and no table."""
    flags = case.spot_flags.given().keys()
    return case.sheet is None and flags - {"dead"} == {"ranges"} and not _needs_a_spot(case)


def _has_ranges(case: Case) -> bool:
    return not {"ranges", "locks"}.isdisjoint([*case.spot_flags.given(), *case.subject().spot])


def _without_a_claim(case: Case) -> str | None:
    """The kind where the file alone holds what is to be judged, or None if it holds nothing."""
    sheet = case.subject()
    if case.strategy is not None:
        return "strategy"
    if sheet.claims and case.spot_flags.given().keys() <= {"ranges", "locks"}:
        return "equities"
    if _has_ranges(case):
        return "strategy"
    if sheet.printed is None:
        return None
    # The export's other figures are for its own game and unit, so with such a flag its strategy is judged alone.
    changes_the_question = case.spot_flags.given() or case.exact or case.spot_unit
    if sheet.printed.strategy and changes_the_question:
        return "strategy"
    return None if case.spot_flags.given() or _needs_a_spot(case) else "export"


def _about_a_spot(case: Case) -> str:
    if case.deal:
        raise InputError("a deal is of a table, so it takes none of a spot's flags")
    if case.claim_range is None:
        return "values"
    if case.hands or case.of:
        raise InputError("--claim-range judges every hand, so it takes no --hand or --of")
    return "range"


def _kind_of(case: Case) -> str:
    """What the claim is about, from what was given."""
    if _is_showdown(case):
        return "showdown"
    if case.board is not None:
        raise InputError("--board goes with a showdown: a --range for each player, and no table")
    has_a_claim = case.claim is not None or case.deal or _is_of_one_decision(case)
    if has_a_claim and case.strategy is not None:
        raise InputError("--strategy is a claim of its own, so it takes no other")
    if not has_a_claim and (kind := _without_a_claim(case)):
        return kind
    if case.spot_flags.given() or _needs_a_spot(case) or (_has_ranges(case) and case.claim_file):
        return _about_a_spot(case)
    if "ranges" in case.subject().spot:
        raise InputError("for a spot, give --hand AA with --claim, or --claim-range, or neither to audit its ranges")
    return "deal" if case.deal else "equities"


def _normalised(case: Case) -> Case:
    """The case with the flags that imply or replace others applied."""
    if case.deal or case.keep is not None:
        # An amount that was rounded to a unit is less than one from its share.
        return replace(case, deal=True, tolerance=case.tolerance or (case.unit and Typed(case.unit)), unit=None)
    if case.percent and case.unit not in (None, "percent"):
        raise InputError(f"--percent contradicts --unit {case.unit}")
    return case


def judge_case(case: Case) -> Judgement:
    """The judgement of whatever the case claims."""
    case = _normalised(case)
    return KINDS[case.kind or _kind_of(case)](case)
