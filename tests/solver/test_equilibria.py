"""The solver, held to the audit, to the reference and to published figures."""

import tomllib
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icmref import InputError, Interrupted, engine, reference, verify
from icmref.budgeted.cards import HEADS_UP_TABLE
from icmref.engine.showdowns import tables
from icmref.engine.solver import pivoting
from icmref.model.cards import CLASSES
from icmref.model.spot_keys import parse_spot
from icmref.support import progress
from icmref.support.atomic import write_atomically
from tests import strategies

TEN_BLINDS = {"stacks": [10, 10], "blinds": [0.5, 1]}
MIN_RAISE = {"stacks": [18, 18], "blinds": [0.5, 1], "raises": [2]}
THREE = {"stacks": [2000, 1500, 1000], "blinds": [50, 100], "payouts": [65, 35]}


def playable(seats):
    def whole(keys):
        return len(parse_spot(keys).forced) <= keys["max_all_in"]

    def variant(keys, most, full):
        return keys | {"max_all_in": most} | ({"card_removal": "full"} if full and len(keys["stacks"]) <= 3 else {})

    return st.builds(variant, strategies.tables(seats), st.sampled_from([3, 3, 2]), st.booleans()).filter(whole)


def test_heads_up_at_ten_blinds():
    # The value is that of the linear program, which tests/benchmarks/nash.py solves with HiGHS.
    found = engine.nash(TEN_BLINDS)
    assert found.equities[0] - 10 == pytest.approx(-0.0453708, abs=5e-8)
    assert (found.converged, found.tolerance, found.exploitability < 1e-12) == (True, pytest.approx(1e-9), True)
    assert found.reach == pytest.approx({"SB": 1, "BB vs SB": 0.583}, abs=5e-4)
    assert engine.nash(TEN_BLINDS) == found


def test_the_calling_ranges_of_the_icmizer_article_are_the_equilibrium():
    keys = tomllib.loads(Path("docs/examples/button-aces.toml").read_text())
    found = engine.nash(keys)
    assert (found.ranges["SB vs BTN"], found.ranges["BB vs BTN SB"]) == (keys["ranges"]["SB vs BTN"], "AA")
    assert [part for part in found.ranges["BB vs BTN"].split(",") if ":" not in part] == ["66+", "A8s+", "A9o+"]


