"""The adapter, with the real Triton. What it compiles runs on the emulator."""

import warnings

import numpy as np
import pytest
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import gcn_backend as gcn
import gcn_backend.triton as adapter


@triton.jit
def axpy(x, y, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, 2.5 * tl.load(x + at, at < count) + tl.load(y + at, at < count), at < count)


@triton.jit
def greet(x, y, count, BLOCK: tl.constexpr):
    # LLVM takes data in inline assembly, and gcn does not.
    tl.inline_asm_elementwise(".long 0xffffffff", "=v,v", [tl.load(x + tl.arange(0, BLOCK))], tl.float32, False, 1)


@pytest.fixture(autouse=True)
def enabled(tmp_path):
    with triton.knobs.cache.scope():
        triton.knobs.cache.dir = str(tmp_path)
        adapter.enable()
        yield
        adapter.disable()


def build(kernel, cpu="gfx942", lanes=64, **options):
    signature = {"x": "*fp32", "y": "*fp32", "count": "i32", "BLOCK": "constexpr"}
    return triton.compile(ASTSource(kernel, signature, {"BLOCK": 256}), GPUTarget("hip", cpu, lanes), options)


@pytest.mark.parametrize(("cpu", "lanes"), [("gfx942", 64), ("gfx950", 64), ("gfx1100", 32), ("gfx1201", 32)])
def test_the_code_object_gives_the_right_values(cpu, lanes):
    compiled = build(axpy, cpu, lanes)
    x, y = np.arange(700, dtype=np.float32), np.ones(700, dtype=np.float32)
    group = lanes * compiled.metadata.num_warps
    gcn.run(compiled.asm["hsaco"], [x, y, np.int32(700), None, None], 3 * group, group, kernel=compiled.metadata.name)
    assert np.array_equal(y, 2.5 * x + 1)
    assert compiled.asm["amdgcn"] == gcn.disassemble(compiled.asm["hsaco"])


def test_contraction_follows_tritons_option():
    assert "fma" in build(axpy).asm["amdgcn"]
    assert "fma" not in build(axpy, enable_fp_fusion=False).asm["amdgcn"]


def test_the_cache_keeps_the_two_back_ends_apart():
    ours = build(axpy)
    assert gcn.__version__ in triton.knobs.runtime.add_stages_inspection_hook()[0]
    adapter.disable()
    stock = build(axpy)
    assert stock.hash != ours.hash and stock.asm["hsaco"] != ours.asm["hsaco"]


def test_a_refused_kernel_goes_to_llvm_with_one_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compiled = build(greet)
    assert [each.category for each in caught] == [adapter.FallbackWarning]
    assert "greet" in gcn.disassemble(compiled.asm["hsaco"])
