"""How kernels are compiled.

numba's cache does not notice an edit to a kernel in another file, so kernels that call each other share a file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(*liberties: str) -> Callable[[Function], Function]:
    """Compile on first use. `liberties` are LLVM fast-math flags: "contract" fuses, "reassoc" reorders sums."""
    options: dict[str, Any] = {"fastmath": set(liberties) or False, "error_model": "numpy", "nogil": True}

    def compiled(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # No folder is writable, so every process compiles afresh.
            return cast(Function, numba.njit(**options)(function))

    return compiled
