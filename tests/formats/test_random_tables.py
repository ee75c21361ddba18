"""Any table, in any layout, is read exactly or refused."""

import os

import pytest

from icmref import InputError
from icmref.formats import reading
from tests.formats import random_tables
from tests.formats.random_tables import written_by

SEEDS = range(10 * int(os.environ.get("ICMREF_EXAMPLES", 30)))
LAYOUTS = [
    random_tables.pasted_players,
    random_tables.pasted_prizes,
    random_tables.table_of_players,
    random_tables.table_of_prizes,
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_is_read_exactly_or_refused_and_most_are_read(layout):
    refusals = []
    for seed in SEEDS:
        written = written_by(layout, seed)
        try:
            sheet = reading.parse(written.text, needed="chips" if written.stacks else "prize")
        except InputError as error:
            refusals.append(str(error))
            continue
        assert (list(sheet.stacks), list(sheet.payouts)) == (written.stacks, written.payouts), written.text
        named = [note.split(",")[0] for note in sheet.notes if note.endswith("left out")]
        rows = [f"row {row}" for row, line in enumerate(written.lines, 1) if line in written.extras]
        assert sorted(named) == sorted(rows), written.text
    assert len(refusals) < len(SEEDS) / 6
    assert [message for message in refusals if "row " not in message and "column" not in message] == []
