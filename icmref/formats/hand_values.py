"""A calculator's claim for each hand, from a table of text or from JSON."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from icmref.formats import documents, exact_json, files
from icmref.formats.columns import claims_in
from icmref.formats.hand_layouts import Entry, find_table
from icmref.formats.hand_quantities import PUSH_OR_FOLD, Quantities, name_in_key
from icmref.formats.lists import BLANKS
from icmref.formats.numerals import Column, Mark
from icmref.model import frames
from icmref.model.claim import Unjudged
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

# Every combo on a line of its own, with room to spare. No line may have more characters than this either.
_MAX_LINES = 3000
_MAX_CHARACTERS = 1_000_000

# A line without one is empty, or is a rule.
_LETTER_OR_DIGIT = re.compile(r"\w")


class HandClaims(NamedTuple):
    """The hands, and for each quantity its claims in their order, with None for a hand that has none."""

    hands: Sequence[str]
    columns: Mapping[str, Sequence[object]]
    unread: Sequence[Unjudged] = ()


def read_hand_values(
    source: str,
    of: str | None,
    decimal: Mark | None,
    ceiling: Sequence[Fraction],
    quantities: Quantities = PUSH_OR_FOLD,
) -> HandClaims:
    """The claims in this file, as text.

    `of` is the quantity that a value is of where no heading says, by default the title's or else the decision's only
    bet. `ceiling` is the prizes or the chips, which show that 44,296 is no number of thousands.
    """
    text = files.read_text(source)
    with files.named(source):
        if len(text) > _MAX_CHARACTERS:
            raise UnsupportedError(f"a table of hands has at most {_MAX_CHARACTERS:,} characters")
        if not text.lstrip().startswith("{"):
            return _from_table(text, of, decimal, ceiling, quantities)
        document, beside_it = documents.claim_in(exact_json.loads(text), "hands")
        if not isinstance(document, dict):
            raise InputError('"hands" must map hands to values')
        claims = from_mapping(document, of, quantities)
        return claims._replace(unread=[*claims.unread, *beside_it])


def _why_unread(name: str | None, quantities: Quantities) -> str:
    """The end of a sentence on a column or a key, which may speak of an action or a difference."""
    return f"since {quantities.in_words}" if name else "which is not read"


def _by_key(value: object, of: str | None, quantities: Quantities) -> Mapping[Any, object]:
    """One hand's claims by what they are of."""
    given = frames.as_filled_mapping(value, "the claims")
    if isinstance(given, Mapping):
        return given
    return {} if given is None else {quantities.asked(of): given}


def from_mapping(claims: Mapping[Any, object], of: str | None, quantities: Quantities) -> HandClaims:
    """The claims where each hand maps to one value, or to a value for each quantity as in a `pushfold` result."""
    columns: dict[str, list[object]] = {quantity: [None] * len(claims) for quantity in quantities.names}
    others: Counter[str] = Counter()
    for at, (hand, value) in enumerate(claims.items()):
        filled = {key: claim for key, claim in _by_key(value, of, quantities).items() if claim is not None}
        names = [name_in_key(key) for key in filled]
        for (key, claim), name, quantity in zip(filled.items(), names, quantities.of_columns(names), strict=True):
            if quantity is None or quantity != name:  # A key is read only if it is the quantity's own name.
                others[f"under the key {quote(str(key))}, {_why_unread(name, quantities)}"] += 1
            elif columns[quantity][at] is not None:
                raise InputError(f"{quote(str(hand))} has two claims of {quantity}")
            else:
                columns[quantity][at] = claim
    columns = {quantity: column for quantity, column in columns.items() if any(each is not None for each in column)}
    if not columns:
        raise InputError(f"there are no claims: no hand has a value for any of {', '.join(quantities.names)}")
    return HandClaims(list(map(str, claims)), columns, [Unjudged(count, what) for what, count in others.items()])


def from_pandas(claims: Any, of: str | None, quantities: Quantities) -> HandClaims:
    """The claims in a Series by hand, or in a DataFrame with a row for each hand and a column for each quantity."""
    if not all(isinstance(label, str) for label in claims.index):
        raise InputError('the claims must have the hands as their index, as after set_index("hand")')
    if frames.is_one_column(claims):
        name = quantities.spoken_of(str(claims.columns[0]))
        claims = claims.iloc[:, 0] if name is None else claims.set_axis([quantities.asked(name)], axis="columns")
    return from_mapping(frames.as_mapping(claims, "the claims"), of, quantities)


def _one_column(entries: Sequence[Entry], decimal: Mark | None, ceiling: Sequence[Fraction]) -> dict[str, object]:
    """Each hand's claim, from the entries of one quantity."""

    def place(index: int) -> str:
        return f"row {entries[index].row}, {entries[index].hand}"

    column = Column.parse([entry.text for entry in entries], place, decimal)
    claims: dict[str, object] = {}
    for entry, claim in zip(entries, claims_in(column, ".", ceiling), strict=True):
        if entry.hand in claims:
            raise InputError(f"row {entry.row}: {entry.hand} is listed twice")
        claims[entry.hand] = claim
    return claims


def _from_table(
    text: str, of: str | None, decimal: Mark | None, ceiling: Sequence[Fraction], quantities: Quantities
) -> HandClaims:
    """The claims in rows or in a grid. A hand whose cell is blank has none."""
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if _LETTER_OR_DIGIT.search(line)}
    if len(lines) > _MAX_LINES or any(len(line) > _MAX_LINES for line in lines.values()):
        raise UnsupportedError(f"a table of hands has at most {_MAX_LINES:,} rows, and as many characters in each")
    table = find_table(lines, quantities)
    filled = [entry for entry in table.entries if entry.text not in BLANKS]
    entries = [entry for entry in filled if entry.heading is None]
    if not entries:
        raise InputError("it holds no values")
    hands = list(dict.fromkeys(entry.hand for entry in entries))
    columns = {}
    for quantity in quantities.names:
        own = [entry for entry in entries if (entry.of or quantities.asked(of or table.title)) == quantity]
        if own:
            claims = _one_column(own, decimal, ceiling)
            columns[quantity] = [claims.get(hand) for hand in hands]
    others = Counter(entry.heading for entry in filled if entry.heading is not None)
    unread = []
    for heading, count in others.items():
        why = _why_unread(quantities.spoken_of(heading), quantities)
        unread.append(Unjudged(count, f"in the column {quote(heading)}, {why}"))
    if table.values_outside:
        unread.append(Unjudged(table.values_outside, "in the rows around the table, which are not read"))
    return HandClaims(hands, columns, unread)
