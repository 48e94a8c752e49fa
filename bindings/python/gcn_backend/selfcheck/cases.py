"""The launches of the self-check."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import torch
from triton.runtime import driver

from . import kernels

ROWS = 4
COLUMNS = 500
# Either back end may fuse a product into a sum, or not.
_TOLERANCES = {torch.float16: 4e-3, torch.bfloat16: 3e-2, torch.float32: 2e-5, torch.float64: 1e-12}


@dataclass(frozen=True)
class Case:
    """A kernel whose arguments are an output, two inputs of random numbers, the number of columns, and constants."""

    kernel: Any
    dtype: Any
    constants: dict[str, int] = field(default_factory=lambda: {"BLOCK": 512})
    shape: tuple[int, int] = (ROWS, COLUMNS)
    programs: int = ROWS

    @property
    def name(self) -> str:
        constants = "".join(f", {name}={value}" for name, value in self.constants.items())
        return f"{self.kernel.__name__} ({str(self.dtype).removeprefix('torch.')}{constants})"

    @property
    def tolerance(self) -> float:
        return _TOLERANCES.get(self.dtype, 0)

    def run(self) -> Any:
        """The output, from the same inputs each time."""
        generator = torch.Generator().manual_seed(1)
        inputs = torch.randn(2, *self.shape, generator=generator, dtype=torch.float64)
        if not self.dtype.is_floating_point:
            inputs = (inputs.clamp(-4, 4) * (torch.iinfo(self.dtype).max // 5)).long()
        x, y = (part.to(driver.active.get_active_torch_device(), self.dtype) for part in inputs)
        out = torch.zeros_like(x)
        self.kernel[(self.programs,)](out, x, y, self.shape[1], **self.constants)
        return out.cpu()


def all_cases() -> list[Case]:
    floats = [torch.float16, torch.bfloat16, torch.float32]
    integers = [torch.int8, torch.int16, torch.int32, torch.int64]
    by_rows = {
        kernels.arithmetic: [*floats, torch.float64],
        kernels.integers: integers,
        kernels.functions: floats,
        kernels.softmax: floats,
        kernels.layer_norm: floats,
        kernels.scan: [torch.int32, torch.int64, torch.float32],
        kernels.sort: [torch.int32, torch.float32],
        kernels.atomics: [torch.int32, torch.int64],
        kernels.gather: [torch.int8, torch.int64],
        kernels.loop: [torch.int32, torch.int64],
        kernels.dropout: [torch.float32],
    }
    cases = [Case(kernel, dtype) for kernel, dtypes in by_rows.items() for dtype in dtypes]
    by_tiles = {
        kernels.transpose: [(torch.float16, 32), (torch.int8, 64)],
        kernels.matmul: [(torch.float16, 32), (torch.float16, 128), (torch.bfloat16, 64), (torch.int8, 64)],
        kernels.attention: [(torch.float16, 32), (torch.bfloat16, 64)],
    }
    for kernel, variants in by_tiles.items():
        cases += [Case(kernel, dtype, {"TILE": tile}, (128, 128), 128 // tile) for dtype, tile in variants]
    return cases
