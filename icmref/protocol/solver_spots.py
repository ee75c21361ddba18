"""The fixed questions for a solver."""

from icmref.protocol.operation import FixedQuestion

_SIT_AND_GO = [50, 30, 20]
_TWO_PAID = [65, 35]


def _spot(name: str, *, stacks: list[int], flags: str = "", **keys: object) -> FixedQuestion:
    """A spot with blinds of 50 and 100. `flags` are parted by spaces."""
    return FixedQuestion(name, {"stacks": stacks, "blinds": [50, 100], **keys}, frozenset(flags.split()))


SOLVER_SPOTS = (
    _spot("heads-up-10-blinds", stacks=[1000, 1000]),
    _spot("heads-up-4-blinds", stacks=[400, 400]),
    _spot("heads-up-ante", stacks=[1500, 800], ante=25),
    _spot("heads-up-big-blind-ante", stacks=[900, 1300], bb_ante=100, flags="bb-ante"),
    _spot(
        "heads-up-on-the-bubble",
        stacks=[1200, 900],
        payouts=_SIT_AND_GO,
        other_stacks=[300, 2100],
        flags="other-stacks",
    ),
    _spot("heads-up-locked-call", stacks=[1000, 1000], locks={"BB vs SB": "88+,AJs+,AQo+"}, flags="lock"),
    _spot("three-seats-chips", stacks=[1000, 700, 1300], flags="overcall side-pot"),
    _spot("three-seats-prizes", stacks=[2000, 1500, 1000], payouts=_TWO_PAID, flags="overcall side-pot"),
    _spot("three-seats-very-short", stacks=[300, 250, 400], payouts=_SIT_AND_GO, ante=10, flags="overcall side-pot"),
    _spot("three-seats-no-overcall", stacks=[400, 500, 300], payouts=_TWO_PAID, max_all_in=2, flags="max-all-in"),
    _spot(
        "three-seats-full-removal",
        stacks=[1000, 1000, 1000],
        payouts=_TWO_PAID,
        card_removal="full",
        flags="full-card-removal overcall",
    ),
    _spot(
        "three-seats-bounties",
        stacks=[1500, 600, 900],
        payouts=_SIT_AND_GO,
        bounties=[20, 30, 10],
        flags="bounties overcall",
    ),
    _spot("three-seats-blind-all-in", stacks=[900, 1100, 80], payouts=_SIT_AND_GO, flags="short-stack side-pot"),
    _spot("four-seats-bubble", stacks=[2200, 900, 600, 1300], payouts=_SIT_AND_GO, flags="overcall side-pot"),
    _spot("four-seats-satellite", stacks=[1400, 900, 500, 1200], payouts=[1, 1, 1], flags="overcall side-pot"),
    _spot(
        "six-seats", stacks=[1100, 700, 1900, 500, 1300, 900], payouts=_SIT_AND_GO, ante=10, flags="overcall side-pot"
    ),
    _spot("unknown-lock", stacks=[1000, 1000], locks={"BTN vs BB": "AA"}, flags="invalid"),
    _spot("negative-stack", stacks=[1000, -1000], flags="invalid"),
)
