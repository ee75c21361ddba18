"""The edges of each rule by which a claim is judged or explained."""

from fractions import Fraction as F

import numpy as np
import pytest

from icmref import Answer, InputError, engine, reference, verify
from icmref.compare import deals
from icmref.model.claim import Claim
from icmref.model.table import Table
from icmref.verify import equities
from icmref.verify.claims import Claimed
from icmref.verify.faults import CATALOGUE
from icmref.verify.precision import outcome_of

PRIZES = [50, 30, 20]


def causes(*table, **options):
    return [cause.name for cause in verify.icm(*table, **options).causes]


@pytest.mark.parametrize(
    ("claim", "true", "error", "tolerance", "outcome"),
    [
        ("10", "10", "0", None, "equal"),
        ("10", "10", "0.1", None, "rounded"),
        ("10", "10.5", "0", None, "rounded"),
        ("10", "10.4", "0.1", None, "rounded"),
        ("10", "10.6", "0.1", None, "rounded"),
        ("10", "10.61", "0.1", None, "truncated"),
        ("-10", "-10.7", "0", None, "truncated"),
        ("-10", "-9.3", "0", None, "rounded up"),
        ("10", "10.9", "0.1", None, "unresolved"),
        ("10", "10.2", "0.8", None, "unresolved"),
        ("10", "11.05", "0.1", None, "unresolved"),
        ("10", "11.1", "0.1", None, "wrong"),
        ("21/2", "10.6", "0.1", None, "unresolved"),
        ("21/2", "10.61", "0.1", None, "wrong"),
        ("10", "10.9", "0.1", "1", "within tolerance"),
        ("10", "10.95", "0.1", "1", "unresolved"),
        ("10", "11.1", "0.1", "1", "unresolved"),
        ("10", "11.11", "0.1", "1", "wrong"),
        ("1.0000000000010", "1", "0", None, "float noise"),
        ("-1.0000000000010", "-1", "0", None, "float noise"),
        ("100.00000000010", "100", "0", None, "float noise"),
        ("1.0000000000011", "1", "0", None, "wrong"),
        ("1.0000000000015", "1", "5e-13", None, "float noise"),
        ("1.000000000001", "1", "0", None, "wrong"),
        ("1.0000000000001000", "1", "0", None, "float noise"),
        ("1.00000000000010000", "1", "0", None, "wrong"),
    ],
)
def test_a_claim_is_wrong_only_if_it_is_wrong_for_every_value_within_the_error(claim, true, error, tolerance, outcome):
    assert outcome_of(Claim.parse(claim, ""), F(true), F(error), tolerance and F(tolerance)) == outcome


def test_the_engines_error_is_relative_and_follows_the_unit():
    stacks, payouts = [1, *range(10**6, 10**6 + 40)], [4000, 3000, 2000, 1000, *[1] * 20]
    true = F(engine.icm(stacks, payouts)[0])

    def outcome(off, percent):
        claim = true * (1 + F(off)) * (F(100, sum(payouts)) if percent else 1)
        return verify.icm(stacks, payouts, [claim], percent=percent).checks[0].outcome

    assert [outcome(off, percent) for percent in (False, True) for off in ("2e-13", "2e-11")] == [
        "unresolved",
        "wrong",
    ] * 2


def test_one_unresolved_claim_among_others_calls_in_the_reference():
    table = [7919 * seat**3 + 104_729 for seat in range(12)], range(12, 0, -1)
    first, second = engine.icm(*table)[:2]
    assert verify.icm(*table, [f"{first:.2f}"]).accuracy == "bounded"
    assert verify.icm(*table, [f"{first:.2f}", F(second)]).accuracy == "exact"


def test_a_claim_that_only_exact_arithmetic_tells_from_the_truth_has_no_cause():
    assert causes([3, 1], [500, 300], ["56.25000000000000000001%"]) == []
    assert verify.showdown(["2c3c", "2d3d"], ["0.50000000000000000001"], board="AsKsQsJsTs").causes == ()
    spot = {"stacks": [9, 9], "blinds": [1, 2], "ranges": {"call": "none"}}
    assert verify.push_fold(spot, {"AsAh": "5.50000000000000000001"}, unit="bb", exact=True).causes == ()


