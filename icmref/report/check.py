"""The outcome of `icmref check`, as text, JSON and JUnit XML."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, get_args
from xml.etree.ElementTree import Element, SubElement, tostring

from icmref.conformance.checker.editions import LATEST
from icmref.conformance.checker.grouping import Group
from icmref.conformance.checker.judging import Finding, Kind
from icmref.conformance.checker.questions import Question
from icmref.conformance.checker.summary import Problem, Summary
from icmref.formats.exact_json import Numeral
from icmref.protocol.messages import Result, as_float, brief
from icmref.protocol.registry import OPERATIONS
from icmref.report import text
from icmref.support.errors import InputError
from icmref.support.wording import counted, printable

_IDS_SHOWN = 5
# One past what the default tolerance judges.
_DIGITS_SHOWN = 10
# How a cause is introduced, by the basis on which it is named.
_INTRODUCTIONS = {
    "reproduced": "reproduced by",
    "likely": "likely cause",
    "untested": "untested guess",
    "unknown": "cause",
}


def _with_short_numbers(value: Any) -> Any:
    """The same shape, with each number rounded. What is no number stays as it is."""
    if isinstance(value, list):
        return [_with_short_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_short_numbers(item) for key, item in value.items()}
    try:
        return Numeral(f"{as_float(value):.{_DIGITS_SHOWN}g}")
    except InputError:
        return value


def _values(result: Result, keys: Sequence[str]) -> str:
    return " ".join(brief(_with_short_numbers(result.get(key))) for key in keys)


def _comparison(finding: Finding) -> list[str]:
    """The lines that show what was asked, what was expected and what came back."""
    question = finding.question
    result = finding.result or {}
    keys = OPERATIONS[question.op].shown_keys(result)
    expected = _values(question.expected, keys) if question.expected else "a refusal"
    got = finding.detail or _values(result, keys)
    if finding.answers > 1:
        got += f", the mean of {finding.answers} answers"
    return [f"input     {brief(question.input)}", f"expected  {expected}", f"got       {got}"]


def _explanation(group: Group) -> str:
    return f"{group.name}: {group.description}"


def _way_back(question: Question, summary: Summary) -> str:
    """The line that leads back to a question: the command that puts it again, or else its id."""
    replay = summary.replay(question)
    return f"replay    {printable(replay)}" if replay else f"case      {question.id}"


def _problem_lines(problem: Problem, summary: Summary) -> list[str]:
    group = problem.group
    example = problem.example
    heading = f"{example.question.op}: {example.kind}, {counted(len(group.findings), 'case')}"
    details = [f"{_INTRODUCTIONS[group.basis]} {_explanation(group)}", *_comparison(example)]
    if problem.cure:
        details.append(f"not with  {brief(problem.cure.input)}")
    details.append(_way_back(example.question, summary))
    return [heading, *(f"  {line}" for line in details)]


def _counts_table(summary: Summary) -> str:
    """A column for each operation, and a row for each verdict that occurs."""
    columns = [summary.counts(op) for op in summary.ops]
    rows = []
    for kind in get_args(Kind):
        counts = [column[kind] for column in columns]
        if any(counts):
            rows.append([kind, *(f"{count:,}" for count in counts)])
    return text.columns(["", *summary.ops], rows)


def _facts(summary: Summary) -> Iterator[str]:
    if summary.corpus < LATEST:
        yield f"Corpus {summary.corpus}, as pinned. Corpus {LATEST} has more cases."
    else:
        yield f"Corpus {LATEST}. With --corpus {LATEST}, a later icmref asks the same cases."
    for reason, count in Counter(each.detail for each in summary.skipped).items():
        yield f"Skipped {count:,}: {reason}."
    if worst := summary.worst:
        yield f"Worst error: {worst.error or 0:.1e} of the pool, in {worst.question.id}."
        yield f"Largest field answered rightly: {counted(summary.largest_field, 'player')}."
    if known := summary.still_failing:
        yield f"Known failures: {len(known):,}."
    if grown := summary.grown:
        first = grown[0]
        growth = f"from {summary.known[first.question.id].error:.3g} to {first.error:.3g} of the pool"
        yield f"Known failures that have grown: {len(grown):,}, such as {first.question.id}, {growth}."
    if passing := summary.now_passing:
        named = ", ".join(passing[:_IDS_SHOWN])
        if len(passing) > _IDS_SHOWN:
            named += ", ..."
        yield f"Listed, but now right or unsupported: {len(passing):,} ({named}). Pass --update to remove them."


def _conclusion(summary: Summary) -> str:
    cases = len(summary.findings)
    if summary.passed:
        skipped = len(summary.skipped)
        return f"PASSED, with {skipped:,} of {cases:,} cases skipped." if skipped else "PASSED."
    if summary.problems:
        failures = sum(len(problem.group.findings) for problem in summary.problems)
        return f"FAILED: {failures:,} of {cases:,} cases."
    if summary.now_passing:
        return "FAILED: the known-failures file is out of date."
    return "FAILED: no valid case was answered."


def readable(summary: Summary) -> str:
    """Each problem, then the counts and the notes, and last the conclusion."""
    return text.paragraphs(
        *(_problem_lines(problem, summary) for problem in summary.problems),
        _counts_table(summary),
        [*_facts(summary), *text.notes(summary.notes)],
        _conclusion(summary),
    )


def _problem_json(problem: Problem, summary: Summary) -> dict[str, Any]:
    group = problem.group
    example = problem.example
    return {
        "op": example.question.op,
        "verdict": example.kind,
        "cause": {"name": group.name, "basis": group.basis, "description": group.description},
        "cases": [each.question.id for each in group.findings],
        "input": example.question.input,
        "expected": example.question.expected,
        "got": example.detail or example.result,
        "not_with": problem.cure and problem.cure.input,
        "replay": summary.replay(example.question),
    }


def as_json(summary: Summary) -> dict[str, Any]:
    """The summary for `--json`."""
    worst = summary.worst
    return {
        "passed": summary.passed,
        "corpus": summary.corpus,
        "counts": {op: dict(summary.counts(op)) for op in summary.ops},
        "problems": [_problem_json(problem, summary) for problem in summary.problems],
        "worst_error": None if worst is None else {"of_pool": worst.error or 0, "case": worst.question.id},
        "largest_field": summary.largest_field,
        "known_failures": summary.still_failing,
        "grown": [each.question.id for each in summary.grown],
        "now_passing": summary.now_passing,
        "notes": summary.notes,
    }


def _test_case(finding: Finding, group: Group | None, summary: Summary) -> Element:
    """One question's element. `group` is that of a new failure. Anything else but a right answer is skipped."""
    case = Element("testcase", classname=f"icmref.{finding.question.op}", name=finding.question.id)
    if group is not None:
        failure = SubElement(case, "failure", type=finding.kind, message=_explanation(group))
        failure.text = "\n".join([*_comparison(finding), _way_back(finding.question, summary)])
    elif finding.kind != "right":
        reason = "known failure" if finding.failed else finding.detail
        SubElement(case, "skipped", message=f"{finding.kind}: {reason}")
    return case


def _overall_case(summary: Summary) -> Element:
    case = Element("testcase", classname="icmref.check", name="summary")
    if not summary.passed:
        SubElement(case, "failure", message=_conclusion(summary))
    return case


def _test_suite(name: str, cases: Sequence[Element]) -> Element:
    suite = Element("testsuite", name=f"icmref.{name}", tests=str(len(cases)))
    suite.extend(cases)
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    return suite


def junit(summary: Summary) -> bytes:
    """One test case for each question, and one more for the check as a whole."""
    group_of = {}
    for problem in summary.problems:
        for finding in problem.group.findings:
            group_of[finding.question.id] = problem.group
    root = Element("testsuites")
    for op in summary.ops:
        findings = [each for each in summary.findings if each.question.op == op]
        cases = [_test_case(each, group_of.get(each.question.id), summary) for each in findings]
        root.append(_test_suite(op, cases))
    root.append(_test_suite("check", [_overall_case(summary)]))
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
