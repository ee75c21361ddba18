"""Puts questions to another implementation, and explains what it gets wrong.

`checking.check` is the whole of `icmref check`, and the place to start reading. What differs from one operation to
another is not here, but in its record under icmref/protocol/operations/.
"""
