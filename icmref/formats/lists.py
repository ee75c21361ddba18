"""Lists of numbers, and ranges of hands, as they are typed in flags."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from icmref.formats import chip_counts
from icmref.formats.columns import amounts_in, claims_in
from icmref.formats.numerals import CURRENCY, Column, Mark, is_fragment
from icmref.model import repeats
from icmref.model.notes import WarningNote
from icmref.model.tree import PUSH
from icmref.support.errors import InputError
from icmref.support.limits import MAX_MATRIX_PLAYERS
from icmref.support.wording import quote

# What stands in a list or a table where there is no value.
BLANKS = frozenset(("", "-", "–", "—", "_", "?", "n/a", "N/A"))

# Not `\s`, which also takes the no-break spaces that group thousands.
_SPACE = r"[ \t\r\n]"
_ANY_SPACE = re.compile(_SPACE)
_COMMA_AND_SPACE = re.compile(rf",{_SPACE}")
_BETWEEN_SPACED_ITEMS = re.compile(rf"{_SPACE}*,{_SPACE}+|{_SPACE}+")
_SPACED_SLASH = re.compile(r" */ *")
_COMMA_NOT_FOR_THOUSANDS = re.compile(
    r"""
      , (?! [0-9]{3} (?![0-9])   # a comma before neither a group of three digits
          | [0-9]{2} , )         # nor a group of two, as in India's 1,00,000
    | [0-9]{4} ,                 # or a comma after more digits than a group has
    """,
    re.VERBOSE,
)
_BRACKETS = ("[]", "()", "{}")
# The spaces inside an item: in `3 x 500`, `10 bb` and `500 €`, or where a list starts that way, in `€ 500`.
_SPACED_TIMES = re.compile(r"(?<=[0-9]) ([xX×]) (?=\S{0,4}[0-9])")
_WHOLE_REPEAT = re.compile(r"(?<![0-9])(?P<count>[0-9]{1,18})[xX×](?P<value>[0-9]{1,18})(?![0-9.a-zA-Z])")
_UNIT_AFTER = re.compile(
    rf"(?<=[0-9km-]) [ ] ( {CURRENCY} | % | bbs? | mio\.? | million | chips ) (?=[\s,;/]|$)", re.IGNORECASE | re.VERBOSE
)
_UNIT_BEFORE = re.compile(rf"(?<![^\s,;/]) ( {CURRENCY} ) [ ] (?=[0-9])", re.IGNORECASE | re.VERBOSE)
_NO_CENTS = re.compile(
    rf"""
    ( [0-9] , [-–]{{1,2}} (?![0-9]) (?: [ ]? {CURRENCY} (?!\w) )? )   # 500,- €, whose comma is no separator
    [\s,;/]*                                                         # and whatever parts it from the next item
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SPACED_THOUSANDS = re.compile(r"[^0-9\s]{0,3}[1-9][0-9]{0,2}(?: [0-9]{3})+(?:\.[0-9]+)?[^0-9\s]{0,3}")
_AT_A_COMMA_AND_SPACE = re.compile(rf",{_SPACE}+")
# The two halves of a number such as 1,500 that a separator has cut.
_THOUSANDS = re.compile(r"[^0-9]{0,3}(?P<digits>[1-9][0-9]{0,2})")
_HUNDREDS = re.compile(r"(?P<digits>[0-9]{3})(?:\.[0-9]{2})?[^0-9]{0,3}")
_ONE_RATIO = re.compile(r"(?P<numerator>[0-9]+)/[0-9]+")
_ONE_COMMA = re.compile(r"[^,;/\s]+,[^,;/\s]+")
_BEFORE_AN_ACTION = re.compile(r" +to +", re.IGNORECASE)
_SEAT_RUN = re.compile(r"(?P<first>[0-9]{1,7})(?:-(?P<last>[0-9]{1,7}))?")


def _with_spaced_thousands(text: str) -> list[str] | None:
    """The items of a list such as `12 500, 8 250`, whose commas part what its spaces group. None for any other list.

    In `500 300, 200` the space may as well part two items, so that is refused.
    """
    items = [item.strip() for item in _AT_A_COMMA_AND_SPACE.split(text)]
    spaced = [item for item in items if " " in item]
    if len(items) < 2 or not spaced or not all(map(_SPACED_THOUSANDS.fullmatch, spaced)):
        return None
    if len(spaced) < len(items) and not any(is_fragment(group) for item in spaced for group in item.split()):
        raise InputError(f"{quote(spaced[0])} could be one number or several; put semicolons between the values")
    return items


