"""Each model's equities against the prizes that players went on to win. It is public as `icmref.score_results`."""

import os
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from icmref.compare.means import mean_by_table
from icmref.compare.tables import equities_under
from icmref.engine.arrays import UNIT_ROUNDOFF, Floats, Integers, floats
from icmref.formats import files, finishes
from icmref.formats.numerals import Mark
from icmref.formats.sheet import Hints
from icmref.model.answer import Accuracy, Answer, weakest
from icmref.model.finishes import Finish, Finishes
from icmref.model.models import ICM, MODELS, Model, model_named
from icmref.model.notes import WarningNote
from icmref.model.numbers import whole
from icmref.model.scores import BANDS, Band, Lead, Mean, Score, Scores
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.progress import also_told, quietly, tracked
from icmref.support.wording import counted, quote

# One flag for each player of all the tables.
Chosen = NDArray[np.bool_]

# A sampled answer's error is half of its 99.9% interval, which is at least this many standard deviations.
_DEVIATIONS_IN_AN_ERROR = NormalDist().inv_cdf(0.9995)
# Turning an equity and a prize into a difference of shares of the pool takes fewer roundings than this.
_ROUNDINGS = 8
# A note names this many events, so that it stays on one line.
_EVENTS_NAMED = 5


@dataclass(frozen=True)
class _Players:
    """All the players in one row, table after table: the number of each one's table, and of their band in BANDS."""

    tables: Integers
    bands: Integers


@dataclass(frozen=True)
class _Misses:
    """One model's equity minus the prize won, in shares of the pool, for each of the players.

    `errors` bounds what is off in a miss other than by sampling, and `sampling_errors` is the 99.9% half-width of the
    rest. Each is NaN at a table that the model refuses.
    """

    values: Floats
    errors: Floats
    sampling_errors: Floats
    methods: list[str]
    accuracies: list[Accuracy]
    refusal: str | None

    @property
    def taken(self) -> Chosen:
        """The players at the tables that the model takes."""
        return ~np.isnan(self.values)

    @property
    def variances(self) -> Floats:
        """The most that each miss varies by sampling. Noise that is unbiased adds this to the expected square."""
        return (self.sampling_errors / _DEVIATIONS_IN_AN_ERROR) ** 2

    @property
    def errors_of_squares(self) -> Floats:
        """How far the expected square of each miss can be off."""
        sizes: Floats = np.abs(self.values)
        return self.errors * (2 * sizes + self.errors) + self.variances


def _players_of(played: Sequence[Finish]) -> _Players:
    starts = [band.least for band in BANDS]
    tables = []
    bands = []
    for number, finish in enumerate(played):
        stacks = finish.table.stacks
        average = sum(stacks) / len(stacks)
        tables += [number] * len(stacks)
        bands += [bisect_right(starts, stack / average) - 1 for stack in stacks]
    return _Players(np.array(tables), np.array(bands))


def _equities(models: Sequence[Model], played: Sequence[Finish]) -> dict[str, list[Answer[Floats] | str]]:
    """By model, its answer at each table, or else its reason for refusing that table."""
    answers: dict[str, list[Answer[Floats] | str]] = {model.name: [] for model in models}
    for finish in tracked("Scoring the models", played):
        for model in models:
            try:
                with quietly():
                    answers[model.name].append(equities_under(model, finish.table))
            except UnsupportedError as refusal:
                answers[model.name].append(str(refusal))
    return answers


def _misses(answers: Sequence[Answer[Floats] | str], played: Sequence[Finish]) -> _Misses:
    """One model's misses, from what it gave for each table."""
    values: list[float] = []
    errors: list[float] = []
    sampling_errors: list[float] = []
    refusals_by_size = {}
    for answer, finish in zip(answers, played, strict=True):
        size = len(finish.won)
        if isinstance(answer, str):
            refusals_by_size[size] = answer
            for column in (values, errors, sampling_errors):
                column.extend([np.nan] * size)
            continue
        pool = float(finish.table.pool)
        sampling_error = answer.error / pool if answer.accuracy == "sampled" else 0.0
        other_error = answer.error / pool - sampling_error + _ROUNDINGS * UNIT_ROUNDOFF
        values.extend((answer.values - floats(finish.won)) / pool)
        errors.extend([other_error] * size)
        sampling_errors.extend([sampling_error] * size)
    given = [answer for answer in answers if not isinstance(answer, str)]
    return _Misses(
        values=np.array(values),
        errors=np.array(errors),
        sampling_errors=np.array(sampling_errors),
        methods=sorted({answer.method for answer in given}),
        accuracies=[answer.accuracy for answer in given],
        refusal=refusals_by_size[min(refusals_by_size)] if refusals_by_size else None,
    )


def _mse(misses: _Misses, players: _Players, chosen: Chosen) -> Mean:
    return mean_by_table(misses.values[chosen] ** 2, misses.errors_of_squares[chosen], players.tables[chosen])


def _difference(one: _Misses, other: _Misses, players: _Players, chosen: Chosen) -> Mean:
    """One model's mean squared error minus the other's, paired player by player, so that most of the luck cancels."""
    differences = one.values**2 - other.values**2
    errors = one.errors_of_squares + other.errors_of_squares
    return mean_by_table(differences[chosen], errors[chosen], players.tables[chosen])


def _bias(misses: _Misses, players: _Players, chosen: Chosen) -> dict[Band, Mean]:
    """The mean miss in each band that holds any of the chosen players."""
    bias = {}
    for number, band in enumerate(BANDS):
        in_band = chosen & (players.bands == number)
        if in_band.any():
            bias[band] = mean_by_table(misses.values[in_band], misses.errors[in_band], players.tables[in_band])
    return bias


