"""The reference takes what its refusals say that it takes. The work itself is left out, since it takes minutes."""

from random import Random

import pytest

from icmref import Table, reference
from icmref.budgeted.tables import bubble_factors_of
from icmref.support import progress
from icmref.support.errors import UnsupportedError


@pytest.fixture(autouse=True)
def no_work(monkeypatch):
    for name in ("equities", "finish_probabilities", "bubble_factors"):
        monkeypatch.setattr(f"icmref.reference.equities.{name}", lambda *_: "taken")
    monkeypatch.setattr("icmref.reference.precise.equities", lambda *_: "taken")
    monkeypatch.setattr("icmref.reference.weitzman.equities", lambda *_: "taken")


def all_paid(players):
    """The largest stacks that the refusals promise, and a prize for each."""
    random = Random(players)
    return [10**18 - random.randrange(10**16) for _ in range(players)], range(players, 0, -1)


@pytest.mark.parametrize(
    ("function", "most"),
    [
        (reference.icm, 12),
        (reference.bubble_factors, 12),
        (reference.malmuth_weitzman, 11),
        (lambda stacks, _: reference.finish_probabilities(stacks), 12),
        (lambda stacks, payouts: bubble_factors_of(Table.parse(stacks, payouts)), 8),
    ],
)
def test_the_stated_count_of_players_is_taken_and_one_more_is_not(function, most):
    assert function(*all_paid(most)) == "taken"
    with pytest.raises(UnsupportedError, match=f"takes? (at most )?{most} players"):
        function(*all_paid(most + 1))


def test_the_many_digit_reference_takes_its_stated_fields():
    assert reference.icm_digits([1, 2] * 500, [1] * 1000) == "taken"
    assert reference.icm_digits([1, 2, 3] * 333 + [1], [1] * 150) == "taken"


def test_bubble_factors_say_when_they_will_take_minutes():
    remarks = []
    with progress.heard_by(progress.Listener(remark=remarks.append)):
        reference.bubble_factors(*all_paid(12))
    (remark,) = remarks
    assert remark.endswith("minutes.")


def test_bubble_factors_of_a_large_field_are_refused_however_easy_each_table_is():
    with pytest.raises(UnsupportedError, match="too large"):
        reference.bubble_factors([1] * 1000, [1])