def _items(text: str) -> list[str]:
    """The text parted by the strongest separator that it has."""
    if ";" in text:
        return [item.strip() for item in text.split(";")]
    if grouped := _with_spaced_thousands(text):
        return grouped
    if _ANY_SPACE.search(text):
        return _BETWEEN_SPACED_ITEMS.split(text)
    if "/" in text:
        return text.split("/")
    return text.split(",")


def _doubtful(text: str, items: Sequence[str], decimal: Mark | None) -> str | None:
    """The first item whose comma may have been meant to separate values, or that such a comma has cut off."""
    has_semicolons = ";" in text
    # In `4,000, 3,000` every item has a comma of its own. In `500,300, 200` a space may have been forgotten.
    commas_separate = _COMMA_AND_SPACE.search(text) is not None and not all("," in item for item in items)
    for item in items:
        if is_fragment(item):
            return item
        if has_semicolons or "," not in item:
            continue
        if commas_separate:
            return item
        if decimal != "," and _COMMA_NOT_FOR_THOUSANDS.search(item):
            return item
    return None


def _unwrapped(text: str) -> str:
    """The list without the brackets round it, or a comma at its end."""
    text = text.strip()
    if text[:1] + text[-1:] in _BRACKETS:
        text = text[1:-1]
    return text.removeprefix("[").removesuffix("]").strip().removesuffix(",")


def _without_inner_spaces(text: str) -> str:
    """The list without the spaces that stand inside an item or round a slash, and so part nothing."""
    text = _SPACED_SLASH.sub("/", text)
    text = _SPACED_TIMES.sub(r"\1", text)
    unit = _UNIT_BEFORE if _UNIT_BEFORE.match(text) else _UNIT_AFTER
    return unit.sub(r"\1", text)


def split(text: str, flag: str, decimal: Mark | None = None) -> list[str]:
    """The items of a list, with its repeats written out. It may stand in brackets, and may end in a separator.

    Commas separate them unless the list has semicolons, spaces or slashes, in that order of strength.
    """
    text = _without_inner_spaces(_unwrapped(text))
    items = _items(text)
    if not items[-1]:
        items.pop()
    if not items:
        raise InputError(f"{flag} is empty")
    if item := _doubtful(text, items, decimal):
        raise InputError(
            f"{flag}: it is not clear where the values part at {quote(item)}; "
            'put semicolons between them, as in "4,000; 1,5; 1/3"'
        )
    return repeats.written_out(items)


def read_amounts(text: str, flag: str, noun: str, decimal: Mark | None) -> list[Fraction]:
    """The sums of money in a list. A message names the list as `flag`, and an item as `noun` and its number."""
    items = split(_NO_CENTS.sub(r"\1;", _unwrapped(text)), flag, decimal)
    column = Column.parse(items, lambda index: f"{noun} {index + 1}", decimal)
    return amounts_in(column, likely=".")


def read_stacks(text: str, flag: str, noun: str, decimal: Mark | None) -> list[Fraction]:
    """The chip counts in a list, each of which may be in big blinds. Messages are those of `read_amounts`."""
    return chip_counts.read(split(text, flag, decimal), lambda index: f"{noun} {index + 1}", decimal, likely=".")


def _thousands_warning(text: str, flag: str, decimal: Mark | None, should_fall: bool) -> list[str]:
    """A warning if a list such as `1,500,900` may have been meant to start with 1,500.

    Where its values `should_fall`, as prizes do, any rise to three digits is the sign. Stacks may rise, so there each
    item under 100 must have three digits after it.
    """
    if ";" in text or "/" in text or _COMMA_AND_SPACE.search(text) or _NO_CENTS.search(text):
        return []
    items = split(text, flag, decimal)
    cuts = []
    for first, second in pairwise([*items, ""]):
        thousands = _THOUSANDS.fullmatch(first)
        hundreds = _HUNDREDS.fullmatch(second)
        is_short = thousands is not None and len(thousands["digits"]) < len("100")
        if thousands and hundreds and (is_short or should_fall) and int(thousands["digits"]) < int(hundreds["digits"]):
            cuts.append((first, second))
        elif not should_fall and (is_short or not _HUNDREDS.fullmatch(first)):
            return []
    if not cuts:
        return []
    first, second = cuts[0]
    reason = f"{flag} is read with {first} and {second} as two values, and may mean {first},{second}"
    return [WarningNote(f'{reason}; if so, put semicolons between the values, as in "{first},{second}; 900"')]


