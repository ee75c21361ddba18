"""The verdict on a played history as one self-contained HTML page. played_page.html is the template.

Rows wait in a temporary file until the verdict, which heads the page, is known. So a long history takes no memory.
"""

from collections.abc import Iterable, Iterator
from html import escape
from typing import IO

from icmref.report import conclusion, markup, played_hands, text
from icmref.support.wording import printable
from icmref.verify.played_verdict import Entry, PlayedDecision, PlayedVerdict

# It stands for the rows while the template is filled. A user's text cannot hold it, since that has its `<` escaped.
_ROWS = "<!-- rows -->"


def _heading_row() -> str:
    return "<tr>" + "".join(f"<th>{heading}</th>" for heading in (*played_hands.HEADINGS, "remarks")) + "</tr>"


def _row(decision: PlayedDecision) -> str:
    cells = [*played_hands.cells(decision), "; ".join(played_hands.remarks(decision))]
    kind = "mistake" if decision.is_mistake else "sound"
    whose = escape(printable(f"{decision.player} {decision.source}".strip()))
    return f'<tr class="{kind}" title="{whose}">' + "".join(f"<td>{escape(cell)}</td>" for cell in cells) + "</tr>\n"


def row(entry: Entry) -> bytes:
    """An entry's row in the table of all decisions. It is empty for one that is only counted."""
    if isinstance(entry, PlayedDecision):
        return _row(entry).encode()
    why = played_hands.why_not_judged(entry)
    if why is None:
        return b""
    return f'<tr class="passed"><td colspan="{len(played_hands.HEADINGS) + 1}">{escape(why)}</td></tr>\n'.encode()


def _costliest(decisions: Iterable[PlayedDecision]) -> str:
    rows = "".join(map(_row, decisions))
    if not rows:
        return ""
    return f'<h2>The costliest</h2><div class="wide"><table>{_heading_row()}{rows}</table></div>'


def page(verdict: PlayedVerdict, rows: IO[bytes]) -> Iterator[bytes]:
    """The page in pieces. `rows` is a file to which each entry's row has been written."""
    verdict_line, *not_judged = conclusion.lines(verdict)
    whole = markup.filled(
        "played_page.html",
        "Played hands: what each decision lost",
        None,
        verdict=markup.paragraphs([verdict_line]),
        total=markup.paragraphs([played_hands.total(verdict)] if verdict.decisions else []),
        not_judged=markup.paragraphs(not_judged),
        costliest=_costliest(verdict.costliest),
        headings=_heading_row(),
        rows=_ROWS,
        notes=markup.paragraphs(text.notes(verdict.notes)),
    )
    before, _, after = whole.partition(_ROWS.encode())
    yield before
    rows.seek(0)
    yield from rows
    yield after
