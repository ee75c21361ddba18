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
    # A short stack's split pot is worth far more than half a win and half a bust. A solver that takes it for that loses
    # 3.6, 6.2 and 10 times the default tolerance in these three, and under half of it in those above.
    _spot("ties-three-seats", stacks=[150, 2000, 200], payouts=[50, 50], ante=25, flags="ties overcall side-pot"),
    _spot(
        "ties-on-the-bubble", stacks=[600, 150], payouts=_SIT_AND_GO, other_stacks=[100, 100], flags="ties other-stacks"
    ),
    _spot(
        "ties-in-a-satellite",
        stacks=[600, 150],
        payouts=[30, 30, 30],
        other_stacks=[50, 200],
        ante=10,
        flags="ties other-stacks",
    ),
    _spot("unknown-lock", stacks=[1000, 1000], locks={"BTN vs BB": "AA"}, flags="invalid"),
    _spot("negative-stack", stacks=[1000, -1000], flags="invalid"),
)

# Each has the flag `raise`, so that one --skip leaves them all out. The first is their trial, and so is the plainest.
TREE_SPOTS = (
    _spot("heads-up-min-raise", stacks=[1800, 1800], raises=[2], flags="raise re-shove"),
    _spot("heads-up-limps", stacks=[2000, 2400], raises=[2.5], calls=True, flags="raise re-shove limp checked-down"),
    _spot("heads-up-re-raise", stacks=[3000, 2500], ante=10, raises=[2, 3], flags="raise re-shove"),
    _spot(
        "heads-up-raise-on-the-bubble",
        stacks=[2000, 1400],
        payouts=_SIT_AND_GO,
        other_stacks=[300, 2100],
        raises=[2],
        flags="raise re-shove other-stacks",
    ),
    _spot(
        "heads-up-locked-re-shove",
        stacks=[1500, 1500],
        raises=[2],
        locks={"BB vs SB:200": "55+,A8s+,ATo+"},
        flags="raise re-shove lock",
    ),
    _spot(
        "three-seats-min-raise",
        stacks=[1600, 900, 1200],
        payouts=_TWO_PAID,
        raises=[2],
        flags="raise re-shove dead-money overcall side-pot",
    ),
)
