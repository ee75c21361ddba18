"""The short cuts for each kind of list change no value and no error. The model's exact parser is the authority."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from icmref import InputError, UnsupportedError, engine, reference
from icmref.model.numbers import amounts

STACKS = [50, 30, 20, 7]
PAYOUTS = [60, 25, 10, 5]
DTYPES = ["int8", "uint8", "int32", "uint64", "int64", ">i4", "float16", "float32", "float64", "longdouble", "O", "U"]
KINDS = {
    "tuple": tuple,
    "text": lambda values: [f"{value}.0" for value in values],
    "Decimals": lambda values: [Decimal(value) for value in values],
    "Fractions": lambda values: [Fraction(value) for value in values],
    "strided": lambda values: np.repeat(values, 2)[::2],
    "scalars": lambda values: list(np.array(values)),
    "narrow scalars": lambda values: list(np.array(values, np.float32)),
    "Series": pd.Series,
    "nullable Series": lambda values: pd.Series(values, dtype="Int64"),
    **{dtype: lambda values, dtype=dtype: np.array(values).astype(dtype) for dtype in DTYPES},
}


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("zero_stacks", ["busted", "paid"])
@pytest.mark.parametrize("stacks", [STACKS, [0, 30, 0, 7]])
def test_every_kind_of_list_gives_the_same_bits(kind, zero_stacks, stacks):
    found = engine.icm(kind(stacks), kind(PAYOUTS), zero_stacks=zero_stacks).tolist()
    assert found == pytest.approx(reference.icm(stacks, PAYOUTS, zero_stacks=zero_stacks), rel=1e-14)
    assert found == engine.icm(stacks, kind(PAYOUTS), zero_stacks=zero_stacks).tolist()
    assert found == engine.icm_answer(kind(stacks), PAYOUTS, zero_stacks=zero_stacks).values.tolist()
    assert [found] * 2 == engine.icm([kind(stacks)] * 2, PAYOUTS, zero_stacks=zero_stacks).tolist()


@pytest.mark.parametrize(
    "prize",
    [
        "0.1",
        "9007199254740993.00000000000000000001",
        "2x7",
        Decimal("0.30000000000000001665"),
        Fraction(10**29 + 1, 3**60),
        np.float32(0.1),
        np.uint64(2**64 - 1025),
        np.float64(1e30),
    ],
    ids=repr,
)
def test_a_lone_player_takes_the_nearest_double_to_the_prize(prize):
    assert engine.icm([1], [prize]).tolist() == [float(amounts([prize], "payout")[0])]


@pytest.mark.parametrize(
    "values",
    [
        [np.int64(1), True],
        [np.int64(1), np.True_],
        [np.int64(1), np.complex128(1)],
        [np.int64(1), np.int64(-1)],
        [np.int64(1), np.float64("nan")],
        [np.int64(1), 10**30 + 1],
        [np.int64(1), 10**400],
        [np.int64(1), np.float32(1e-40)],
        ["1", "1_0"],
        ["1", "٣"],
        ["1", "nan"],
        ["1", "0." + "0" * 30 + "1"],
        [Decimal(1), Decimal("1e-400")],
        [Fraction(1), Fraction(1, 10**400)],
        [Fraction(1), Fraction(-1, 2)],
        [Fraction(1, 10**29 + step) for step in range(500)],
        np.array([1, True], object),
        np.array([True, True]),
        pd.Series([1, None], dtype=object),
    ],
    ids=lambda values: repr(list(values)[1])[:30],
)
def test_a_bad_amount_is_refused_as_the_exact_parser_refuses_it(values):
    calls = {
        "stack": lambda: engine.icm(values, [1]),
        "payout": lambda: engine.icm([2, 1], values),
        "spot 2: stack": lambda: engine.icm([[1] * len(values), values], [1]),
    }
    for noun, call in calls.items():
        with pytest.raises((InputError, UnsupportedError)) as exact:
            amounts(values, noun)
        with pytest.raises(exact.type) as found:
            call()
        assert str(found.value) == str(exact.value)


@pytest.mark.parametrize(
    ("stacks", "message"),
    [
        (np.zeros(3), "no player has any chips"),
        (np.array([]), "there are no stacks"),
        (np.array([1, np.inf]), "stack 2 is not a finite number"),
        (np.ma.array([1, 2], mask=[False, True]), "masked values"),
        ([np.ones(2), np.ones(3)], "spot 2 has 3 stacks"),
        ([np.ones(2), np.zeros(2)], "spot 2: no player has any chips"),
    ],
)
def test_bad_arrays_are_refused(stacks, message):
    with pytest.raises(InputError, match=message):
        engine.icm(stacks, np.ones(1))
