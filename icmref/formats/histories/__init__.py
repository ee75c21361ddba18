"""Hand histories, each read as the table before the hand."""
