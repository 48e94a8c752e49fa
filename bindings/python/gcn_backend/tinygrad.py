"""A renderer for tinygrad 0.14 that compiles with gcn, and needs no libLLVM.

    import gcn_backend.tinygrad
    gcn_backend.tinygrad.enable()

`DEV=AMD:GCN` does the same with no call. It renders the same LLVM IR as tinygrad's own, and gcn optimizes that.
"""

from __future__ import annotations

import re
import sys
import threading
from types import ModuleType
from typing import Any

from . import Error, compile, disassemble, patterns
from .versions import require

require("tinygrad", (0, 14), (0, 14))

from tinygrad import Device  # noqa: E402
from tinygrad.device import Compiled, CompileError, Compiler  # noqa: E402
from tinygrad.helpers import DEV  # noqa: E402
from tinygrad.renderer.llvmir import AMDLLVMRenderer  # noqa: E402

_STOCK_COMPILERS = "tinygrad.runtime.support.compiler_llvm"
_borrowing = threading.Lock()


class GCNCompiler(Compiler):  # type: ignore[misc]
    """Writes the relocatable objects that tinygrad's loader takes."""

    def __init__(self, arch: str) -> None:
        self.arch = arch
        super().__init__(f"compile_gcn_{arch}_{patterns.cache_key()}")

    def compile(self, src: str) -> bytes:
        # The loader cannot relocate a call, so a helper must not outlive its inlining.
        src = re.sub(r"^define (?!amdgpu_kernel )(.*\)) \{$", r"define internal \1 alwaysinline {", src, flags=re.M)
        try:
            own = patterns.of_adapters()
            return compile(src, self.arch, patterns=own, features="+cumode", file_type="obj", optimize_ir=True).code
        except Error as error:
            raise CompileError(str(error)) from error

    def disassemble(self, lib: bytes) -> None:
        print(disassemble(lib))


class GCNRenderer(AMDLLVMRenderer):  # type: ignore[misc]
    """Worker processes make a renderer anew from its class and its target, so it must choose its compiler itself."""

    # BEAM keeps what it has found under this key.
    suffix = f"gcn-{patterns.cache_key()}"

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


_enabled: set[str] = set()
_stock_init, _stock_select = Compiled.__init__, Compiled._select_renderer


def enable(device: str = "AMD") -> None:
    """Makes gcn the default renderer of a device such as `AMD:1`, or of all of a kind, whether open yet or not."""
    _enabled.add(Device.canonicalize(device))
    _arrange_open_devices()


def disable(device: str = "AMD") -> None:
    """Undoes `enable`."""
    _enabled.discard(Device.canonicalize(device))
    _arrange_open_devices()


def _arrange_open_devices() -> None:
    for name in list(Device._opened_devices):
        _arrange(Device[name])


def _arrange(device: Any) -> None:
    """Puts gcn first among a device's renderers if it is enabled or asked for by name, and else takes it out."""
    kind = device.device.split(":")[0]
    is_wanted = kind in _enabled or device.device in _enabled or DEV.target(kind).renderer == "GCN"
    others = [renderer for renderer in device.renderers if renderer is not GCNRenderer]
    device.renderers = [GCNRenderer, *others] if is_wanted else others


def _init(device: Any, *arguments: Any, **keywords: Any) -> None:
    _stock_init(device, *arguments, **keywords)
    _arrange(device)


def _select_renderer(device: Any) -> Any:
    # `Context(DEV=...)` changes the name at any time.
    if DEV.target(device.device.split(":")[0]).renderer == "GCN" or GCNRenderer in device.renderers:
        _arrange(device)
    return _stock_select(device)


Compiled.__init__, Compiled._select_renderer = _init, _select_renderer
