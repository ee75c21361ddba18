"""Verification from Python. Each function puts its arguments into a case, as the command line does with its flags."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, cast

from icmref.formats import files, reading
from icmref.formats.documents import read_document
from icmref.formats.flags import Changes, SpotFlags
from icmref.formats.loading import FileName
from icmref.formats.lobby import Lobby
from icmref.formats.played import are_histories, history
from icmref.formats.sheet import Sheet
from icmref.model.numbers import Number, amount, amounts, whole
from icmref.model.showdown import Matchup
from icmref.model.spot import Spot
from icmref.model.spot_keys import parse_spot
from icmref.model.table import Table, ZeroStacks
from icmref.support.errors import InputError
from icmref.support.limits import MAX_PLAYERS
from icmref.verify.case import Case
from icmref.verify.judging import judge_case
from icmref.verify.played_verdict import Entry, PlayedVerdict
from icmref.verify.verdict import Audit, RangeVerdict, Verdict

Subject = str | os.PathLike[str] | Mapping[str, object] | Table | Spot


def _sheet(subject: Subject) -> Sheet:
    if isinstance(subject, Table):
        return Sheet.of_table(subject)
    if isinstance(subject, Spot):
        return Sheet.of_spot(parse_spot(subject))
    if isinstance(subject, str | os.PathLike):
        return reading.read(os.fspath(subject)).with_doubts_in_the_answer()
    return read_document(subject)


def _verdict(**given: Any) -> Any:
    return judge_case(Case(**given)).verdict


def _model_options(
    model: str | None,
    method: str | None,
    bet: Number | None,
    error: Number | None,
    equity_error: Number | None,
    seed: int,
) -> dict[str, Any]:
    """The fields of a case that choose the model, and the game of gambler's ruin."""
    keywords = {"method": method, "bet": bet, "error": error, "equity_error": equity_error}
    ruin = {key: value for key, value in keywords.items() if value is not None}
    return {"spot_flags": SpotFlags(model=model), "ruin": ruin, "seed": seed}


