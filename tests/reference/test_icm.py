from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given

from icmref import InputError, reference
from icmref.reference import definition
from tests import strategies


# Worked by hand, or printed in Wikipedia's "Independent Chip Model".
@pytest.mark.parametrize(
    ("stacks", "payouts", "equities"),
    [
        ([50, 30, 20], [70, 30], [F(1265, 28), F(129, 4), F(158, 7)]),
        ([2, 1, 1], [50, 30, 20], [F(115, 3), F(185, 6), F(185, 6)]),
        ([3, 1, 0], [50, 30, 20], [45, 35, 20]),
        ([3, 1, 0, 0], [50, 30, 20], [45, 35, 10, 10]),
        ([3, 1], [50, 30, 20], [45, 35]),
        ([5, 3, 2], [100], [50, 30, 20]),
        ([3, 1], [30, 50], [35, 45]),
        ([7], [100, 50], [100]),
        ([3, 1], [0], [0, 0]),
        (["0.1", "0.2"], ["0.3"], [F(1, 10), F(2, 10)]),
        ([9] * 65, [50, 30, 20], [F(20, 13)] * 65),
        ([1] * 10_000, [1] * 1_500, [F(3, 20)] * 10_000),
    ],
)
def test_known_equities(stacks, payouts, equities):
    found = reference.icm(stacks, payouts)
    assert found == equities
    assert {type(value) for value in found} == {F}


def test_a_player_already_paid_gets_nothing():
    assert reference.icm([3, 0, 1], [50, 30, 20], zero_stacks="paid") == [45, 0, 35]


@given(strategies.stacks(largest=6), strategies.payouts(falling=False))
def test_subsets_equal_the_sum_over_all_orders(stacks, payouts):
    places = definition.finish_probabilities([F(stack) for stack in stacks])
    assert reference.finish_probabilities(stacks) == places
    assert reference.icm(stacks, payouts) == [sum(map(F.__mul__, row, payouts)) for row in places]


def test_twelve_players_all_paid_conserve_the_pool_exactly():
    stacks = [7919 * seat**3 + 104_729 for seat in range(12)]
    assert sum(reference.icm(stacks, range(12, 0, -1))) == 78


@pytest.mark.slow
def test_twelve_players_are_admitted_with_stacks_of_1e18():
    assert sum(reference.icm([10**18 - 7**seat for seat in range(10, 22)], range(12, 0, -1))) == 78


def test_many_players_are_admitted_where_few_are_paid():
    stacks = list(range(1, 101))
    second = sum(F(other, 5050) * F(1, 5050 - other) for other in stacks[1:])
    assert reference.icm(stacks, [2, 1])[0] == 2 * F(1, 5050) + second


@pytest.mark.parametrize("players", [20, 1_000, 200_000])
@pytest.mark.parametrize("method", [reference.icm, reference.icm_digits])
def test_a_field_too_large_is_refused(method, players):
    with pytest.raises(InputError, match="too large"):
        method(range(1, players + 1), range(players, 0, -1))


@given(strategies.stacks(), strategies.payouts(falling=False))
def test_many_digits_stay_within_their_bound(stacks, payouts):
    answer = reference.icm_digits(stacks, payouts, 40)
    assert answer.accuracy == "bounded"
    for value, exact in zip(answer.values, reference.icm(stacks, payouts), strict=True):
        assert abs(F(value) - exact) <= min(exact * F(answer.relative_error), F(answer.error))


def test_many_digits_handle_a_thousand_players():
    # One giant among equals misses the first k places with chance Π (n - j) / (n - j + giant).
    missed = F(1)
    for place in range(150):
        missed *= F(999 - place, 999 - place + 40)
    giant = reference.icm_digits([40] + [1] * 999, [1] * 150, 50).values[0]
    assert abs(F(giant) - (1 - missed)) < F(1, 10**49)


def test_bubble_factors_worked_by_hand():
    # The 30 is worth 129/4 now, nothing after losing to the 50, and 51 after beating it.
    factors = reference.bubble_factors([50, 30, 20, 0], [70, 30])
    assert factors[1][0] == F(129, 4) / (51 - F(129, 4))
    assert factors[1][1] is factors[1][3] is factors[3][0] is None
    assert reference.bubble_factors([5, 3, 2], [100])[0] == [None, 1, 1]
    assert reference.bubble_factors([5, 3], [50, 50]) == [[None, None]] * 2


