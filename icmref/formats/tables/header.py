"""Finding the header of a delimited table: its separator, its row, and which column plays which role."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from icmref.formats.chip_counts import BIG_BLINDS_UNIT, is_figure
from icmref.formats.numerals import tidy
from icmref.formats.tables.places import ORDINALS
from icmref.formats.tables.rows import Row, split_rows
from icmref.support.errors import InputError
from icmref.support.wording import quote

# The words that may head each role's column, as `_word` leaves them. So "bountie" is "Bounties", and "po" is "Pos".
RoleWords = Mapping[str, Sequence[str]]
ROLE_WORDS: RoleWords = {
    "player": ("player", "playername", "name", "nickname", "nick"),
    "chips": ("chip", "chipcount", "stack", "chipstack", "stacksize"),
    "prize": ("prize", "payout", "prizemoney", "winning", "amount"),
    "place": ("place", "finish", "placing", "position", "rank", "po"),
    "bounty": ("bounty", "bountie", "bountyvalue", "bountyamount", "ko"),
    "claimed": ("claimed", "claim", "claimedequity", "icm", "icmvalue", "icmequity", "equity", "ev"),
}
# The headings of columns that are no part of a table, but that `verify` may take as claims.
_DEAL_WORDS = ("deal", "dealamount", "dealvalue", "icmdeal", "chop", "icmchop", "proposed", "proposal")
_PLACE_CHANCE = re.compile(r"(?:p|place)?(?P<place>[1-9][0-9]?)(?:st|nd|rd|th)?(?:place)?")
# A heading that has one of these among other words, as `ICM $ after` does, is of a claim too.
_PART_OF_A_CLAIM = re.compile(r"icm|claim|equit|(?<![a-z])(?:c?ev|deal|chop)(?![a-z])", re.IGNORECASE)
# Headings of places that may as well be of the players' standings.
STANDINGS = ("position", "rank", "po")
# A heading such as `Potential prize` names a role by its last words. These first words make it something else.
_OTHER_THING = re.compile(r"bount|\b(?:ko|total|average|avg|starting|next|diff\w*|in)\b|%", re.IGNORECASE)
_IN_BIG_BLINDS = re.compile(rf"\b{BIG_BLINDS_UNIT}\b", re.IGNORECASE)
# Where several columns could play one of these roles, the first does. For any other role that is an error.
_LABEL_ROLES = ("player", "place", "event")
# Equities are the same at any scale of chips, but not of money.
_MONEY_ROLES = ("prize", "claimed", "bounty")
# What --columns calls a column that is not read.
_SKIPPED = "_"

_SEPARATORS = ",;\t|"
# With --columns the first that fits is taken, so those that seldom stand inside a cell come first.
_HEADERLESS_SEPARATORS = "\t|;, "

# A header is sought this far down. Blank lines and rules are no rows, so more lines are needed than rows.
_SEARCHED_ROWS = 50
_SEARCHED_LINES = 4 * _SEARCHED_ROWS
# No heading is longer, and the limit keeps the search quick in a file that is one long line.
_LONGEST_HEADING = 100

_DECORATION = re.compile(
    r"""
      \( [^()]* \)       # a remark in round brackets
    | \[ [^\[\]]* \]     # or in square ones
    | [\W_]              # anything but a letter or a digit
    """,
    re.VERBOSE,
)
_QUALIFIER = re.compile(r"[(\[%]")
_SCALE = re.compile(r"\b(?:k|m|000s?|thousands?|millions?)\b", re.IGNORECASE)
_AFTER_A_LABEL = re.compile(r"[ ,:;]")


class Header(NamedTuple):
    """A table's separator, the row that names its columns, and the position of each role's column.

    The names that --columns gives are row 0, so that every row of the file is below them.
    """

    separator: str
    row: Row
    positions: dict[str, int]

    @property
    def is_given(self) -> bool:
        """Whether --columns has named the columns."""
        return self.row.number == 0

    @property
    def counts_big_blinds(self) -> bool:
        """Whether the heading of the chips says that they are big blinds."""
        return _IN_BIG_BLINDS.search(self.heading("chips")) is not None

    def heading(self, role: str) -> str:
        """The text above this role's column, which is empty if there is no such column."""
        return self.row.cell(self.positions.get(role))


def _word(heading: str) -> str:
    """The heading in the singular, without case, marks or remarks: `Chip Counts ($)` becomes `chipcount`."""
    lower = tidy(heading[:_LONGEST_HEADING]).lower()
    return _DECORATION.sub("", lower).removesuffix("s")


def place_headed(heading: str) -> int | None:
    """The place, from 1, whose chances a heading such as `2nd` or `place 2` stands above."""
    word = _word(heading.replace("(", " "))
    if (ordinal := word.removesuffix("place")) in ORDINALS:
        return ORDINALS.index(ordinal) + 1
    found = _PLACE_CHANCE.fullmatch(word)
    return int(found["place"]) if found else None


def names_places(heading: str) -> bool:
    """Whether the heading is one that a column of places has."""
    return _word(heading) in ROLE_WORDS["place"]