def _score(name: str, misses: _Misses, by_icm: _Misses, players: _Players) -> Score:
    taken = misses.taken
    return Score(
        model=name,
        mse=_mse(misses, players, taken),
        icm_mse=_mse(by_icm, players, taken),
        difference=_difference(misses, by_icm, players, taken),
        bias=_bias(misses, players, taken),
        icm_bias=_bias(by_icm, players, taken),
        method=", ".join(misses.methods),
        accuracy=weakest(misses.accuracies),
        equity_error=float((misses.errors + misses.sampling_errors)[taken].max()),
        noise=float(misses.variances[taken].mean()),
    )


def _lead(misses: dict[str, _Misses], players: _Players) -> Lead | None:
    """The best two of these models on the tables that all of them take, if there are two and there is such a table."""
    common = np.logical_and.reduce([each.taken for each in misses.values()])
    if len(misses) < 2 or not common.any():
        return None
    best, runner_up, *_ = sorted(misses, key=lambda name: _mse(misses[name], players, common).value)
    return Lead(best, runner_up, _difference(misses[best], misses[runner_up], players, common))


def _models(name: str | None) -> list[Model]:
    """ICM, and then the model with this name, or else every other that looks at the stacks alone."""
    if name is None:
        others = [model for model in MODELS.values() if not model.plays_hands]
    else:
        others = [model_named(name)]
        if others[0].plays_hands:
            raise InputError(f"the model {name} plays hands, and results hold no blinds or seats")
    return [ICM, *(model for model in others if model is not ICM)]


def _some_of(events: Sequence[str]) -> str:
    named = ", ".join(events[:_EVENTS_NAMED])
    return named if len(events) <= _EVENTS_NAMED else f"{named} and {len(events) - _EVENTS_NAMED:,} more"


def _has_rising_prizes(finish: Finish) -> bool:
    return any(lower > upper for upper, lower in pairwise(finish.table.payouts))


def _warnings(played: Sequence[Finish], rising: Sequence[str]) -> list[str]:
    """Warnings of the tables that are scored, though they may be mistakes."""
    warnings: list[str] = []
    if rising:
        tables = counted(len(rising), "table")
        events = _some_of([quote(event) for event in rising])
        warnings.append(WarningNote(f"a worse place pays more at {tables}, scored as given: {events}"))
    first_with: dict[object, str] = {}
    copies = []
    for finish in played:
        first = first_with.setdefault((finish.table.stacks, finish.won), finish.event)
        if first != finish.event:
            copies.append(f"{quote(finish.event)} repeats {quote(first)}")
    if copies:
        warnings.append(WarningNote(f"tables with the same stacks and winnings all count: {_some_of(copies)}"))
    return warnings


def _within(results: Finishes, max_players: int) -> list[Finish]:
    """The usable tables of up to this many players, of which there must be some."""
    if not results.usable:
        first = results.left_out[0]
        tables = counted(len(results.left_out), "table")
        raise InputError(f"of its {tables}, none can be scored; at event {quote(first.event)}, {first.reason}")
    played = [finish for finish in results.usable if len(finish.won) <= max_players]
    if not played:
        smallest = min(len(finish.won) for finish in results.usable)
        raise InputError(f"no usable table has at most {max_players:,} players; the smallest has {smallest:,}")
    return played


def _scores(results: Finishes, played: Sequence[Finish], models: Sequence[Model]) -> Scores:
    players = _players_of(played)
    misses = {name: _misses(answers, played) for name, answers in _equities(models, played).items()}
    by_icm = misses[ICM.name]
    if by_icm.refusal:
        raise UnsupportedError(f"ICM cannot take every table: {by_icm.refusal}; pass --max-players")
    scored = {name: each for name, each in misses.items() if each.taken.any()}
    rising = [finish.event for finish in played if _has_rising_prizes(finish)]
    return Scores(
        tables=len(played),
        players=len(players.tables),
        models={name: _score(name, each, by_icm, players) for name, each in scored.items()},
        lead=_lead(scored, players),
        refusals={name: each.refusal for name, each in misses.items() if each.refusal},
        left_out=results.left_out,
        too_large=len(results.usable) - len(played),
        rising_prizes=rising,
        notes=[*results.notes, *_warnings(played, rising)],
    )


def score_results(
    path: str | os.PathLike[str],
    *,
    model: str | None = None,
    max_players: int | None = None,
    decimal: Mark | None = None,
    columns: str | None = None,
    pick: str | int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Scores:
    """Score how well each model predicts the prizes in a file with the columns event, chips, place and prize.

    `model` scores just that one beside ICM, and `max_players` leaves out larger tables. `decimal`, `columns` and `pick`
    say how to read the file. `progress` is called with the share of the work done. The result is a `Scores`, whose
    fields docs/results.md lists.

    >>> scores = score_results("docs/examples/finishes.csv", model="chips")
    >>> scores.tables, list(scores.models)
    (8, ['icm', 'chips'])
    """
    models = _models(model)
    most = MAX_PLAYERS if max_players is None else whole(max_players, "the most players", 2, MAX_PLAYERS)
    source = os.fspath(path)
    results = finishes.read(source, Hints(decimal, columns, None if pick is None else str(pick)))
    with files.named(source):
        played = _within(results, most)
    with also_told(progress):
        return _scores(results, played, models)