def test_exact_insists_on_the_reference(cli):
    claims = ",".join(f"{value + 0.01:.2f}" for value in engine.icm(range(1, 31), [1] * 20))
    line = f"verify --stacks {','.join(map(str, range(1, 31)))} --payouts {'1,' * 20} --claim {claims} --tolerance 1"
    assert [cli(line + flags).status for flags in ("", " --exact", " --deal", " --deal --exact")] == [0, 0, 1, 1]
    assert "method: clocks" in cli(f"{line} --exact").out
    assert verify.deal(range(1, 31), [1] * 20, [1] * 30).accuracy != "exact"
    spot = {"stacks": [9, 9], "blinds": [1, 2], "ranges": {"call": "none"}}
    verdict = verify.push_fold(spot, {"AsAh": "11.00000000000000000001"}, exact=True)
    assert (verdict.agrees, verdict.accuracy, verdict.causes) == (False, "exact", ())
    assert verify.push_fold(spot, {"AsAh": "11"}).accuracy == "bounded"


# 5/3/2 with these prizes is worth 383.93, 327.50 and 288.57.
@pytest.mark.parametrize(
    ("payouts", "bounties", "claims", "cause"),
    [
        ([500, 300, 200], None, "18.39% 12.75%", "without-locked-prize"),
        ([500, 300, 200], None, "32.75% 38.39% 28.86%", "seats-out-of-order"),
        ([500, 300, 200], [100] * 3, "38.39% 32.75%", "bounties-ignored"),
        ([500, 300, 200], [100] * 3, "383.9 327.5", "bounties-ignored"),
        ([500, 300, 200, 250, 0], None, "30.71% 26.20%", "percent-of-all-prizes"),
        ([500, 300, 200, 90], None, "41.39% 35.75% 31.86%", "surplus-spread-equally"),
    ],
)
def test_a_cause_is_found_in_either_unit(payouts, bounties, claims, cause):
    assert causes([5, 3, 2], payouts, claims.split(), bounties=bounties) == [cause]


def test_zeros_may_be_prizes_of_nothing_without_their_bounties():
    assert causes([5, 3, 2], [0], ["0.0%", "0.0%"], bounties=[100] * 3) == ["all-zero", "bounties-ignored"]


@pytest.mark.parametrize(
    ("claims", "values", "fits"),
    [([10], [10.99], True), ([10], [11], False), ([10], [9], False), ([-10], [-10.5], True)],
)
def test_an_imitation_fits_within_less_than_the_margin(claims, values, fits):
    assert Claimed([0], np.array(claims, float), np.ones(1)).fit(np.array(values, float)) is fits


def test_an_exact_claim_is_fitted_within_the_rounding_of_doubles():
    for sign in (1, -1):
        claimed = Claimed([0], np.array([sign * 1e3]), np.zeros(1))
        for fit in (claimed.fit, claimed.fit_reordered):
            assert [fit(np.array([sign * 1e3 * (1 + off)])) for off in (0.9e-11, 1.1e-11)] == [True, False]
    zero = Claimed([0], np.zeros(1), np.zeros(1))
    assert (zero.fit(np.zeros(1)), zero.fit_reordered(np.zeros(1))) == (True, True)
    assert not Claimed([0], np.zeros(1), np.ones(1)).fit_reordered(np.ones(1))


@pytest.mark.parametrize(("players", "claimed", "named"), [(10, 1, True), (11, 1, False), (11, 11, True)])
def test_a_lone_claim_is_not_matched_to_another_seat_in_a_large_field(players, claimed, named):
    stacks = range(1, players + 1)
    claims = [f"{float(value):.4f}" for value in reference.icm(stacks, PRIZES)[::-1][:claimed]]
    assert ("seats-out-of-order" in causes(stacks, PRIZES, claims)) is named


def imitation(name, stacks, payouts):
    imitate = next(function for cause, function in CATALOGUE.items() if cause.name == name)
    found = imitate(np.array(stacks, float), np.array(payouts, float))
    return found if found is None else found.tolist()


