"""Tables of stacks and prizes, as spreadsheets save them and as people paste them."""
