"""The whole of `icmref check`: ask and judge, group the new failures, shrink an example of each, and sum up."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

from icmref.conformance.checker import functions, notes, offline, templates
from icmref.conformance.checker.child import Child
from icmref.conformance.checker.experiments import Experiments
from icmref.conformance.checker.generated import most_generated
from icmref.conformance.checker.grouping import Group, groups
from icmref.conformance.checker.judging import Finding
from icmref.conformance.checker.known_failures import Known, is_known, read_known, update_known
from icmref.conformance.checker.options import Options
from icmref.conformance.checker.process import unwinding_on_signals
from icmref.conformance.checker.questions import Question, fresh, golden_questions
from icmref.conformance.checker.runner import Runner
from icmref.conformance.checker.shrinking import shrink
from icmref.conformance.checker.summary import Problem, Summary
from icmref.formats import exact_json, files
from icmref.model.fields import fields
from icmref.model.notes import WarningNote
from icmref.protocol.registry import OPERATIONS
from icmref.support.errors import InputError
from icmref.support.wording import quote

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


def _notes_on_replay(problem: Problem, runner: Runner, child: Child) -> Iterator[str]:
    """Restart the program and put the example again, to warn if its replay would not show the failure."""
    example = problem.example
    if example.kind not in _MAY_NEED_EARLIER_REQUESTS or problem.group.is_noisy or example.answers > 1:
        return
    child.stop()
    if not runner.put(example.question).failed:
        yield WarningNote(f"{example.question.id} passes in a fresh process, so earlier requests matter")


class _Check:
    """One run. Creating it reads every flag and file that the ways in share."""

    def __init__(self, options: Options) -> None:
        of_every_edition = golden_questions()
        self.golden_ids = {question.id for question in of_every_edition}
        self.one_case = _one_case(options.case, of_every_edition) if options.case else None
        self.options = options if self.one_case is None else replace(options, op=[self.one_case.op])
        self.settings = self.options.settings()
        self.golden = self.settings.pinned(of_every_edition)
        self.known = _listed_failures(options)
        self.timeout = options.seconds_for_a_reply()

    def _new_failures(self, findings: Sequence[Finding], experiments: Experiments | None = None) -> list[Group]:
        """The failures that are not known ones, in groups. With `--update`, they all become known first."""
        if self.options.update and self.options.known_failures:
            self.known = update_known(self.options.known_failures, self.known, findings)
        failures = [each for each in findings if each.failed and not is_known(each, self.known)]
        return list(groups(failures, findings, experiments, self.settings.hero))

    def _summary(
        self, findings: Sequence[Finding], problems: Sequence[Problem], runner: Runner, remarks: Sequence[str] = ()
    ) -> Summary:
        every_note = [
            *remarks,
            *notes.on_known(self.known, self.golden_ids, findings),
            *notes.on_findings(findings, self.settings),
            *notes.on_trials(runner),
        ]
        return Summary(findings, problems, self.known, every_note, self.settings.corpus, self.options.replay)

    def of_answers(self, source: str) -> Summary:
        """Judge a file of answers. Nothing more can be asked, so nothing is tested, shrunk or replayed."""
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
        problems = [Problem(group, group.example) for group in self._new_failures(findings)]
        return self._summary(findings, problems, runner)

    def _shrunk(self, group: Group, others: Sequence[Group], runner: Runner, experiments: Experiments) -> Problem:
        """The group with a small example, which has not taken on the cause of another group."""
        original = group.example
        of_others = {each.name for each in others if each.example.question.op == original.question.op}
        avoided = of_others - original.question.features

        def wanted(question: Question) -> bool:
            return self.settings.wants(question) and avoided.isdisjoint(question.features)

        example = shrink(group, runner.put, wanted)
        if not group.cured:
            return Problem(group, example)
        if cure := experiments.cure(group.name, example):
            return Problem(group, example, cure)
        return Problem(group, original, experiments.cure(group.name, original))

    def _of_child(self, child: Child, remarks: list[str]) -> Summary:
        most_cases = len(self.golden) + most_generated(self.settings.ops, self.settings.count)
        runner = Runner(lambda question: child.ask(question.op, question.input), self.settings, most_cases)
        findings = runner.run(self.golden) if self.one_case is None else [runner.put(self.one_case)]
        if runner.sampler:
            remarks += runner.sampler.notes()
        experiments = Experiments(runner.put, self.settings.wants)
        found = self._new_failures(findings, experiments)
        if self.one_case is None:
            problems = [self._shrunk(group, found, runner, experiments) for group in found]
            for problem in problems:
                remarks += _notes_on_replay(problem, runner, child)
        else:
            problems = [Problem(group, group.example) for group in found]
        return self._summary(findings, problems, runner, [*remarks, *notes.on_strays(child)])

    def of_program(self) -> Summary:
        """Put the questions to the command, or to the Python function in a process of its own."""
        with unwinding_on_signals(), ExitStack() as children:

            def start(command: Sequence[str]) -> Child:
                return children.enter_context(Child(command, self.timeout, _TIMEOUTS_TO_START * self.timeout))

            if not self.options.python:
                return self._of_child(start(self.options.program), [])
            child, interpreter = functions.served(self.options, self.settings.ops, start)
            was_found = interpreter not in (self.options.interpreter, sys.executable)
            return self._of_child(child, [f"the function ran in {quote(interpreter)}"] if was_found else [])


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
    questions = [question for question in settings.pinned(golden_questions()) if settings.wants(question)]
    # A program that stops at an operation or a key which is newer than itself has then answered all the others.
    questions.sort(key=lambda question: OPERATIONS[question.op].uses_extension(question.input))
    questions.sort(key=lambda question: OPERATIONS[question.op].trial is not None)
    count = offline.export(questions, options.export)
    return f"Wrote {count:,} questions to {files.label(options.export)}."
