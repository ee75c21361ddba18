"""A push/fold tournament of two or three players, played to its end. docs/tournament.md defines the model.

states.py is the game's lattice, solver.py finds the play, and certificate.py values that play and the best response to
it with other code. solution.py puts them together and keeps the result, and valuation.py is the model.
"""
