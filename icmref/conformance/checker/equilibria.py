"""Questions for a solver. They have no one right answer, so they are no golden cases: a reply is audited."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from icmref import verify
from icmref.conformance.golden.corpus.case import Case, numbers
from icmref.formats.exact_json import Numeral
from icmref.model.betting import decisions
from icmref.model.strategy import whole_game
from icmref.support.errors import InputError, UnsupportedError

EXPECTED = {"strategy": "any that cannot be exploited"}

_SNG = "50 30 20"
# Name: flags, stacks, payouts and further keys. The blinds are 50 and 100. An id is permanent, as a golden one is.
_SPOTS: dict[str, tuple[str, str, str, dict[str, Any]]] = {
    "heads-up-10-blinds": ("", "1000 1000", "", {}),
    "heads-up-4-blinds": ("", "400 400", "", {}),
    "heads-up-ante": ("", "1500 800", "", {"ante": Numeral(25)}),
    "heads-up-big-blind-ante": ("bb-ante", "900 1300", "", {"bb_ante": Numeral(100)}),
    "heads-up-on-the-bubble": ("other-stacks", "1200 900", _SNG, {"other_stacks": numbers("300 2100")}),
    "heads-up-locked-call": ("lock", "1000 1000", "", {"locks": {"BB vs SB": "88+,AJs+,AQo+"}}),
    "three-seats-chips": ("overcall side-pot", "1000 700 1300", "", {}),
    "three-seats-prizes": ("overcall side-pot", "2000 1500 1000", "65 35", {}),
    "three-seats-very-short": ("overcall side-pot", "300 250 400", _SNG, {"ante": Numeral(10)}),
    "three-seats-no-overcall": ("max-all-in", "400 500 300", "65 35", {"max_all_in": Numeral(2)}),
    "three-seats-full-removal": ("full-card-removal overcall", "1000 1000 1000", "65 35", {"card_removal": "full"}),
    "three-seats-bounties": ("bounties overcall", "1500 600 900", _SNG, {"bounties": numbers("20 30 10")}),
    "three-seats-blind-all-in": ("short-stack side-pot", "900 1100 80", _SNG, {}),
    "four-seats-bubble": ("overcall side-pot", "2200 900 600 1300", _SNG, {}),
    "four-seats-satellite": ("overcall side-pot", "1400 900 500 1200", "1 1 1", {}),
    "six-seats": ("overcall side-pot", "1100 700 1900 500 1300 900", _SNG, {"ante": Numeral(10)}),
    "unknown-lock": ("invalid", "1000 1000", "", {"locks": {"BTN vs BB": "AA"}}),
    "negative-stack": ("invalid", "1000 -1000", "", {}),
}


def answered(case: Case) -> Case:
    """The case with what is expected of a reply, or with its refusal."""
    try:
        decisions(whole_game(case["input"]))
    except UnsupportedError:
        raise
    except InputError as error:
        return case | {"rejected": str(error)}
    return case | {"result": EXPECTED, "decimal": {}}


def cases() -> Iterator[Case]:
    """The fixed questions."""
    for name, (flags, stacks, payouts, more) in _SPOTS.items():
        spot = {"stacks": numbers(stacks), "blinds": numbers("50 100")} | (
            {"payouts": numbers(payouts)} if payouts else {}
        )
        yield answered({"id": f"nash/{name}", "op": "nash", "flags": flags.split(), "input": spot | more})


def audit(spot: Mapping[str, Any], result: Mapping[str, Any], least_tolerance: float) -> verify.Audit | None:
    """The audit of a reply's strategy, or None if no decision is free. Raises InputError for a malformed one."""
    if not isinstance(result.get("strategy"), dict):
        raise InputError('the result has no "strategy" object')
    game = whole_game(spot)
    if all(map(game.lock_for, decisions(game))):
        return None
    found = verify.strategy(game, result["strategy"])
    return replace(found, tolerance=max(found.tolerance, least_tolerance))
