"""The notes under the outcome of a check."""

from collections.abc import Collection, Iterator, Sequence

from icmref.conformance.checker.child import Child
from icmref.conformance.checker.judging import Finding, attempt_at
from icmref.conformance.checker.known_failures import Known
from icmref.conformance.checker.patience import LIKE_A_STOP, TOO_MANY_STOPS
from icmref.conformance.checker.questions import is_generated
from icmref.conformance.checker.runner import Runner, ignores_bounties
from icmref.conformance.checker.settings import Settings
from icmref.model.notes import WarningNote
from icmref.protocol.grading import WIDEST_ERROR, Tolerance, is_sampled
from icmref.protocol.messages import as_float
from icmref.protocol.registry import OPERATIONS
from icmref.support.limits import LARGEST_SMALL_FIELD, MOST_OF_ALL_VALUES, MOST_OF_ONE_VALUE
from icmref.support.wording import counted, quote


def on_known(known: Known, golden_ids: Collection[str], findings: Sequence[Finding]) -> Iterator[str]:
    """What is amiss in the file of known failures."""
    strangers = [name for name in known if name not in golden_ids and not is_generated(name)]
    if strangers:
        yield WarningNote(f"the known failure {quote(min(strangers))} is no golden case")
    listed = [known[each.question.id] for each in findings if each.kind == "wrong" and each.question.id in known]
    unasked = sum(each.kind == "skipped" and each.detail in (LIKE_A_STOP, TOO_MANY_STOPS) for each in findings)
    if known and unasked:
        way_out = "have the adapter catch the error and reply crashed, or --skip those cases"
        yield WarningNote(f"{counted(unasked, 'case')} went unasked, since others stopped the program; {way_out}")
    if unsized := sum(each.verdict == "wrong" and each.error is None for each in listed):
        yield f"no size is listed for {counted(unsized, 'known failure')}, so growth goes unseen; --update lists it"


def on_strays(child: Child) -> Iterator[str]:
    """What the program printed besides its replies."""
    if child.stray_lines:
        yield f"{child.stray_lines:,} stray lines were ignored, the first being: {child.first_stray}"


def _on_samples(findings: Sequence[Finding]) -> Iterator[str]:
    """How far the cases whose own answers are sampled could be judged."""
    our_errors = []
    declared = 0
    for finding in findings:
        expected = finding.question.expected
        if expected and finding.result and is_sampled(expected):
            our_errors.append(as_float(expected["error"]))
            declared += is_sampled(finding.result)
    if our_errors:
        cases = counted(len(our_errors), "case")
        widest = f"at most {max(our_errors):.2g} in a chance"
        yield f"our answer is sampled in {cases}, judged only to our interval: {widest}"
    if declared:
        allowance = f"its own error as well, up to {WIDEST_ERROR:.0%} of the pool"
        yield f"the reply was sampled in {declared:,} of those, and each was allowed {allowance}"


def _on_large_fields(findings: Sequence[Finding], tolerance: Tolerance) -> Iterator[str]:
    """Why answers are wrong although they are within the tolerance that was given."""
    plainly_wrong = 0
    for finding in findings:
        if finding.kind == "wrong" and finding.error and finding.question.players > LARGEST_SMALL_FIELD:
            pool = attempt_at(finding.question, {}, tolerance).pool
            plainly_wrong += finding.error <= tolerance.of_pool + tolerance.absolute / pool
    if plainly_wrong:
        limits = f"one value may be off by {MOST_OF_ONE_VALUE:.0%}, and all together by {MOST_OF_ALL_VALUES:.0%}"
        yield (
            f"the tolerance is too wide to mean anything in {counted(plainly_wrong, 'large field')}; "
            f"above {LARGEST_SMALL_FIELD} players {limits}; for code that samples, see --sampled"
        )


def on_findings(findings: Sequence[Finding], settings: Settings) -> Iterator[str]:
    """What the verdicts cover, and what they leave out."""
    if settings.hero:
        yield "only the first seat's value was judged, wherever there is one for each seat"
    yield from _on_large_fields(findings, settings.tolerance)
    yield from _on_samples(findings)
    for op, operation in OPERATIONS.items():
        yield from operation.remarks([each.result for each in findings if each.question.op == op and each.result])
    if any(map(ignores_bounties, findings)):
        yield WarningNote("the answers leave out the bounties, so the cases with bounties count as unsupported")


def on_trials(runner: Runner) -> Iterator[str]:
    """Why an operation or an extension counts as unsupported, where the implementation has not said so itself."""
    for finding in runner.lost_trials:
        if finding.kind != "unsupported":
            op = finding.question.op
            trial = f"{finding.question.id} got no answer of the right shape ({finding.kind})"
            yield f"{trial}, so the op {op} counts as unsupported; pass --op {op} to have it judged"
    for finding in runner.lost_extensions:
        extension = OPERATIONS[finding.question.op].extension
        if extension and finding.kind != "unsupported":
            trial = f"{extension.trial} got no answer of the right shape ({finding.kind}: {finding.detail})"
            yield f"{trial}, so {extension.name} count as unsupported, and are not judged"
