"""HoldemResources Calculator: payout structures, and hand exports as a zip or a folder."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any

from icmref.formats import exact_json, files
from icmref.formats.hrc.nodes import PARTS, read_strategy
from icmref.formats.picking import pick_one
from icmref.formats.sheet import Printed, Sheet
from icmref.model.numbers import amount, amounts, whole
from icmref.model.spot_keys import parse_spot
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.limits import MAX_PLAYERS
from icmref.support.wording import quote


def _object(value: object, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{place} is missing, or is not an object")
    return value


def _structures(folder: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    own, inner = folder.get("structures") or [], folder.get("folders") or []
    if not isinstance(own, list) or not isinstance(inner, list):
        raise InputError('"structures" and "folders" must be lists')
    found = [(str(_object(each, "a structure").get("name")), each) for each in own]
    return found + [pair for each in inner for pair in _structures(_object(each, "a folder"))]


def _prizes(structure: dict[str, Any]) -> list[Fraction]:
    """A key starts a run of equal prizes, and the last key is the last paid place."""
    listed = _object(structure.get("prizes"), '"prizes"').items()
    starts = {whole(key, "a paid place", 1, MAX_PLAYERS): amount(value, f"prize {quote(key)}") for key, value in listed}
    if 1 not in starts:
        raise InputError('"prizes" has no first place')
    prizes = [starts[1]]
    for place in range(2, max(starts) + 1):
        prizes.append(starts.get(place, prizes[-1]))
    return prizes


def _progressive(structure: dict[str, Any]) -> Fraction:
    is_progressive = str(structure.get("bountyType")).upper() == "PKO"
    return amount(structure.get("progressiveFactor") or "0.5", "progressiveFactor") if is_progressive else Fraction(0)


def is_structure(document: object) -> bool:
    """Whether a JSON document is a payout structure, or a folder of them."""
    return isinstance(document, dict) and ("structures" in document or isinstance(document.get("prizes"), dict))


def read_structure(document: dict[str, Any], pick: str | None) -> Sheet:
    """Payouts without stacks. The structure's own `chips` is often stale, and is passed over."""
    structure = document if "prizes" in document else pick_one(_structures(document), pick, "structure")
    return Sheet((), _prizes(structure), progressive=_progressive(structure))


def _printed(model: str, document: object) -> Printed:
    if document is None:
        return Printed(model, (), (), ())
    equity = _object(document, "equity.json")
    equities, factors = equity.get("preHandEquity") or [], equity.get("bubbleFactors") or []
    if not isinstance(equities, list) or not isinstance(factors, list) or not all(type(row) is list for row in factors):
        raise InputError("equity.json: preHandEquity must be a list, and bubbleFactors a list of lists")
    unchecked = []
    if equities and (unit := equity.get("equityUnit")) != "TABLE_EQUITY_PERCENT":
        equities, unchecked = [], [f"preHandEquity, whose unit {quote(str(unit))} is unknown"]
    return Printed(model, equities, factors, unchecked + ["conversionFactors"] * ("conversionFactors" in equity))


def read_settings(settings: object, equity: object = None) -> Sheet:
    """A hand from its settings.json and, if there is one, its equity.json."""
    hand = _object(_object(settings, "settings.json").get("handdata"), '"handdata"')
    model = _object(_object(settings, "settings.json").get("eqmodel") or {"id": "chipev"}, '"eqmodel"')
    stacks, blinds = ([value / PARTS for value in amounts(hand.get(key), key[:-1])] for key in ("stacks", "blinds"))
    if len(blinds) not in (2, 3):
        raise InputError('"blinds" must be the big blind, the small blind and the ante')
    name = str(model.get("id")).lower()
    structure = {} if name == "chipev" else _object(model.get("structure"), '"structure"')
    others = amounts(model["otherstacks"], "other stack") if name == "mtticm" and model.get("otherstacks") else ()
    bounties = list(amounts(hand["bounties"], "bounty")) if hand.get("bounties") and structure.get("bountyType") else []
    if bounties:
        bounties += [amount(model.get("otheravgbounty") or 0, "otheravgbounty")] * len(others)
    ante, ante_type = sum(blinds[2:], Fraction(0)), str(hand.get("anteType", "REGULAR"))
    not_a_spot = None
    if hand.get("straddleType", "OFF") != "OFF":
        not_a_spot = "the hand has a straddle, which push/fold spots do not take"
    elif ante and ante_type != "REGULAR":
        not_a_spot = f"the ante type {quote(ante_type)} is unknown; give the spot by flags, with --ante or --bb-ante"
    return Sheet(
        stacks,
        _prizes(structure) if structure else (),
        other_stacks=others,
        bounties=bounties,
        progressive=_progressive(structure),
        spot={"blinds": [blinds[1], blinds[0]], "ante": ante},
        not_a_spot=not_a_spot,
        printed=_printed(name, equity),
        notes=[f"read an HRC export with the equity model {quote(name)}; its stacks and blinds were divided by 100"],
    )


def _with_strategy(sheet: Sheet, printed: Printed, nodes: Iterable[tuple[str, object]]) -> Sheet:
    """A tree that cannot be audited is no obstacle to using the rest of the export."""
    try:
        if sheet.not_a_spot:
            raise UnsupportedError(sheet.not_a_spot)
        strategy, most = read_strategy(parse_spot(sheet.spot_keys()), nodes)
    except UnsupportedError as error:
        unchecked = [f"the strategies and EVs in its nodes ({error})", *printed.unchecked]
        return replace(sheet, printed=replace(printed, unchecked=unchecked))
    except InputError as error:
        return replace(sheet, printed=replace(printed, damage=str(error)))
    printed = replace(printed, strategy=strategy, unchecked=["the EVs in its nodes", *printed.unchecked])
    return replace(sheet, printed=printed, spot={**sheet.spot, "max_all_in": most})


def read_export(names: Sequence[str], read: Callable[[str], bytes], pick: str | None) -> Sheet:
    """An export whose files have these paths."""
    found = [path for path in map(PurePosixPath, names) if path.name == "settings.json"]
    if not found:
        raise InputError("it holds no settings.json, so it is not an HRC export")
    folder = pick_one([(str(path.parent), path.parent) for path in found], pick, "export")

    def document(name: str) -> object:
        if (path := str(folder / name)) not in names:
            return None
        data = read(path)
        with files.named(name):
            return exact_json.loads(files.decode(data))

    sheet, pattern = (
        read_settings(document("settings.json"), document("equity.json")),
        re.compile(re.escape(str(folder / "nodes")) + r"/([0-9]+)\.json"),
    )
    numbers = sorted((found[1] for found in map(pattern.fullmatch, names) if found), key=lambda n: (len(n), n))
    if not numbers or not sheet.printed:
        return sheet
    nodes = ((name, document(name)) for name in map("nodes/{}.json".format, numbers))
    return _with_strategy(sheet, sheet.printed, nodes)
