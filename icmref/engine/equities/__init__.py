"""ICM in doubles: equities, places and bubble factors. docs/icm-methods.md derives the methods."""