@pytest.mark.parametrize(
    ("name", "stacks", "payouts", "values"),
    [
        ("chip-share", [3, 1], PRIZES, [60, 20]),
        ("weitzman", [2, 1, 1], PRIZES, [116 / 3, 92 / 3, 92 / 3]),
        ("weitzman-shared", [2, 1, 1, 0], PRIZES, [38, 31, 31, 0]),
        ("weitzman", [3, 1, 0], PRIZES, None),
        ("weitzman", [1] * 14, [14], [1] * 14),
        ("weitzman", [1] * 15, [15], None),
        ("bust-paid-nothing", [3, 1], PRIZES, None),
        ("bust-takes-prize", [3, 1], PRIZES, None),
        ("busts-in-seat-order", [3, 1, 0], PRIZES, None),
        ("busts-in-seat-order", [0, 1, 0], PRIZES, [30, 50, 20]),
        ("surplus-spread-equally", [3, 1, 0], PRIZES, [55, 45, 0]),
        ("surplus-spread-in-proportion", [3, 1], [50, 30], None),
        ("surplus-spread-in-proportion", [3, 1], [0, 0, 5], None),
        ("surplus-spread-in-proportion", [3, 1, 0], PRIZES, [56.25, 43.75, 0]),
        ("surplus-to-last-place", [3, 1], [50, 20, 10, 0], [45, 35]),
        ("all-zero", [3, 1], [50, 30], None),
        ("prizes-sorted", [3, 1], [30, 30], None),
        ("prizes-sorted", [3, 1], [30, 30.5, 20], [30.375, 30.125]),
        ("only-three-places", [1] * 5, [5, 5, 5, 5, 0], [3] * 5),
        ("only-three-places", [1] * 4, [4, 4, 4, 0], None),
        ("forgets-earlier-finishers", [3, 1], PRIZES, None),
        ("forgets-earlier-finishers", [3, 1, 0], PRIZES, None),
        ("forgets-earlier-finishers", [1] * 200, [200], [1] * 200),
        ("forgets-earlier-finishers", [1] * 201, [201], None),
        ("cancellation", [10_000, 1], [1], None),
        ("cancellation", [10_001, 1], [10_002], [10_001, 1]),
        ("cancellation", [10**9, 0.5], [1], [1, 5e-10]),
        ("cancellation", [10**9, 1, 0], PRIZES, None),
        ("cancellation", [10**9] + [1] * 8, [1] * 8, "applies"),
        ("cancellation", [10**9] + [1] * 8, [1] * 9, "applies"),
        ("cancellation", [10**9] + [1] * 9, [1] * 7, None),
        ("sampling-underflow", [10**9, 10**9, 1], PRIZES, None),
        ("sampling-underflow", [10**9, 1, 1, 0], PRIZES, None),
        ("sampling-underflow", [999_998, 1, 1], PRIZES, None),
        ("sampling-underflow", [1, 999_999, 1], PRIZES, [20, 50, 30]),
        ("sampling-underflow", [1, 2e6, 1, 2e6], PRIZES, [0, 40, 20, 40]),
    ],
)
def test_each_fault_applies_where_it_should(name, stacks, payouts, values):
    found = imitation(name, stacks, payouts)
    assert found is not None if values == "applies" else found == (values and pytest.approx(values, rel=1e-8))


def notes(stacks, payouts, claims, **options):
    return " | ".join(verify.icm(stacks, payouts, claims.split(), **options).notes)


@pytest.mark.parametrize(
    ("claims", "said", "unsaid"),
    [
        ("0.00 60.00 40.00", "", "negative"),
        ("-0.01 60.01 40.00", "negative", "sum to"),
        ("37.83 33.27 28.90", "within 2%", "multiples"),
        ("37.50 33.10 29.40", "", "within 2%"),
        ("10.00 60.00 30.03", "", "sum to"),
        ("10.00 60.00 30.04", "sum to 100.04", "within"),
        ("10.00 60.00 29.96", "sum to 99.96", "within"),
        ("10.00% 60.00% 30.04%", "the pool is 100", "within"),
        ("38.10 32.80", "", "sum to"),
        ("38.39 32.75 28.86", "", "as a deal"),
        ("38.4 32.8 28.9", "miss the pool by +0.1", "sum to"),
        ("38.392 32.750 28.857", "", "as a deal"),
        ("38.4% 32.8% 28.9%", "", "as a deal"),
        ("38.4 32.8", "1 of 3 players had no claim", "as a deal"),
        ("38.4 32.8 28.9000", "", "as a deal"),
        ("38.4 32.8 20.0", "", "as a deal"),
        ("38.39 32.8 28.9", "claim 2 is read as 32.80", "as a deal"),
        ("39.00 33.30 27.70", "", "within 2%"),
        ("38.4 32.8 28.85714", "", "as a deal"),
        ("10.0% 60.0% 30.0%", "", "sum to"),
        ("1e2", "claim 1 says little", "as a deal"),
    ],
)
def test_what_is_noted_of_claims(claims, said, unsaid):
    found = notes([5, 3, 2], PRIZES, claims)
    assert (said in found, unsaid in found) == (True, False), found


def test_padding_is_recognised_from_millions_to_millionths():
    assert "multiples of 1,000,000;" in notes([5, 3, 2], [50e6, 30e6, 20e6], "38000000 33000000")
    assert "multiples of 1e-06;" in notes([5, 3, 2], PRIZES, "38.39285700")
    assert "multiples" not in notes([5, 3, 2], PRIZES, "38.392857100") + notes(
        [5, 3, 2], [5e8, 3e8, 2e8], "400000000 1"
    )
    assert "multiples" not in notes([3, 1], [50, 30], "46.0") + notes([3, 1], [50, 30], "43.0") + notes(
        [3, 1], [4], "0.00"
    )
    assert "multiples" not in notes([5, 3, 2], [5e8, 3e8, 2e8], "380000000")
    assert "multiples of 10;" in notes([5, 3, 2], [500, 300, 200], "380 330")


