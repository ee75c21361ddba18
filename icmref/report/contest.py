"""The report of an export's strategy beside our own, for the terminal and as JSON."""

from fractions import Fraction

from icmref.model.spot import Spot
from icmref.report import text
from icmref.support.wording import counted
from icmref.verify.contest import Contest, Exploitability

_DIGITS = 2
# A line names at most this many of the decisions that have no node.
_MISSING_NAMED = 3
_CONCLUSIONS = {
    "ours": "OURS IS THE LOWER exploitability in this game.",
    "export": "THE EXPORT'S IS THE LOWER exploitability in this game; a smaller --tolerance searches for longer.",
    "cannot tell": "CANNOT TELL which exploitability is the lower; try more --samples, and a smaller --tolerance.",
}


def figure(found: Exploitability, scale: float, is_sampled: bool) -> str:
    """An exploitability times `scale`, with its interval if it is sampled."""
    estimate = text.to_digits(found.estimate * scale, _DIGITS)
    if not is_sampled:
        return estimate
    least = text.rounded_down(found.least * scale, _DIGITS)
    most = text.rounded_up(found.most * scale, _DIGITS)
    return f"{estimate} ({least} to {most})"


def share_left_out(contest: Contest) -> str:
    """The percentage of hands that reach play which the export leaves out."""
    return f"{text.to_digits(100 * contest.left_out, _DIGITS)}%"


def split_in_points(contest: Contest) -> tuple[str, str]:
    """The part of the export's exploitability that is certain, and the rest. Sampled ones are rounded as bounds."""
    certain = contest.certain / contest.point
    rest = contest.from_play_left_out / contest.point
    if contest.deals:
        return text.rounded_down(certain, _DIGITS), text.rounded_up(rest, _DIGITS)
    return text.to_digits(certain, _DIGITS), text.to_digits(rest, _DIGITS)


def _columns(contest: Contest, spot: Spot, scale: float, unit: str) -> str:
    rows = []
    for whose, found in (("the export's", contest.export), ("ours", contest.ours)):
        in_unit = figure(found, scale, bool(contest.deals))
        in_points = figure(found, 1 / contest.point, bool(contest.deals))
        rows.append([whose, spot.seats[found.seat], in_unit, in_points])
    return text.columns(["strategy", "gains most", f"exploitability, {unit}", "in points"], rows, left=(0, 1))


def _on_the_method(contest: Contest) -> list[str]:
    """Lines that say how the two were audited."""
    lines = ["Both are audited in the export's tree, with flops checked down. A point is 1% of the table's equity."]
    if contest.deals:
        lines.append(f"Each interval is at 99.9% confidence, from {contest.deals:,} fresh deals for each seat.")
    if contest.missing:
        named = "; ".join(contest.missing[:_MISSING_NAMED])
        if len(contest.missing) > _MISSING_NAMED:
            named += "; …"
        lacking = counted(len(contest.missing), "decision")
        lines.append(f"The export has no node for {lacking} ({named}). There both are locked to our play.")
    return lines


def _on_play_left_out(contest: Contest) -> list[str]:
    """Lines that say how much of the export's figure may be no fault of its own."""
    if not contest.left_out:
        return ["Under the export's strategy, no hand reaches a flop or a missing node."]
    certain, rest = split_in_points(contest)
    return [
        f"Under the export's strategy, {share_left_out(contest)} of hands reach a flop or a missing node.",
        f"Of its exploitability, {certain} points hold whatever is played there, and up to {rest} may not.",
    ]


def contest_text(contest: Contest, spot: Spot, scale: Fraction, unit: str) -> str:
    """The whole report. Amounts times `scale` are in `unit`."""
    return text.paragraphs(
        _columns(contest, spot, float(scale), unit),
        [*_on_the_method(contest), *_on_play_left_out(contest)],
        _CONCLUSIONS[contest.lower],
    )


def _exploitability_json(found: Exploitability) -> dict[str, float]:
    return {"exploitability": found.estimate, "lower": found.least, "upper": found.most, "seat": found.seat}


def contest_json(contest: Contest) -> dict[str, object]:
    """The same as JSON, in money or in chips."""
    return {
        "export": _exploitability_json(contest.export),
        "ours": _exploitability_json(contest.ours),
        "less_exploitable": contest.lower,
        "certain": contest.certain,
        "left_out": contest.left_out,
        "missing": list(contest.missing),
        "point": contest.point,
        "deals": contest.deals,
    }
