"""Future game simulation: a position is worth what the next hands give at equilibrium. docs/future.md has the rules.

in_full.py is the definition, and weighted.py comes close to it in far less time. simulation.py chooses between them.
"""
