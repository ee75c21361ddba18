"""Gambler's ruin for several players. Knows nothing of poker; `icmref.ruin` is its public door.

Each method is a module that takes positive stacks and trusts them. docs/ruin-methods.md derives them,
and says in which order to read the files.
"""
