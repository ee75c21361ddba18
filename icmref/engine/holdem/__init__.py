"""Cards in the engine: showdown counts, their tables, pots and the push/fold tree."""