def test_bubble_factors_with_a_progressive_bounty_worked_by_hand():
    # The pool of 160 goes by chips, so the 50 is worth 80 now and 48 after losing to the 20. A win takes 30 of that
    # bounty in cash, and 70% of the other 130.
    factors = reference.bubble_factors([50, 30, 20], [100], bounties=[10, 10, 40], progressive="1/4")
    assert factors[0][2] == F(80 - 48, 30 + 91 - 80)
    assert factors[2][0] == 1


def test_a_player_who_busts_now_finishes_above_an_earlier_bust():
    assert reference.bubble_factors([3, 1, 0], [50, 30, 20])[1][0] == 1


def symbols(letter, count):
    return sympy.symbols(f"{letter}1:{count + 1}", positive=True)


def is_zero(expression, variables):
    """Proved in the field of rational functions."""
    return sympy.QQ.frac_field(*variables).from_sympy(expression) == 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_pool_is_conserved_for_symbolic_stacks(players):
    stacks, prizes = symbols("s", players), symbols("p", players)
    total = sum(reference.icm_symbolic(stacks, prizes))
    for prize in prizes:
        assert is_zero(total.coeff(prize) - 1, stacks)
    assert total.subs(dict.fromkeys(prizes, 0)) == 0


@pytest.mark.parametrize("players", [2, 3, 4])
def test_scale_does_not_matter_for_symbolic_stacks(players):
    stacks, prizes, scale = symbols("s", players), symbols("p", players), sympy.Symbol("k", positive=True)
    scaled = reference.icm_symbolic([scale * stack for stack in stacks], prizes)
    change = scaled[0] - reference.icm_symbolic(stacks, prizes)[0]
    assert is_zero(change, (*stacks, *prizes, scale))


def test_heads_up_equity_is_linear_in_the_stack():
    stack, total, first, second = sympy.symbols("s T p q", positive=True)
    equity = reference.icm_symbolic([stack, total - stack], [first, second])[0]
    assert sympy.simplify(equity - (second + (first - second) * stack / total)) == 0


def test_formulas_give_the_known_values():
    formulas = reference.icm_symbolic(["a", "b", "b", 0], [50, 30, "p", 6])
    values = {sympy.Symbol(name, positive=True): value for name, value in {"a": 2, "b": 1, "p": 20}.items()}
    assert [formula.subs(values) for formula in formulas] == [F(115, 3), F(185, 6), F(185, 6), 6]


def test_text_is_a_name_or_a_number_and_never_code():
    with pytest.raises(InputError, match="stack 1 is not a number"):
        reference.icm_symbolic(["print(1)", "b"], [1])


def test_many_digits_keep_their_zeros_and_state_a_tight_bound():
    answer = reference.icm_digits([3, 1], [4])
    assert (str(answer.values[0]), answer.relative_error, answer.error) == (
        "3." + "0" * 29,
        1e-29,
        pytest.approx(3e-29, rel=1e-9, abs=0),
    )
    assert [str(value) for value in reference.icm_digits([2, 1], [1], 1).values] == ["0.7", "0.3"]
    assert len(reference.icm_digits([2, 1], [1], 250).values[0].as_tuple().digits) == 250
    with pytest.raises(InputError, match="from 1 to 250"):
        reference.icm_digits([2, 1], [1], 251)


def test_formulas_take_six_players_and_share_the_last_prizes():
    assert reference.icm_symbolic([1, 1, 1, 1, 0, 0], [9, 9, 9, 9, 4, 2]) == [9, 9, 9, 9, 3, 3]
    assert reference.malmuth_weitzman([1, 0, 0], [9, 4, 2]) == [9, 3, 3]
    with pytest.raises(InputError, match="no player has any chips"):
        reference.icm_symbolic([0, 0], [1])


def test_malmuth_weitzman_takes_its_largest_field():
    assert reference.malmuth_weitzman([5] * 11, [11]) == [1] * 11


@pytest.mark.parametrize(
    "call",
    [
        lambda: reference.icm([10**29 + 7**seat for seat in range(13)], range(13, 0, -1)),
        lambda: reference.icm([F(1, 10**25 + seat) for seat in range(2000)], [1]),
        lambda: reference.bubble_factors(range(1000, 1400), [2, 1]),
    ],
    ids=["long stacks", "long denominators", "many tables"],
)
def test_work_that_is_large_in_another_way_is_refused(call):
    with pytest.raises(InputError, match="too large"):
        call()
