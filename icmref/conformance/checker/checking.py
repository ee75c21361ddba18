"""The whole of `icmref check`: ask and judge, group the new failures, shrink an example of each, and sum up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from icmref.conformance.checker import functions, offline, templates
from icmref.conformance.checker.child import Child
from icmref.conformance.checker.grouping import Group, groups
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.known_failures import Known, is_known, read_known, update_known
from icmref.conformance.checker.options import Options
from icmref.conformance.checker.process import unwinding_on_signals
from icmref.conformance.checker.questions import Question, fresh, golden_questions, is_generated
from icmref.conformance.checker.runner import Runner, ignores_bounties
from icmref.conformance.checker.shrinking import shrink
from icmref.conformance.checker.summary import Problem, Summary
from icmref.formats import exact_json, files
from icmref.model.fields import fields
from icmref.model.notes import WarningNote
from icmref.protocol.grading import WIDEST_ERROR, is_sampled
from icmref.protocol.messages import as_float
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError
from icmref.support.wording import counted, quote

# A program gets this many time-outs' worth of further seconds to start, as for a compiler or a virtual machine.
_TIMEOUTS_TO_START = 6
# The failures that may come from what a program has kept of earlier requests.
_MAY_NEED_EARLIER_REQUESTS = ("wrong", "not a number", "crashed")


def _one_case(text: str, golden: Sequence[Question]) -> Question:
    """The question that `--case` gives, as a golden id or as a request."""
    if text.lstrip().startswith("{"):
        request = fields(exact_json.loads(text), ["op", "input"], ["id"])
        op = request["op"]
        if not isinstance(op, str) or op not in OPERATIONS or not isinstance(request["input"], dict):
            raise InputError(f"--case needs an op ({', '.join(OPERATIONS)}) and an input object")
        return fresh(op, request["input"])
    for question in golden:
        if question.id == text:
            return question
    raise InputError(f"--case {quote(text)} is neither a golden id nor a request")


def _listed_failures(options: Options) -> Known:
    """The known failures before this run. Only `--update` can do without the file."""
    path = options.known_failures
    if path is None or (options.update and not path.exists()):
        return {}
    return read_known(path)


def _notes_on_replay(example: Finding, runner: Runner, child: Child) -> Iterator[str]:
    """Restart the program and put the example again, to warn if its replay would not show the failure."""
    if example.kind not in _MAY_NEED_EARLIER_REQUESTS:
        return
    child.stop()
    if not runner.put(example.question).failed:
        yield WarningNote(f"{example.question.id} passes in a fresh process, so earlier requests matter")


def _notes_on_strays(child: Child) -> Iterator[str]:
    if child.stray_lines:
        yield f"{child.stray_lines:,} stray lines were ignored, the first being: {child.first_stray}"


def _notes_on_samples(findings: Sequence[Finding]) -> Iterator[str]:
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


def _notes_on_findings(findings: Sequence[Finding]) -> Iterator[str]:
    yield from _notes_on_samples(findings)
    for op, operation in OPERATIONS.items():
        yield from operation.remarks([each.result for each in findings if each.question.op == op and each.result])
    if any(map(ignores_bounties, findings)):
        yield WarningNote("the answers leave out the bounties, so the cases with bounties count as unsupported")


def _notes_on_trials(runner: Runner) -> Iterator[str]:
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


class _Check:
    """One run. Creating it reads every flag and file that the ways in share."""

    def __init__(self, options: Options) -> None:
        self.golden = golden_questions()
        self.golden_ids = {question.id for question in self.golden}
        self.one_case = _one_case(options.case, self.golden) if options.case else None
        self.options = options if self.one_case is None else replace(options, op=[self.one_case.op])
        self.settings = self.options.settings()
        self.known = _listed_failures(options)
        self.timeout = options.seconds_for_a_reply()

    def _new_failures(self, findings: Sequence[Finding]) -> Iterator[Group]:
        """The failures that are not known ones, in groups. With `--update`, they all become known first."""
        if self.options.update and self.options.known_failures:
            self.known = update_known(self.options.known_failures, self.known, findings)
        failures = [each for each in findings if each.failed and not is_known(each, self.known)]
        return groups(failures, findings)

    def _notes_on_known(self) -> Iterator[str]:
        strangers = [name for name in self.known if name not in self.golden_ids and not is_generated(name)]
        if strangers:
            yield WarningNote(f"the known failure {quote(min(strangers))} is no golden case")

    def of_answers(self, source: str) -> Summary:
        """Judge a file of answers. Nothing more can be asked, so nothing is shrunk or replayed."""
        replies = offline.read_answers(source, self.golden_ids, self.options.decimal)
        if self.one_case is None:
            answered_ops = {question.op for question in self.golden if question.id in replies}
            ops = answered_ops.intersection(self.settings.ops)
            questions = [question for question in self.golden if question.op in ops]
        else:
            questions = [self.one_case]
        runner = Runner(lambda question: replies.get(question.id), self.settings)
        findings: list[Finding] = []
        for op in dict.fromkeys(question.op for question in questions):
            findings += runner.of_one_op(op, [question for question in questions if question.op == op])
        problems = [Problem(group, group.example, replay=None) for group in self._new_failures(findings)]
        notes = [*self._notes_on_known(), *_notes_on_findings(findings), *_notes_on_trials(runner)]
        return Summary(findings, problems, self.known, notes)

    def _of_child(self, child: Child) -> Summary:
        runner = Runner(lambda question: child.ask(question.op, question.input), self.settings)
        findings = runner.run(self.golden) if self.one_case is None else [runner.put(self.one_case)]
        problems = []
        notes: list[str] = []
        for group in self._new_failures(findings):
            example = group.example
            if self.one_case is None:
                example = shrink(group, runner.put, self.settings.wants)
                notes += _notes_on_replay(example, runner, child)
            problems.append(Problem(group, example, self.options.replay(example.question)))
        notes += self._notes_on_known()
        notes += _notes_on_strays(child)
        notes += _notes_on_findings(findings)
        notes += _notes_on_trials(runner)
        return Summary(findings, problems, self.known, notes)

    def of_program(self) -> Summary:
        """Put the questions to the command, or to the Python function in a process of its own."""
        command = self.options.program
        if self.options.python:
            command = functions.adapter_command(self.options.python, self.options.args, self.settings.ops)
        with unwinding_on_signals(), Child(command, self.timeout, _TIMEOUTS_TO_START * self.timeout) as child:
            if self.options.python:
                functions.check_loads(child)
            return self._of_child(child)


def check(options: Options) -> Summary:
    """Check the program, the function or the file of answers that the options name."""
    run = _Check(options)
    return run.of_answers(options.answers) if options.answers else run.of_program()


def write_file(options: Options) -> str:
    """Write the adapter of `--init` or the questions of `--export`, and return what to tell the user."""
    if options.init:
        return templates.write(options.init)
    assert options.export
    settings = options.settings()
    questions = [question for question in golden_questions() if settings.wants(question)]
    # A program that stops at an operation or a key which is newer than itself has then answered all the others.
    questions.sort(key=lambda question: OPERATIONS[question.op].uses_extension(question.input))
    questions.sort(key=lambda question: OPERATIONS[question.op].trial is not None)
    count = offline.export(questions, options.export)
    return f"Wrote {count:,} questions to {files.label(options.export)}."