@given(playable((2, 5)))
@settings(max_examples=settings.default.max_examples // 2)
def test_the_audit_confirms_every_equilibrium(keys):
    found, spot = engine.nash(keys), parse_spot(keys)
    pool, seats = float(spot.pool if spot.payouts else sum(spot.stacks)), len(spot.stacks)
    assert found.converged
    assert spot.other_stacks or sum(found.equities) == pytest.approx(pool, rel=1e-13)
    if found.strategy:
        audit = verify.strategy(keys, found.strategy)
        assert audit.exploitability <= {2: 1e-9 * 9, 3: 1e-6 * pool}.get(seats, 1e-5 * pool)
        assert audit.equities == pytest.approx(found.equities, abs=found.error, rel=0)


@given(playable((2, 5)), st.integers(1, 20))
def test_the_solver_and_the_audit_measure_a_rough_strategy_alike(keys, steps):
    found = engine.nash(keys, steps=steps)
    if found.strategy:
        audit = verify.strategy(keys, found.strategy, tolerance=10**9)
        assert audit.gains == pytest.approx(found.gains, abs=found.error, rel=0)
        assert audit.equities == pytest.approx(found.equities, abs=found.error, rel=0)


@pytest.mark.parametrize("seats", [6, 10])
def test_a_full_table(seats):
    keys = THREE | {"stacks": [600 + 170 * (3 * seat % 11) for seat in range(seats)], "ante": 10}
    found = engine.nash(keys)
    assert len(found.strategy) == seats - 1 + seats * (seats - 1) * (seats + 1) // 6
    assert verify.strategy(keys, found.strategy).exploitability < 1e-5 * 100


@pytest.mark.slow
@given(playable((6, 10)))
def test_large_tables_reach_their_tolerance(keys):
    assert engine.nash(keys).converged


def test_a_gain_is_what_the_best_response_really_wins():
    played = {"open": "22+,Ax,KQ", "call": "88+,AJ+", "overcall": "QQ+"}
    keys = THREE | {"card_removal": "full", "ranges": played}
    best = engine.nash(keys | {"locks": dict.fromkeys(("BTN", "SB"), played["open"]) | {"SB vs BTN": "88+,AJ+"}})
    audit = verify.strategy(keys)
    assert best.equities[2] - audit.equities[2] == pytest.approx(audit.gains[2], abs=1e-10)
    assert audit.gains[2] > 0.001


def test_a_lock_is_held_and_the_others_answer_it():
    keys = TEN_BLINDS | {"locks": {"BB vs SB": "TT+,AK:0.25"}}
    found = engine.nash(keys)
    assert (found.ranges, found.gains[1]) == ({"SB": "random", "BB vs SB": "TT+,AKs:0.25,AKo:0.25"}, 0)
    assert verify.strategy(keys, {"SB": "random"}).agrees


def test_a_line_that_is_locked_out_is_never_met():
    found = engine.nash(THREE | {"locks": {"BTN": "none"}})
    assert [name for name, chance in found.reach.items() if not chance] == ["SB vs BTN", "BB vs BTN", "BB vs BTN SB"]
    assert found.converged
    assert verify.strategy(THREE | {"locks": {"BTN": "none"}}, found.strategy)


def test_a_hand_without_decisions_still_has_equities():
    found = engine.nash({"stacks": [1, 5], "blinds": [1, 2]})
    assert (found.strategy, found.equities) == ({}, pytest.approx([1, 5]))


def test_equal_prizes_leave_nothing_to_solve():
    assert engine.nash(THREE | {"payouts": [7, 7, 7]}).converged


def test_the_chart_has_the_known_gaps():
    # The ends are those of the usual published chart, recalled and not checked against a copy.
    chart = engine.nash_chart(top=14)
    ends = {
        hand: (runs[0][1], runs[1][0], runs[-1][1]) for hand in ("63s", "53s", "43s") for runs in [chart.push[hand]]
    }
    assert ends == {"63s": (2.3, 5.1, 7.1), "53s": (2.4, 3.8, 12.9), "43s": (2.2, 4.9, 10.0)}
    assert (chart.call["AA"], chart.exploitability < 1e-9) == ([(1.1, 14.0)], True)


@given(st.integers(1, 8), st.integers(0, 10**6))
def test_pivoting_solves_any_linear_game(hands, seed):
    random = np.random.default_rng(seed)
    slopes, start, here = random.normal(size=(hands, hands)), random.random(hands), random.normal(size=hands)
    found = pivoting.equilibrium(start, here, slopes.__getitem__, 1000)
    advantage = here + (found - start) @ slopes
    assert np.maximum(advantage * (1 - found), -advantage * found).max() < 1e-9


def interrupt_at(call, task):
    calls = iter(range(call, -1, -1))

    def hear(text, done):
        if text.startswith(task) and next(calls, None) == 0:
            raise KeyboardInterrupt

    return progress.heard_by(progress.Listener(advance=hear))


@pytest.mark.parametrize(("model", "task", "solved"), [("icm", "Solving", "icm"), ("fgs", "Playing", "icm")])
def test_an_interrupt_keeps_the_best_strategy_and_its_true_exploitability(model, task, solved):
    keys = THREE | {"ante": 7}
    with interrupt_at(5 if model == "fgs" else 30, task), pytest.raises(Interrupted) as stop:
        engine.nash(keys | {"model": model})
    best = stop.value.best
    assert (stop.value.model, best.converged) == (solved, model == "fgs")
    assert verify.strategy(keys, best.strategy).gains == pytest.approx(best.gains, abs=best.error)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"locks": {"CO": "AA"}}, 'unknown decision "CO"'),
        ({"locks": {"BB": "AA"}}, 'no decision "BB": that seat has nothing to call'),
        ({"locks": {"BB vs BTN SB": "AA"}, "max_all_in": 2}, "at most 2 players are all in"),
        ({"locks": {"overcall": "AA"}, "max_all_in": 2}, 'no decision "overcall"'),
        ({"locks": {"SB": "AA"}, "stacks": [900, 40, 900]}, "posting has put that seat all in"),
        ({"locks": {"SB": "AsKs"}}, "tells suits apart"),
        ({"locks": {"BB vs CO BTN SB": "AA"}, "stacks": [900] * 4}, "at most 3 players are all in"),
        ({"dead": "As"}, "no dead cards"),
        ({"stacks": [9000] * 7, "raises": [2], "calls": True}, "set max_all_in to 3"),
        ({"depth": 1}, "a depth goes with the model fgs"),
        ({"model": "fgs", "depth": -1}, "the depth must be a whole number from 0 to 20"),
        ({"model": "fgs", "depth": 9, "every_hand": True}, "more than an hour"),
        ({"model": "fgs", "depth": 20, "stacks": list(range(900, 1800, 100))}, "lower the depth"),
        ({"model": "ruin", "other_stacks": [1, 2] * 4}, "at most 10 players"),
        ({"model": "weitzman", "payouts": []}, "needs payouts"),
        ({"model": "harville"}, "unknown model"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        engine.nash(THREE | changes)


class TestTheCertificate:
    @pytest.fixture(autouse=True)
    def stored_table(self):
        """The reference takes a minute to build its table, so it finds the engine's bytes in the cache instead.

        It accepts them only if they have the digest of its own table. A slow test builds that afresh.
        """
        if not HEADS_UP_TABLE.at_hand():
            write_atomically(HEADS_UP_TABLE.path, tables.HEADS_UP.counts().astype("<u4").tobytes())

    def test_the_solution_at_ten_blinds_is_certified(self):
        certificate = reference.exploitability(TEN_BLINDS, engine.nash(TEN_BLINDS).strategy)
        assert 0 <= certificate.exploitability < F(1, 10**12)
        assert (sum(certificate.equities), round(certificate.equities[0] - 10, 7)) == (20, F("-0.0453708"))

    def test_a_case_by_hand(self):
        # Nobody calls, so each fold gives up 1.5 blinds; against aces alone, only aces gain by calling: the blind back.
        certificate = reference.exploitability(TEN_BLINDS, {"SB": "AA", "BB vs SB": "none"})
        assert certificate.gains == [F(3, 2) * F(1320, 1326), F(6, 1326) * F(1, 1225)]

    @pytest.mark.slow
    @given(playable((2, 2)), st.integers(0, 10**6), st.booleans())
    @settings(max_examples=settings.default.max_examples // 5)
    def test_the_audit_is_within_its_bound_of_it(self, keys, seed, locked):
        random, names = np.random.default_rng(seed), engine.nash(keys, steps=1).strategy
        played = {
            name: dict(zip(CLASSES, random.uniform(-1, 2, 169).clip(0, 1), strict=True))
            for name in list(names)[locked:]
        }
        keys |= {"locks": dict.fromkeys(list(names)[:locked], "22+,Ax:0.5")}
        if played:
            audit, true = verify.strategy(keys, played, tolerance=10**9), reference.exploitability(keys, played)
            assert (*audit.gains, *audit.equities) == pytest.approx(
                [*true.gains, *true.equities], abs=audit.error, rel=0
            )

    def test_a_seat_that_is_all_in_or_locked_gains_nothing(self):
        # The big blind is in from posting, so the small blind folds a half or flips for one.
        folding = reference.exploitability({"stacks": [10, 1], "blinds": [0.5, 1]}, {"SB": "none"})
        flipping = reference.exploitability({"stacks": [10, 1], "blinds": [0.5, 1]}, {"SB": "random"})
        assert (folding.equities, folding.gains, flipping.equities) == ([9.5, 1.5], [0.5, 0], [10, 1])
        locked = reference.exploitability(TEN_BLINDS | {"locks": {"SB": "AA"}}, {"BB vs SB": "none"})
        assert (locked.gains[0], locked.equities[0]) == (0, 10 + F(6, 1326) - F(1320, 1326) / 2)

    def test_the_command_prints_the_fraction(self, cli):
        run = cli('verify --stacks 10,10 --blinds 0.5,1 --range SB=AA --range "BB vs SB=none" --exact')
        assert (run.status, "exploitability = 330/221" in run.out, "are exact" in run.out) == (1, True, True)

    def test_an_exact_audit_has_no_error(self):
        assert verify.strategy(TEN_BLINDS, {"SB": "random", "BB vs SB": "none"}, tolerance=9, exact=True).error == 0

    def test_four_seats_are_refused(self):
        with pytest.raises(InputError, match="for 2 or 3 seats, not 4"):
            reference.exploitability(THREE | {"stacks": [1000] * 4}, {"other": "AA"})

    def test_the_solution_with_a_min_raise_is_certified(self):
        certificate = reference.exploitability(MIN_RAISE, engine.nash(MIN_RAISE).actions)
        assert 0 <= certificate.exploitability < F(1, 10**9)
        assert (sum(certificate.equities), round(certificate.equities[0] - 18, 7)) == (36, F("0.0903693"))

    def test_the_solution_with_limps_too_is_certified(self):
        spot = MIN_RAISE | {"calls": True}
        found = engine.nash(spot)
        certificate = reference.exploitability(spot, found.actions)
        assert 0 <= certificate.exploitability < F(1, 10**9)
        assert certificate.equities == pytest.approx(found.equities, abs=1e-9, rel=0)

    def test_an_exact_audit_takes_a_tree(self):
        # The big blind always folds, so each fold of the small blind gives up 1.5 blinds, as in push/fold.
        audit = verify.strategy(MIN_RAISE, {"SB": {"2": "AA"}, "other": "none"}, exact=True)
        assert (audit.gains[0], audit.accuracy, audit.agrees) == (F(3, 2) * F(1320, 1326), "exact", False)

    def test_the_audit_of_a_tree_with_prizes_and_a_lock_is_within_its_bound_of_it(self):
        spot = THREE | {"stacks": [1500, 1100], "other_stacks": [400], "ante": 10, "raises": [2, 2.5], "calls": True}
        spot |= {"locks": {"BB vs SB:200": {"call": "22+,Kx", "push": "A2s+:0.5"}}}
        played = engine.nash(spot, steps=3).actions
        audit, true = verify.strategy(spot, played, tolerance=10**9), reference.exploitability(spot, played)
        assert min(true.gains) > 1e-3
        assert (*audit.gains, *audit.equities) == pytest.approx([*true.gains, *true.equities], abs=audit.error, rel=0)

    @pytest.mark.slow
    def test_a_fresh_table_is_the_engines(self):
        assert (HEADS_UP_TABLE.make() == tables.HEADS_UP.counts()).all()
