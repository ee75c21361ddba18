"""Judges a claimed number, and names the convention or known fault behind a wrong one.

`judge` takes whatever the command `icmref verify` does. The other functions each take one kind of claim. To read the
code, start at judging.py.
"""

from typing import TYPE_CHECKING

from icmref.compare.deals import deal_amounts
from icmref.model.claim import Unjudged
from icmref.support import lazy
from icmref.verify.functions import deal, icm, judge, played, push_fold, push_range, showdown, strategy
from icmref.verify.node_verdict import NodeVerdict
from icmref.verify.played_verdict import PassedOver, PlayedDecision, PlayedVerdict, PlayInterrupted, Reason
from icmref.verify.verdict import Audit, Cause, Check, Coverage, Item, Leak, Mistake, RangeVerdict, Verdict

if TYPE_CHECKING:
    from icmref.protocol.batches import batch

__all__ = [
    "Audit",
    "Cause",
    "Check",
    "Coverage",
    "Item",
    "Leak",
    "Mistake",
    "NodeVerdict",
    "PassedOver",
    "PlayInterrupted",
    "PlayedDecision",
    "PlayedVerdict",
    "RangeVerdict",
    "Reason",
    "Unjudged",
    "Verdict",
    "batch",
    "deal",
    "deal_amounts",
    "icm",
    "judge",
    "played",
    "push_fold",
    "push_range",
    "showdown",
    "strategy",
]

# A batch's cases may be requests of the protocol, so its code lives beside the operations.
__getattr__ = lazy.attributes(__name__, {"batch": "icmref.protocol.batches:batch"})
