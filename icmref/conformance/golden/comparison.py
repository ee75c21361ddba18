"""How an answer is compared with a golden case, in the words of the manifest. It is the rule of `icmref check`."""

from icmref.protocol.grading import RELATIVE_TOLERANCE, ROUNDING_FLOOR

COMPARISON = {
    "rule": "a value is right if |yours - true| <= relative * |true| + of_pool * pool",
    "relative": RELATIVE_TOLERANCE,
    "of_pool": ROUNDING_FLOOR,
    "values": {
        "icm": "equities",
        "places": "places",
        "ruin": "places",
        "showdown": "equities",
        "pushfold": "hands",
        "tree": "hands",
        "deal": "amounts",
    },
    "true": "the numbers under the op's key in the case's decimal, or else in its result; a null is not compared",
    "pool": "1 for places, ruin and showdown; otherwise the sum of the payouts, or of the stacks if there are none",
    "inexact": "where a result has a relative_error, add it to relative; otherwise add its error to the right side",
    "rejected": "a case with rejected must be refused, in any words",
}
