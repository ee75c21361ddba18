"""The golden files. docs/protocol.md describes their format, and corpus/ holds their questions."""

from icmref.conformance.golden.exporting import export
from icmref.conformance.golden.layout import SCHEMA, locate
from icmref.conformance.golden.reading import load, load_bounded, load_sampled
from icmref.conformance.golden.verifying import problems

__all__ = ["SCHEMA", "export", "load", "load_bounded", "load_sampled", "locate", "problems"]
