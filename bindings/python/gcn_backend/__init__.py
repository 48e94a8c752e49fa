"""A compiler back end for AMD GPUs: LLVM IR in, a code object out, with no LLVM and no linker.

Every function releases the GIL while it works. `gcn_backend.triton` and `gcn_backend.tinygrad` adapt it to those.
"""

from ._native import FINGERPRINT
from ._native import VERSION as __version__
from .compiler import Compiled, Kernel, Library, assemble, compile, disassemble
from .emulator import Lds, Pointer, Stats, run
from .errors import Error, InvalidInput, KernelStopped, Unsupported
from .patterns import Patterns

__all__ = [
    "FINGERPRINT",
    "Compiled",
    "Error",
    "InvalidInput",
    "Kernel",
    "KernelStopped",
    "Lds",
    "Library",
    "Patterns",
    "Pointer",
    "Stats",
    "Unsupported",
    "__version__",
    "assemble",
    "compile",
    "disassemble",
    "run",
]
