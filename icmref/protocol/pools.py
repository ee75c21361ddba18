"""The pool of a question whose values are money or chips."""

from icmref.model.numbers import amounts
from icmref.protocol.messages import Input


def prize_pool(asked: Input) -> float:
    """The sum of the payouts, or of the stacks if there are none. It is never zero, since errors are divided by it."""
    given = asked.get("payouts") or asked["stacks"]
    return sum(float(each) for each in amounts(given, "amount")) or 1.0