def test_many_remarks_are_counted():
    assert "claims 1, 2, 3, 4, 5, 6 and 2 more are truncated" in notes([1] * 8, [7], "0.8 " * 8)
    assert "claims 1, 2, 3, 4, 5, 6 are truncated" in notes([1] * 8, [7], "0.8 " * 6)
    assert "says little" not in notes([1, 1], [2], "1", tolerance=1)


def test_percent_of_nothing_is_refused():
    with pytest.raises(InputError, match="the pool is zero"):
        verify.icm([3, 1], [0], ["50%"])


def test_of_equal_remainders_the_larger_stack_gets_the_spare_unit():
    assert verify.deal_amounts([1, 3], [2], unit=1).values == [0, 2]


def test_a_chip_chop_shares_the_last_prizes_among_the_busted():
    assert deals.chip_chop(Table.parse([3, 1, 0, 0], [50, 30, 20, 10])) == [45, 35, 15, 15]


def test_all_of_first_prize_may_be_kept_and_by_default_none_is():
    assert verify.deal_amounts([1, 1], [70, 30], keep=70).values == [15, 15]
    assert verify.deal([1, 1], [70, 30], [50, 50])
    assert verify.deal([1], [70], [70])


@pytest.mark.parametrize("claims", [["50"], ["50%", "50%"]])
def test_a_deal_needs_money_for_everyone(claims):
    with pytest.raises(InputError, match="for every player"):
        verify.deal([1, 1], [70, 30], claims)


SPOT = {"stacks": [9, 9], "blinds": [1, 2], "ranges": {"open": "random", "call": "none"}}


@pytest.mark.parametrize(
    ("case", "found"),
    [
        (SPOT, False),
        (SPOT | {"payouts": [2], "claimed": [1, 1]}, True),
        ({"stacks": [1, 1], "payouts": [2]}, "nothing to verify"),
        ({"op": "deal", "input": {"stacks": [1, 1], "payouts": [2]}, "claim": ["1.00", "1.00"]}, True),
        ({"op": "pushfold", "input": SPOT, "claim": {"AA": "5.5"}, "unit": "bb"}, True),
        ({"op": "pushfold", "input": SPOT | {"payouts": [18]}, "claim": {"AA": "61.1"}, "percent": True}, True),
        ({"op": "odds", "input": {}, "claim": [1]}, "unknown op"),
        (7, "a case is a path"),
        (InputError("it was unreadable"), "it was unreadable"),
    ],
)
def test_each_kind_of_case_in_a_batch(case, found):
    (item,) = verify.batch([case])
    assert item.name == "case 1"
    assert found in item.error if isinstance(found, str) else item.verdict.agrees is found


def test_the_last_prize_is_left_out_even_where_those_above_it_are_nothing():
    assert "without-locked-prize" in causes(
        [3, 2, 1], [50, 0, 10], [f"{value - 10:.3f}" for value in engine.icm([3, 2, 1], [50, 0, 10])]
    )


def test_a_percentages_error_is_a_hundred_times_its_share(monkeypatch):
    for truth in ("quick_icm", "exact_icm"):
        monkeypatch.setattr(equities, truth, lambda table: Answer([F(3), F(1)], "subsets", "bounded", 0.5))
    outcomes = [verify.icm([3, 1], [4], [claim], percent=True).checks[0].outcome for claim in ("87.50", "87.52")]
    assert outcomes == ["undecided", "wrong"]


def test_differences_of_just_two_percent_still_look_sampled():
    assert "within 2%" in notes([1, 1], [100], "51.000 49.000")


def test_a_last_digit_that_equals_the_value_still_says_something():
    assert "says little" not in notes([1, 1], [2], "2", tolerance=1)


def test_a_long_id_is_cut_short():
    (item,) = verify.batch([{"id": "x" * 999, "stacks": [1], "payouts": [1], "claimed": [1]}])
    assert item.name == "x" * 200


@pytest.mark.parametrize(("claim", "status"), [("0.00", "undecided"), ("1.20", "undecided"), ("1.05", "agrees")])
def test_a_tolerance_passes_nothing_that_is_plainly_wrong_in_a_large_field(claim, status):
    # A thousand equal stacks share a pool of 1,000.
    assert verify.icm([500] * 1000, [10] * 100, [claim] * 1000, tolerance=10).status == status
