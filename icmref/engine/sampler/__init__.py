"""Values in a betting tree from sampled deals, where more hands count than the exact tables hold.

One deal of the other seats' hands and a board serves every hand of the seat that is looking. docs/tree-methods.md
derives the method. Read layout.py, dealing.py, columns.py and scoring.py, and then sample.py, which joins them.
"""
