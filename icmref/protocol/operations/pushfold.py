"""The operation `pushfold`: what each action is worth to each hand, at one decision of a spot."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from icmref import engine, reference
from icmref.engine.arrays import Floats
from icmref.formats.sheet import Sheet
from icmref.model.answer import Answer
from icmref.model.fields import fields
from icmref.model.lines import turn_at
from icmref.model.pushfold import PushFold
from icmref.model.spot_keys import OPTIONAL_KEYS, REQUIRED_KEYS, parse_spot
from icmref.protocol import drawing
from icmref.protocol.grading import Attempt
from icmref.protocol.messages import Input, Result
from icmref.protocol.spot_operation import SpotOperation

if TYPE_CHECKING:
    from icmref.verify.case import Case
    from icmref.verify.claims import Claimed
    from icmref.verify.verdict import Cause

_SAMPLING_KEYS = ("samples", "seed")


class Query(NamedTuple):
    """The keys of a spot, the hands to value (None for all 169), and the engine's keywords for sampling."""

    spot: dict[str, Any]
    hands: Sequence[str] | None
    sampling: dict[str, Any]


class PushOrFold(SpotOperation[Query]):
    """The values are in the payouts' unit, or in chips."""

    name = "pushfold"
    values_key = "hands"
    optional_arguments = MappingProxyType({"hands": None})
    harmless_keys = ("hands",)
    draw_share = 0.04

    def parse(self, asked: object) -> Query:
        """The input's parts. Each side's public function checks their values."""
        given = fields(asked, REQUIRED_KEYS, [*OPTIONAL_KEYS, "hands", *_SAMPLING_KEYS])
        hands = given.pop("hands", None)
        sampling = {key: given.pop(key) for key in _SAMPLING_KEYS if key in given}
        return Query(given, hands, sampling)

    def by_engine(self, query: Query) -> PushFold:
        return engine.push_fold(query.spot, query.hands, **query.sampling)

    def by_reference(self, query: Query) -> PushFold:
        return reference.push_fold(query.spot, query.hands)

    def result(self, found: PushFold) -> Result:
        """Each hand's value for each action, or null for a hand that cannot occur."""
        hands = {}
        for name, value in found.hands.items():
            hands[name] = None if value is None else dict(value.actions)
        return super().result(Answer(hands, found.method, found.accuracy, found.error))

    def notes(self, query: Query, found: PushFold) -> Sequence[str]:
        return found.notes

    def draw(self, random: Random) -> Input:
        """An overcall between three single hands, which leaves the reference one deal to visit."""
        hero, button, small_blind = drawing.draw_cards(random, players=3).hands
        return {
            "stacks": [random.randint(150, 3000) for _ in range(3)],
            "blinds": [50, 100],
            "ante": random.choice([0, 10]),
            "payouts": [50, 30, 20],
            "decision": "BB vs BTN SB",
            "ranges": {"BTN": button, "SB vs BTN": small_blind},
            "hands": [hero],
        }

    def imitated(self, attempt: Attempt, claimed: "Claimed", true: Floats) -> Iterator["Cause"]:
        from icmref.verify import tree_faults

        spot = parse_spot(self.parse(attempt.asked).spot)
        possible_hands = [name for name, value in attempt.expected["hands"].items() if value is not None]
        found = engine.push_fold(spot, possible_hands)
        # An imitation has a column for each branch, and a result has a value for each of the branch's names.
        columns = [column for column, branch in enumerate(turn_at(spot).branches) for _ in branch.names]
        for cause, values in tree_faults.imitations(spot, found):
            if claimed.fit(values[:, columns].ravel()):
                yield cause

    def claim_case(self, asked: object, claim: object, defaults: "Case") -> "Case":
        query = self.parse(asked)
        sheet = Sheet.of_spot(parse_spot(query.spot))
        return replace(defaults, kind="values", sheet=sheet, claim=claim, **query.sampling)


PUSH_FOLD_OP = PushOrFold()
