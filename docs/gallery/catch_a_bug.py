"""A failing test. The bug is deliberate: `my_icm` stops after the third prize."""

from pokerkit import calculate_icm

from icmref.conformance import testing


def my_icm(stacks, payouts):
    return calculate_icm(payouts[:3], stacks)


try:
    testing.assert_icm(my_icm, [4000, 3000, 2000, 1000], [40, 30, 20, 10])
except AssertionError as failure:
    print(failure)
