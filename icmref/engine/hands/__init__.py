"""Many push/fold hands at once, solved closely and quickly. FGS and the tournament play theirs here.

batch.py holds the hands and groups them by the shape of their tree, settling.py hands out the chips of every ending,
and solving.py finds the play, with sketch.py and compressed.py. docs/future-methods.md describes the method.
"""
