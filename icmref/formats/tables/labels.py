"""What the wording of a label suggests. It is one sign among several, and never leaves a line out by itself."""

import re
from collections.abc import Sequence

# The label of a total, in English, German, Italian, Dutch or Russian.
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal|итого):?", re.IGNORECASE)
# The label of any figure that describes the tournament, and would be misread as a player's stack.
_SUMMARY = re.compile(
    r"""
    (?:
        (?: grand[ ] )? (?: totals? | sum | average | avg\.? | median | mean | starting )   # a statistic
        (?: [ ] (?: chips? | counts? | stacks? | pool | prizes? | payouts? | paid | players | entries | in[ ]play ) )*
      | chips[ ]in[ ]play
      | (?: (?: big | small )[ ] )? blinds? | sb | bb | (?: bb[ ] )? antes? | level | pot
      | (?: total[ ] )? prize[ ]?pool | prizes | payouts | buy-?[ ]?in | guaranteed?
      | (?: players | entries | entrants | places ) (?: [ ]left | [ ]remaining | [ ]paid )?
    ) :?
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The words above that people or seats are called too.
_ALSO_NAMES = ("ante", "sum", "sb", "bb", "small blind", "big blind")
_SEAT = re.compile(r"\b(?:sb|bb|blind|btn|bu|button|dealer|co|cutoff|hj|lj|mp|utg|hero|villain)\b", re.IGNORECASE)
# Words that few names hold. One of them is enough to cast doubt on a list's first line.
_TITLE_WORD = re.compile(
    r"\b(?:day|level|table|final|event|counts?|payouts?|prizes?|tournament|hand|flight)\b", re.IGNORECASE
)
# Words that a nickname may well hold, as `Average Joe` does. They count only beside another sign.
_FOOTER_WORD = re.compile(
    r"\b(?:blinds|buy-?in|pool|gtd|entries|players|source|updated|average|total)\b", re.IGNORECASE
)
# No name has this many words, so a line that has them is a sentence.
WORDS_IN_A_SENTENCE = 5
# What stands round a label for emphasis, as in `*Total*` and `[Total]`.
_EMPHASIS = "*_[]() "


def is_total(label: str) -> bool:
    """Whether the label says `Total` and nothing else."""
    return _TOTAL.fullmatch(label.strip(_EMPHASIS)) is not None


def mentions_total(label: str) -> bool:
    """Whether any word of the label means a total, as in `Total pool`. A player may be called that too."""
    return any(map(is_total, label.split()))


def is_summary(label: str) -> bool:
    """Whether the whole label names a figure of the tournament, such as `Average stack`."""
    return _SUMMARY.fullmatch(label.strip(_EMPHASIS)) is not None or is_total(label)


def is_also_a_name(label: str) -> bool:
    """Whether a label that names a figure of the tournament is a person's name or a seat's as well."""
    return label.lower() in _ALSO_NAMES


def is_surely_a_summary(label: str) -> bool:
    """Whether the label names a figure of the tournament, and is nobody's name."""
    return is_summary(label) and not is_also_a_name(label)


def are_seats(labels: Sequence[str]) -> bool:
    """Whether most labels name seats, among which `Big blind` is a player."""
    return 2 * sum(_SEAT.search(label) is not None for label in labels) > len(labels)


def has_title_word(label: str) -> bool:
    """Whether the label holds a word that titles often do, and names seldom."""
    return _TITLE_WORD.search(label) is not None


def has_telling_word(label: str) -> bool:
    """Whether the label holds a word that titles or footers often do."""
    return has_title_word(label) or _FOOTER_WORD.search(label) is not None


def unemphasised(text: str) -> str:
    """The text without Markdown's marks for bold."""
    return text.replace("**", "") if text.count("**") > 1 and text.strip("* ") else text
