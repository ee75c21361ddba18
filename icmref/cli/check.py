"""`icmref check`."""

import re
import shlex
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from icmref.cli.options import json_option, output_path
from icmref.cli.progress import progress
from icmref.conformance.checker import function_adapter, offline, templates
from icmref.conformance.checker.child import Child, NoReplyError
from icmref.conformance.checker.conventions import CONVENTIONS
from icmref.conformance.checker.grouping import groups
from icmref.conformance.checker.judging import RELATIVE_TOLERANCE, VALUES, Finding, Tolerance
from icmref.conformance.checker.questions import Question, fresh, golden_questions
from icmref.conformance.checker.runner import Runner, Settings
from icmref.conformance.checker.shrinking import shrink
from icmref.conformance.checker.summary import Problem, Summary, is_known, read_known, update_known
from icmref.formats import exact_json, files, lists
from icmref.model.fields import fields
from icmref.model.notes import WarningNote
from icmref.report import check as report
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.support.wording import quote
from icmref.verify.diagnosis import BOUNTIES_IGNORED

# A longer input is replayed by its golden id.
_REPLAY_LENGTH = 600
_STARTUP_TIMEOUTS = 6
# The flags that a replay must repeat to be judged alike.
_REPEATED = ("python", "args", "tolerance", "relative_tolerance", "timeout", "convention")


def _settings(flags: Mapping[str, Any]) -> Settings:
    given, relative = flags["tolerance"] or "0", flags["relative_tolerance"]
    amount = float(lists.read_one(given, "the tolerance", None))
    tolerance = Tolerance(
        float(lists.read_one(relative, "the relative tolerance", None)) / (100 if "%" in relative else 1)
        if relative
        else RELATIVE_TOLERANCE,
        *((0.0, amount / 100) if "%" in given else (amount, 0.0)),
    )
    ops, conventions, skip = (
        [name for each in flags[key] for name in each.split(",")] for key in ("op", "convention", "skip")
    )
    ops = list(dict.fromkeys(ops)) or (["icm"] if flags["python"] else list(VALUES))
    counts = flags["max_players"], flags["cases"], flags["seed"]
    return Settings(ops, tolerance, frozenset(conventions), frozenset(skip), *counts).checked()


def _function_command(target: str, names: str | None, ops: Sequence[str]) -> list[str]:
    if not re.fullmatch(r"[\w.]+:[\w.]+", target) or len(ops) > 1:
        raise InputError("--python takes MODULE:FUNCTION, such as pokerkit:calculate_icm, and at most one --op")
    usual = function_adapter.ARGUMENTS[ops[0]]
    chosen = [name.strip() for name in names.split(",")] if names else usual
    if unknown := set(chosen) - {*usual, "input", "method", "board", "dead", "hands", "bounties", "keep", "unit"}:
        raise InputError(f"--args: {quote(min(unknown))} is not an input of {ops[0]}; the default is {','.join(usual)}")
    return [sys.executable, function_adapter.__file__, ops[0], target, ",".join(chosen)]


def _check_loads(child: Child) -> None:
    """A function that cannot be loaded is a mistake in the command, and no failure of the function."""
    try:
        child.ask("none", {})
    except NoReplyError as error:
        raise InputError(f"--python: the function cannot be loaded: {error}") from None


def _one_case(text: str, golden: Sequence[Question]) -> Question:
    if not text.lstrip().startswith("{"):
        if found := [question for question in golden if question.id == text]:
            return found[0]
        raise InputError(f"--case {quote(text)} is neither a golden id nor a request")
    request = fields(exact_json.loads(text), ["op", "input"], ["id"])
    if request["op"] not in list(VALUES) or not isinstance(request["input"], dict):
        raise InputError(f"--case needs an op ({', '.join(VALUES)}) and an input object")
    return fresh(request["op"], request["input"])


def _replay(example: Finding, program: Sequence[str], flags: Mapping[str, Any]) -> str:
    question = example.question
    request = exact_json.dumps({"op": question.op, "input": question.input})
    words = [
        "icmref",
        "check",
        "--case",
        request if len(request) < _REPLAY_LENGTH or "generated" in question.id else question.id,
    ]
    for key in _REPEATED:
        for value in flags[key] if isinstance(flags[key], tuple) else [flags[key]] * (flags[key] is not None):
            words += [f"--{key.replace('_', '-')}", str(value)]
    return shlex.join([*words, *["--"] * bool(program), *program])


