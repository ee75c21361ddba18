"""Random tables with known contents, written out in the layouts that people paste and save."""

import csv
import io
import random
from dataclasses import dataclass, field

NAMES = [
    *("Ada", "Bo Li", "Zoë", "O'Neil", "J.R. Park", "Anne-Marie", "李雷", "xX_shark_Xx", "Finch, Ada", "Di (NOR)"),
    *("7even Up", "Player 2", "ace99", "Ante", "Sum", "Tom Day", "Totally", "4bet4ever", "K9", "Mr. 5"),
]
TITLES = [
    *("Final table", "Chip counts after day 2", "Sunday Million $109", "Big Owl €55", "Level 12", "Owl Cup"),
    *("Blinds: 100/200", "Entries: 5432", "Prize pool: $10,000", "Here is where we stand right now", "Event #7"),
]
FOOTERS = [
    *("Big blind: 200", "Average: 3,333", "Players left: 9", "Source: the lobby", "Blinds 100/200", "Rake $4"),
    *("Updated at 21:45", "What would be a fair deal here?"),
]
# These have the shape of an entry and no word that tells, so only the gap before or after them shows what they are.
MIMICS = ["Owl Cup 2025", "Next break: 15", "Dealers - 3"]
TOTALS = ["Total", "TOTAL", "**Total**", "Grand total", "Total chips", ""]
NUMBER_STYLES = [str, "{:,}".format, lambda number: f"{number:,}".replace(",", "'"), lambda number: f"{number / 1000}k"]
LINES = ["{} {}", "{}: {}", "{} - {}", "{} – {}", "{}\t{}", "{:<16}{:>12}", "{} = {}", "{} | {}", "{} ({})"]
RANKS = ["", "", "- ", "{}. ", "{}) ", "Seat {}: ", "#{} "]


@dataclass
class Written:
    """A text, what it holds, and its lines that are no part of that."""

    lines: list[str]
    stacks: list[int]
    payouts: list[int] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def add(self, extra, *, on_top, gap):
        self.lines = [extra, *gap, *self.lines] if on_top else [*self.lines, *gap, extra]
        self.extras.append(extra)


def _players(draw):
    count = draw.randint(2, 9)
    return draw.sample(NAMES, count), [25 * draw.randint(40, 4000) for _ in range(count)]


def _runs(draw):
    """Rows of a first place, a last place and their prize."""
    runs = []
    last = 0
    for prize in sorted(draw.sample(range(20, 5000, 5), draw.randint(2, 6)), reverse=True):
        first = last + 1
        last = first + (draw.choice([0, 0, 1, 3]) if first > 2 else 0)
        runs.append((first, last, prize))
    return runs


def _paid(runs):
    return [prize for first, last, prize in runs for _ in range(first, last + 1)]


def _ordinal(place):
    return f"{place}{({1: 'st', 2: 'nd', 3: 'rd'}).get(place, 'th')}"


def _place(first, last, style=str):
    return style(first) if first == last else f"{style(first)}-{style(last)}"


def _prize_lines(draw, runs):
    form = draw.choice(["{} ${:,}", "{}: ${:,}", "{} - {} €", "{}\t${}", "{} place ${}"])
    return [form.format(_place(first, last, _ordinal), prize) for first, last, prize in runs]


def _decorated(draw, written):
    for choices, on_top in ((TITLES, True), (FOOTERS, False)):
        for extra in draw.sample(choices, draw.choice([0, 0, 1, 1, 2])):
            written.add(extra, on_top=on_top, gap=draw.choice([[""], [""], ["-----"], []]))
    if draw.random() < 0.05:
        written.add(draw.choice(MIMICS), on_top=draw.random() < 0.5, gap=[""])
    return written


