"""Makes gcn the AMD back end of Triton 3.9.

    import gcn_backend.triton
    gcn_backend.triton.enable()

Triton still makes and optimizes the LLVM IR. gcn takes the place of LLVM's code generator, assembler and linker.
"""

from __future__ import annotations

import warnings
import zlib
from collections.abc import Callable
from typing import Any

from triton import knobs

from . import Unsupported, __version__, compile, disassemble

Stage = Callable[[str, dict[str, Any]], Any]


class FallbackWarning(UserWarning):
    """gcn does not support a kernel, so LLVM has compiled it."""


def enable() -> None:
    """Compiles all later kernels for AMD GPUs with gcn. A hook that is installed already still runs, after gcn's."""
    if not isinstance(knobs.runtime.add_stages_inspection_hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = _Hook(knobs.runtime.add_stages_inspection_hook)


def disable() -> None:
    """Goes back to LLVM."""
    hook = knobs.runtime.add_stages_inspection_hook
    if isinstance(hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = hook.other


class _Hook:
    """Triton calls it without arguments for its share of the cache key, at every launch, and with them to compile."""

    KEY = f"gcn-{__version__}"
    HASH = f"{zlib.crc32(KEY.encode()):x}"

    def __init__(self, other: Callable[..., Any] | None) -> None:
        self.other = other

    def __call__(self, *arguments: Any) -> tuple[str, str] | None:
        if not arguments:
            key, digest = self.other() if self.other else ("", "")
            return f"{self.KEY}{key}", f"{self.HASH}{digest}"
        _backend, stages, options, *_ = arguments
        # The address sanitizer needs Triton's own assembler and linker.
        if "amdgcn" in stages and not knobs.compilation.enable_asan:
            _Compilation(options, stages["amdgcn"], stages["hsaco"]).take_over(stages)
        if self.other:
            self.other(*arguments)
        return None


class _Compilation:
    """The last two stages of one kernel. The first makes the code object too, and the second hands it over."""

    def __init__(self, options: Any, stock_assembly: Stage, stock_object: Stage) -> None:
        self.options, self.stock_assembly, self.stock_object = options, stock_assembly, stock_object
        self.objects: dict[str, bytes] = {}

    def take_over(self, stages: dict[str, Stage]) -> None:
        stages["amdgcn"], stages["hsaco"] = self.assembly, self.code_object

    def assembly(self, ir: str, metadata: dict[str, Any]) -> Any:
        try:
            compiled = compile(ir, self.options.arch, contract=bool(self.options.enable_fp_fusion))
        except Unsupported as refusal:
            text = self.stock_assembly(ir, metadata)
            cause = str(refusal).splitlines()[0]
            warnings.warn(f"{metadata['name']} is compiled by LLVM; gcn says: {cause}", FallbackWarning, stacklevel=2)
            return text
        metadata["name"] = compiled.kernels[0].name
        text = disassemble(compiled)
        self.objects[text] = compiled.code
        return text

    def code_object(self, text: str, metadata: dict[str, Any]) -> Any:
        """Text from LLVM, or from a file that overrides ours, goes to Triton's assembler."""
        return self.objects.get(text) or self.stock_object(text, metadata)
