"""The renderer, with the real tinygrad. What it compiles goes through tinygrad's loader, and runs on the emulator."""

import os
import pickle
import struct
import subprocess
import sys

import numpy as np
import pytest
from tinygrad import Context, Device, Tensor, dtypes
from tinygrad.codegen import to_program
from tinygrad.helpers import Target
from tinygrad.runtime.support.elf import elf_loader
from tinygrad.uop.ops import Ops

import gcn_backend as gcn
from gcn_backend.tinygrad import GCNCompiler, GCNRenderer, disable, enable

R_AMDGPU_REL64 = 5
ENTRY_OFFSET = 16


def build(function, cpu, *shapes):
    """The object and the launch of an expression that is one kernel."""
    with Context(DEV="NULL", CACHELEVEL=0):
        (call,) = function(*(Tensor.empty(*shape) for shape in shapes)).schedule_linear().src
        program = to_program(call.src[0], GCNRenderer(Target("AMD", "GCN", cpu)))
    return next(part.arg for part in program.src if part.op is Ops.BINARY), program.arg


@pytest.mark.parametrize("cpu", ["gfx942", "gfx1100", "gfx1201"])
def test_a_product_of_matrices_is_right(cpu):
    code, info = build(lambda a, b: (a @ b).relu(), cpu, (16, 24), (24, 32))
    a, b = (np.random.default_rng(1).integers(-4, 4, shape).astype(np.float32) for shape in [(16, 24), (24, 32)])
    out = np.zeros((16, 32), dtype=np.float32)
    gcn.run(code, [out, a, b], np.multiply(info.global_size, info.local_size).tolist(), info.local_size)
    assert np.array_equal(out, np.maximum(a @ b, 0))


@pytest.mark.parametrize("function", [lambda a: a.exp().sum(1), lambda a: a.cast(dtypes.fp8e4m3).contiguous()])
def test_tinygrads_loader_finds_the_descriptor_and_the_code(function):
    image, sections, relocations = elf_loader(build(function, "gfx950", (8, 64))[0])
    address = {section.name: section.header.sh_addr for section in sections}
    for place, symbol, kind, addend in relocations:
        assert kind == R_AMDGPU_REL64
        image[place : place + 8] = struct.pack("<q", symbol - place + addend)
    (entry,) = struct.unpack_from("<q", image, address[".rodata"] + ENTRY_OFFSET)
    assert address[".rodata"] + entry == address[".text"]


def test_a_worker_process_gets_the_same_compiler():
    assert isinstance(pickle.loads(pickle.dumps(GCNRenderer(Target("AMD", "GCN", "gfx1100")))).compiler, GCNCompiler)


def test_enable_puts_it_first_once():
    before = list(Device["NULL"].renderers)
    enable("NULL")
    enable("NULL")
    assert Device["NULL"].renderers == [GCNRenderer, *before]
    assert Device["NULL:1"].renderers[0] is GCNRenderer
    disable("NULL")
    assert Device["NULL"].renderers == Device["NULL:1"].renderers == before


def test_a_variable_asks_for_it_by_name():
    program = "from tinygrad import Device; print(type(Device.default.renderer).__name__)"
    variables = os.environ | {"DEV": "NULL:GCN:gfx1100"}
    assert subprocess.check_output([sys.executable, "-c", program], text=True, env=variables) == "GCNRenderer\n"


def test_the_keys_of_its_caches_have_the_fingerprint():
    renderer = GCNRenderer(Target("AMD", "GCN", "gfx1100"))
    assert gcn.FINGERPRINT in renderer.suffix and gcn.FINGERPRINT in renderer.compiler.cachekey


def test_llvm_is_never_loaded():
    program = """
import sys
from gcn_backend.tinygrad import GCNRenderer
from tinygrad.helpers import Target
GCNRenderer(Target("AMD", "GCN", "gfx1100"))
print([name for name in sys.modules if name.endswith(("autogen.llvm", "compiler_llvm"))])
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_patterns_reach_the_code_and_the_keys(tmp_path):
    file = tmp_path / "own.td"
    file.write_text("def : VectorPat<(xor i32:$x, 77), (V_XOR_B32 -78, (V_NOT_B32 $x))>;")
    program = r"""
import gcn_backend
from gcn_backend.tinygrad import GCNCompiler, GCNRenderer
source = "define amdgpu_kernel void @k(ptr %p) {\n %x = load volatile i32, ptr %p\n %y = xor i32 %x, 77\n"
compiler = GCNCompiler("gfx1100")
compiler.disassemble(compiler.compile(source + " store i32 %y, ptr %p\n ret void\n}"))
print(compiler.cachekey, GCNRenderer.suffix)
"""
    environment = {**os.environ, "GCN_PATTERNS": file}
    output = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert "v_not_b32" in output and output.count(gcn.Patterns(file).fingerprint) == 2
