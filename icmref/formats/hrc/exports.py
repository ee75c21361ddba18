"""HoldemResources hand exports.

An export is a folder, which may be zipped. Its settings.json holds the table, its equity.json what the program
computed for that table, and each nodes/N.json one decision of the tree.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from icmref.formats import exact_json, files
from icmref.formats.documents import unread_keys
from icmref.formats.exact_json import as_object
from icmref.formats.hrc.node_files import NodeFiles
from icmref.formats.hrc.nodes import PARTS, read_tree, without_a_tree
from icmref.formats.hrc.structures import prizes_of, progressive_of
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Printed, Sheet
from icmref.model.claim import Unjudged
from icmref.model.exported import ExportedTree
from icmref.model.numbers import amount, amounts
from icmref.model.spot import DEFAULT_MAX_ALL_IN
from icmref.support.errors import InputError
from icmref.support.wording import quote

# HRC's names for two of its equity models: the one with no prizes, and ICM with players at other tables.
_CHIP_MODEL = "chipev"
_MULTI_TABLE_MODEL = "mtticm"
# The one unit of equity that is understood: a percentage of what the players at this table are worth together.
_KNOWN_UNIT = "TABLE_EQUITY_PERCENT"
# HRC's other name for ICM.
_MODEL_ALIASES = {"malmuthharvil": "icm"}

_REGULAR_ANTE = "REGULAR"
# The types of ante that the big blind pays for the table, and what each has a short big blind post first.
_BIG_BLIND_ANTES = {
    "BB_ANTE_ANTE_FIRST": "ante first",
    "BB_ANTE_BLIND_FIRST": "blind first",
    "BB_ANTE_BLINDS_FIRST": "blind first",
}

# Of ten seats, each opens, or calls one of those before it.
_MOST_NODES_WITHOUT_OVERCALLS = 55


class _Level(NamedTuple):
    """The blinds and the ante, in the order in which HRC lists them."""

    big_blind: Fraction
    small_blind: Fraction
    ante: Fraction = Fraction(0)


def is_export(names: Sequence[str]) -> bool:
    """Whether files with these paths hold an export."""
    return any(PurePosixPath(name).name == "settings.json" for name in names)


def read_export(names: Sequence[str], read: Callable[[str], bytes], pick: str | None) -> Sheet:
    """The hand in an export whose files have these paths. `read` returns the bytes at a path."""
    folder = _export_folder(names, pick)

    def document(name: str) -> object:
        """The JSON in this file of the export, or None if it has no such file."""
        path = str(folder / name)
        if path not in names:
            return None
        data = read(path)
        with files.named(name):
            return exact_json.loads(files.decode(data))

    sheet = read_settings(document("settings.json"), document("equity.json"))
    node_files = _node_files(names, folder)
    if not node_files or not sheet.printed:
        return sheet
    return _with_nodes(sheet, sheet.printed, NodeFiles(node_files, document))


def _export_folder(names: Sequence[str], pick: str | None) -> PurePosixPath:
    """The only folder that holds a settings.json, or the one that `pick` names."""
    paths = [PurePosixPath(name) for name in names]
    folders = [path.parent for path in paths if path.name == "settings.json"]
    return pick_one([(str(folder), folder) for folder in folders], pick, "export")


def _node_files(names: Sequence[str], folder: PurePosixPath) -> list[str]:
    """The nodes' paths within the export's folder, in the order of their numbers."""
    node_path = re.compile(re.escape(str(folder / "nodes")) + r"/(?P<number>[0-9]{1,9})\.json")
    numbers = [match["number"] for name in names if (match := node_path.fullmatch(name))]
    numbers.sort(key=int)
    return [f"nodes/{number}.json" for number in numbers]


def _tree(sheet: Sheet, nodes: NodeFiles) -> ExportedTree:
    if sheet.not_a_spot:
        return without_a_tree(nodes, sheet.not_a_spot)
    return read_tree(sheet.as_spot(), nodes)


def _with_nodes(sheet: Sheet, printed: Printed, nodes: NodeFiles) -> Sheet:
    """The sheet with its tree, which is read only when it is needed, so that a fault in it spoils no other use.

    A small tree is read at once, since one in which nobody overcalls is a spot with `max_all_in = 2`.
    """
    tree = cache(partial(_tree, sheet, nodes))
    keys = dict(sheet.spot)
    with suppress(InputError):
        spot = tree().spot if len(nodes.names) <= _MOST_NODES_WITHOUT_OVERCALLS else None
        if spot is not None and spot.cap < DEFAULT_MAX_ALL_IN:
            keys["max_all_in"] = spot.cap
    return replace(sheet, printed=replace(printed, tree=tree, count_in_nodes=nodes.claims), spot=keys)


def read_settings(settings: object, equity: object = None) -> Sheet:
    """The hand in a settings.json, with what its equity.json prints if there is one."""
    document = as_object(settings, "settings.json")
    hand = as_object(document.get("handdata"), '"handdata"')
    model = as_object(document.get("eqmodel") or {"id": _CHIP_MODEL}, '"eqmodel"')
    stacks = _chips(hand.get("stacks"), "stack")
    level = _level(hand)

    model_name = str(model.get("id")).lower()
    model_name = _MODEL_ALIASES.get(model_name, model_name)
    structure = {} if model_name == _CHIP_MODEL else as_object(model.get("structure"), '"structure"')
    other_stacks: Sequence[Fraction] = ()
    if model_name == _MULTI_TABLE_MODEL and model.get("otherstacks"):
        # Unlike the table's own stacks, these are in whole chips.
        other_stacks = amounts(model["otherstacks"], "other stack")
    bounties: list[Fraction] = []
    if hand.get("bounties") and structure.get("bountyType"):
        bounties += amounts(hand["bounties"], "bounty")
        average_bounty = amount(model.get("otheravgbounty") or 0, "otheravgbounty")
        bounties += [average_bounty] * len(other_stacks)

    note = f"read an HRC export with the equity model {quote(model_name)}; its stacks and blinds were divided by 100"
    skipped = ["skipSb is set, so the small blind is 0"] if _skips_small_blind(hand) else []
    ante_keys = _ante_keys(hand, level)
    return Sheet(
        stacks=stacks,
        payouts=prizes_of(structure) if structure else (),
        other_stacks=other_stacks,
        bounties=bounties,
        progressive=progressive_of(structure),
        spot={"blinds": [level.small_blind, level.big_blind], **ante_keys},
        not_a_spot=_obstacle(hand, is_ante_known=bool(ante_keys)),
        lacks_only_an_ante=not ante_keys and not _has_a_straddle(hand),
        printed=_printed(model_name, equity),
        notes=[note, *skipped],
    )


def _chips(values: object, noun: str) -> list[Fraction]:
    """A list of amounts in chips, from the hundredths in which HRC stores them."""
    return [value / PARTS for value in amounts(values, noun)]


def _level(hand: dict[str, Any]) -> _Level:
    blinds = _chips(hand.get("blinds"), "blind")
    if len(blinds) not in (2, 3):
        raise InputError('"blinds" must be the big blind, the small blind and the ante')
    level = _Level(*blinds)
    return level._replace(small_blind=Fraction(0)) if _skips_small_blind(hand) else level


def _skips_small_blind(hand: dict[str, Any]) -> bool:
    skips = hand.get("skipSb") or False
    if not isinstance(skips, bool):
        raise InputError('"skipSb" must be true or false')
    return skips


def _has_a_straddle(hand: dict[str, Any]) -> bool:
    return bool(hand.get("straddleType", "OFF") != "OFF")


def _ante_keys(hand: dict[str, Any], level: _Level) -> dict[str, object]:
    """The keys of a spot that give the ante. There are none if its type is unknown."""
    ante_type = str(hand.get("anteType", _REGULAR_ANTE))
    if not level.ante or ante_type == _REGULAR_ANTE:
        return {"ante": level.ante}
    if ante_type in _BIG_BLIND_ANTES:
        return {"bb_ante": level.ante, "bb_ante_order": _BIG_BLIND_ANTES[ante_type]}
    return {}


def _obstacle(hand: dict[str, Any], is_ante_known: bool) -> str | None:
    """Why the hand cannot be a push/fold spot, or None if it can."""
    if _has_a_straddle(hand):
        return "the hand has a straddle, which push/fold spots do not take"
    if not is_ante_known:
        return f"the ante type {quote(str(hand.get('anteType')))} is unknown; pass --ante or --bb-ante"
    return None


def _printed(model_name: str, equity: object) -> Printed:
    """The figures in an equity.json, and those that cannot be checked."""
    if equity is None:
        return Printed(model_name, equities=(), bubble_factors=())
    document = as_object(equity, "equity.json")
    equities = document.get("preHandEquity") or []
    factors = document.get("bubbleFactors") or []
    is_matrix = isinstance(factors, list) and all(isinstance(row, list) for row in factors)
    if not isinstance(equities, list) or not is_matrix:
        raise InputError("equity.json: preHandEquity must be a list, and bubbleFactors a list of lists")

    unread = unread_keys(document, read=("preHandEquity", "bubbleFactors", "equityUnit", "conversionFactors"))
    unit = document.get("equityUnit")
    if equities and unit != _KNOWN_UNIT:
        unread.append(Unjudged(len(equities), f"in preHandEquity, whose unit {quote(str(unit))} is unknown"))
        equities = []
    notes = ["not checked: conversionFactors, which only define units"] if "conversionFactors" in document else []
    return Printed(model_name, equities, factors, unread, notes, has_known_unit=unit == _KNOWN_UNIT)
