"""Leniency never passes another answer, and never fails a source that prints the truth."""

from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Decimal
from fractions import Fraction as F
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from icmref import InputError, reference, verify
from icmref.verify import ruin_games
from icmref.verify.faults import CATALOGUE

T = [5000, 3000, 2000]
WAYS = (ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP)
COUNTS = {"decimals": range(7), "significant": range(1, 9)}


class Printer(NamedTuple):
    keeps: str
    count: int
    way: str
    drops_zeros: bool

    def unit(self, value):
        leading = Decimal(float(value)).adjusted() if value else 0
        return Decimal(10) ** (-self.count if self.keeps == "decimals" else leading + 1 - self.count)

    def __call__(self, value):
        exact = Decimal(F(value).numerator) / F(value).denominator
        rounded = exact.quantize(Decimal(1).scaleb(self.unit(value).adjusted()), self.way)
        rounded = rounded.quantize(Decimal(1).scaleb(self.unit(rounded).adjusted()))  # 99.7 has become 100.
        has_decimals = rounded.as_tuple().exponent < 0
        return f"{rounded:f}".rstrip("0").rstrip(".") if self.drops_zeros and has_decimals else str(rounded)


PRINTERS = [
    Printer(keeps, count, way, drops_zeros)
    for keeps, counts in COUNTS.items()
    for count in counts
    for way in WAYS
    for drops_zeros in (False, True)
]
# These print whole tens to whole millions, as in 3M.
COARSE = [Printer("decimals", count, way, False) for count in range(-6, 0) for way in WAYS]
printers = st.sampled_from(PRINTERS)


@st.composite
def tables(draw):
    stacks = draw(st.lists(st.one_of(st.integers(0, 9), st.integers(1, 9999)), min_size=2, max_size=5).filter(any))
    payouts = sorted(draw(st.lists(st.integers(1, 99), min_size=1, max_size=6)), reverse=True)
    scale = draw(st.sampled_from([F(1, 100), 1, 1000]))
    return stacks, [prize * scale for prize in payouts]


@settings(max_examples=6 * settings().max_examples)
@given(tables(), printers)
def test_a_source_that_prints_the_truth_agrees(table, printer):
    true = reference.icm(*table)
    status = verify.icm(*table, list(map(printer, true))).status
    last_digit = max(F(printer.unit(F(printer(value)))) for value in true)
    is_ordinary = last_digit <= sum(true) / len(true) and last_digit < sum(true)
    assert status == "agrees" or (status == "undecided" and not is_ordinary)


