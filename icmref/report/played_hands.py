"""The report on a played history, in pieces, so that each decision is printed as soon as it is judged."""

from dataclasses import asdict
from typing import Any

from icmref.report import text
from icmref.support.wording import counted, printable, shortened
from icmref.verify.played_verdict import Entry, PassedOver, PlayedDecision, PlayedVerdict, Reason

HEADINGS = ("hand", "seat", "cards", "bb", "did", "loses", "values", "facing")
# Rows are printed before the later ones are known, so these fit nearly all, and a wider cell pushes the rest along.
_WIDTHS = (14, 5, 5, 5, 5, 8, 34, 0)
_NUMERIC = ("bb", "loses")
_NAME_LENGTH = 32
_LOSS_DIGITS = 3
# A row says so where a convention of the game decides at least this share of the hands.
_WORTH_A_REMARK = 0.1
# These get a line of their own, since the user may be able to mend them. The other reasons are only counted.
_SHOWN_REASONS = (Reason.BAD_HAND, Reason.NO_SPOT, Reason.NO_SUCH_DECISION, Reason.NEVER_MET, Reason.NOT_SOLVED)


def _amount(value: float, error: float) -> str:
    """A loss, down to the first digit of its error."""
    return text.to_digits(value, max(_LOSS_DIGITS, len(str(int(value)))), error)


def _values(decision: PlayedDecision) -> str:
    """Each action with its value, the best first."""
    decimals = text.decimals_for(max(map(abs, decision.values.values())))
    ranked = sorted(decision.values.items(), key=lambda item: -item[1])
    return ", ".join(f"{action} {text.supported(value, decision.error, decimals)}" for action, value in ranked)


def remarks(decision: PlayedDecision) -> list[str]:
    """What a reader should know before trusting this decision's values."""
    found = list(decision.notes)
    if decision.capped >= _WORTH_A_REMARK:
        found.append(f"the cap of {decision.max_all_in} folds a seat by force in up to {decision.capped:.0%} of hands")
    if decision.checked_down >= _WORTH_A_REMARK:
        found.append(f"up to {decision.checked_down:.0%} of hands are checked down")
    return found


def cells(decision: PlayedDecision) -> list[str]:
    """The decision's cell under each of `HEADINGS`."""
    _, _, facing = decision.decision.partition(" vs ")
    return [
        shortened(decision.hand, _NAME_LENGTH),
        decision.seat,
        printable(decision.cards),
        f"{decision.stack:.1f}",
        decision.action,
        _amount(decision.loss, decision.error),
        _values(decision),
        facing,
    ]


def _row(row: list[str]) -> str:
    padded = [
        cell.rjust(width) if heading in _NUMERIC else cell.ljust(width)
        for cell, heading, width in zip(row, HEADINGS, _WIDTHS, strict=True)
    ]
    return "  ".join(padded).rstrip()


def header() -> str:
    """The line above the rows."""
    return _row(list(HEADINGS))


def why_not_judged(entry: PassedOver) -> str | None:
    """The line for what is passed over, or None if it is only counted."""
    if entry.reason not in _SHOWN_REASONS:
        return None
    source = f"{entry.source}: " if entry.source else ""
    if entry.reason is Reason.BAD_HAND:
        return printable(f"Not judged: {source}{entry.detail}.")
    detail = f": {entry.detail}" if entry.detail else ""
    name = shortened(entry.hand or "", _NAME_LENGTH)
    return printable(f"Not judged: {source}hand {name}, at a decision {entry.reason.value}{detail}.")


def lines(entry: Entry) -> list[str]:
    """An entry's row and the remarks under it. There are none for one that is only counted."""
    if isinstance(entry, PassedOver):
        why = why_not_judged(entry)
        return [why] if why else []
    return [_row(cells(entry)), *(f"    ({remark})" for remark in remarks(entry))]


def total(verdict: PlayedVerdict) -> str:
    """The sentence on all that was lost."""
    over = f"over {counted(verdict.decisions, 'decision')} in {counted(verdict.hands, 'hand')}"
    if not verdict.loss:
        return f"Nothing is lost {over}. Values are in {verdict.unit}."
    error = f"with an error of about {text.error_text(verdict.error)} or less"
    return f"Total loss: {_amount(verdict.loss, verdict.error)} {over}, {error}. Values are in {verdict.unit}."


def finding(verdict: PlayedVerdict) -> str:
    """What the verdict's line says after the status."""
    if verdict.mistakes:
        verb = "loses" if verdict.mistakes == 1 else "lose"
        return f"{verdict.mistakes:,} of {counted(verdict.decisions, 'decision')} {verb} against the equilibrium"
    if not verdict.decisions:
        return "no decision could be judged"
    limit = "the tolerance" if verdict.loss else "the error"
    return f"no decision that was judged loses more than {limit} ({verdict.decisions:,} checked)"


def _costliest(verdict: PlayedVerdict) -> str:
    rows = []
    for decision in verdict.costliest:
        name = shortened(decision.hand, _NAME_LENGTH)
        loss = _amount(decision.loss, decision.error)
        rows.append([name, decision.decision, printable(decision.cards), decision.action, decision.best, loss])
    return text.columns(["costliest", "decision", "cards", "did", "best", "loses"], rows, left=range(5))


def summary(verdict: PlayedVerdict) -> str:
    """What follows the rows: the costliest decisions, the total and the notes."""
    totals = [total(verdict)] if verdict.decisions else []
    return text.paragraphs(_costliest(verdict) if verdict.costliest else "", [*totals, *text.notes(verdict.notes)])


def entry_json(entry: Entry) -> dict[str, Any]:
    """One entry for `--json`. docs/played.md lists the fields."""
    fields = asdict(entry)
    if isinstance(entry, PassedOver):
        return {"judged": False, **fields, "reason": entry.reason.name.lower()}
    return {"judged": True, **fields, "best": entry.best}


def verdict_json(verdict: PlayedVerdict) -> dict[str, Any]:
    """The verdict for `--json`, without its entries."""
    return {
        "agrees": verdict.agrees,
        "status": verdict.status,
        "coverage": asdict(verdict.coverage),
        "unjudged": [
            {"count": count, "what": reason.value, "reason": reason.name.lower()}
            for reason, count in verdict.reasons.items()
        ],
        "hands": verdict.hands,
        "mistakes": verdict.mistakes,
        "loss": verdict.loss,
        "unit": verdict.unit,
        "costliest": [entry_json(decision) for decision in verdict.costliest],
        "notes": verdict.notes,
        "accuracy": "sampled" if verdict.is_sampled else "estimated",
        "error": verdict.error,
    }