def pasted_players(draw):
    names, stacks = _players(draw)
    form, rank, number = draw.choice(LINES), draw.choice(RANKS), draw.choice(NUMBER_STYLES)
    if draw.random() < 0.1:
        form = "{1}"
        rank = draw.choice(["", "{}. "])
    rows = enumerate(zip(names, stacks, strict=True), 1)
    written = Written([rank.format(seat) + form.format(name, number(stack)) for seat, (name, stack) in rows], stacks)
    if draw.random() < 0.3:
        label = draw.choice(TOTALS)
        total = number(sum(stacks))
        written.add(
            f"{label} {total}" if label else total,
            on_top=False,
            gap=draw.choice([["====="], [""]][: 2 if label else 1]),
        )
    if draw.random() < 0.2:
        runs = _runs(draw)
        written.lines += ["", *draw.choice([[], ["Payouts"], ["Prizes:", ""]]), *_prize_lines(draw, runs)]
        written.payouts = _paid(runs)
    return _decorated(draw, written)


def pasted_prizes(draw):
    runs = _runs(draw)
    written = Written(_prize_lines(draw, runs), [], _paid(runs))
    if draw.random() < 0.3:
        written.add(f"Total: ${sum(written.payouts):,}", on_top=False, gap=draw.choice([[], [""]]))
    return _decorated(draw, written)


def _row_writer(draw):
    separator = draw.choice(",;\t|")

    def line(cells):
        if separator == "|":
            return f"| {' | '.join(cells)} |"
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="").writerow(cells)
        return text.getvalue()

    return line


def _table(draw, columns, stacks, payouts, summaries):
    """The columns in any order, and under them the summaries, each of which maps some headings to its cells."""
    line = _row_writer(draw)
    headings = draw.sample(list(columns), len(columns)) if draw.random() < 0.3 else list(columns)
    height = max(map(len, columns.values()))
    padded = [[*columns[heading], *[""] * height][:height] for heading in headings]
    written = Written([line(headings), *map(line, zip(*padded, strict=True))], stacks, payouts)
    for summary in summaries:
        written.add(line([summary.get(heading, "") for heading in headings]), on_top=False, gap=draw.choice([[], [""]]))
    for title in draw.sample(TITLES, draw.choice([0, 1, 2])):
        written.add(line([title]), on_top=True, gap=draw.choice([[], [""]]))
    if draw.random() < 0.3:
        written.add(line([draw.choice(FOOTERS)]), on_top=False, gap=[""])
    return written


def _place_columns(draw, runs):
    if draw.random() < 0.2:
        return {"From": [str(run[0]) for run in runs], "To": [str(run[1]) for run in runs]}
    style = draw.choice([str, _ordinal])
    return {draw.choice(["Place", "Pos", "Finish", "Platz"]): [_place(first, last, style) for first, last, _ in runs]}


def table_of_players(draw):
    names, stacks = _players(draw)
    number = draw.choice(NUMBER_STYLES)
    player, chips = draw.choice(["Player", "name"]), draw.choice(["Chips", "Stack", "Chip Count", "Current chips"])
    columns = {"Rank": [str(rank) for rank in range(1, len(names) + 1)]} if draw.random() < 0.5 else {}
    columns |= {player: names, chips: [number(stack) for stack in stacks]}
    if draw.random() < 0.3:
        columns["Country"] = [draw.choice(["Norway", "Peru"]) for _ in names]
    payouts = []
    if draw.random() < 0.5:
        runs = _runs(draw)
        columns |= _place_columns(draw, runs) | {"Prize": [f"${prize:,}" for _, _, prize in runs]}
        payouts = _paid(runs)
    label_column = draw.choice([player, next(iter(columns))])
    summaries = []
    if draw.random() < 0.3:
        summaries.append({label_column: draw.choice(TOTALS), chips: number(sum(stacks))})
    if draw.random() < 0.15:
        summaries.append({label_column: "Average", chips: number(sum(stacks) // len(stacks))})
    return _table(draw, columns, stacks, payouts, summaries)


def table_of_prizes(draw):
    runs = _runs(draw)
    columns = _place_columns(draw, runs) | {"Payout": [f"${prize:,}" for _, _, prize in runs]}
    total = {next(iter(columns)): "Total", "Payout": f"${sum(_paid(runs)):,}"}
    return _table(draw, columns, [], _paid(runs), [total] if draw.random() < 0.3 else [])


def written_by(layout, seed):
    """The same table for the same seed."""
    return layout(random.Random(seed))