def names_standings(heading: str) -> bool:
    """Whether the heading may be that of the players' ranks in chips."""
    return _word(heading) in STANDINGS


def kind_of_claim(heading: str) -> Literal["claimed", "deal", "place"] | None:
    """What a column that plays no role seems to claim, if anything."""
    if _word(heading) in _DEAL_WORDS:
        return "deal"
    if _word(heading) in ROLE_WORDS["claimed"] or _PART_OF_A_CLAIM.search(heading):
        return "claimed"
    return "place" if place_headed(heading) else None


def _best_fits(row: Row, role: str, words: RoleWords) -> list[int]:
    """The positions of the headings that name this role best."""
    fits = [position for position, heading in enumerate(row.cells) if _word(heading) in words[role]]
    # `stack` wins over `stack (bb)` and `chips %`.
    unqualified = [position for position in fits if not _QUALIFIER.search(row.cells[position])]
    if unqualified:
        fits = unqualified
    # The role's own name wins over its other words.
    exact = [position for position in fits if row.cells[position].lower() == role]
    return exact or fits


def _loose_fit(row: Row, role: str, words: RoleWords) -> list[int]:
    """The position of the only heading that ends in one of the role's words, or for chips, that is just `BB`."""
    fits = []
    for position, heading in enumerate(row.cells):
        _, _, last_words = heading.partition(" ")
        word = _word(last_words)
        # An amount may be of anything.
        ends_in_the_role = word in words[role] and word != "amount"
        if ends_in_the_role and not _OTHER_THING.search(heading) and not kind_of_claim(heading):
            fits.append(position)
    if not fits and role == "chips":
        fits = [position for position, heading in enumerate(row.cells) if _IN_BIG_BLINDS.fullmatch(heading)]
    return fits if len(fits) == 1 else []


def _positions(row: Row, words: RoleWords) -> dict[str, int]:
    """The position of each role that the row names."""
    positions = {}
    best = {role: _best_fits(row, role, words) for role in words}
    for role, fits in best.items():
        # A title may end in such a word too, so another heading must show that the row is a header.
        if not fits and role in ("chips", "prize") and any(best.values()):
            fits = _loose_fit(row, role, words)
        if not fits:
            continue
        if len(fits) > 1 and role not in _LABEL_ROLES:
            raise InputError(f"row {row.number}: columns {fits[0] + 1} and {fits[1] + 1} could both be {role}")
        heading = row.cells[fits[0]]
        if role in _MONEY_ROLES and _SCALE.search(heading):
            raise InputError(f"row {row.number}: {quote(heading)} has a scale; write 50k in the cells")
        positions[role] = fits[0]
    return positions


def _candidates(text: str, needed: str, words: RoleWords) -> Iterator[Header]:
    """Each row near the top that, under some separator, names the `needed` role and holds no number."""
    top_lines = text.split("\n", _SEARCHED_LINES)[:_SEARCHED_LINES]
    top = "\n".join(top_lines)
    for separator in _SEPARATORS:
        for row in islice(split_rows(top, separator), _SEARCHED_ROWS):
            positions = _positions(row, words)
            if needed in positions and not any(map(is_figure, row.cells)):
                yield Header(separator, row, positions)


def _merit(header: Header) -> tuple[int, int, bool]:
    """The order of preference among candidates: most roles, then most cells, then tabs."""
    # A lone column has no separator, and reading it by tabs leaves its commas alone.
    return len(header.positions), len(header.row.cells), header.separator == "\t"


def find_header(text: str, needed: str, words: RoleWords = ROLE_WORDS) -> Header | None:
    """The header that names the most roles, `needed` among them, or None if no row does."""
    return max(_candidates(text, needed, words), key=_merit, default=None)


def given_header(text: str, columns: str, words: RoleWords = ROLE_WORDS) -> Header:
    """The header that --columns stands in for, with the separator that gives the first row as many cells."""
    names = [name.strip() or _SKIPPED for name in columns.split(",")]
    for name in names:
        if name != _SKIPPED and name not in words:
            raise InputError(f"--columns: {quote(name)} is not one of {', '.join(words)} and {_SKIPPED}")
    row = Row(0, names)
    for separator in _HEADERLESS_SEPARATORS:
        first = next(split_rows(text, separator), None)
        if first is not None and len(first.cells) == len(names):
            return Header(separator, row, _positions(row, words))
    raise InputError(f"--columns names {len(names)} columns, and the first row has another number")


def is_title(text: str, header: Header) -> bool:
    """Whether what was found is the title of a pasted list, such as "Chips, day 2" above labelled lines."""
    if len(header.positions) > 1:
        return False
    rows_below = (row for row in split_rows(text, header.separator) if row.number > header.row.number)
    below = next(rows_below, None)
    if below is None:
        return False
    if len(header.row.cells) == 1 and len(below.cells) > 1:
        return True
    (position,) = header.positions.values()
    if is_figure(below.cell(position)):
        return False
    is_in_columns = len(below.cells) == len(header.row.cells) > 1 and position > 0 and header.separator != ","
    return not is_in_columns and _AFTER_A_LABEL.search(below.cells[0]) is not None
