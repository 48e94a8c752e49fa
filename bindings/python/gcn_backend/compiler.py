"""Compiles, assembles and disassembles."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from . import _native
from .patterns import Patterns

Source = str | bytes | os.PathLike[str]
"""LLVM IR: text, bitcode, or the path of a file as a `pathlib.Path`."""


def _read(source: Source, name: str) -> tuple[str, bytes]:
    """What messages call a source, and its contents."""
    if isinstance(source, os.PathLike):
        return str(source).encode(errors="replace").decode(), Path(source).read_bytes()
    return name, source.encode() if isinstance(source, str) else source


class Library:
    """IR from which a compilation takes only what it needs, such as one of ROCm's device libraries.

    Each part of it is read once, when it is first needed, so keep it for the next compilation. Threads can share it.
    """

    def __init__(self, source: Source, name: str = "library") -> None:
        self._native = _native.Library(*_read(source, name))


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
    source: Source | list[Source] | tuple[Source, ...],
    cpu: str | None = None,
    *,
    libraries: Sequence[Library] = (),
    patterns: Patterns | None = None,
    features: str = "",
    file_type: Literal["hsaco", "obj", "asm"] = "hsaco",
    optimize: bool = True,
    optimize_ir: bool = False,
    contract: bool = False,
    dynamic_lds: int = 0,
    threads: int | None = None,
    verify: bool = False,
) -> Compiled:
    """Compiles LLVM IR, as text or bitcode. Several sources are linked whole.

    What they lack comes from the first of `libraries` that has it. `optimize_ir` does the work of `opt -O3` first.
    Without `cpu`, the module's `target-cpu` decides. `features` is a list such as "+wavefrontsize64,-xnack". `contract`
    fuses multiplications and additions even without LLVM's flag for that. `threads` bounds how many functions are
    compiled at once, and `verify` checks the result of every pass. `patterns` are tried before the built-in ones.
    `dynamic_lds` is the LDS that launches will add. It limits occupancy, and the code is right with any amount.
    """
    settings: dict[str, object] = dict(
        cpu=cpu,
        features=features,
        file_type=file_type,
        optimize=optimize,
        optimize_ir=optimize_ir,
        contract=contract,
        dynamic_lds=dynamic_lds,
        threads=threads,
        verify=verify,
    )
    if isinstance(source, list | tuple):
        inputs = [_read(each, f"input {number}") for number, each in enumerate(source, 1)]
    else:
        inputs = [_read(source, "input")]
    natives = [library._native for library in libraries]
    code, kernels = _native.compile(inputs, natives, patterns._native if patterns else None, settings)
    return Compiled(code, [Kernel(**fields) for fields in kernels])


def assemble(
    text: str, cpu: str | None = None, *, features: str = "", file_type: Literal["hsaco", "obj"] = "hsaco"
) -> bytes:
    """Assembles text in LLVM's AMDGPU syntax. Without `cpu`, `.amdgcn_target` decides."""
    return _native.assemble(text, cpu, features, file_type)


def disassemble(code: Compiled | bytes) -> str:
    """Prints a code object or a relocatable object as text that `assemble` takes."""
    return _native.disassemble(bytes(code))