@contextmanager
def _ending_on_signals() -> Iterator[None]:
    """The program has a session of its own, so a signal that ends this process must unwind to end it too."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    earlier = [signal.signal(number, signal.default_int_handler) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, earlier, strict=True):
            signal.signal(number, handler)


def _check(program: Sequence[str], flags: Mapping[str, Any]) -> Summary:
    golden, listing = golden_questions(), flags["known_failures"]
    one = _one_case(flags["case"], golden) if flags["case"] else None
    settings = _settings({**flags, "op": [one.op]} if one else flags)
    known = read_known(listing) if listing and (listing.exists() or not flags["update"]) else {}
    timeout = flags["timeout"] or 5.0
    notes: list[str] = []
    if timeout != timeout:
        raise InputError("--timeout is not a number")
    to_run = _function_command(flags["python"], flags["args"], settings.ops) if flags["python"] else program
    with _ending_on_signals(), Child(to_run, timeout, _STARTUP_TIMEOUTS * timeout) as child:
        if flags["python"]:
            _check_loads(child)
        if flags["answers"]:
            replies = offline.read_answers(flags["answers"], {question.id for question in golden}, flags["decimal"])
            runner = Runner(lambda question: replies.get(question.id), settings)
            ops = {question.op for question in golden if question.id in replies}.intersection(settings.ops)
            findings = list(runner.each([one] if one else (question for question in golden if question.op in ops)))
        else:
            runner = Runner(lambda question: child.ask(question.op, question.input), settings)
            findings = [runner.put(one)] if one else runner.run(golden)
        if flags["update"]:
            if not any(each.result for each in findings):
                raise InputError("nothing was answered, so the known failures were not updated; run without --update")
            known = update_known(listing, known, findings)
        problems = []
        for group in groups([each for each in findings if each.failed and not is_known(each, known)], findings):
            example = (
                group.example if one or not to_run else shrink(group, runner.put, lambda q: not settings.excuse(q))
            )
            if to_run and not one and example.kind in ("wrong", "not a number", "crashed"):
                child.stop()
                if not runner.put(example.question).failed:
                    notes.append(
                        WarningNote(f"{example.question.id} passes in a fresh process, so earlier requests matter")
                    )
            problems.append(Problem(group, example, _replay(example, program, flags) if to_run else None))
    if strangers := sorted(name for name in known.keys() - {each.id for each in golden} if "generated" not in name):
        notes.append(WarningNote(f"the known failure {quote(strangers[0])} is no golden case"))
    notes += [f"{child.stray_lines:,} stray lines were ignored, the first being: {child.first_stray}"] * bool(
        child.stray_lines
    )
    if any(each.question.op == "showdown" and each.result and "orderings" not in each.result for each in findings):
        notes.append("showdown results had no orderings, so only their equities were judged")
    if any(each.kind == "unsupported" and each.detail == BOUNTIES_IGNORED.name for each in findings):
        notes.append(WarningNote("the answers leave out the bounties, so the cases with bounties count as unsupported"))
    return Summary(findings, problems, known, notes)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("program", nargs=-1, metavar="[-- COMMAND ARGS...]")
@click.option("--python", metavar="MODULE:FUNCTION", help="Check a Python function, in a process of its own.")
@click.option("--args", metavar="NAMES", help="The inputs that it takes, in order (default stacks,payouts).")
@click.option("--export", type=output_path, help="Write the questions as JSON Lines, or as CSV for a .csv name.")
@click.option("--answers", metavar="FILE", help="Judge a file of answers to those questions.")
@click.option("--init", type=click.Choice(list(templates.LANGUAGES)), help="Write an adapter to fill in.")
@click.option("--op", multiple=True, metavar="OP", help=f"Only these operations: {', '.join(VALUES)}.")
@click.option("--tolerance", metavar="X", help="Also allow this much; with a % sign, this share of the pool.")
@click.option(
    "--relative-tolerance", metavar="X", help=f"Allow this share of each value (default {RELATIVE_TOLERANCE:g})."
)
@click.option("--convention", multiple=True, metavar="NAME", help=f"Accept its answers: {', '.join(CONVENTIONS)}.")
@click.option("--skip", multiple=True, metavar="FLAG", help="Leave out the cases with this flag.")
@click.option("--max-players", type=click.IntRange(1), metavar="N", help="Leave out larger fields.")
@click.option("--timeout", type=click.FloatRange(0.01, 86_400), metavar="S", help="Seconds for one reply (default 5).")
@click.option(
    "--cases", type=click.IntRange(0, 100_000), default=200, metavar="N", help="Random ICM cases (default 200)."
)
@click.option("--seed", type=int, default=0, metavar="N", help="For the random cases (default 0).")
@click.option("--case", metavar="ID|JSON", help="Run one golden case, or one request.")
@click.option("--known-failures", type=click.Path(dir_okay=False, path_type=Path), help="Failures to live with.")
@click.option("--update", is_flag=True, help="Write the present failures to that file.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark in a CSV of answers.")
@click.option("--junit", type=output_path, help="Also write JUnit XML.")
@json_option
def command(program: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Test any implementation against the reference.

    COMMAND speaks JSON Lines, as `icmref serve` does, and is run without a shell. Exit status: 0 passed, 1 failed,
    2 bad input.

    \b
    Example:
      icmref check --init javascript && icmref check -- node adapter.js
      icmref check --python pokerkit:calculate_icm --args payouts,stacks
    """
    if sum(map(bool, (program, *(flags[key] for key in ("python", "export", "answers", "init"))))) != 1:
        raise InputError("give one of: -- COMMAND, --python, --export, --answers or --init")
    for flag, needs in (("update", "known_failures"), ("args", "python")):
        if flags[flag] and not flags[needs]:
            raise InputError(f"--{flag} goes with --{needs.replace('_', '-')}")
    if (as_json or flags["junit"]) and (flags["init"] or flags["export"]):
        raise InputError("--json and --junit report a check, and --init and --export only write a file")
    if flags["init"]:
        click.echo(templates.write(flags["init"]))
        return 0
    if flags["export"]:
        settings = _settings(flags)
        wanted = [each for each in golden_questions() if each.op in settings.ops and not settings.excuse(each)]
        click.echo(f"Wrote {offline.export(wanted, flags['export']):,} questions to {files.label(flags['export'])}.")
        return 0
    with progress("Checking"):
        summary = _check(program, flags)
    if flags["junit"]:
        write_atomically(flags["junit"], report.junit(summary))
    click.echo(exact_json.dumps(report.as_json(summary)) if as_json else report.readable(summary))
    return 0 if summary.passed else 1
