"""How kernels are compiled. Kernels that call each other share a file, since numba's cache watches only that file."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


# The engine has the same class, since neither may import the other.
class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """numba's store of machine code, where a damaged file or a full disk costs a compilation and nothing more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged pickle may raise anything.
            self._forget()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            super().save_overload(signature, code)
        except Exception:  # The index is written first, and may be left pointing to an older file of code.
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()


def kernel(function: Function) -> Function:
    """Compile on first use, in strict IEEE arithmetic and without the interpreter's lock."""
    compiled = numba.njit(error_model="numpy", nogil=True)(function)
    with suppress(RuntimeError):  # No folder is writable.
        compiled._cache = _ForgivingCache(function)  # `cache=True` does the same with numba's own class.
    return cast(Function, compiled)
