"""The package as a user calls it."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gcn_backend as gcn

SCALE = """
define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %id
  %old = load float, ptr addrspace(1) %at
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %at
  ret void
}
"""


def test_a_compiled_kernel_changes_its_array():
    compiled = gcn.compile(SCALE, "gfx942")
    data = np.arange(8, dtype=np.float32)
    stats = gcn.run(compiled, [data, np.float32(2.5)], 8, 8)
    assert data.tolist() == [2.5 * index for index in range(8)]
    assert stats.instructions > 0
    assert [(kernel.name, kernel.scratch_bytes) for kernel in compiled.kernels] == [("scale", 0)]


def test_a_view_with_strides_gets_its_elements_back():
    data = np.arange(8, dtype=np.float32)
    gcn.run(gcn.compile(SCALE, "gfx1100"), [data[::2], np.float32(2)], 4, 4)
    assert data.tolist() == [0, 1, 4, 3, 8, 5, 12, 7]


def test_disassembly_assembles_to_a_kernel_that_runs():
    text = gcn.disassemble(gcn.compile(SCALE, "gfx1100"))
    data = np.ones(4, dtype=np.float32)
    gcn.run(gcn.assemble(text), [data, np.float32(3)], 4, 4)
    assert "v_mul_f32" in text and data.tolist() == [3] * 4


def test_each_kind_of_failure_has_its_exception():
    with pytest.raises(gcn.InvalidInput, match="6:"):
        gcn.compile(SCALE.replace("%old, %factor", "%old, %none"), "gfx942")
    with pytest.raises(gcn.Unsupported, match="fp128"):
        gcn.compile("define fp128 @f(fp128 %x) {\n %y = fadd fp128 %x, %x\n ret fp128 %y\n}", "gfx942")
    with pytest.raises(gcn.Error, match="gfx942"):
        gcn.compile(SCALE, "gfx924")
    data = np.ones(2, dtype=np.float32)
    with pytest.raises(gcn.KernelStopped):
        gcn.run(gcn.compile(SCALE, "gfx942"), [data, np.float32(2)], 64, 64)
    assert data.tolist() == [1, 1]
    with pytest.raises(TypeError, match="argument 1"):
        gcn.run(gcn.compile(SCALE, "gfx942"), [data, 2.0], 2, 2)


def test_other_threads_run_while_a_kernel_does():
    endless = gcn.compile("define amdgpu_kernel void @k() {\n br label %l\nl:\n br label %l\n}", "gfx942")
    started = threading.Event()

    def spin():
        started.set()
        gcn.run(endless, [], 1, 1, max_steps=3_000_000)

    with ThreadPoolExecutor() as pool:
        running = pool.submit(spin)
        started.wait()
        # With the GIL held, this thread would next run when the kernel has stopped.
        turns = 0
        while not running.done():
            turns += 1
            threading.Event().wait(0.0001)
    assert isinstance(running.exception(), gcn.KernelStopped) and turns > 10


def test_inputs_and_libraries_are_linked(tmp_path):
    twice = tmp_path / "twice.ll"
    twice.write_text("define i32 @twice(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}")
    kernel = """declare i32 @twice(i32)
        define amdgpu_kernel void @k(ptr %out) {
          %y = call i32 @twice(i32 21)
          store i32 %y, ptr %out
          ret void
        }"""
    for sources, libraries in [([kernel, twice], []), (kernel, [gcn.Library(twice)])]:
        out = np.zeros(1, dtype=np.int32)
        gcn.run(gcn.compile(sources, "gfx942", libraries=libraries, optimize_ir=True), [out], 1, 1)
        assert out[0] == 42
    with pytest.raises(gcn.InvalidInput, match=r"(?s)`twice`.*twice\.ll"):
        gcn.compile([kernel, twice, twice], "gfx942")


def test_patterns_are_checked_and_used(tmp_path):
    right = tmp_path / "right.td"
    right.write_text("def : VectorPat<(xor i32:$x, 77), (V_XOR_B32 -78, (V_NOT_B32 $x))>;")
    source = "define i32 @f(i32 %x) {\n %y = xor i32 %x, 77\n ret i32 %y\n}"
    assert b"v_not_b32" in gcn.compile(source, "gfx942", patterns=gcn.Patterns(right), file_type="asm").code
    fingerprint = gcn.Patterns(right).fingerprint
    assert fingerprint == gcn.Patterns(right.read_text()).fingerprint != gcn.Patterns("").fingerprint
    with pytest.raises(gcn.InvalidInput, match="patterns:1"):
        gcn.Patterns("def : VectorPat<(xor i32:$x, 77), (V_NOT_B32 $x)>;")
