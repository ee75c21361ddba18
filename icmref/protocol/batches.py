"""Many verifications at once, streamed, on any executor. Each case is judged as it would be alone."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

from icmref.formats import case_lines, exact_json, files, reading
from icmref.formats.documents import read_document
from icmref.formats.flags import Changes, SpotFlags, TableFlags
from icmref.formats.sheet import Hints
from icmref.model import frames
from icmref.model.fields import fields
from icmref.model.numbers import Number
from icmref.protocol.registry import operation_named
from icmref.support import progress
from icmref.support.errors import InputError
from icmref.support.wording import printable
from icmref.verify.case import Case
from icmref.verify.judging import judge_case
from icmref.verify.verdict import Item

# Cases go to a worker up to this many at a time, and this many groups are under way, so that memory stays bounded.
_LARGEST_GROUP = 16
_UNDER_WAY = 256
# Groups start as single cases, so that a few slow files still spread over the workers, and grow after so many.
_GROUPS_OF_EACH_SIZE = 64
_NAME_LENGTH = 200
# The keys of a case that say how its claim is judged, as the flags of the same names do.
_SETTINGS = ("percent", "tolerance", "of", "unit", "strict")

# A case's name, and the case: a path, a mapping, one line of JSON as bytes, or the error that reading it gave.
Named = tuple[str, object]


@dataclass(frozen=True)
class Options:
    """What holds for every case that does not say otherwise, and how its file is read."""

    defaults: Case = field(default_factory=Case)
    hints: Hints = reading.NO_HINTS
    changes: Changes = field(default_factory=lambda: Changes(None, {}))


def options_of(case: Case, table_flags: TableFlags) -> Options:
    """The options in a command's flags. Those that describe one table or one claim are refused."""
    flags = case.spot_flags
    for_every_case = Case(
        spot_flags=SpotFlags(model=flags.model, depth=flags.depth, every_hand=flags.every_hand),
        decimal=case.decimal,
        of=case.of,
        percent=case.in_percent,
        tolerance=case.tolerance,
        strict=case.strict,
        ruin=case.ruin,
        samples=case.samples,
        seed=case.seed,
    )
    given = replace(case, percent=True, unit=None) if case.in_percent else case
    if given != for_every_case or table_flags.stacks:
        raise InputError("in a batch, each file or case holds its own table and claims")
    for_every_case.margin(claims_are_percent=False)  # A bad tolerance is refused once, and not for each case.
    return Options(for_every_case, table_flags.hints, table_flags.changes())


def _of_request(request: Mapping[str, Any], defaults: Case) -> Case:
    """The case in a request of the protocol that has a claim."""
    given = fields(request, ["input", "claim"], ["id", "op", *_SETTINGS, "version"])
    settings = {key: given[key] for key in _SETTINGS if key in given}
    operation = operation_named(str(given.get("op", "icm")))
    return operation.claim_case(given["input"], given["claim"], replace(defaults, **settings))


def _of_document(document: Mapping[str, Any], defaults: Case) -> Case:
    """The case in a request, or in a table or a spot with its claims."""
    if "input" in document:
        return _of_request(document, defaults)
    settings = {key: document[key] for key in _SETTINGS if document.get(key) is not None}
    table = {key: value for key, value in document.items() if key not in ("id", *_SETTINGS)}
    if "of" in settings:  # It says what the case's own claims are of, which are otherwise equities.
        settings["claim"] = table.pop("claimed", None)
    return replace(defaults, sheet=read_document(table), **settings)


def _item(name: str, given: object, options: Options) -> Item:
    try:
        if isinstance(given, InputError):
            raise given
        document = exact_json.loads(files.decode(given)) if isinstance(given, bytes) else given
        document = frames.as_filled_mapping(document, "the case")
        if isinstance(document, Mapping):
            if "id" in document:
                name = printable(str(document["id"]))[:_NAME_LENGTH]
            case = _of_document(document, options.defaults)
        elif isinstance(given, str | os.PathLike):
            sheet = reading.read(os.fspath(given), options.hints)
            case = replace(options.defaults, sheet=sheet.with_doubts_in_the_answer())
        else:
            raise InputError("a case is a path, a JSON line as bytes, or a mapping")
        if case.sheet is not None:
            case = replace(case, sheet=options.changes.over(case.sheet))
        return Item(name, judge_case(case).verdict)
    except InputError as error:
        return Item(name, None, str(error).removeprefix(name).lstrip(",: "))


def _items(group: list[Named], options: Options) -> list[Item]:
    return [_item(name, given, options) for name, given in group]


def _groups(cases: Iterable[Named]) -> Iterator[list[Named]]:
    stream = iter(cases)
    for number in count():
        size = min(_LARGEST_GROUP, 1 + number // _GROUPS_OF_EACH_SIZE)
        group = list(islice(stream, size))
        if not group:
            return
        yield group


def judge_named(cases: Iterable[Named], options: Options, executor: Executor | None) -> Iterator[Item]:
    """An Item for each named case, in order and as soon as it is ready."""
    if executor is None:
        yield from (_item(name, given, options) for name, given in cases)
        return
    pending: deque[Future[list[Item]]] = deque()
    for group in _groups(cases):
        pending.append(executor.submit(_items, group, options))
        while pending and (len(pending) >= _UNDER_WAY or pending[0].done()):
            yield from pending.popleft().result()
    for future in pending:
        yield from future.result()


def _cases_in(source: str, contents: case_lines.Contents | None) -> Iterator[tuple[Named, float]]:
    """One source's cases, each with the share of the source that is done. A table's file is left for the worker."""
    name = files.label(source)
    if isinstance(contents, Iterator):
        size = 0 if source == "-" else os.path.getsize(source)
        for row, bytes_read, line in contents:
            yield (f"{name}:{row}", line), bytes_read / size if size else 0
    elif source == "-":
        raise InputError("among many files, standard input must be JSON Lines")
    else:
        yield (name, source), 1


def cases_in(sources: Sequence[str], opened: case_lines.Contents | None = None) -> Iterator[Named]:
    """The cases in these files, streamed. `opened` is the contents of a lone source that is already open."""
    for number, source in enumerate(sources):
        try:
            for named, done in _cases_in(source, opened or case_lines.sniff(source)):
                yield named
                progress.advance("Verifying", (number + done) / len(sources))
        except InputError as error:
            yield files.label(source), error


def batch(
    cases: Iterable[object],
    *,
    executor: Executor | None = None,
    percent: bool = False,
    tolerance: Number | None = None,
    strict: bool = False,
) -> Iterator[Item]:
    """An Item for each case, in order and as soon as it is ready. A bad case gives an Item with an error.

    A case is a file's path, a mapping with `op`, `input` and `claim`, or one line of JSON as bytes. A DataFrame has
    a case in each row.

    >>> [bool(item.verdict) for item in batch([{"input": {"stacks": [3, 1], "payouts": [4]}, "claim": [3, 1]}])]
    [True]
    """

    def name(number: int, case: object) -> str:
        return files.label(os.fspath(case)) if isinstance(case, str | os.PathLike) else f"case {number}"

    if frames.is_frame(cases) and not frames.is_one_column(cases):
        cases = frames.as_records(cases, "the cases")
    cases = frames.as_list(cases, "the cases")
    named = ((name(number, case), case) for number, case in enumerate(cases, 1))
    return judge_named(named, Options(Case(percent=percent, tolerance=tolerance, strict=strict)), executor)
