"""Judges a claimed number, and names the convention or known fault behind a wrong one."""

from icmref.verify.equities import icm
from icmref.verify.pushfolds import push_fold, push_range
from icmref.verify.showdowns import showdown
from icmref.verify.verdict import Cause, Check, Mistake, RangeVerdict, Verdict

__all__ = ["Cause", "Check", "Mistake", "RangeVerdict", "Verdict", "icm", "push_fold", "push_range", "showdown"]