def _repeat_warning(text: str, flag: str) -> list[str]:
    """A warning if a repeat such as `25x2` may have been written with its count last."""
    for repeat in _WHOLE_REPEAT.finditer(_without_inner_spaces(text)):
        count, value = int(repeat["count"]), int(repeat["value"])
        if count > value > 0:
            reading = f"{flag} is read with {count:,} values of {value:,}, since the count comes first"
            return [WarningNote(f"{reading}; for {value:,} of {count:,}, write {value}x{count}")]
    return []


def warnings(text: str, flag: str, decimal: Mark | None, should_fall: bool = False) -> list[str]:
    """A warning for each other way in which a list that has been read may have been meant."""
    return [*_thousands_warning(text, flag, decimal, should_fall), *_repeat_warning(text, flag)]


def _is_one_claim(text: str, decimal: Mark | None, payouts: Sequence[Fraction], percent: bool) -> bool:
    """Whether a text with one slash or one comma is a single number, and not two claims."""
    ratio = _ONE_RATIO.fullmatch(text)
    if ratio and payouts:
        # No equity is above the top prize, so 1265/28 is one fraction.
        most = 100 if percent else max(payouts)
        return Decimal(ratio["numerator"]) > most
    return decimal == "," and _ONE_COMMA.fullmatch(text) is not None


def read_claims(
    text: str, flag: str, decimal: Mark | None, payouts: Sequence[Fraction], percent: bool = False
) -> list[str | None]:
    """The claims in seat order, as text, with None for a seat that is skipped."""
    items = split(text, flag, decimal)
    if _is_one_claim(text.strip(), decimal, payouts, percent):
        items = [text.strip()]
    seats = [seat for seat, item in enumerate(items) if item not in BLANKS]
    column = Column.parse([items[seat] for seat in seats], lambda index: f"claim {seats[index] + 1}", decimal)
    claims = claims_in(column, ".", payouts, percent)
    by_seat = dict(zip(seats, claims, strict=True))
    return [by_seat.get(seat) for seat in range(len(items))]


def read_one(text: str, flag: str, decimal: Mark | None) -> Fraction:
    """The amount in a flag that holds only one."""
    column = Column.parse([text], lambda index: flag, decimal)
    (value,) = amounts_in(column, likely=".")
    return value


def read_one_stack(text: str, flag: str, decimal: Mark | None) -> Fraction:
    """The chips, or the big blinds, in a flag that holds only one amount."""
    (value,) = chip_counts.read([text], lambda index: flag, decimal, likely=".")
    return value


def named_ranges(flags: Sequence[str], noun: str = "range") -> dict[str, str | dict[str, str]]:
    """Each decision's play as text, from flags such as `BB vs SB=22+,A2s+` and `BTN to 200=66+`. A bare one pushes."""
    tables: dict[str, dict[str, str]] = {}
    for flag in flags:
        before, _, after = flag.partition("=")
        decision, *named_action = _BEFORE_AN_ACTION.split(before.strip(), maxsplit=1)
        (action,) = named_action or [PUSH]
        hands = after.strip()
        if not hands:
            raise InputError(f'--{noun} {quote(flag)} needs a decision and hands, as in "BB vs SB=22+,A2s+" or SB=none')
        table = tables.setdefault(decision, {})
        if action in table:
            raise InputError(f"the {noun} for {quote(before.strip())} is given twice")
        table[action] = hands
    return {decision: table[PUSH] if table.keys() == {PUSH} else table for decision, table in tables.items()}


def read_seats(text: str, players: int) -> list[int]:
    """The seats in a list such as `1-6,9`, counted from 0, each once."""
    seats: dict[int, None] = {}
    for item in dict.fromkeys(split(text, "--seats")):
        run = _SEAT_RUN.fullmatch(item)
        first, last = (int(run["first"]), int(run["last"] or run["first"])) if run else (0, 0)
        if not 1 <= first <= last <= players:
            raise InputError(f"--seats: {quote(item)} is not a seat or a range of seats from 1 to {players:,}")
        seats |= dict.fromkeys(range(first - 1, last))
        if len(seats) > MAX_MATRIX_PLAYERS:
            break  # More than any matrix takes, which its maker will say.
    return list(seats)
