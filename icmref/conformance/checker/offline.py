"""Questions as a file, and answers from one, for a calculator that cannot be run through a pipe."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from icmref.conformance.checker import spreadsheet
from icmref.conformance.checker.questions import Question
from icmref.conformance.checker.replies import NoReplyError, parse_reply
from icmref.formats import exact_json, files
from icmref.formats.numerals import Mark
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.support.wording import quote

_VERSION = 1

# Replies by the ids of their questions.
Replies = dict[str, dict[str, Any]]


def _request_line(question: Question) -> str:
    request = {"id": question.id, "op": question.op, "input": question.input, "version": _VERSION}
    return exact_json.dumps(request) + "\n"


def export(questions: Sequence[Question], path: Path) -> int:
    """Write JSON Lines or, for a name that ends in .csv, the ICM questions that fit one row. Returns how many."""
    if path.exists():
        raise InputError(f"{files.label(path)} exists, and may hold answers; choose another name")
    if path.suffix.lower() == ".csv":
        questions = [question for question in questions if spreadsheet.fits_a_row(question)]
        if not questions:
            raise InputError("no question is left to export; CSV holds only the icm operation")
        text = spreadsheet.questions_text(questions, _VERSION)
    else:
        if not questions:
            raise InputError("no question is left to export")
        text = "".join(map(_request_line, questions))
    write_atomically(path, text.encode())
    return len(questions)


def _checked_id(place: str, name: object, version: object, earlier: Collection[str]) -> str:
    """The id of one answer, which must be new. The answer may leave out its version."""
    if version is not None and str(version).removesuffix(".0") not in ("", str(_VERSION)):
        raise InputError(f"{place}: not in format version {_VERSION}; a newer icmref may read it")
    if not isinstance(name, str) or not name:
        raise InputError(f"{place} has no id")
    if name in earlier:
        raise InputError(f"{place}: {quote(name)} is answered twice")
    return name


def _from_lines(text: str) -> Replies:
    replies: Replies = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place = f"row {number}"
        try:
            reply = parse_reply(line)
        except NoReplyError as error:
            raise InputError(f"{place}: {error}") from None
        name = _checked_id(place, reply.get("id"), reply.get("version"), replies)
        replies[name] = reply
    return replies


def _from_csv(text: str, decimal: Mark | None) -> Replies:
    answers = spreadsheet.read_rows(text)
    seen: set[str] = set()
    for row in answers.rows:
        seen.add(_checked_id(row.place, row.id, row.version, seen))
    replies = spreadsheet.replies(answers, decimal)
    return {row.id: reply for row, reply in zip(answers.rows, replies, strict=True)}


def read_answers(source: str, ids: set[str], decimal: Mark | None) -> Replies:
    """The replies in a file of either kind. Each must answer a question with one of these ids."""
    text = files.read_text(source)
    with files.named(source):
        replies = _from_lines(text) if text.lstrip().startswith("{") else _from_csv(text, decimal)
        unknown = replies.keys() - ids
        if unknown:
            raise InputError(f"{quote(min(unknown))} is not the id of a golden case")
    return replies
