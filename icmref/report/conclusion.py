"""The last lines of a report of `icmref verify`: the verdict, how much it covers, and what explains a mismatch."""

from collections.abc import Mapping

from icmref.model.notes import UnreadNote, WarningNote
from icmref.model.tree import CALL, CHECK, FOLD, PUSH
from icmref.report import played_hands, text
from icmref.report.audit import exploitability_text, is_rough, tolerance_text
from icmref.support.wording import counted
from icmref.verify.played_verdict import PlayedVerdict
from icmref.verify.verdict import LEFT_OUT_OF_AN_AUDIT, Audit, Item, RangeVerdict, Verdict

Judged = Verdict | RangeVerdict | Audit
AnyVerdict = Judged | PlayedVerdict

_COST_DIGITS = 3
_TAKING = {FOLD: "folding", CHECK: "checking", CALL: "calling with", PUSH: "going all in with"}


def has_valued_nodes(verdict: Verdict) -> bool:
    """Whether it is of an export at some node of which we found values of our own."""
    return any(node.actions for node in verdict.nodes)


def _of_claims(verdict: Verdict) -> str:
    """What was found of the claimed numbers."""
    wrong = verdict.wrong
    judged = verdict.coverage.judged
    if verdict.surplus:
        side = "more" if verdict.surplus > 0 else "less"
        others = f", and {wrong:,} of its amounts differ from the equities" if wrong else ""
        return f"the deal does not add up. It pays {text.given(abs(verdict.surplus))} {side} than is shared{others}"
    if wrong:
        verb = "is" if wrong == 1 else "are"
        return "the claim is wrong" if judged == 1 else f"{wrong:,} of {judged:,} claims {verb} wrong"
    if not judged:
        return "no claim could be judged"
    if judged < verdict.coverage.claimed:
        return "every claim that was judged matches"
    return f"every claim matches ({judged:,} checked)"


def _of_audit(audit: Audit) -> str:
    found = f"the strategy's exploitability is {exploitability_text(audit)}"
    if not audit.frequencies:
        return f"{found}, which cannot be judged against the tolerance of {tolerance_text(audit)}"
    stands = "above" if audit.status == "disagrees" else "within"
    judged = f"{found}, {stands} the tolerance of {tolerance_text(audit)}"
    if audit.status != "disagrees" and audit.left_out:
        return f"{judged}; that does not cover {audit.left_out:,} {LEFT_OUT_OF_AN_AUDIT}"
    return judged


def _costliest(audit: Audit) -> list[str]:
    """A sentence on the worst single decision, which the exploitability weighs by how seldom it is met."""
    leak = audit.costliest
    if leak is None:
        return []
    action = leak.versus if leak.difference > 0 else leak.action
    mistake = _TAKING.get(action, f"raising to {action} with")
    cost = f"{leak.cost:.{_COST_DIGITS}g}"
    if is_rough(audit):
        cost = f"at least {text.rounded_down(leak.least_cost, _COST_DIGITS - 1)}"
    return [f"The costliest decision is {mistake} {leak.hand} at {leak.decision}, which gives up {cost} when met"]


def _of_range(verdict: RangeVerdict) -> str:
    if verdict.mistakes:
        return f"the range misplays {counted(len(verdict.mistakes), 'hand')}; --tolerance allows for small losses"
    return "no hand loses more than the tolerance" if verdict.hands else "no hand could be judged"


def _findings(verdict: AnyVerdict) -> list[str]:
    """The sentences of the verdict's line, without their stops. The first follows the status."""
    if isinstance(verdict, PlayedVerdict):
        return [played_hands.finding(verdict)]
    if isinstance(verdict, Audit):
        return [_of_audit(verdict), *_costliest(verdict)]
    if isinstance(verdict, RangeVerdict):
        return [_of_range(verdict)]
    audit = verdict.audit
    if audit is None:
        return [_of_claims(verdict)]
    costliest = _costliest(audit)
    if audit.status == "disagrees":
        all_match = not verdict.wrong and verdict.coverage.judged
        figures = "The export's other figures match" if all_match else f"Of its other figures, {_of_claims(verdict)}"
        return [_of_audit(audit), *costliest, figures]
    return [_of_claims(verdict), f"As for its play, {_of_audit(audit)}", *costliest]


def _line(verdict: AnyVerdict) -> str:
    """The status, what was found, and how many numbers were judged if that is not all of them."""
    sentences = _findings(verdict)
    coverage = verdict.coverage
    if coverage.judged < coverage.claimed:
        under_strict = ", and --strict asks for all" if verdict.status == "undecided" and coverage.judged else ""
        claimed = counted(coverage.claimed, "decision" if isinstance(verdict, PlayedVerdict) else "number")
        sentences.append(f"Judged: {coverage.judged:,} of {claimed}{under_strict}")
    return f"{verdict.status.upper()}: {'. '.join(sentences)}."


def _not_judged(verdict: AnyVerdict) -> list[str]:
    return [f"Not judged: {each.count:,} {each.what}." for each in verdict.unjudged]


def _failing_parts(verdict: AnyVerdict) -> list[Judged]:
    """The verdict if its own claims are wrong, and its audit if that fails. Each has its own causes."""
    if verdict.status != "disagrees" or isinstance(verdict, PlayedVerdict):
        return []
    if not isinstance(verdict, Verdict):
        return [verdict]
    parts: list[Judged] = []
    if verdict.wrong and not verdict.surplus:
        parts.append(verdict)
    if verdict.audit is not None and verdict.audit.status == "disagrees":
        parts.append(verdict.audit)
    return parts


def lines(verdict: AnyVerdict) -> list[str]:
    """The verdict's line, what explains a mismatch, and what was not judged."""
    failing = _failing_parts(verdict)
    causes = [cause for part in failing for cause in part.causes]
    explanations = [f"Reproduced by the {cause.kind} {cause.name}: {cause.description}." for cause in causes]
    if failing and not causes:
        explanations = ["No known convention or fault reproduces it."]
    return [_line(verdict), *explanations, *_not_judged(verdict)]


def of_item(item: Item) -> str:
    """One case of a batch, on one line. Of its notes, only those that cast doubt on it are shown."""
    if item.verdict is None:
        return f"{item.name}: BAD INPUT: {item.error}"
    names = [cause.name for part in _failing_parts(item.verdict) for cause in part.causes]
    explanation = [f"Reproduced by {', '.join(names)}."] if names else []
    doubts = text.notes(note for note in item.verdict.notes if isinstance(note, WarningNote | UnreadNote))
    return " ".join([f"{item.name}: {_line(item.verdict)}", *explanation, *_not_judged(item.verdict), *doubts])


def of_batch(counts: Mapping[str, int], in_part: int) -> str:
    """The last line of a batch. `in_part` counts those that agree although some of their numbers were not judged."""
    partly = f" ({in_part:,} of them judged in part)" if in_part else ""
    undecided = f"{counts['undecided']:,} undecided, " if counts["undecided"] else ""
    decided = f"{counts['agree']:,} agree{partly}, {counts['disagree']:,} disagree"
    return f"{decided}, {undecided}{counts['bad']:,} could not be read."
