"""A played history as a claim: that each all-in and each fold of the hero's was best. docs/played.md."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

from icmref.formats.played import History
from icmref.formats.sheet import Sheet
from icmref.model.claim import Unjudged
from icmref.model.conventions import on_further_hands
from icmref.model.notes import WarningNote
from icmref.model.spot import DEFAULT_MAX_ALL_IN
from icmref.model.table import bounty_note
from icmref.support import progress, remembering
from icmref.support.wording import amount_text, counted, printable
from icmref.verify.case import Case, Judgement
from icmref.verify.played_questions import Questions, Survey
from icmref.verify.played_values import PlayedQuestion, judge_decision
from icmref.verify.played_verdict import (
    Entry,
    PassedOver,
    PlayedDecision,
    PlayedVerdict,
    PlayInterrupted,
    Reason,
)

COSTLIEST = 10
# So many hands are under way at once, which keeps memory flat and every worker busy beside one slow solve.
_UNDER_WAY = 512
# Of the notes on single hands, so many different ones are kept.
_NOTES_KEPT = 12
# The cap is warned of where it binds with a greater chance than this after some action, as `pushfold` does.
_OFTEN = 0.01


@dataclass
class _Tally:
    """Running totals, which take the same memory for any number of hands."""

    hands: int = 0
    decisions: int = 0
    mistakes: int = 0
    loss: float = 0.0
    error: float = 0.0
    costliest: list[PlayedDecision] = field(default_factory=list)
    reasons: Counter[Reason] = field(default_factory=Counter)
    capped: int = 0
    most_capped: float = 0.0
    checked_down: int = 0
    sampled: int = 0
    # Each note on a hand, with the first hand that has it and how many do.
    hand_notes: dict[str, tuple[str, int]] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        if isinstance(entry, PassedOver):
            self.reasons[entry.reason] += 1
            return
        self.decisions += 1
        self.mistakes += entry.is_mistake
        self.capped += entry.capped > _OFTEN
        self.most_capped = max(self.most_capped, entry.capped)
        self.checked_down += entry.checked_down > _OFTEN
        self.sampled += entry.is_sampled
        if entry.loss:
            self.loss += entry.loss
            self.error += entry.error
            self.costliest = sorted([*self.costliest, entry], key=lambda each: -each.loss)[:COSTLIEST]

    def add_notes_of(self, question: PlayedQuestion) -> None:
        """Keep what was doubted in reading this hand, and how its bounties count."""
        spot = question.table.spot
        notes = list(question.hand.notes)
        if any(spot.bounties):
            notes.append(bounty_note(spot.progressive) if spot.payouts else "bounties count for nothing in chip EV")
        for note in notes:
            is_kept = note in self.hand_notes or len(self.hand_notes) < _NOTES_KEPT
            if is_kept:
                first, count = self.hand_notes.get(note, (question.hand.name, 0))
                self.hand_notes[note] = (first, count + 1)

    def notes(self) -> Iterator[str]:
        for note, (first, count) in self.hand_notes.items():
            where = f"hand {printable(first)}" + (f" and {count - 1:,} more" if count > 1 else "")
            yield WarningNote(f"in {where}, {note.reason}") if isinstance(note, WarningNote) else f"in {where}, {note}"
        if self.checked_down:
            yield (
                f"at {counted(self.checked_down, 'decision')} an action can lead to a flop with chips behind, "
                "which is checked down"
            )
        if self.sampled:
            yield f"at {counted(self.sampled, 'decision')} more than three hands count, so deals are sampled"
        if self.capped:
            yield WarningNote(
                f"at {counted(self.capped, 'decision')} the cap on who may enter folds a seat by force in over "
                f"{_OFTEN:.0%} of hands, and in up to {self.most_capped:.0%}; --max-all-in raises it"
            )


def _on_the_game(first: PlayedQuestion, questions: Questions, survey: Survey) -> Iterator[str]:
    """The notes that say which game is solved, and for which field."""
    spot = first.table.spot
    yield f"all-ins, calls of an all-in and folds are judged, up to {amount_text(questions.max_stack)} big blinds"
    yield (
        f"each is solved under {spot.model_title}, in a game where a seat that bet before could only make that bet or "
        "stay out, and any other goes all in or folds"
    )
    yield "the other players are taken to play that game's equilibrium"
    cap = f"at most {spot.max_all_in} enter the pot"
    if spot.max_all_in is None:
        cap = f"at most {DEFAULT_MAX_ALL_IN} enter the pot, unless more really did"
    yield f"card removal is {spot.card_removal}, and {cap}"
    # The lattice is another in each hand of a history.
    yield from on_further_hands(spot, with_the_lattice=survey.hands == 1)
    if not spot.payouts:
        kind = "" if spot.has_further_hands else "chip EV, "
        yield f"values are {kind}in {first.table.title}; --payouts gives them in money"
        return
    if spot.other_stacks:
        yield from spot.source_notes
        if survey.hands > 1:
            yield "the field is as given in every hand, although a real one shrinks"
    else:
        yield "the table is taken as the whole field, and any prize below its last place as paid out"
    yield from survey.warnings(has_a_field=bool(spot.other_stacks))


_Asked = list[PlayedQuestion | PassedOver]


@remembering.one_question()
def _answered(asked: _Asked) -> list[Entry]:
    return [judge_decision(each) if isinstance(each, PlayedQuestion) else each for each in asked]


def _has_a_question(asked: _Asked) -> bool:
    return any(isinstance(each, PlayedQuestion) for each in asked)


def _in_order(hands: Iterable[_Asked], executor: Executor | None) -> Iterator[tuple[_Asked, list[Entry]]]:
    """Each hand with its entries, as soon as they and all before them are ready."""
    pending: deque[tuple[_Asked, Future[list[Entry]] | None]] = deque()

    def oldest() -> tuple[_Asked, list[Entry]]:
        asked, future = pending.popleft()
        return asked, _answered(asked) if future is None else future.result()

    def oldest_is_due() -> bool:
        _, future = pending[0]
        return future is None or future.done() or len(pending) >= _UNDER_WAY

    for asked in hands:
        is_sent = executor is not None and _has_a_question(asked)
        pending.append((asked, executor.submit(_answered, asked) if executor and is_sent else None))
        while pending and oldest_is_due():
            yield oldest()
    while pending:
        yield oldest()


def _history(case: Case) -> History:
    """The case's hands, which may be the one that was picked."""
    if case.history is not None:
        return case.history
    sheet: Sheet = case.subject()
    return lambda: iter([sheet])


