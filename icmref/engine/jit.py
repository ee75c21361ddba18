"""How kernels are compiled.

numba's cache does not notice an edit to a kernel in another file, so kernels that call each other share a file.

numba checks every signed index for being negative. Where a hot loop casts an index to `np.uint64`, it is to spare that.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(*liberties: str, allocates: bool = True) -> Callable[[Function], Function]:
    """A decorator that compiles a function on its first use, and keeps the machine code for later processes.

    Arithmetic is done as written unless `liberties`, which are LLVM's fast-math flags, allow more: "contract" fuses a
    product with a sum, and "reassoc" reorders sums, so that they can run in vector registers.

    A kernel that `allocates` nothing is compiled without numba's counts of references to arrays. Those are atomic, and
    in a short step that takes a tuple of arrays they cost more than the step.
    """
    options: dict[str, Any] = {
        "fastmath": set(liberties) if liberties else False,
        "error_model": "numpy",  # Division is not checked for zero, since the check keeps a loop from vectorising.
        "nogil": True,  # Threads can run kernels side by side.
        "_nrt": allocates,
    }

    def compiled(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # No folder is writable, so every process compiles afresh.
            return cast(Function, numba.njit(**options)(function))

    return compiled


def inlined(function: Function) -> Function:
    """A decorator for a named step of a kernel, where a call would cost time.

    The step is compiled as part of each kernel that calls it, and with that kernel's liberties.
    """
    return cast(Function, numba.njit(inline="always")(function))
