"""The reference as callers meet it: the input is parsed, a hopeless job is refused, and a long one shows progress.

Nothing here computes a value. The public functions are released under `icmref.reference`.
"""
