"""The limit of small bets: `conformal` and `fem`."""

from fractions import Fraction as F
from itertools import permutations

import mpmath
import numpy as np
import pytest
import skfem
from hypothesis import example, given, settings
from hypothesis import strategies as st
from skfem.models.poisson import laplace

from fem import conformal, elements, lattice, markov, mesh
from fem.elements import Resolution
from fem.laplace import Space
from fem.outcome import places_of
from tests import strategies

three_stacks = st.lists(strategies.chips.map(F), min_size=3, max_size=3)
fewer = settings(max_examples=max(1, settings().max_examples // 10))


def worst(found, true):
    return np.abs(np.array(found) - np.array(true)).max()


@given(three_stacks, st.sampled_from([5, 30, 120]))
def test_three_closed_forms_sum_to_one_and_hold_their_bounds(stacks, digits):
    found, finer = conformal.solve(stacks, digits), conformal.solve(stacks, digits + 40)
    assert abs(sum(row[2] for row in found.places) - 1) <= 3 * found.error
    assert worst(found.places, finer.places) <= found.error <= np.min(finer.places) / 10**digits


def test_the_closed_form_inverts_the_schwarz_christoffel_integral():
    # The point i of the half-plane sees [-1, 1] at a right angle, and lies ∫ from i to i∞ along the triangle's axis.
    with mpmath.workdps(40):
        part = mpmath.betainc(mpmath.mpf(1) / 6, 0.5, 0, 0.5, regularized=True)
        others = F(mpmath.nstr(part, 40))
    assert abs(conformal.solve([1 - others, others / 2, others / 2], 35).places[0][2] - F(1, 2)) < F(1, 10**35)


@given(three_stacks)
def test_the_triangles_estimate_covers_its_error_everywhere(stacks):
    found = elements.solve(stacks)
    assert worst(found.places, conformal.solve(stacks, 16).places) <= found.error < 1e-7


@fewer
@given(st.lists(st.integers(1, 100_000).map(F), min_size=3, max_size=3))
def test_orders_by_quadrature_agree_with_elements_and_with_more_digits(stacks):
    found, by_elements = conformal.solve(stacks, 8, orders=True), elements.solve(stacks)
    assert worst(list(found.orders.values()), list(by_elements.orders.values())) <= by_elements.error
    finer = conformal.solve(stacks, 16, orders=True)
    assert worst(list(found.orders.values()), list(finer.orders.values())) <= found.error


def stiffness(space):
    return np.array([space.stiffness_times(unit) for unit in np.eye(len(space.points))])


def test_linear_elements_give_the_walks_six_neighbour_stencil():
    space = Space(mesh.simplex(3, 7), 1)
    matrix, inside = stiffness(space), space.stacks.all(axis=1)
    distance = np.abs(space.stacks[:, None] - space.stacks).sum(axis=2)
    stencil = 6 * (distance == 0) - (distance == 2)
    np.testing.assert_allclose(6 * matrix[inside] / matrix[inside].max(), stencil[inside], atol=1e-12)


def test_assembly_on_a_graded_tetrahedron_matches_scikit_fem():
    space = Space(mesh.simplex(4, 4, 1.3, 1.5), 1)
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    peer = skfem.MeshTet((space.points @ corners).T.copy(), space.nodes.T.copy())
    theirs, ours = laplace.assemble(skfem.Basis(peer, skfem.ElementTetP1())).toarray(), stiffness(space)
    np.testing.assert_allclose(ours / ours.max(), theirs / theirs.max(), atol=1e-12)


@pytest.mark.parametrize("resolution", [each for pair in elements.RESOLUTIONS.values() for each in pair])
def test_the_cells_fill_the_simplex_without_overlap(resolution):
    assert np.abs(np.linalg.det(resolution.mesh().points)).sum() == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_elements_converge_at_one_order_above_their_degree(degree):
    points = np.random.default_rng(0).dirichlet([1, 1, 1], 2000)
    true, divisions = elements.in_order(elements.RESOLUTIONS[3].fine)(points), np.array([6, 12, 24])
    errors = [np.std(elements.in_order(Resolution(3, count, degree))(points) - true) for count in divisions.tolist()]
    assert np.polyfit(np.log(divisions), np.log(errors), 1)[0] == pytest.approx(-degree - 1, abs=0.2)


@pytest.mark.parametrize("stacks", [(1, 2, 3, 4), (1, 1, 1, 7), (1, 1, 4, 4)])
def test_the_four_player_walk_converges_at_second_order_to_the_tetrahedron(stacks):
    scales = np.array([4, 6, 8, 12, 16])
    walks = np.array([markov.solve([k * stack for stack in stacks], 8).places for k in scales.tolist()], float)
    found = elements.solve([F(stack) for stack in stacks])
    errors = np.abs(walks - np.array(found.places, float)).max(axis=(1, 2))
    assert np.polyfit(np.log(scales), np.log(errors), 1)[0] == pytest.approx(-2, abs=0.35)
    # Richardson's extrapolation, with the edges' exponent π / arccos(1/3) among the terms.
    terms = scales[:, None] ** -np.array([0, 2, np.pi / np.arccos(1 / 3), 3, 4])
    limit = np.linalg.solve(terms, walks.reshape(len(scales), -1))[0].reshape(4, 4)
    assert worst(found.places, limit) <= found.error < 1e-5


@given(st.lists(strategies.chips.map(F), min_size=4, max_size=4))
@example([F(9), F(9), F(9), F(98)])
def test_the_tetrahedrons_estimate_covers_the_identities_everywhere(stacks):
    found = elements.solve(stacks)
    assert worst([row[0] for row in found.places], [stack / sum(stacks) for stack in stacks]) <= found.error
    assert found.error < (1e-5 if 20 * min(stacks) >= sum(stacks) else 1e-2)
    assert found.places == [found.places[stacks.index(stack)] for stack in stacks]  # Equal stacks, equal chances.


@given(st.lists(st.integers(1, 1000).map(F), min_size=3, max_size=3))
def test_a_vanishing_fourth_stack_leaves_the_closed_form(stacks):
    found = elements.solve([*stacks, F(1, 10**12)])
    assert worst([row[:3] for row in found.places[:3]], conformal.solve(stacks, 16).places) <= found.error


@pytest.mark.slow
def test_the_tetrahedrons_estimate_covers_its_distance_from_a_much_finer_mesh():
    random, finer = np.random.default_rng(0), elements.in_order(Resolution(4, 15, 8, 1.3, 2.0))
    rest = 10 ** random.uniform(-2.2, -0.8, (300, 1))
    corner = np.c_[rest * random.dirichlet([0.6] * 3, 300), 1 - rest]
    orders = list(permutations(range(4)))
    for point in [*(0.05 + 0.8 * random.dirichlet([0.2] * 4, 400)), *random.dirichlet([0.4] * 4, 400), *corner]:
        if point.max() < 0.994:
            found = elements.solve([F(share) for share in point])
            true = places_of(dict(zip(orders, map(F, finer(point[orders])), strict=True)))
            assert worst(found.places, true) <= found.error / 2
            assert found.error < 1e-5 or point.min() < 0.05


def test_states_are_listed_in_order_of_rank():
    assert lattice.rank(lattice.totals(4, 9)).tolist() == list(range(lattice.size(4, 9)))
