"""What lies within a limit is read, and what lies past it is refused before the costly step."""

import io
import zipfile
from fractions import Fraction

import openpyxl
import pytest

from icmref import Table
from icmref.formats import documents, matrix_text, reading
from icmref.formats.tables import rows
from icmref.support.errors import InputError, UnsupportedError

LONGEST_CLAIM = "0." + "3" * 249_998


@pytest.mark.parametrize("part", ["a", '"a"', "'a'", ' "\\"." ', "1"])
@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
def test_a_deep_toml_key_never_reaches_the_parser(monkeypatch, line, part):
    monkeypatch.delattr("tomllib.loads")
    with pytest.raises(InputError, match="nested more than 32 deep"):
        documents.load_toml(line.format(".".join([part] * 30_000)))


@pytest.mark.parametrize("depth", [33, 30_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a=", "}"), ("[{a.b=", "}]")])
def test_deep_toml_values_are_refused(opening, closing, depth):
    with pytest.raises(InputError, match="nested more than 32 deep"):
        documents.load_toml(f"x = {opening * depth}1{closing * depth}")


def test_dots_that_nest_nothing_are_read():
    document = documents.load_toml(f"# {'.' * 99}\na.b.c = [{'1.5, ' * 99}]")
    assert document == {"a": {"b": {"c": ["1.5"] * 99}}}


def workbook_with_an_entity(member):
    book = openpyxl.Workbook()
    book.active.append(["chips"])
    book.active.append([5])
    saved = io.BytesIO()
    book.save(saved)
    changed = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            declaration = b'<!DOCTYPE x [<!ENTITY a "aaaa">]>' if name == member else b""
            target.writestr(name, declaration + source.read(name))
    return changed.getvalue()


@pytest.mark.parametrize("member", ["xl/worksheets/sheet1.xml", "xl/workbook.xml"])
def test_a_workbook_with_entities_is_refused(member):
    if openpyxl.LXML and member == "xl/workbook.xml":
        pytest.skip("openpyxl gives this part to lxml, and tells it to leave entities unexpanded")
    with pytest.raises(InputError, match="declares entities"):
        reading.parse(workbook_with_an_entity(member))


def test_rows_are_counted_without_titles_blank_lines_or_repeated_headers():
    text = "Day 2\nname,chips\n" + 'Ada,1\n\n"B1\nB2",2\nname,chips\n' * 2
    rows.check_row_count(text, ",", 2, 4)
    with pytest.raises(UnsupportedError, match="rows"):
        rows.check_row_count(text, ",", 2, 3)


def test_a_cell_holds_the_longest_claim(monkeypatch):
    monkeypatch.setattr("icmref.model.claim.Claim.parse", lambda *_: None)  # Its exact value takes seconds.
    sheet = reading.parse(f"chips,prize,claimed\n1,1,{LONGEST_CLAIM}\n2,0,0.6\n")
    assert list(sheet.claims) == [LONGEST_CLAIM, "0.6"]


def test_a_longer_claim_is_refused_with_the_limit_on_claims():
    with pytest.raises(InputError, match="claimed is longer than 250,000"):
        reading.parse(f"chips,prize,claimed\n1,1,{LONGEST_CLAIM}3\n")


def test_a_cell_past_the_limit_is_bad_input():
    with pytest.raises(InputError, match="500000"):
        reading.parse(f"player,chips\n{'x' * 500_001},1\n")
    with pytest.raises(InputError, match="500000"):
        matrix_text._split([f"{'1' * 500_001};1"], None)


def test_fractions_with_a_vast_common_denominator_are_refused(cli):
    stacks = [Fraction(1, 10**6 + seat) for seat in range(20_000)]
    with pytest.raises(UnsupportedError, match="common denominator of more than 10,000 digits"):
        Table.parse(stacks, [1])
    run = cli("icm - --payouts 1", "chips\n" + "\n".join(map(str, stacks)))
    assert (run.status, "common denominator" in run.err) == (2, True)


def test_prizes_that_fall_as_one_over_the_place_are_read():
    payouts = tuple(Fraction(1, place) for place in range(1, 20_001))
    assert Table.parse([1], payouts).payouts == payouts
