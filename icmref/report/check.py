"""The outcome of `icmref check`, as text, JSON and JUnit XML."""

from collections import Counter
from typing import Any, get_args
from xml.etree import ElementTree

from icmref.conformance.checker.judging import VALUES, Finding, Kind, brief, flat
from icmref.conformance.checker.summary import Problem, Summary, is_known
from icmref.formats import exact_json
from icmref.report import text
from icmref.support.errors import InputError
from icmref.support.wording import printable

_IDS_SHOWN = 5
_BASIS = {"reproduced": "reproduced by", "likely": "likely cause", "unknown": "cause"}


def _short(value: Any) -> Any:
    """Numbers to ten digits, which is past the default tolerance."""
    if isinstance(value, list | dict):
        return [_short(item) for item in value] if isinstance(value, list) else {k: _short(v) for k, v in value.items()}
    try:
        return exact_json.Numeral(f"{flat(value, 0)[0]:.10g}")
    except InputError:
        return value


def _shown(finding: Finding) -> list[str]:
    question, result = finding.question, finding.result or {}
    keys = [VALUES[question.op], *["orderings"] * ("orderings" in result)]

    def values(source: Any) -> str:
        return " ".join(brief(_short(source.get(key))) for key in keys)

    return [
        f"input     {brief(question.input)}",
        f"expected  {values(question.expected) if question.expected else 'a refusal'}",
        f"got       {finding.detail or values(result)}",
    ]


def _problem(problem: Problem) -> list[str]:
    group, example = problem.group, problem.example
    count = f"{len(group.findings):,} case{'s' * (len(group.findings) > 1)}"
    last = f"replay    {printable(problem.replay)}" if problem.replay else f"case      {example.question.id}"
    return [
        f"{example.question.op}: {example.kind}, {count}",
        *(f"  {line}" for line in (f"{_BASIS[group.basis]} {group.name}: {group.description}", *_shown(example), last)),
    ]


def _conclusion(summary: Summary) -> str:
    if summary.passed:
        skipped = sum(each.kind == "skipped" for each in summary.findings)
        return f"PASSED, with {skipped:,} of {len(summary.findings):,} cases skipped." if skipped else "PASSED."
    if failures := sum(len(problem.group.findings) for problem in summary.problems):
        return f"FAILED: {failures:,} of {len(summary.findings):,} cases."
    return (
        "FAILED: the known-failures file is out of date."
        if summary.now_passing
        else "FAILED: no valid case was answered."
    )


def readable(summary: Summary) -> str:
    """Each problem, and then the counts."""
    counts = {op: summary.counts(op) for op in summary.ops}
    kinds = [kind for kind in get_args(Kind) if any(each[kind] for each in counts.values())]
    table = text.columns(["", *counts], ([kind, *(f"{each[kind]:,}" for each in counts.values())] for kind in kinds))
    facts = [
        f"Skipped {count:,}: {reason}."
        for reason, count in Counter(each.detail for each in summary.findings if each.kind == "skipped").items()
    ]
    if worst := summary.worst:
        facts.append(f"Worst error: {worst.error or 0:.1e} of the pool, in {worst.question.id}.")
        facts.append(f"Largest field answered rightly: {summary.largest_field:,} players.")
    if known := sum(is_known(each, summary.known) for each in summary.findings):
        facts.append(f"Known failures: {known:,}.")
    if passing := summary.now_passing:
        named = ", ".join(passing[:_IDS_SHOWN]) + ", ..." * (len(passing) > _IDS_SHOWN)
        facts.append(f"Listed as failing but now passing: {len(passing):,} ({named}). Pass --update to remove them.")
    return text.paragraphs(
        *map(_problem, summary.problems), table, facts + text.notes(summary.notes), _conclusion(summary)
    )


def as_json(summary: Summary) -> dict[str, Any]:
    """The summary for `--json`."""
    problems = [
        {
            "op": example.question.op,
            "verdict": example.kind,
            "cause": {"name": group.name, "basis": group.basis, "description": group.description},
            "cases": [each.question.id for each in group.findings],
            "input": example.question.input,
            "expected": example.question.expected,
            "got": example.detail or example.result,
            "replay": replay,
        }
        for group, example, replay in (vars(problem).values() for problem in summary.problems)
    ]
    worst = summary.worst
    return {
        "passed": summary.passed,
        "counts": {op: dict(summary.counts(op)) for op in summary.ops},
        "problems": problems,
        "worst_error": worst and {"of_pool": worst.error or 0, "case": worst.question.id},
        "largest_field": summary.largest_field,
        "known_failures": [each.question.id for each in summary.findings if is_known(each, summary.known)],
        "now_passing": summary.now_passing,
        "notes": summary.notes,
    }


def junit(summary: Summary) -> bytes:
    """One test case for each question, and one more for the check as a whole."""
    root = ElementTree.Element("testsuites")
    suites = {op: ElementTree.SubElement(root, "testsuite", name=f"icmref.{op}") for op in [*summary.ops, "check"]}
    causes = {each.question.id: problem.group for problem in summary.problems for each in problem.group.findings}
    for finding in summary.findings:
        name, op = finding.question.id, finding.question.op
        case = ElementTree.SubElement(suites[op], "testcase", classname=f"icmref.{op}", name=name)
        if group := causes.get(name):
            failure = ElementTree.SubElement(
                case, "failure", type=finding.kind, message=f"{group.name}: {group.description}"
            )
            failure.text = "\n".join(_shown(finding))
        elif finding.kind != "right":
            reason = "known failure" if finding.failed else finding.detail
            ElementTree.SubElement(case, "skipped", message=f"{finding.kind}: {reason}")
    whole = ElementTree.SubElement(suites["check"], "testcase", classname="icmref.check", name="summary")
    if not summary.passed:
        ElementTree.SubElement(whole, "failure", message=_conclusion(summary))
    for suite in suites.values():
        totals = {"tests": "testcase", "failures": "*/failure", "skipped": "*/skipped"}
        suite.attrib |= {key: str(len(suite.findall(path))) for key, path in totals.items()}
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
