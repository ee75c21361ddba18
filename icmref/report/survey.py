"""The whole report of `icmref icm`, from its parts in icm.py."""

from typing import Any

from icmref.budgeted.formulas import Formulas
from icmref.compare.survey import Survey
from icmref.model.answer import Answer
from icmref.protocol.operations.icm import ICM_OP
from icmref.report import icm, text


def readable(found: Survey, decimals: int | None) -> str:
    """The equities, and each matrix that there is."""
    labels = text.labels(found.table.names, len(found.table.stacks))
    parts = [icm.equities(found.table, labels, found.equities, decimals)]
    if found.places:
        parts.append(icm.places(labels, found.places))
    if found.bubble_factors:
        parts.append(icm.bubble(labels, found.seats, found.bubble_factors, found.risk_premiums))
        if found.factors_accuracy != "exact" and found.equities.accuracy == "exact":
            parts.append("The bubble factors and risk premiums are the engine's estimates: exact ones take too long.")
    if not found.places and not found.bubble_factors:
        parts.append("--places adds the place matrix, and --seats 1-9 the bubble factors.")
    return text.paragraphs(*parts)


def as_json(found: Survey) -> dict[str, Any]:
    """The protocol's result for the equities, and each matrix that there is. Seats count from 1."""
    output = ICM_OP.result(found.equities) | {"notes": found.table.notes()}
    if found.places:
        output["places"] = found.places.values
        output["places_accuracy"] = found.places.accuracy
        output["places_error"] = found.places.error
    if found.bubble_factors:
        output["seats"] = [seat + 1 for seat in found.seats]
        output["bubble_factors"] = found.bubble_factors
        output["bubble_factors_accuracy"] = found.factors_accuracy
        output["risk_premiums"] = found.risk_premiums
    return output


def formulas(found: Formulas) -> str:
    """Each player's formula, and the names that it is in."""
    lines = [f"equity {seat} = {formula}" for seat, formula in enumerate(found.equities, 1)]
    names = f"Stacks: {', '.join(found.stacks)}. Prizes: {', '.join(found.payouts)}."
    return text.paragraphs(lines, f"{names} The formulas are exact.")


def formulas_json(found: Formulas) -> dict[str, Any]:
    """The formulas as the protocol's result."""
    return ICM_OP.result(Answer(found.equities, "symbolic", "exact"))
