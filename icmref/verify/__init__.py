"""Judges a claimed number, and names the convention or known fault behind a wrong one."""

from icmref.verify.equities import icm
from icmref.verify.verdict import Cause, Check, Verdict

__all__ = ["Cause", "Check", "Verdict", "icm"]
