"""The pool of a question whose values are money or chips."""

from icmref.protocol.messages import Input


def prize_pool(asked: Input) -> float:
    """The sum of the payouts, or of the stacks if there are none. It is never zero, since errors are divided by it."""
    amounts = asked.get("payouts") or asked["stacks"]
    return sum(float(each) for each in amounts) or 1.0