def judge(
    subject: Subject,
    claim: object = None,
    *,
    of: str | None = None,
    model: str | None = None,
    percent: bool = False,
    unit: str | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
    strict: bool = False,
    method: str | None = None,
    bet: Number | None = None,
    error: Number | None = None,
    equity_error: Number | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Verdict | Audit | PlayedVerdict:
    """Judge a file, a `Table`, a `Spot` or a dict of their keys, as the command `icmref verify` does.

    `claim` is a list for a table, a list of rows for a matrix, or a dict of hands to values. Without it, whatever the
    subject itself claims is judged. The keywords are the command's flags:

    - `of`: what is claimed, such as `places`, `bubble-factors`, `push` or `fold`.
    - `model`: the model that the claims are of. `method`, `bet`, `error` and `equity_error` are as in `ruin.solve`.
    - `percent` and `unit`: the claims' unit.
    - `tolerance`: an absolute margin, in place of the printed precision.
    - `exact`: take the true values from the reference, or refuse.
    - `strict`: be undecided unless every claim is judged.
    - `samples` and `seed`: the most deals to sample, and which.

    >>> judge("docs/examples/final-table.csv").agrees
    True
    >>> judge("docs/examples/button-aces.toml", {"AA": "44.30"}).agrees
    True
    >>> judge({"stacks": [2, 1, 1]}, [["1/2", "5/14", "1/7"]], of="places", model="ruin").status
    'agrees'
    """
    options = {"of": of, "percent": percent, "unit": unit, "tolerance": tolerance, "exact": exact, "strict": strict}
    options |= _model_options(model, method, bet, error, equity_error, seed)
    paths = [os.fspath(subject)] if isinstance(subject, str | os.PathLike) else []
    if claim is None and of is None and are_histories(paths):
        return cast(PlayedVerdict, _verdict(history=history(paths, Changes(None, {})), samples=samples, **options))
    return cast(Verdict | Audit, _verdict(sheet=_sheet(subject), claim=claim, samples=samples, **options))


def icm(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    claim: Iterable[Number | None] | Iterable[Iterable[Number | None]],
    *,
    percent: bool = False,
    tolerance: Number | None = None,
    zero_stacks: ZeroStacks = "busted",
    bounties: Iterable[Number] | None = None,
    exact: bool = False,
    of: str | None = None,
    model: str | None = None,
    strict: bool = False,
    method: str | None = None,
    bet: Number | None = None,
    error: Number | None = None,
    equity_error: Number | None = None,
    seed: int = 0,
) -> Verdict:
    """Judge claimed equities, given in seat order, at the precision that they were printed with.

    Pass claims as text to keep trailing zeros; None skips a seat. With `percent`, or a percent sign, they are percent
    of the pool. `tolerance` replaces the printed precision with an absolute margin in the claims' unit. `exact`
    takes the true values from the reference, or refuses. The other keywords are those of `judge`.

    >>> icm([2000, 2875, 4125], [65, 35], ["24.68"]).agrees
    True
    >>> [cause.name for cause in icm([5000, 3000, 2000], [50, 30, 20], ["50.0", "30.0", "20.0"]).causes]
    ['chip-share']
    """
    sheet = Sheet.of_table(Table.parse(stacks, payouts, zero_stacks, bounties))
    options = {"of": of, "percent": percent, "tolerance": tolerance, "exact": exact, "strict": strict}
    options |= _model_options(model, method, bet, error, equity_error, seed)
    return cast(Verdict, _verdict(kind="equities", sheet=sheet, claim=claim, **options))


def deal(
    stacks: Iterable[Number],
    payouts: Iterable[Number],
    claim: Iterable[Number],
    *,
    keep: Number = 0,
    tolerance: Number | None = None,
    unit: Number | None = None,
) -> Verdict:
    """Judge a proposed ICM deal. The verdict's `surplus` is what it pays beyond the money that is shared.

    `unit` is what the amounts were rounded to.

    >>> deal([1, 1, 1], [50, 30, 20], ["33.34", "33.34", "33.34"]).surplus
    Fraction(1, 50)
    """
    sheet = Sheet.of_table(Table.parse(stacks, payouts))
    return cast(Verdict, _verdict(kind="deal", sheet=sheet, claim=claim, keep=keep, coin=unit, tolerance=tolerance))


def showdown(
    ranges: Sequence[str],
    claim: Iterable[Number | None],
    *,
    board: str = "",
    dead: str = "",
    percent: bool = False,
    tolerance: Number | None = None,
) -> Verdict:
    """Judge claimed pot shares, in the order of `ranges`. They are percent if any is above 1.

    >>> showdown(["AcAs", "KhKd"], ["81.06"]).causes[0].name  # A made-up claim.
    'ties-ignored'
    """
    matchup = Matchup.parse(ranges, board, dead)
    return cast(Verdict, _verdict(kind="showdown", matchup=matchup, claim=claim, percent=percent, tolerance=tolerance))


def push_fold(
    spot: Mapping[str, object] | Spot,
    claim: Mapping[str, Number | Mapping[str, Number] | None],
    *,
    of: str | None = None,
    unit: str | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
    strict: bool = False,
    samples: int | None = None,
    seed: int = 0,
) -> Verdict:
    """Judge claimed values of hands, such as {"AA": "44.30"}, at the spot's decision.

    `of` names the action that they are for: `push`, `fold`, or a total to raise to, such as `200`. With two actions it
    is the bet by default, and may be their `difference`. A hand may also map to a dict of several, and all are judged.

    `unit` is money, percent, chips or bb. By default it is that of the spot, or percent for claims with a percent sign.
    `exact` takes the true values from the reference.

    >>> spot = {"stacks": [1000] * 4, "blinds": [50, 100], "payouts": [50, 30, 20], "decision": "BB vs SB"}
    >>> push_fold(spot | {"ranges": {"SB": "AdKc"}}, {"AsKh": "19.167"}).causes[0].name  # A made-up claim.
    'tie-as-half-a-win'
    """
    options = {"of": of, "unit": unit, "tolerance": tolerance, "exact": exact, "strict": strict}
    options |= {"samples": samples, "seed": seed}
    return cast(Verdict, _verdict(kind="values", sheet=Sheet.of_spot(parse_spot(spot)), claim=claim, **options))


def push_range(
    spot: Mapping[str, object] | Spot,
    claim: str,
    *,
    of: str | None = None,
    unit: str | None = None,
    tolerance: Number | None = None,
) -> RangeVerdict:
    """Judge a range that is claimed to be the best one for an action, by what each hand loses.

    `of` names the action, which is by default the decision's only bet, as the push is in push/fold.
    A hand is a mistake if it gives up more than `tolerance` (by default nothing), in `unit`, beyond the answer's error.
    """
    sheet = Sheet.of_spot(parse_spot(spot))
    options = {"of": of, "unit": unit, "tolerance": tolerance}
    return cast(RangeVerdict, _verdict(kind="range", sheet=sheet, claim_range=claim, **options))


def strategy(
    spot: Mapping[str, object] | Spot,
    claim: Mapping[str, object] | None = None,
    *,
    unit: str | None = None,
    tolerance: Number | None = None,
    exact: bool = False,
) -> Audit:
    """Judge whether a strategy is an equilibrium, by what each seat would gain from a best response. See `Audit`.

    `claim` gives each decision a range, or a frequency for each hand; by default it is the spot's ranges. `tolerance`
    is the gain that passes, in `unit`, and by default 1e-4 of the equity at stake. `exact` takes the gains from the
    reference.

    >>> audit = strategy({"stacks": [10, 10], "blinds": [0.5, 1]}, {"SB": "22+,Tx+", "BB vs SB": "22+,Ax"})
    >>> audit.agrees, [round(gain, 3) for gain in audit.gains], audit.leaks[0].hand
    (False, [0.191, 0.181], 'KQo')
    """
    options = {"unit": unit, "tolerance": tolerance, "exact": exact}
    return cast(Audit, _verdict(kind="strategy", sheet=Sheet.of_spot(parse_spot(spot)), strategy=claim, **options))


def _payout_sheet(payouts: Iterable[Number] | FileName) -> Sheet:
    if isinstance(payouts, str | os.PathLike):
        return reading.read(os.fspath(payouts), needed="prize")
    return Sheet((), payouts=amounts(payouts, "payout"))


def _lobby(field: int | None, average: Number | None) -> Lobby:
    if field is None or average is None:
        raise InputError("field and average go together: the players left, and their average stack")
    return Lobby(whole(field, "the field", 2, MAX_PLAYERS), amount(average, "the average"))


def played(
    path: FileName,
    payouts: Iterable[Number] | FileName | None = None,
    *,
    field: int | None = None,
    average: Number | None = None,
    other_stacks: Iterable[Number] | None = None,
    progressive: Number | None = None,
    player: str | None = None,
    max_stack: Number | None = None,
    model: str | None = None,
    depth: int | None = None,
    every_hand: bool = False,
    card_removal: str | None = None,
    max_all_in: int | None = None,
    unit: str | None = None,
    tolerance: Number | None = None,
    strict: bool = False,
    seed: int = 0,
    executor: Executor | None = None,
    each: Callable[[Entry], None] | None = None,
) -> PlayedVerdict:
    """Judge the hero's all-ins and folds in a file, a zip or a folder of hands, by what each loses.

    The keywords are the command's flags, and `player` names someone other than the hero. `each` is given every entry
    as it is ready, and the verdict then keeps none. Ctrl-C raises `PlayInterrupted`, which holds the verdict so far.

    >>> verdict = played("docs/examples/final-hands.txt", [65, 35])
    >>> verdict.status, [(entry.cards, entry.action, entry.loss) for entry in verdict.entries]
    ('agrees', [('AhJs', 'push', 0.0), ('7d2c', 'fold', 0.0)])
    """
    paths = [os.fspath(path)]
    if not are_histories(paths):
        reading.read(paths[0])  # This says what is wrong with a file that cannot be read at all.
        raise InputError(f"{files.label(paths[0])}: it holds no hand history")
    fields: dict[str, Any] = {}
    if field is not None or average is not None:
        fields["lobby"] = _lobby(field, average)
    if other_stacks is not None:
        fields["other_stacks"] = amounts(other_stacks, "other stack")
    if progressive is not None:
        fields["progressive"] = amount(progressive, "progressive")
    changes = Changes(None if payouts is None else _payout_sheet(payouts), fields)
    rules: dict[str, Any] = {"card_removal": card_removal, "max_all_in": max_all_in}
    flags = SpotFlags(decision=player, model=model, depth=depth, every_hand=every_hand or None, **rules)
    options = {"max_stack": max_stack, "unit": unit, "tolerance": tolerance, "strict": strict, "seed": seed}
    verdict = _verdict(history=history(paths, changes), spot_flags=flags, executor=executor, each=each, **options)
    return cast(PlayedVerdict, verdict)
