"""The `checks` profile: bounds checks that never fail, and whose other arm calls a `noreturn` function or traps."""

from __future__ import annotations

from .expressions import grow_cheaply
from .ir import DIVERGENT, I32, UNIFORM, VOID, Block, Function, Value, const
from .kernel import Kernel
from .scope import Scope

PANIC = """define internal void @panic(i32 %index, i32 %length) cold noinline noreturn #0 {
  store volatile i32 %index, ptr addrspace(1) null
  store volatile i32 %length, ptr addrspace(1) null
  call void @llvm.trap()
  unreachable
}
"""


def generate(k: Kernel) -> None:
    k.module.variables.append(PANIC)
    k.module.declarations.add("declare void @llvm.trap()")
    helper = _helper(k) if k.chance(0.5) else None
    shared: list[Block] = []

    def statement() -> None:
        grow_cheaply(k, k.rng.randint(0, 2))
        for _ in range(k.rng.choice((1, 1, 2, 6))):
            _check(k, k.opaque(256), shared)
        if helper and k.chance(0.3):
            arguments = [k.pick(I32), k.opaque(256)]
            text = f"call i32 @{helper.name}({arguments[0]}, {arguments[1]})"
            result = k.emit(I32, text, arguments, lambda machine, *arrays: machine.call(helper, list(arrays)), 20)
            k.keep(result).spread = DIVERGENT

    k.nest(k.rng.randint(6, 30), statement, depth=3)
    k.finish()


def _helper(k: Kernel) -> Function:
    s = Scope(k.module, Function("checked", I32, "internal", attributes="noinline #0"), k.rng)
    s.keep(s.parameter(I32, DIVERGENT))
    length = s.parameter(I32, DIVERGENT)
    shared: list[Block] = []
    s.nest(s.rng.randint(1, 8), lambda: _check(s, length, shared))
    s.absorb_since(0)
    s.block.operand = s.hash
    return s.function


def _check(s: Scope, length: Value, shared: list[Block]) -> None:
    """Checks that an index is below a length of 256. Some checks share the block that fails, through a phi."""
    index = s.scrambled(s.rng.choice((UNIFORM, DIVERGENT, DIVERGENT)))
    source, passed = s.block, s.new_block("passed")
    if shared and s.chance(0.4):
        failed = s.rng.choice(shared)
    else:
        failed = s.new_block("failed")
        s.enter(failed)
        failed.is_dead_end = True
        culprit = s.phi(I32, {})
        text = "call void @llvm.trap()" if s.chance(0.3) else f"call void @panic({culprit}, {const(I32, 256)})"
        s.emit(VOID, text, [], lambda _: None)
        shared.append(failed)
        s.block = source
    next(iter(failed.phis.values()))[source] = index
    if s.chance(0.5):
        s.branch(s.compare("ult", index, length), passed, failed)
    else:
        s.branch(s.compare("uge", index, length), failed, passed)
    s.enter(passed)
    s.absorb(index)
