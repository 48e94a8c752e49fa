"""Makes gcn the AMD back end of Triton 3.5 to 3.9.

    import gcn_backend.triton
    gcn_backend.triton.enable()

`GCN_TRITON=1` does the same with no call. Triton still makes the LLVM IR. gcn takes the place of LLVM's optimizer, code
generator, assembler and linker.
"""

from __future__ import annotations

import gc
import os
import re
import threading
import warnings
from collections.abc import Callable
from typing import Any

from . import Compiled, Unsupported, compile, disassemble, patterns
from .versions import require

require("triton", (3, 5), (3, 9))

from triton import knobs  # noqa: E402
from triton.backends.amd import compiler as amd  # noqa: E402
from triton.runtime import driver  # noqa: E402
from triton.runtime.jit import JITFunction  # noqa: E402

Metadata = dict[str, Any]


class FallbackWarning(UserWarning):
    """gcn does not support a kernel, so LLVM has compiled it."""


def enable() -> None:
    """Compiles all later kernels for AMD GPUs with gcn, and those again that were compiled before."""
    _install(_Backend, _Llvm())


def disable() -> None:
    """Goes back to LLVM."""
    _install(_Stock, _stock_llvm)


def emulate(cpu: str, *, max_steps: int | None = None) -> None:
    """Makes the emulator of this processor Triton's device. Kernels then run on CPU tensors, from either back end.

    A launch raises `KernelStopped` at a fault, or after `max_steps` instructions.
    """
    from .triton_driver import EmulatorDriver

    driver.set_active(EmulatorDriver(cpu, max_steps))
    _forget_kernels()


def is_enabled() -> bool:
    """Whether gcn compiles the next kernel."""
    return isinstance(amd.llvm, _Llvm)


def _install(methods: type, llvm: object) -> None:
    if isinstance(llvm, _Llvm) == is_enabled():
        return
    amd.llvm = llvm
    for name in _REPLACED:
        setattr(amd.HIPBackend, name, vars(methods)[name])
    _forget_kernels()


def _forget_kernels() -> None:
    # Each function keeps its kernels under a key that knows nothing of the back end or the processor.
    for function in gc.get_objects():
        if issubclass(type(function), JITFunction):
            function.device_caches.clear()


class _Kernel(threading.local):
    """What one stage leaves for the next. A thread takes one kernel through all its stages."""

    is_lowering = False
    # Runs LLVM's optimizer after all, and gives the module as text.
    optimize: Callable[[], str]
    context: object = None
    # The text that the last stage gave, and what gcn made of it.
    text: str | None = None
    compiled: Compiled | None = None


_kernel = _Kernel()


class _Llvm:
    """Stands for Triton's binding of LLVM, and puts off the optimizer."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_stock_llvm, name)

    def to_module(self, source: Any, context: Any) -> Any:
        # The module lives only as long as its context.
        _kernel.context = context if _kernel.is_lowering else None
        return _stock_llvm.to_module(source, context)

    def optimize_module(self, module: Any, *arguments: Any, **keywords: Any) -> None:
        def optimize() -> str:
            _stock_llvm.optimize_module(module, *arguments, **keywords)
            # Triton takes these promises back after the optimizer, where the hardware cannot keep them.
            return re.sub(r' "amdgpu-no-workgroup-id-[xyz]"', "", str(module))

        if _kernel.is_lowering:
            _kernel.optimize = optimize
        else:
            _stock_llvm.optimize_module(module, *arguments, **keywords)


def _compile(ir: str, metadata: Metadata, options: Any) -> Compiled | None:
    """None, after a warning, if gcn does not support the kernel."""
    try:
        return compile(
            ir,
            options.arch,
            patterns=patterns.of_adapters(),
            optimize_ir=True,
            contract=bool(options.enable_fp_fusion),
            dynamic_lds=metadata.get("shared") or 0,
        )
    except Unsupported as refusal:
        name = "".join(re.findall(r"^define .*amdgpu_kernel void @(\w+)", ir, re.M))
        cause = str(refusal).splitlines()[0]
        warnings.warn(f"{name} is compiled by LLVM; gcn says: {cause}", FallbackWarning, stacklevel=2)
        return None


class _Backend:
    """The methods that replace those of Triton's `HIPBackend`. Text from a file may override that of any stage."""

    def hash(self) -> str:
        return f"{_Stock.hash(self)}-gcn-{patterns.cache_key()}"

    @staticmethod
    def make_llir(source: Any, metadata: Metadata, options: Any) -> Any:
        # The address sanitizer needs LLVM's passes, and Triton's own assembler and linker.
        if knobs.compilation.enable_asan:
            return _Stock.make_llir(source, metadata, options)
        _kernel.is_lowering = True
        try:
            ir = _Stock.make_llir(source, metadata, options)
            _kernel.compiled = _compile(ir, metadata, options)
            _kernel.text = ir if _kernel.compiled else _kernel.optimize()
        finally:
            _kernel.is_lowering = False
            vars(_kernel).pop("optimize", None)
            _kernel.context = None
        return _kernel.text

    @staticmethod
    def make_amdgcn(ir: str, metadata: Metadata, options: Any) -> Any:
        if ir != _kernel.text:
            _kernel.compiled = None if knobs.compilation.enable_asan else _compile(ir, metadata, options)
        if not _kernel.compiled:
            _kernel.text = None
            return _Stock.make_amdgcn(ir, metadata, options)
        metadata["name"] = _kernel.compiled.kernels[0].name
        _kernel.text = disassemble(_kernel.compiled)
        if knobs.amd.dump_amdgcn:
            print(f"// -----// AMDGCN Dump //----- //\n{_kernel.text}")
        return _kernel.text

    @staticmethod
    def make_hsaco(text: str, metadata: Metadata, options: Any) -> Any:
        compiled = _kernel.compiled if text == _kernel.text else None
        _kernel.text = _kernel.compiled = None
        return compiled.code if compiled else _Stock.make_hsaco(text, metadata, options)


_REPLACED = ("hash", "make_llir", "make_amdgcn", "make_hsaco")
_Stock: Any = type("_Stock", (), {name: vars(amd.HIPBackend)[name] for name in _REPLACED})
_stock_llvm = amd.llvm

if os.environ.get("GCN_TRITON", "0") not in ("", "0"):
    enable()
