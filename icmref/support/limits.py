"""Limits on what any question may hold. A limit of one method stands beside that method."""

MAX_PLAYERS = 1_000_000

# A place matrix is quadratic: this many players make 32 MB of doubles.
MAX_MATRIX_PLAYERS = 2_000

# Nonzero amounts lie within 10 ** ±MAX_EXPONENT, so that sums and ratios stay far from the ends of a double.
MAX_EXPONENT = 30

# Characters in one stack or prize. Enough to write out any double in that range exactly.
MAX_DIGITS = 200

# Digits in the common denominator of a list of amounts, which sets the cost of each step of an exact sum. Decimals stay
# far below it, and it admits prizes of 1/2, 1/3 and so on to 1/20,000.
MAX_DENOMINATOR_DIGITS = 10_000

# Characters in one claim, which may be another program's exact fraction.
MAX_CLAIM_DIGITS = 250_000

# Characters in one cell of a table. It is past the longest claim, so that one that is too long is refused as a claim.
MAX_CELL_LENGTH = 2 * MAX_CLAIM_DIGITS

# Bytes in one file or one request. A table of MAX_PLAYERS rows fits with room to spare.
MAX_BYTES = 128 * 2**20
# Decisions and ends that some hand reaches, in the part of a betting tree that is valued.
MAX_TREE_NODES = 20_000
# Those of a tree that is solved on sampled deals, where each seat has a copy of it. This keeps a solve under 2 GB.
MAX_SAMPLED_NODES = 3_500
# Node files of an export whose values are judged.
MAX_EXPORT_NODES = 5000


# Code that sums over subsets or orders gives up at about this size.
LARGEST_SMALL_FIELD = 12
# In a larger field, a tolerance that suits one table may be more than any player has. So however wide it is, one value
# may be off by only this share of its size, and all values together by this share of their sizes.
MOST_OF_ONE_VALUE = 0.5
MOST_OF_ALL_VALUES = 0.1
# The size of a value is the true one, but no less than this share of the average player's.
LEAST_SIZE = 0.1
