"""Runs kernels on the emulator, on numpy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from .compiler import Compiled

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Argument: TypeAlias = "NDArray[np.generic] | np.generic | bytes | Pointer | Lds | None"


@dataclass(frozen=True)
class Pointer:
    """A pointer this many bytes into an array. All pointers into the same array object share its memory."""

    array: NDArray[np.generic]
    offset: int = 0


@dataclass(frozen=True)
class Lds:
    """A pointer to this many bytes of LDS, as for OpenCL's `__local` arguments."""

    size: int


@dataclass(frozen=True)
class Stats:
    """Sums over all waves. The cycles are a model for comparing two compilers, and no prediction."""

    instructions: int
    cycles: int


def run(
    code: Compiled | bytes,
    arguments: Sequence[Argument],
    global_size: int | Sequence[int],
    local_size: int | Sequence[int],
    *,
    kernel: str | None = None,
    dynamic_lds: int = 0,
    max_steps: int | None = None,
) -> Stats:
    """Runs a kernel on `global_size` work-items, in workgroups of `local_size`.

    An array is a buffer with its elements in C order, and takes the kernel's changes if that runs to its end. Each has
    its own memory, so two that overlap do not alias. A numpy scalar or `bytes` is a value, and `None` a null pointer.
    What the kernel prints goes to the standard streams of the process.
    """
    # Compiling needs no numpy, and importing it takes longer than most kernels do.
    import numpy as np

    arrays: list[NDArray[np.generic]] = []
    shared: dict[int, int] = {}

    def plain(index: int, argument: Argument) -> tuple[int, int] | bytes | int | None:
        if isinstance(argument, np.ndarray):
            arrays.append(argument)
            return len(arrays) - 1, 0
        if isinstance(argument, Pointer):
            if shared.setdefault(id(argument.array), len(arrays)) == len(arrays):
                arrays.append(argument.array)
            return shared[id(argument.array)], argument.offset
        if isinstance(argument, np.generic):
            return argument.tobytes()
        if isinstance(argument, Lds):
            return argument.size
        if argument is None or isinstance(argument, bytes):
            return argument
        raise TypeError(f"argument {index} is a {type(argument).__name__}; give it a size, as in numpy.int32(7)")

    given = [plain(index, argument) for index, argument in enumerate(arguments)]
    shape: dict[str, object] = dict(
        kernel=kernel,
        global_size=np.atleast_1d(global_size).tolist(),
        local_size=np.atleast_1d(local_size).tolist(),
        dynamic_lds=dynamic_lds,
        max_steps=max_steps,
    )
    memory = [array.tobytes() for array in arrays]
    changed, instructions, cycles = _native.run(bytes(code), given, memory, shape)
    for array, before, after in zip(arrays, memory, changed, strict=True):
        if after != before:
            array[...] = np.frombuffer(after, array.dtype).reshape(array.shape)
    return Stats(instructions, cycles)
