"""A renderer for tinygrad 0.14 that compiles with gcn, and needs no libLLVM.

    import gcn_backend.tinygrad
    gcn_backend.tinygrad.enable()

It renders the same LLVM IR as tinygrad's own, which gcn compiles without LLVM's optimizer.
"""

from __future__ import annotations

import re
import sys
import threading
from types import ModuleType
from typing import Any

from tinygrad import Device
from tinygrad.device import CompileError, Compiler
from tinygrad.renderer.llvmir import AMDLLVMRenderer

from . import Error, __version__, compile, disassemble

_STOCK_COMPILERS = "tinygrad.runtime.support.compiler_llvm"
_borrowing = threading.Lock()


class GCNCompiler(Compiler):  # type: ignore[misc]
    """Writes the relocatable objects that tinygrad's loader takes."""

    def __init__(self, arch: str) -> None:
        self.arch = arch
        super().__init__(f"compile_gcn_{arch}_{__version__}")

    def compile(self, src: str) -> bytes:
        # The loader cannot relocate a call, so a helper must not outlive its inlining.
        src = re.sub(r"^define (?!amdgpu_kernel )(.*\)) \{$", r"define internal \1 alwaysinline {", src, flags=re.M)
        try:
            return compile(src, self.arch, features="+cumode", file_type="obj").code
        except Error as error:
            raise CompileError(str(error)) from error

    def disassemble(self, lib: bytes) -> None:
        print(disassemble(lib))


class GCNRenderer(AMDLLVMRenderer):  # type: ignore[misc]
    """Worker processes make a renderer anew from its class and its target, so it must choose its compiler itself."""

    def __init__(self, target: Any) -> None:
        # The base class imports its compiler in the middle of other work, and that import looks for libLLVM.
        stand_in = ModuleType(_STOCK_COMPILERS)
        vars(stand_in)["AMDLLVMCompiler"] = GCNCompiler
        with _borrowing:
            stock = sys.modules.get(_STOCK_COMPILERS)
            sys.modules[_STOCK_COMPILERS] = stand_in
            try:
                super().__init__(target)
            finally:
                if stock:
                    sys.modules[_STOCK_COMPILERS] = stock
                else:
                    del sys.modules[_STOCK_COMPILERS]


def enable(device: str = "AMD") -> None:
    """Makes gcn the device's first renderer, and so its default. `DEV=AMD:GCN` asks for it by name."""
    renderers = Device[device].renderers
    if GCNRenderer not in renderers:
        renderers.insert(0, GCNRenderer)
