"""When a mean error counts as a finding."""

import pytest

from icmref.model.scores import Mean


# Student's t for 10 degrees of freedom at 95% is 2.228.
@pytest.mark.parametrize(("value", "error", "differs"), [(2.3, 0, True), (2.2, 0, False), (-2.3, 0.1, False)])
def test_a_models_own_error_widens_the_interval(value, error, differs):
    assert Mean(value, standard_error=1, error=error, tables=11, players=33).differs_from_zero == differs
