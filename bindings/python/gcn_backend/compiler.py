"""Compiles, assembles and disassembles."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from . import _native


@dataclass(frozen=True)
class Kernel:
    """What a kernel takes of the GPU, with the functions that it calls."""

    name: str
    sgprs: int
    vgprs: int
    agprs: int
    spilled_sgprs: int
    spilled_vgprs: int
    lds_bytes: int
    scratch_bytes: int
    """For each lane."""
    occupancy: int
    """How many of its waves can share a SIMD."""
    limited_by: Literal["hardware", "VGPRs", "SGPRs", "LDS"]


@dataclass(frozen=True)
class Compiled:
    """The file that was asked for, and its kernels. `bytes(compiled)` is the file too."""

    code: bytes = field(repr=False)
    kernels: list[Kernel]

    def __bytes__(self) -> bytes:
        return self.code


def compile(
    source: str | bytes,
    cpu: str | None = None,
    *,
    features: str = "",
    file_type: Literal["hsaco", "obj", "asm"] = "hsaco",
    optimize: bool = True,
    contract: bool = False,
    threads: int | None = None,
    verify: bool = False,
) -> Compiled:
    """Compiles LLVM IR, as text or bitcode.

    Without `cpu`, the module's `target-cpu` decides. `features` is a list such as "+wavefrontsize64,-xnack". `contract`
    fuses multiplications and additions even without LLVM's flag for that. `threads` bounds how many functions are
    compiled at once, and `verify` checks the result of every pass.
    """
    settings: dict[str, object] = dict(
        cpu=cpu,
        features=features,
        file_type=file_type,
        optimize=optimize,
        contract=contract,
        threads=threads,
        verify=verify,
    )
    code, kernels = _native.compile(source.encode() if isinstance(source, str) else source, settings)
    return Compiled(code, [Kernel(**fields) for fields in kernels])


def assemble(
    text: str, cpu: str | None = None, *, features: str = "", file_type: Literal["hsaco", "obj"] = "hsaco"
) -> bytes:
    """Assembles text in LLVM's AMDGPU syntax. Without `cpu`, `.amdgcn_target` decides."""
    return _native.assemble(text, cpu, features, file_type)


def disassemble(code: Compiled | bytes) -> str:
    """Prints a code object or a relocatable object as text that `assemble` takes."""
    return _native.disassemble(bytes(code))
