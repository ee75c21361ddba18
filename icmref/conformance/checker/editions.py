"""Which questions each edition of the corpus has. A user who pins an edition is asked none that came later.

An edition never changes once it is released. New questions go into a new one, and a test holds each to its digest.
"""

from icmref.support.errors import InputError

# How the ids begin that each edition has added to the one before.
_ADDED = {
    2: (
        "icm/field/",
        "ruin/sampled/",
        "tree/",
        "nash/ties-",
        "nash/heads-up-min-raise",
        "nash/heads-up-limps",
        "nash/heads-up-re-raise",
        "nash/heads-up-raise-on-the-bubble",
        "nash/heads-up-locked-re-shove",
        "nash/three-seats-min-raise",
    ),
}
LATEST = max(_ADDED)


def check_edition(edition: int) -> None:
    """Refuse an edition that this release does not have."""
    if edition not in range(1, LATEST + 1):
        raise InputError(f"there is no corpus {edition}; this icmref has 1 to {LATEST}")


def is_in(edition: int, question_id: str) -> bool:
    """Whether the edition has the question with this id."""
    return not any(question_id.startswith(added) for later, added in _ADDED.items() if later > edition)