def _verdict(tally: _Tally, unit: str, notes: Iterable[str], entries: Iterable[Entry], strict: bool) -> PlayedVerdict:
    reasons = {reason: tally.reasons[reason] for reason in Reason if tally.reasons[reason]}
    return PlayedVerdict(
        hands=tally.hands,
        decisions=tally.decisions,
        mistakes=tally.mistakes,
        loss=tally.loss,
        error=tally.error,
        unit=unit,
        costliest=tuple(tally.costliest),
        notes=(*notes, *tally.notes()),
        reasons=reasons,
        entries=tuple(entries),
        is_sampled=bool(tally.sampled),
        unjudged=tuple(Unjudged(count, reason.value) for reason, count in reasons.items()),
        strict=strict,
    )


def judge_played(case: Case) -> Judgement:
    """The verdict on a history. Ctrl-C raises `PlayInterrupted`, which holds that on the hands so far."""
    history = _history(case)
    survey = Survey.of(history)
    questions = Questions(case, survey)
    first = questions.first(history)
    notes = list(_on_the_game(first, questions, survey)) if first else []
    unit = first.table.title if first else ""

    tally = _Tally()
    kept: list[Entry] = []
    hear = case.each or kept.append
    try:
        for asked, entries in _in_order(map(questions.of, history()), case.executor):
            tally.hands += 1
            if question := next((each for each in asked if isinstance(each, PlayedQuestion)), None):
                tally.add_notes_of(question)
            for entry in entries:
                tally.add(entry)
                hear(entry)
            progress.advance("Judging hands", tally.hands / survey.hands)
    except KeyboardInterrupt:
        tally.reasons[Reason.INTERRUPTED] = survey.hands - tally.hands
        raise PlayInterrupted(_verdict(tally, unit, notes, kept, case.strict)) from None
    return Judgement(_verdict(tally, unit, notes, kept, case.strict))
