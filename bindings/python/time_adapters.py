"""Times whole compilations through Triton and tinygrad, with their own back ends and with gcn.

tinygrad's own needs a libLLVM with opaque pointers; `LLVM_PATH` chooses one. Each figure is the least of several runs,
with every cache empty.
"""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import triton
import triton.language as tl
from tinygrad import Context, Tensor, dtypes
from tinygrad.codegen import do_to_program
from tinygrad.helpers import Target
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import gcn_backend.triton
from gcn_backend.tinygrad import GCNRenderer

CPU, LANES, RUNS = "gfx942", 64, 5


@triton.jit  # type: ignore[untyped-decorator]
def softmax(a, b, c, count, N: tl.constexpr):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * count + tl.arange(0, N * 16)
    powers = tl.exp((tl.load(a + at) + tl.load(b + at)).to(tl.float32))
    tl.store(c + at, (powers / tl.sum(powers)).to(tl.float16))


@triton.jit  # type: ignore[untyped-decorator]
def matmul(a, b, c, count, N: tl.constexpr):  # type: ignore[no-untyped-def]
    rows, steps, total = tl.arange(0, N), tl.arange(0, 32), tl.zeros((N, N), tl.float32)
    for k in range(0, count, 32):
        left = tl.load(a + rows[:, None] * count + k + steps[None, :])
        total += tl.dot(left, tl.load(b + (k + steps[:, None]) * N + rows[None, :]))
    tl.store(c + rows[:, None] * N + rows[None, :], total.to(tl.float16))


def least_ms(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return 1e3 * min(once() for _ in range(RUNS))


def with_triton(kernel: Any) -> None:
    signature = {"a": "*fp16", "b": "*fp16", "c": "*fp16", "count": "i32", "N": "constexpr"}
    with tempfile.TemporaryDirectory() as cache, triton.knobs.cache.scope():
        triton.knobs.cache.dir = cache
        triton.compile(ASTSource(kernel, signature, {"N": 128}), GPUTarget("hip", CPU, LANES))


def report(name: str, stock: float, ours: float) -> None:
    print(f"{name:20} {stock:8.1f} ms with LLVM  {ours:8.1f} ms with gcn  {stock / ours:5.2f}x")


def main() -> None:
    for kernel in (softmax, matmul):
        gcn_backend.triton.disable()
        stock = least_ms(partial(with_triton, kernel))
        gcn_backend.triton.enable()
        report(f"Triton {kernel.__name__}", stock, least_ms(partial(with_triton, kernel)))

    with Context(DEV="NULL", CACHELEVEL=0, CCACHE=0):
        a, b = (Tensor.empty(256, 256, dtype=dtypes.half) for _ in range(2))
        for name, expression in [("elementwise", (a * b).exp() + a), ("matmul", a @ b)]:
            ast = expression.schedule_linear().src[0].src[0]
            renderers = [kind(Target("AMD", "", CPU)) for kind in (AMDLLVMRenderer, GCNRenderer)]
            report(f"tinygrad {name}", *(least_ms(partial(do_to_program, ast, each)) for each in renderers))


if __name__ == "__main__":
    main()
