"""Questions as a file, and answers from one, for a calculator that cannot be run through a pipe."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from icmref.conformance.checker.child import NoReplyError, parse_reply
from icmref.conformance.checker.questions import Question
from icmref.formats import exact_json, files
from icmref.formats.numerals import Column, Mark
from icmref.support.atomic import write_atomically
from icmref.support.errors import InputError
from icmref.support.wording import quote

VERSION = 1
CSV_SEATS = 10
_SEATS = range(1, CSV_SEATS + 1)
_NOT_A_NUMBER = re.compile(r"#.*|Err:\d+|[+-]?(nan|inf|infinity)", re.IGNORECASE)

Replies = dict[str, dict[str, Any]]


def _csv(questions: Sequence[Question]) -> str:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["id", "version", *(f"{name}_{seat}" for name in ("stack", "prize", "equity") for seat in _SEATS)])
    for question in questions:
        lists: tuple[list[str], ...] = (question.input["stacks"], question.input["payouts"], [])
        writer.writerow(
            [question.id, VERSION, *(cell for each in lists for cell in [*each, *[""] * CSV_SEATS][:CSV_SEATS])]
        )
    return table.getvalue()


def export(questions: Sequence[Question], path: Path) -> int:
    """Write JSON Lines or, for a name that ends in .csv, the ICM questions that fit one row. Returns how many."""
    if path.exists():
        raise InputError(f"{files.label(path)} exists, and may hold answers; choose another name")
    if as_csv := path.suffix.lower() == ".csv":
        questions = [
            q
            for q in questions
            if q.op == "icm" and len(q.input) == 2 and max(q.players, len(q.input["payouts"])) <= CSV_SEATS
        ]
    if not questions:
        raise InputError("no question is left to export" + "; CSV holds only the icm operation" * as_csv)
    requests = ({"id": each.id, "op": each.op, "input": each.input, "version": VERSION} for each in questions)
    text = _csv(questions) if as_csv else "".join(exact_json.dumps(request) + "\n" for request in requests)
    write_atomically(path, text.encode())
    return len(questions)


def _add(replies: Replies, place: str, name: object, version: object, reply: dict[str, Any]) -> None:
    if str(version).removesuffix(".0") not in ("None", "", str(VERSION)):
        raise InputError(f"{place}: not in format version {VERSION}; a newer icmref may read it")
    if not isinstance(name, str) or not name:
        raise InputError(f"{place} has no id")
    if name in replies:
        raise InputError(f"{place}: {quote(name)} is answered twice")
    replies[name] = reply


def _from_lines(text: str) -> Replies:
    replies: Replies = {}
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                reply = parse_reply(line)
            except NoReplyError as error:
                raise InputError(f"row {number}: {error}") from None
            _add(replies, f"row {number}", reply.get("id"), reply.get("version"), reply)
    return replies


def _from_csv(text: str, decimal: Mark | None) -> Replies:
    header = re.search(r"^.*equity_1\"? *([,;\t|]).*$", text, re.MULTILINE | re.IGNORECASE)
    if not header:
        raise InputError("it is neither JSON Lines nor a table with the columns that --export writes")
    reader = csv.DictReader(io.StringIO(text[header.start() :]), delimiter=header[1], skipinitialspace=True, restval="")
    above, replies = text.count("\n", 0, header.start()), Replies()
    try:
        reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
        needed = ["id", *(f"{name}_{seat}" for name in ("stack", "equity") for seat in _SEATS)]
        if odd := [name for name in needed if reader.fieldnames.count(name) != 1]:
            raise InputError(f"the header must have exactly one column {odd[0]}")
        rows = [(f"row {above + reader.line_num}", row) for row in reader]
    except csv.Error as error:
        raise InputError(f"row {above + reader.line_num}: {error}") from None
    cells: list[tuple[str, str, list[Any], int]] = []
    for place, row in rows:
        if any(row.get(None, ())):
            raise InputError(f"{place} has more cells than the header")
        values: list[Any] = [row.get(f"equity_{seat}", "").strip() for seat in _SEATS]
        players = sum(bool(row.get(f"stack_{seat}", "").strip()) for seat in _SEATS)
        if not any(values):
            continue
        # A formula that is filled across may leave something under the empty seats.
        values, word = values[:players] or values[:1], values[0].lower()
        reply = {word: "so marked"} if word in ("rejected", "unsupported") else {"result": {"equities": values}}
        _add(replies, place, row.get("id", "").strip(), row.get("version", "").strip(), reply)
        for seat, value in enumerate(values if "result" in reply else ()):
            values[seat] = None
            if value and not _NOT_A_NUMBER.fullmatch(value):
                cells.append((f"{place}, equity_{seat + 1}", value, values, seat))
    column = Column.parse([cell[1] for cell in cells], lambda index: cells[index][0], decimal)
    for (_, _, values, seat), number in zip(cells, column.values("." if header[1] == "," else None), strict=True):
        values[seat] = number
    return replies


def read_answers(source: str, ids: set[str], decimal: Mark | None) -> Replies:
    """The replies in a file, by id."""
    text = files.read_text(source)
    with files.named(source):
        replies = _from_lines(text) if text.lstrip().startswith("{") else _from_csv(text, decimal)
        if unknown := sorted(replies.keys() - ids):
            raise InputError(f"{quote(unknown[0])} is not the id of a golden case")
    return replies
