"""Judges a claimed number, and names the convention or known fault behind a wrong one."""

from icmref.compare.deals import deal_amounts
from icmref.verify.batches import Item, batch
from icmref.verify.deals import deal
from icmref.verify.equities import icm
from icmref.verify.pushfolds import push_fold, push_range
from icmref.verify.showdowns import showdown
from icmref.verify.strategies import strategy
from icmref.verify.verdict import Audit, Cause, Check, Leak, Mistake, RangeVerdict, Verdict

__all__ = [
    "Audit",
    "Cause",
    "Check",
    "Item",
    "Leak",
    "Mistake",
    "RangeVerdict",
    "Verdict",
    "batch",
    "deal",
    "deal_amounts",
    "icm",
    "push_fold",
    "push_range",
    "showdown",
    "strategy",
]
