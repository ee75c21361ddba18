"""HoldemResources payout structures, alone or in nested folders."""

from fractions import Fraction
from typing import Any

from icmref.formats.exact_json import as_object
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Sheet
from icmref.model.numbers import amount, whole
from icmref.support.errors import InputError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote

# A progressive knockout usually adds half of a bounty to the winner's own.
_USUAL_PROGRESSIVE = Fraction(1, 2)


def is_structure(document: object) -> bool:
    """Whether a JSON document is a payout structure, or a folder of them."""
    if not isinstance(document, dict):
        return False
    return "structures" in document or isinstance(document.get("prizes"), dict)


def read_structure(document: dict[str, Any], pick: str | None) -> Sheet:
    """The payouts, without stacks. The structure's own `chips` is often stale, and is passed over."""
    structure = document if "prizes" in document else pick_one(_structures_in(document), pick, "structure")
    return Sheet(stacks=(), payouts=prizes_of(structure), progressive=progressive_of(structure))


def _structures_in(folder: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    """Each structure with its name: the folder's own, and then those of the folders inside it."""
    structures = folder.get("structures") or []
    subfolders = folder.get("folders") or []
    if not isinstance(structures, list) or not isinstance(subfolders, list):
        raise InputError('"structures" and "folders" must be lists')
    found = []
    for entry in structures:
        structure = as_object(entry, "a structure")
        found.append((str(structure.get("name")), structure))
    for entry in subfolders:
        found += _structures_in(as_object(entry, "a folder"))
    return found


def prizes_of(structure: dict[str, Any]) -> list[Fraction]:
    """One prize for each paid place. A key of `prizes` starts a run of equal prizes, and the highest ends the list."""
    prize_from = {}
    for key, value in as_object(structure.get("prizes"), '"prizes"').items():
        place = whole(key, "a paid place", 1, MAX_PLAYERS)
        prize_from[place] = amount(value, f"prize {quote(key)}")
    if 1 not in prize_from:
        raise InputError('"prizes" has no first place')
    prizes = [prize_from[1]]
    for place in range(2, max(prize_from) + 1):
        prizes.append(prize_from.get(place, prizes[-1]))
    return prizes


def progressive_of(structure: dict[str, Any]) -> Fraction:
    """The share of a bounty that is added to the winner's own, which is 0 unless the knockout is progressive."""
    if str(structure.get("bountyType")).upper() != "PKO":
        return Fraction(0)
    return amount(structure.get("progressiveFactor") or _USUAL_PROGRESSIVE, "progressiveFactor")
