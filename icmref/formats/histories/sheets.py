"""The Sheet in a file, a zip or a folder of hands and summaries."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from icmref.formats.histories import sites, sources, summaries
from icmref.formats.histories.sources import Text, Texts
from icmref.formats.sheet import Sheet
from icmref.support.errors import InputError


def _sheet(texts: Callable[[], Texts], pick: str | None, wants_prizes: bool) -> Sheet:
    """The hand in these files or, where prizes are wanted or there is no hand, the tournament's summary."""
    if not wants_prizes and (hand := sources.picked_hand(texts, pick)):
        return Sheet.of_hand(hand)
    listed = [each.text for each in texts() if isinstance(each, Text) and summaries.is_summary(each.text)]
    if listed:
        return summaries.read_summary(listed, pick)
    if wants_prizes:
        raise InputError("it holds no payouts")
    raise InputError("it holds no hand history, and no settings.json, so it is not an HRC export")


def from_text(text: str, pick: str | None, wants_prizes: bool, is_document: bool) -> Sheet | None:
    """The sheet in a history or a summary, or None if the text is neither.

    `is_document` says that it is JSON or TOML. Its comments may quote a hand's lines, and do not make it a history.
    """
    is_ours = sites.is_document(text) if is_document else sites.is_history(text) or summaries.is_summary(text)
    return _sheet(lambda: [Text("", text)], pick, wants_prizes) if is_ours else None


def from_zip(data: bytes, pick: str | None, wants_prizes: bool) -> Sheet:
    """The sheet in the files of a zip."""
    return _sheet(partial(sources.texts_in_zip, data), pick, wants_prizes)


def from_folder(folder: Path, pick: str | None, wants_prizes: bool) -> Sheet:
    """The sheet in the files in and under a folder."""
    return _sheet(partial(sources.texts_in_folder, folder), pick, wants_prizes)
