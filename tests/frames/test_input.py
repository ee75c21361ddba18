"""pandas objects are taken for their values. The expected ones are worked by hand for the stacks 2, 1, 1."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import icmref
from icmref import InputError, engine, reference, ruin, verify
from icmref.conformance import testing

PRIZES = [50, 30, 20]
ICM = [F(115, 3), F(185, 6), F(185, 6)]
PLACES = [[F(1, 2), F(1, 3), F(1, 6)], [F(1, 4), F(1, 3), F(5, 12)], [F(1, 4), F(1, 3), F(5, 12)]]
PRINTED_PLACES = [[0.5, 0.3333, 0.1667], [0.25, 0.3333, 0.4167], [0.25, 0.3333, 0.4167]]
# The big blind has 1,400 after a fold, whatever it holds.
SPOT = {"stacks": [1500] * 4, "blinds": [50, 100], "decision": "BB vs SB", "ranges": {"SB": "100%"}}
HEADS_UP = {"stacks": [10, 10], "blinds": [0.5, 1]}

# The labels are numbers wherever they can be, so that taking them for the values raises no error.
FORMS = {
    "series": pd.Series,
    "shuffled index": lambda values: pd.Series(values, index=range(len(values), 0, -1)),
    "names as index": lambda values: pd.Series(values, index=list("abc")[: len(values)]),
    "nullable": lambda values: pd.Series(values).convert_dtypes(),
    "objects": lambda values: pd.Series(values, dtype=object),
    "text": lambda values: pd.Series(map(str, values), dtype="string"),
    "float32": lambda values: pd.Series(values, dtype="float32"),
    "nullable float32": lambda values: pd.Series(values, dtype="Float32"),
    "categories": lambda values: pd.Series(values, dtype="category"),
    "index": pd.Index,
    "array": pd.array,
    "one column": lambda values: pd.DataFrame({7: values}),
    "one row": lambda values: pd.DataFrame([values], columns=range(7, 7 + len(values))),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_pandas_list_is_taken_for_its_values(form):
    stacks = form([2, 1, 1])
    prizes = form(PRIZES)
    assert reference.icm(stacks, prizes, bounties=form([4, 4, 4])) == [ICM[0] + 6, ICM[1] + 3, ICM[2] + 3]
    assert engine.icm(stacks, prizes, bounties=form([4, 4, 4])).ravel() - [6, 3, 3] == pytest.approx(ICM)
    assert engine.finish_probabilities(stacks).reshape(3, 3) == pytest.approx(np.array(PLACES, float))
    assert ruin.solve(stacks, payouts=prizes).equities[0] == F(270, 7)
    verdict = verify.icm(stacks, prizes, form([38.33, 30.83, 30.83]))
    assert (verdict.agrees, verdict.coverage.judged) == (True, 3)
    assert not verify.icm(stacks, prizes, form([30.83, 38.33, 30.83]))


# Each gives something of the first player's. Against the second, they risk 115/3 - 185/6 to gain 45 - 115/3.
TABLE_FUNCTIONS = {
    "engine.icm_answer": (lambda s, p: engine.icm_answer(s, p).values[0], ICM[0]),
    "engine.places": (lambda s, p: engine.places(s, p).equities.values[0], ICM[0]),
    "engine.bubble_factors": (lambda s, p: engine.bubble_factors(s, p)[0, 1], F(9, 8)),
    "engine.malmuth_weitzman": (lambda s, p: engine.malmuth_weitzman(s, p, shared=True)[0], 38),
    "reference.finish_probabilities": (lambda s, p: reference.finish_probabilities(s)[0][1], F(1, 3)),
    "reference.bubble_factors": (lambda s, p: reference.bubble_factors(s, p)[0][1], F(9, 8)),
    "reference.icm_digits": (lambda s, p: reference.icm_digits(s, p).values[0], ICM[0]),
    "reference.icm_symbolic": (lambda s, p: reference.icm_symbolic(s, p)[0], ICM[0]),
    "reference.malmuth_weitzman": (lambda s, p: reference.malmuth_weitzman(s, p, shared=True)[0], 38),
    "ruin.compare": (lambda s, p: ruin.compare(s, p).equities[0].ruin, F(270, 7)),
    "ruin.scan": (lambda s, p: ruin.scan(3, 4, p).prizes[0], 50),
    "verify.deal_amounts": (lambda s, p: verify.deal_amounts(s, p, unit=1).values[0], 38),
    "verify.deal": (lambda s, p: verify.deal(s, p, pd.Series([39, 31, 31])).surplus, 1),
    "verify.judge": (lambda s, p: verify.judge({"stacks": s, "payouts": p}, ["1"], exact=True).checks[0].true, ICM[0]),
    "load": (lambda s, p: icmref.load("docs/examples/final-table.csv", payouts=p).payouts[0], 50),
}


@pytest.mark.parametrize(("function", "expected"), TABLE_FUNCTIONS.values(), ids=TABLE_FUNCTIONS)
def test_no_function_takes_labels_for_values(function, expected):
    found = function(FORMS["one column"]([2, 1, 1]), FORMS["one row"](PRIZES))
    assert float(found) == pytest.approx(float(expected))


@pytest.mark.parametrize("dtype", ["int64", "Int64", "float32", object, str])
def test_a_dataframe_is_a_batch_of_rows(dtype):
    batch = pd.DataFrame([[2, 1, 1], [1, 1, 0]], columns=[5, 6, 7], index=[1, 0]).astype(dtype)
    expected = np.array([ICM, [40, 40, 20]], float)
    assert engine.icm(batch, PRIZES) == pytest.approx(expected)
    assert engine.icm([batch.iloc[0], batch.iloc[1]], PRIZES) == pytest.approx(expected)
    assert engine.icm(batch.iloc[:1], PRIZES).shape == (1, 3)


def test_an_int_beside_a_float_keeps_every_digit():
    huge = 2**60 + 1
    assert reference.icm(pd.DataFrame({"a": [huge], "b": [1.0]}), [huge + 1]) == [huge, 1]


BLOCK = pd.DataFrame({3: [2, 1], 4: [70, 30]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ruin.compare(BLOCK, PRIZES), "stacks must be one list, and this DataFrame has 2 rows and 2 columns"),
        (lambda: engine.icm([2, 1], BLOCK), "the payouts must be one list"),
        (lambda: verify.icm([2, 1], PRIZES, BLOCK), "the claims must be one list"),
        (lambda: testing.assert_icm(engine.icm, BLOCK, PRIZES), "the stacks must be one list"),
        (lambda: engine.icm(pd.DataFrame({"name": ["Ada"], "chips": [2]}), PRIZES), "spot 1: stack 1 is not a number"),
        (lambda: engine.icm(pd.Series([2, np.nan]), PRIZES), "stack 2 is not a finite number"),
        (lambda: engine.icm(pd.DataFrame([[2, None]], dtype="Int64"), PRIZES), "spot 1: stack 2 is not a"),
        (lambda: reference.icm(pd.Series([2, None], dtype="Int64"), PRIZES), "stack 2 is not a number but empty"),
        (lambda: engine.icm(pd.Series([True, True]), PRIZES), "stack 1 is not a number but a bool"),
        (lambda: engine.icm(pd.DataFrame(), PRIZES), "there are no stacks"),
        (lambda: ruin.solve(pd.DataFrame()), "there are no stacks"),
        (lambda: verify.icm([2, 1], PRIZES, pd.Series([np.nan, np.nan])), "there are no claims"),
        (lambda: verify.icm([2, 1], PRIZES, [43.33, np.nan]), "claim 2 is not a finite number"),
        (lambda: verify.push_fold(SPOT, pd.Series([1, 2], ["AA", "AA"])), '"AA" appears 2 times in the claims'),
        (lambda: verify.push_fold(SPOT, pd.DataFrame({"hand": ["AA"], "push": [1]})), "the hands as their index"),
        (lambda: engine.nash(BLOCK), "expected an object with stacks, blinds"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("dtype", ["float64", "float32", "Float64", "string", object])
def test_a_missing_claim_is_skipped(dtype):
    claims = pd.Series([38.33, None, 30.83]).astype(dtype)
    verdict = verify.icm([2, 1, 1], PRIZES, claims)
    assert (verdict.agrees, [check.seat for check in verdict.checks]) == (True, [0, 2])


def test_na_is_skipped_in_a_plain_list_too():
    assert verify.icm([2, 1, 1], PRIZES, [pd.NA, "30.83"]).checks[0].seat == 1


def test_a_dataframe_of_claims_is_a_matrix_by_row():
    table = {"stacks": [2, 1, 1], "payouts": PRIZES}
    places = pd.DataFrame(PRINTED_PLACES, index=["Cy", "Bo", "Ada"], columns=[1, 2, 3])
    for part in (places, places.iloc[:1], places[[1]]):
        verdict = verify.judge(table, part, of="places")
        assert (verdict.agrees, verdict.coverage.judged) == (True, part.size)
    assert not verify.judge(table, places.T, of="places")
    # Heads-up, equity is linear in chips, so a player risks what they gain.
    factors = pd.DataFrame([[None, 1.0], [1.0, None]])
    assert verify.icm([2, 1], [70, 30], factors, of="bubble-factors").coverage.judged == 2


@pytest.mark.parametrize(
    "claims",
    [
        pd.Series({"AA": 1400.0, "KK": None, "72o": 1400.0}),
        pd.DataFrame({"value": [1400, 1400]}, index=["AA", "72o"]),
        pd.DataFrame({"push": [None, None], "fold": [1400, 1400]}, index=["AA", "72o"]),
        {"AA": pd.Series({"fold": 1400}), "72o": 1400},
    ],
)
def test_claims_by_hand_are_read_by_their_labels(claims):
    for verdict in (verify.push_fold(SPOT, claims, of="fold"), verify.judge(SPOT, claims, of="fold")):
        assert (verdict.agrees, [check.hand for check in verdict.checks]) == (True, ["AA", "72o"])


def test_a_series_is_by_hand_only_for_a_subject_with_ranges():
    claims = pd.Series(["38.33", "30.83"], index=["AJ", "KK"])
    assert verify.judge({"stacks": [2, 1, 1], "payouts": PRIZES}, claims)
    assert verify.judge(SPOT, pd.Series({"AA": 1})).checks[0].hand == "AA"


def test_a_strategy_may_be_a_series_or_a_dataframe_either_way_round():
    frequencies = pd.DataFrame({"SB": {"AA": 1, "KK": 0.5}, "BB vs SB": {"AA": 1}})
    texts = {"SB": "AA,KK:0.5", "BB vs SB": "AA"}
    expected = verify.strategy(HEADS_UP, texts).gains
    for claim in (frequencies, frequencies.T, dict(frequencies.items()), pd.Series(texts)):
        assert verify.strategy(HEADS_UP, claim).gains == expected


def test_a_spots_keys_may_hold_pandas_objects():
    lists = {"stacks": [9, 8], "blinds": [1, 2], "payouts": PRIZES, "other_stacks": [5], "bounties": [3, 4]}
    plain = lists | {"dead": ["2c", "2d"], "ranges": {"SB": "KhKd"}, "decision": "BB vs SB"}
    spot = {key: value if isinstance(value, str) else pd.Series(value) for key, value in plain.items()}
    expected = engine.push_fold(plain, ["AcAs"]).hands["AcAs"].push
    assert engine.push_fold(spot, pd.Series(["AcAs"])).hands["AcAs"].push == expected
    assert engine.push_fold(pd.Series(plain), pd.Index(["AcAs"])).hands["AcAs"].push == expected


def test_a_tables_keys_may_hold_pandas_objects():
    lists = {"stacks": [2, 1], "other_stacks": [1], "payouts": PRIZES, "players": ["Ada", "Bo"], "claimed": [38.33]}
    table = {key: pd.Series(value) for key, value in lists.items()}
    assert verify.judge(table | {"bounties": pd.Series([], dtype=float)})
    assert verify.judge(icmref.Table(pd.Series([2, 1, 1]), pd.Series(PRIZES)), ["38.33"])


def test_ranges_and_cards_may_be_series():
    hands = pd.Series(["AcAs", "KhKd"])
    # Two aces are left among 44 cards.
    assert engine.showdown(hands, board=pd.Series(["Ks", "7d", "2c", "9h"])).equities[0] == F(2, 44)


def test_a_dataframe_of_cases_has_one_in_each_row():
    cases = pd.DataFrame({"id": ["right", "wrong"], "stacks": [[3, 1]] * 2, "payouts": [[4]] * 2})
    cases["claimed"] = [[3, 1], [1, 3]]
    found = [(item.name, item.status) for item in verify.batch(cases)]
    assert found == [("right", "agrees"), ("wrong", "disagrees")]
    (item,) = verify.batch(pd.DataFrame({"path": ["docs/examples/final-table.csv"]}))
    assert item.status == "agrees"


def test_a_ruin_case_takes_a_matrix_or_a_column():
    game = {"stacks": [2, 1, 1]}
    requests = [
        {"input": game, "claim": pd.DataFrame([["1/2", "5/14", "1/7"], ["1/4", "9/28", "3/7"]])},
        {"input": game, "claim": pd.DataFrame({"first": ["1/2", "1/4", "1/4"]})},
        {"input": game | {"payouts": PRIZES}, "claim": pd.DataFrame({"equity": ["270/7", "215/7"]})},
    ]
    assert [item.status for item in verify.batch({"op": "ruin", **each} for each in requests)] == ["agrees"] * 3
