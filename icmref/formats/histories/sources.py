"""The hands in a file, a zip or a folder: all of them in turn, or the one that is picked."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from icmref.formats import archives, files
from icmref.formats.histories import glance, sites
from icmref.formats.histories.hand import Hand, Refusal
from icmref.formats.histories.transcript import Found
from icmref.formats.picking import pick_one
from icmref.model.notes import WarningNote
from icmref.support.errors import InputError
from icmref.support.wording import counted, printable

# The files of a zip or a folder that may hold hands. Content decides among them.
_ENDINGS = (".txt", ".xml", ".ohh", ".json", ".phh", ".phhs", ".toml")
# Sites keep their hands as deep as `account/year/month/day`. A limit keeps a wrong path from searching a whole disk.
_DEEPEST_FOLDER = 4


class Text(NamedTuple):
    """One file's text. `source` is its path within a zip or a folder, and empty for a file that stands alone."""

    source: str
    text: str


# Each file in turn, or the reason why it cannot be read.
Texts: TypeAlias = Iterable[Text | Refusal]


def _decoded(source: str, read: Callable[[], bytes]) -> Text | Refusal:
    try:
        return Text(source, glance.decode(read()))
    except InputError as error:
        return Refusal(str(error), source=source)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def texts_in_zip(data: bytes, source: str = "") -> Iterator[Text | Refusal]:
    """The files of a zip that may hold hands, in the order of their names."""
    archive = archives.opened(data)
    names = sorted({name for name in archive.namelist() if name.lower().endswith(_ENDINGS)})
    names = [name for name in names if not any(map(_is_hidden, name.split("/")))]
    archives.check_size(archive, names)
    for name in names:
        path = f"{source}/{name}" if source else name
        yield _decoded(path, partial(archives.member, archive, name))


def _paths_in(folder: Path) -> Iterator[Path]:
    for parent, inner_folders, names in os.walk(folder):
        is_deepest = len(Path(parent).relative_to(folder).parts) == _DEEPEST_FOLDER
        inner_folders[:] = [] if is_deepest else sorted(name for name in inner_folders if not _is_hidden(name))
        paths = [Path(parent, name) for name in sorted(names) if not _is_hidden(name)]
        yield from (path for path in paths if path.is_file())


def texts_in_folder(folder: Path) -> Iterator[Text | Refusal]:
    """The files in and under a folder that may hold hands, with those inside its zips."""
    for path in _paths_in(folder):
        source = path.relative_to(folder).as_posix()
        if path.suffix.lower() in _ENDINGS:
            yield _decoded(source, partial(files.read_bytes, path))
        elif path.suffix.lower() == ".zip":
            try:
                yield from texts_in_zip(files.read_bytes(path), source)
            except InputError as error:
                yield Refusal(str(error), source=source)


class _Located(NamedTuple):
    """A hand that has been found, and the file that it is in."""

    found: Found
    source: str

    def read(self) -> Hand | Refusal:
        found = self.found
        try:
            return replace(found.read(), source=self.source)
        except InputError as error:
            return Refusal(f"hand {found.name}: {error}", found.name, found.site, self.source)


def _located(texts: Texts) -> Iterator[_Located | Refusal]:
    """Each hand of these files, and a refusal for each file that fails. Files that are no history are passed over."""
    for each in texts:
        if isinstance(each, Refusal):
            yield each
        elif sites.is_history(each.text):
            try:
                yield from (_Located(found, each.source) for found in sites.hands(each.text))
            except InputError as error:
                yield Refusal(str(error), source=each.source)


def _texts_at(path: str | Path) -> Texts:
    if path != "-" and os.path.isdir(path):
        return texts_in_folder(Path(path))
    data = files.read_bytes(path)
    return texts_in_zip(data) if glance.is_zip(data) else [_decoded("", lambda: data)]


def hands_in(path: str | Path) -> Iterator[Hand | Refusal]:
    """Each hand in a file, a zip or a folder, or its refusal. One file is in memory at a time.

    It raises InputError only if the path itself cannot be opened.

    >>> [hand.name for hand in hands_in("docs/examples/final-hands.txt")]
    ['1001', '1002']
    """
    yield from hands_of(_texts_at(path))


def hands_of(texts: Texts) -> Iterator[Hand | Refusal]:
    """Each hand in these files, or its refusal."""
    for each in _located(texts):
        yield each if isinstance(each, Refusal) else each.read()


def holds_a_hand(texts: Texts) -> bool:
    """Whether any hand is found in these files, be it a damaged one."""
    return any(isinstance(each, _Located) for each in _located(texts))


def _message(refusal: Refusal) -> str:
    return f"{printable(refusal.source)}: {refusal.reason}" if refusal.source else refusal.reason


def picked_hand(texts: Callable[[], Texts], pick: str | None) -> Hand | None:
    """The only hand in these files, or the one that `pick` names. It is None if they hold no history.

    The files are gone through twice, first for the hands' names, so that they are never all in memory.
    """
    names = []
    unread = []
    for each in _located(texts()):
        if isinstance(each, Refusal):
            unread.append(each)
        else:
            names.append(each.found.name)
    if not names and unread:
        raise InputError(_message(unread[0]))
    if not names:
        return None

    index = pick_one([(name, index) for index, name in enumerate(names)], pick, "hand")
    located = (each for each in _located(texts()) if isinstance(each, _Located))
    hand = next(islice(located, index, None)).read()
    if isinstance(hand, Refusal):
        raise InputError(_message(hand))
    if not unread:
        return hand
    warning = WarningNote(f"{counted(len(unread), 'file')} could not be read, such as {_message(unread[0])}")
    return replace(hand, notes=(*hand.notes, warning))
