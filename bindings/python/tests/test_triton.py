"""The adapter, with the real Triton. What it compiles runs on the emulator."""

import os
import re
import subprocess
import sys
import types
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
    assert gcn.FINGERPRINT in triton.compiler.make_backend(GPUTarget("hip", "gfx942", 64)).hash()
    adapter.disable()
    stock = build(axpy)
    assert stock.hash != ours.hash and stock.asm["hsaco"] != ours.asm["hsaco"]


def test_a_refused_kernel_goes_to_llvm_with_one_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        compiled = build(greet)
    assert [each.category for each in caught] == [adapter.FallbackWarning]
    adapter.disable()
    assert instructions(compiled) == instructions(build(greet))


def instructions(compiled):
    return [line.split()[0] for line in compiled.asm["amdgcn"].splitlines() if line.startswith(("\ts_", "\tv_"))]


def test_llvms_optimizer_does_not_run():
    inferred = re.compile(r"^define .* local_unnamed_addr", re.M)
    assert not inferred.search(build(axpy).asm["llir"])
    adapter.disable()
    assert inferred.search(build(axpy).asm["llir"])


def test_functions_forget_the_kernels_of_the_other_back_end():
    axpy.device_caches[0] = "kernels"
    adapter.enable()
    assert 0 in axpy.device_caches
    adapter.disable()
    assert 0 not in axpy.device_caches


def test_the_assembly_can_be_dumped(capsys):
    with triton.knobs.amd.scope():
        triton.knobs.amd.dump_amdgcn = True
        assert build(axpy).asm["amdgcn"] in capsys.readouterr().out


def python(program, **variables):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | variables)


@pytest.mark.parametrize("first", ["triton.language", "gcn_backend.triton"])
def test_a_variable_turns_it_on(first):
    program = f"import {first}, sys; print(sys.modules['gcn_backend.triton'].is_enabled())"
    assert python(program, GCN_TRITON="1").stdout == "True\n"


def test_another_version_is_refused():
    program = "import triton; triton.__version__ = '3.4.0'; import gcn_backend.triton"
    assert "gcn supports triton 3.5 to 3.9, and this is 3.4.0" in python(program).stderr


def test_patterns_reach_the_code_and_the_key(tmp_path, monkeypatch):
    plain = build(axpy, enable_fp_fusion=False)
    file = tmp_path / "own.td"
    file.write_text("def : VectorPat<(fadd f32:$x, $y), (V_FMA_F32 $x, 0x3f800000, $y)>;")
    monkeypatch.setenv("GCN_PATTERNS", str(file))
    gcn.patterns.of_adapters.cache_clear()
    try:
        changed = build(axpy, enable_fp_fusion=False)
    finally:
        gcn.patterns.of_adapters.cache_clear()
    assert changed.hash != plain.hash and "fma" in changed.asm["amdgcn"]


class Tensor:
    """As much of a PyTorch tensor as a launch looks at."""

    dtype = tl.float32

    def __init__(self, array):
        self.array = array
        self.device = types.SimpleNamespace(type="cpu")

    def data_ptr(self):
        return self.array.ctypes.data

    def untyped_storage(self):
        return self

    def nbytes(self):
        return self.array.nbytes


def test_the_emulator_can_be_the_device(monkeypatch):
    # For buffer operations, Triton 3.6 asks PyTorch about each tensor.
    monkeypatch.setenv("AMDGCN_USE_BUFFER_OPS", "0")
    adapter.emulate("gfx1100")
    x, y = np.arange(700, dtype=np.float32), np.ones(700, dtype=np.float32)
    axpy[(3,)](Tensor(x), Tensor(y), 700, BLOCK=256)
    assert np.array_equal(y, 2.5 * x + 1)
    with pytest.raises(gcn.KernelStopped, match="which has 2800 bytes"):
        axpy[(3,)](Tensor(x), Tensor(y), 750, BLOCK=256)
