"""Many verifications at once, streamed, on any executor."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from icmref.formats import exact_json, files, loading
from icmref.formats.documents import read_document
from icmref.formats.sheet import Hints, Sheet
from icmref.model.fields import fields
from icmref.model.numbers import Number
from icmref.support.errors import InputError
from icmref.support.wording import printable, quote
from icmref.verify import deals, pushfolds, showdowns, strategies
from icmref.verify.equities import judge_table
from icmref.verify.exports import judge_export
from icmref.verify.verdict import Audit, Verdict

# Cases go to a worker this many at a time, and this many groups are under way, so memory does not grow with the batch.
_GROUP, _UNDER_WAY = 16, 256


@dataclass(frozen=True)
class Item:
    """One case of a batch: its verdict, or what was wrong with it as input."""

    name: str
    verdict: Verdict | Audit | None
    error: str | None = None


@dataclass(frozen=True)
class Options:
    """What holds for every case that does not say otherwise. `overrides` replace fields of each table's Sheet."""

    percent: bool = False
    tolerance: Number | None = None
    hints: Hints = loading.NO_HINTS
    overrides: Mapping[str, Any] = field(default_factory=dict)


def _of_sheet(sheet: Sheet, options: Options) -> Verdict | Audit:
    sheet = replace(sheet, **options.overrides)
    if sheet.printed:
        return judge_export(sheet, sheet.printed, options.tolerance)[0]
    if "ranges" in sheet.spot and not sheet.claims:
        unit = "percent" if options.percent else None
        return strategies.strategy(sheet.spot_keys(), unit=unit, tolerance=options.tolerance)
    if not sheet.claims:
        raise InputError("there is nothing to verify: it has no claims")
    return judge_table(sheet.table(), sheet.claims, options.percent, options.tolerance)[0]


def _of_case(case: Mapping[str, Any], options: Options) -> Verdict | Audit:
    if "input" not in case:
        return _of_sheet(read_document({key: value for key, value in case.items() if key != "id"}), options)
    given = fields(case, ["input", "claim"], ["id", "op", "percent", "tolerance", "of", "unit", "version"])
    op, asked, claim = given.get("op", "icm"), given["input"], given["claim"]
    tolerance, percent = given.get("tolerance", options.tolerance), given.get("percent", options.percent) is True
    if op == "icm":
        return _of_sheet(
            replace(read_document(asked), claims=claim), replace(options, percent=percent, tolerance=tolerance)
        )
    if op == "deal":
        table = fields(asked, ["stacks", "payouts"], ["keep", "unit"])
        return deals.deal(table["stacks"], table["payouts"], claim, keep=table.get("keep", 0), tolerance=tolerance)
    if op == "showdown":
        matchup = fields(asked, ["ranges"], ["board", "dead"])
        return showdowns.showdown(claim=claim, percent=percent, tolerance=tolerance, **matchup)
    unit = str(given.get("unit", "percent" if percent else "")) or None
    if op == "pushfold":
        return pushfolds.push_fold(asked, claim, of=str(given.get("of", "push")), unit=unit, tolerance=tolerance)
    if op == "nash":
        return strategies.strategy(asked, claim, unit=unit, tolerance=tolerance)
    raise InputError(f"the op {quote(str(op))} cannot be verified; icm, deal, showdown, pushfold and nash can")


def _judge(name: str, case: object, options: Options) -> Item:
    try:
        if isinstance(case, InputError):
            raise case
        if isinstance(case, str | os.PathLike):
            return Item(name, _of_sheet(loading.read(os.fspath(case), options.hints), options))
        document = exact_json.loads(files.decode(case)) if isinstance(case, bytes) else case
        if not isinstance(document, Mapping):
            raise InputError("a case is a path, a JSON line as bytes, or a mapping")
        name = printable(str(document["id"]))[:200] if "id" in document else name
        return Item(name, _of_case(document, options))
    except InputError as error:
        return Item(name, None, str(error).removeprefix(name).lstrip(",: "))


def _judge_group(group: list[tuple[str, object]], options: Options) -> list[Item]:
    return [_judge(name, case, options) for name, case in group]


def judge_named(cases: Iterable[tuple[str, object]], options: Options, executor: Executor | None) -> Iterator[Item]:
    """`batch` for cases that have been given names."""
    if executor is None:
        yield from (_judge(name, case, options) for name, case in cases)
        return
    stream, pending, groups = iter(cases), deque[Future[list[Item]]](), 0
    # The first groups are single cases, so that a few slow files still spread over the workers.
    while group := list(islice(stream, min(_GROUP, 1 + groups // 64))):
        pending.append(executor.submit(_judge_group, group, options))
        groups += 1
        while pending and (len(pending) >= _UNDER_WAY or pending[0].done()):
            yield from pending.popleft().result()
    for future in pending:
        yield from future.result()


def batch(
    cases: Iterable[object], *, executor: Executor | None = None, percent: bool = False, tolerance: Number | None = None
) -> Iterator[Item]:
    """An Item for each case, in order and as soon as it is ready. A bad case gives an Item with an error.

    A case is a file's path, a mapping with `op`, `input` and `claim`, or one line of JSON as bytes.

    >>> [bool(item.verdict) for item in batch([{"input": {"stacks": [3, 1], "payouts": [4]}, "claim": [3, 1]}])]
    [True]
    """
    named = (
        (files.label(os.fspath(case)) if isinstance(case, str | os.PathLike) else f"case {number}", case)
        for number, case in enumerate(cases, 1)
    )
    return judge_named(named, Options(percent, tolerance), executor)
