"""How kernels are compiled.

numba's cache does not notice an edit to a kernel in another file, so kernels that call each other share a file, or
the caller names the other files under `calls`.

numba checks every signed index for being negative. Where a hot loop casts an index to `np.uint64`, it is to spare that.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from inspect import getsource
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """numba's store of machine code, where a damaged file or a full disk costs a compilation and nothing more."""

    def __init__(self, function: Callable[..., Any], calls: Sequence[ModuleType]) -> None:
        super().__init__(function)
        self._called_code = sha256("".join(map(getsource, calls)).encode()).hexdigest()

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), self._called_code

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


def kernel(*liberties: str, allocates: bool = True, calls: Sequence[ModuleType] = ()) -> Callable[[Function], Function]:
    """A decorator that compiles a function on its first use, and keeps the machine code for later processes.

    Arithmetic is done as written unless `liberties`, which are LLVM's fast-math flags, allow more: "contract" fuses a
    product with a sum, and "reassoc" reorders sums, so that they can run in vector registers.

    A kernel that `allocates` nothing is compiled without numba's counts of references to arrays. Those are atomic, and
    in a short step that takes a tuple of arrays they cost more than the step.

    The machine code includes that of the kernels which it `calls` in other modules, and is dropped when those change.
    """
    options: dict[str, Any] = {
        "fastmath": set(liberties) if liberties else False,
        "error_model": "numpy",  # Division is not checked for zero, since the check keeps a loop from vectorising.
        "nogil": True,  # Threads can run kernels side by side.
        "_nrt": allocates,
    }

    def compiled(function: Function) -> Function:
        dispatcher = numba.njit(**options)(function)
        with suppress(RuntimeError):  # No folder is writable, so every process compiles afresh.
            dispatcher._cache = _ForgivingCache(function, calls)  # As `cache=True` does with numba's own class.
        return cast(Function, dispatcher)

    return compiled


def inlined(function: Function) -> Function:
    """A decorator for a named step of a kernel, where a call would cost time.

    The step is compiled as part of each kernel that calls it, and with that kernel's liberties.
    """
    return cast(Function, numba.njit(inline="always")(function))
