"""Lists that were typed with spaces and without quotes, as in `--stacks 1500 1250 600`."""

import os
import re
from collections.abc import Collection, Sequence

from icmref.formats.flags import names_a_file

# A number as it starts, perhaps after a currency; a unit that has come loose; or the mark of a skipped claim.
_ITEM = re.compile(r"[$€£]?\.?[0-9].*|[$€£%x×_]|bbs?,?", re.IGNORECASE)


def _is_an_item(word: str) -> bool:
    return _ITEM.fullmatch(word) is not None and not names_a_file(word)


def joined(words: Sequence[str], flags: Collection[str]) -> list[str]:
    """The command line with each list of one of these flags as one word. A file's name is never part of a list."""
    lists: list[list[str]] = []
    is_in_a_list = False
    for index, word in enumerate(words):
        if word == "--":
            lists += [[rest] for rest in words[index:]]
            break
        if is_in_a_list and _is_an_item(word):
            lists[-1].append(word)
            continue
        lists.append([word])
        flag, _, value = word.partition("=")
        if index > 0 and words[index - 1] in flags:
            is_in_a_list = not os.path.exists(word) and word != "-"
        else:
            is_in_a_list = flag in flags and bool(value)
    return [" ".join(items) for items in lists]
