"""ICM in doubles. docs/icm-methods.md derives the methods.

`equity`, `places` and `bubble` answer the three questions. A small field goes to `numpy_subsets` or `compiled_subsets`.
A larger one goes to `clock_integral`, which puts together `quadrature`, `integrands` and `crowd`.
"""