def compact(value):
    """As Intl.NumberFormat's compact notation prints: a whole number of K or M, but at least two digits."""
    power = max(0, min(6, Decimal(float(value)).adjusted() // 3 * 3))
    scaled = F(value) / 10**power
    printer = (
        Printer("decimals", 0, ROUND_HALF_EVEN, True)
        if scaled >= 10
        else Printer("significant", 2, ROUND_HALF_EVEN, True)
    )
    text = printer(scaled)
    return f"1e{power + 3}" if text == "1000" and power < 6 else f"{text}e{power}"


def by_suffix(value):
    return f"{float(value) / 1e6:.2f}e6" if value >= 1e6 else f"{float(value) / 1e3:.1f}e3"


@given(tables(), st.sampled_from([compact, by_suffix]))
def test_a_source_with_a_precision_for_each_suffix_agrees(table, printer):
    stacks, payouts = table
    payouts = [prize * 2_000_000 / payouts[0] for prize in payouts]
    assert verify.icm(stacks, payouts, list(map(printer, reference.icm(stacks, payouts)))).agrees


UNEVEN_PRINTERS = {
    "cents below a thousand": lambda value: f"{value:.0f}" if value >= 1000 else f"{value:.2f}",
    "fixed width": lambda value: f"{value:.{10 - len(str(int(value)))}f}",
    "shortest float32": lambda value: str(np.float32(value)),
}


@pytest.mark.parametrize("name", UNEVEN_PRINTERS)
@given(tables())
def test_a_source_whose_last_digits_differ_and_are_all_small_agrees(name, table):
    stacks, payouts = table
    payouts = [prize * 5000 / payouts[0] for prize in payouts]
    true = reference.icm(stacks, payouts)
    claims = [UNEVEN_PRINTERS[name](float(value)) for value in true]
    for claim, value in zip(claims, true, strict=True):  # The last digit of a float32 may be wrong.
        assume(abs(F(claim) - value) < F(10) ** Decimal(claim).as_tuple().exponent)
    assert verify.icm(stacks, payouts, claims).agrees


@given(tables(), st.integers(0, 2))
def test_sums_of_rounded_terms_agree_unless_they_are_a_digit_off_or_could_be_another_answer(table, decimals):
    stacks, payouts = table
    true = reference.icm(*table)
    digit = F(1, 10**decimals)
    sums = []
    for chances in reference.finish_probabilities(stacks):
        sums.append(sum(round(chance * prize, decimals) for chance, prize in zip(chances, payouts, strict=False)))
    assume(all(abs(claim - value) < digit for claim, value in zip(sums, true, strict=True)))
    assume(digit < sum(true) / len(true))
    with patch.object(ruin_games.Suspects, "slow", lambda *given: iter(())):
        verdict = verify.icm(*table, [f"{float(claim):.{decimals}f}" for claim in sums])
    assert verdict.agrees or verdict.causes


@given(tables(), printers)
def test_no_fault_agrees_unless_it_prints_what_the_truth_prints_or_strays_in_a_small_digit(table, printer):
    true = reference.icm(*table)
    of_the_truth = {tuple(Decimal(other(value)) for value in true) for other in PRINTERS + COARSE}
    imitations = [imitate(*(np.array(part, float) for part in table)) for imitate in CATALOGUE.values()]
    for values in [*imitations, true[::-1], [*true[1:], true[0]]]:
        if values is None:
            continue
        claims = list(map(printer, values))
        with patch.object(ruin_games.Suspects, "slow", lambda *given: iter(())):  # They only explain what is wrong.
            agrees = verify.icm(*table, claims).agrees
        if agrees and tuple(map(Decimal, claims)) not in of_the_truth:
            nearest = [Printer(printer.keeps, printer.count, ROUND_HALF_EVEN, False)(value) for value in true]
            strays = [abs(F(claim) - F(other)) for claim, other in zip(claims, nearest, strict=True)]
            assert max(strays) <= sum(true) / len(true) / 100


# With 50/30/20, T is worth 38.393, 32.75 and 28.857.
@pytest.mark.parametrize(
    ("payouts", "claims", "cause"),
    [
        ("0.5 0.3 0.2", "0.4 0.32 0.28", "chip-chop"),
        ("5e6 3e6 2e6", "3e6 4e6 2e6", "seats-out-of-order"),
        ("50 30 20", "0 0 0", "all-zero"),
    ],
)
def test_coarse_digits_hide_no_other_answer(payouts, claims, cause):
    verdict = verify.icm(T, payouts.split(), claims.split())
    assert (verdict.status, [each.name for each in verdict.causes]) == ("disagrees", [cause])


@pytest.mark.parametrize(
    "claims",
    [
        "38.39 32.75 28.86",
        "38.39 32.75 28.85",  # All truncated.
        "38.40 32.75 28.86",  # All rounded up.
        "38.40 32.75 28.85",  # Sums of rounded terms.
        "38.393 32.75 28.857",  # A trailing zero is lost.
        "38 33 29",
        "38 32 28",
    ],
)
def test_what_sound_calculators_print_agrees(claims):
    assert verify.icm(T, [50, 30, 20], claims.split()).agrees


@pytest.mark.parametrize("claims", ["39 32 29", "38.39 32.8 28.86", "38.39 33 29"])
def test_one_source_has_one_precision_and_one_way_of_rounding(claims):
    assert verify.icm(T, [50, 30, 20], claims.split()).status == "disagrees"


def test_significant_digits_are_one_precision():
    # 99/1 for 1000/100 is worth 991 and 109; 9999/1 for 1000/0 is worth 999.9 and 0.1.
    assert verify.icm([9999, 1], [1000], ["999.9", "0.1000"]).agrees
    assert verify.icm([2, 1], [100], ["66.7", "33.3"]).agrees
    assert verify.icm([29, 1], [100], ["96.7", "3.33"]).agrees


@pytest.mark.parametrize(("payouts", "claims"), [(["0.92", "0.82"], ["1", "0.8"]), ([920e3, 820e3], ["1e6", "820e3"])])
def test_a_power_of_ten_is_no_coarser_than_the_claims_beside_it(payouts, claims):
    assert verify.icm([1, 0], payouts, claims).status == "disagrees"


def test_suffixes_may_differ_within_one_source():
    assert verify.icm([1, 0], [1_234_567, 820_432], ["1.23e6", "820.43e3"]).agrees
    assert verify.icm([1, 0], [1_234_567, 820_432], ["1.2e6", "820.43e3"]).agrees
    assert not verify.icm([1, 0], [1_234_567, 820_432], ["1.23e6", "820.41e3"]).agrees


def test_one_suffix_has_one_precision():
    assert not verify.icm([1, 0], [92_432, 82_432], ["92e3", "82.43e3"]).agrees


@pytest.mark.parametrize(
    ("table", "claims"),
    [
        ("9000,3000,1000,200 --payouts 2000000,900000,400000,50000", "1.6M,1M,560K,157K"),
        ("9000,3000,1000,200 --payouts 2000000,900000,400000,50000", "1.62M,1.01M,560.2K,157.2K"),
        ("1,0 --payouts 560400,9940", "560K,9.9K"),
        ("0,1,2 --payouts 2000000", "0.0K,666.7K,1.33M"),
        ("3500,182 --payouts 4500", "4278,222.43"),
        ("83,8200,8489 --payouts 100", "0.494872406,48.89100882,50.61411877"),
        ("348,7900 --payouts 650,350", "362.65762,637.3424"),
        ("6616,4090 --payouts 65,35", "53.6,46.4"),  # 40.2 + 13.4 and 24.8 + 21.6, for 53.54 and 46.46.
        ("6529,2300,4354 --payouts 10,10", "8.5,4.3,7.2"),  # The first is 5.0 + 3.5, for 8.44.
    ],
)
def test_what_real_printers_make_of_the_truth_agrees(cli, table, claims):
    assert cli(f"verify --stacks {table} --claim {claims}").status == 0


def test_a_large_stray_digit_must_be_what_the_rounded_terms_sum_to():
    assert verify.icm([6529, 2300, 4354], [10, 10], ["8.4", "4.4", "7.2"]).status == "disagrees"


@pytest.mark.parametrize(
    "flags",
    [
        "--stacks 5000,3000,2000 --of places --claim 0,0,0,0,0,0,0,0,0",
        "--stacks 5000,3000,2000 --of places --claim 1,1,1,1,1,1,1,1,1",
        "--stacks 5000,3000,2000 --of places --claim 0,0,0 --tolerance 1",
        "--range AsAh --range 7c2d --board 3c4d9h --claim 0,0",
        "--stacks 5000,3000,2000 --payouts 50,30,20 --claim 1M,1M,1M",
        "--stacks 5000,3000,2000 --payouts 50,30,20 --claim 1M,1M,1M --tolerance 2M",
        "--stacks 5000,3000,2000 --payouts 0.9,0.2 --claim 1,1,1",
        "--stacks 4,3,3,0 --payouts 1 --claim 0,0,0,0",
        "--stacks 1,1,1,1,1 --payouts 2 --claim 0,0,0,0,0",
        "--stacks 9,1 --payouts 1 --claim 1,0",
    ],
)
def test_claims_that_almost_any_values_would_print_are_not_judged(cli, flags):
    run = cli(f"verify {flags}")
    assert (run.status, "UNDECIDED: no claim could be judged" in run.out, "any value would pass" in run.out) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("stacks", "payouts", "claims"),
    [([1, 0], [1], "1 0"), ([9, 1, 1], [2], "2 0 0"), ([999, 1], [100], "100 0"), ([1, 1], [0], "0 0")],
)
def test_a_coarse_claim_agrees_if_it_is_the_truth_or_its_nearest_digit(stacks, payouts, claims):
    verdict = verify.icm(stacks, payouts, claims.split(), strict=True)
    assert verdict.agrees


def test_a_certainty_that_floats_have_pushed_past_one_is_no_percentage():
    assert verify.judge({"stacks": [5, 0]}, [[1.0000000000000002, 0]], of="places").agrees
    assert verify.showdown(["AsAh", "7c2d"], [1.0000000000000002, 0], board="AcAd9h").agrees
    assert verify.judge({"stacks": [101, 9899]}, [["1.01"]], of="places").agrees


@pytest.mark.parametrize(
    ("claims", "unit", "agrees"),
    [("50 30 20", 1000, False), ("41 31 28", 10, False), ("38 33 29", 10, False), ("40 30 30", 10, True)],
)
def test_a_deal_is_paid_in_whole_coins(claims, unit, agrees):
    verdict = verify.deal(T, [50, 30, 20], claims.split(), unit=unit)
    assert verdict.status == ("agrees" if agrees else "disagrees")
    assert (f"claim 1 is no multiple of the deal's unit, {unit:,}" in verdict.notes) is not agrees


def test_a_coin_may_be_larger_than_the_average_share_but_not_nothing():
    assert verify.deal(T, [1, 1], [1, 1, 0], unit=1).agrees
    with pytest.raises(InputError, match="cannot be zero"):
        verify.deal(T, [1, 1], [1, 1, 0], unit=0)


def test_a_coarse_claim_that_is_right_names_what_it_cannot_rule_out():
    verdict = verify.icm(T, ["0.5", "0.3", "0.2"], ["0.4", "0.3", "0.3"])
    assert verdict.agrees
    assert any("too coarse to rule out" in note and "chip-chop" in note for note in verdict.notes)
    assert not verify.icm(T, [50, 30, 20], ["38.39", "32.75", "28.86"]).notes


def test_whole_pots_are_no_rounding_of_a_coin_flip():
    assert verify.showdown(["AKs", "QQ"], [1, 0]).status == "disagrees"


@pytest.mark.parametrize(("claims", "status"), [("300,400,300", 1), ("400,300,300", 0)])
def test_a_deals_coin_goes_to_the_largest_remainders(cli, claims, status):
    assert (
        cli(f"verify --deal --stacks 5000,3000,2000 --payouts 500,300,200 --claim {claims} --unit 100").status == status
    )


def test_a_tolerance_as_large_as_the_pool_judges_nothing():
    verdict = verify.icm(T, [50, 30, 20], [90, 5, 5], tolerance=100)
    assert (verdict.status, verdict.coverage) == ("undecided", verify.Coverage(3, 0))


def test_the_chip_chop_and_the_recursion_that_calculators_really_print_are_named():
    chop = verify.icm([100_000, 70_000, 50_000, 20_000], [200, 120, 80, 50], ["154.25", "123", "102", "70.75"])
    independent = verify.icm([2, 1, 1], [50, 30, 20], ["40.56", "29.72", "29.72"])
    assert [verdict.causes[0].name for verdict in (chop, independent)] == ["chip-chop", "independent-finishers"]
