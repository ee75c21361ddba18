"""How kernels are compiled. Kernels that call each other share a file, since numba's cache watches only that file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, in strict IEEE arithmetic and without the interpreter's lock."""
    compiled = numba.njit(error_model="numpy", nogil=True)(function)
    with suppress(RuntimeError):  # No folder is writable.
        compiled.enable_caching()
    return cast(Function, compiled)
