"""The `hazards` profile: matrix products and other slow results, used just across a short branch.

All control flow is uniform, as a matrix instruction needs every lane. Their numbers are small, so every sum is exact.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .expressions import grow, grow_cheaply
from .ir import DIVERGENT, F32, I1, I32, UNIFORM, Array, Type, Value, const
from .kernel import Kernel
from .machine import Machine, TooLong
from .wave import first_lane


@dataclass(frozen=True)
class Product:
    """A square matrix instruction. `row` says which row a lane's element of the result is in."""

    name: str
    size: int
    factor: Type
    result: Type
    row: Callable[[Array, int], Array]


def products(cpu: str, wave_size: int) -> list[Product]:
    if cpu in ("gfx90a", "gfx942", "gfx950"):
        return [
            Product("mfma.f32.16x16x4f32", 16, F32, F32.times(4), lambda part, at: 4 * part + at),
            Product("mfma.f32.32x32x2f32", 32, F32, F32.times(16), lambda part, at: 8 * (at // 4) + 4 * part + at % 4),
        ]
    result = I32.times(256 // wave_size)
    name = f"wmma.i32.16x16x16.iu8.{result.suffix}"
    if cpu.startswith("gfx11"):
        return [Product(f"{name}.v4i32", 16, I32.times(4), result, lambda part, at: wave_size // 16 * at + part)]
    if cpu.startswith("gfx120") and wave_size == 32:
        return [Product(f"{name}.v2i32", 16, I32.times(2), result, lambda part, at: 8 * part + at)]
    return []


def generate(k: Kernel) -> None:
    if k.grid.group_size % k.grid.wave_size:
        raise TooLong
    available = products(k.cpu, k.grid.wave_size)
    kinds = [k.rng.choice(available) for _ in range(k.rng.randint(1, 4))] if available else []
    sums = [_small(k, kind.result) for kind in kinds]

    def step(current: list[Value]) -> list[Value]:
        following = list(current)
        for _ in range(k.rng.randint(1, 3)):
            if kinds and k.chance(0.7):
                at = k.rng.randrange(len(kinds))
                following[at] = _multiply(k, kinds[at], following[at])
            else:
                k.rng.choice((_load_at_first_lane, lambda k: grow(k, 1)))(k)
        return following

    for _ in range(k.rng.randint(3, 8)):
        sums = step(sums)
        if k.chance(0.3):
            sums = k.loop(k.opaque(k.rng.randint(0, 2)), sums, step)
        else:
            sums = _skip_or(k, sums, step if k.chance(0.6) else lambda same: same)
        if sums and k.chance(0.6):
            k.absorb(k.extract(k.as_int(k.rng.choice(sums)), k.rng.randrange(4)))
        grow_cheaply(k, k.rng.randint(0, 1))
    for value in sums:
        k.absorb(value)
    k.finish()


def _skip_or(k: Kernel, carried: list[Value], body: Callable[[list[Value]], list[Value]]) -> list[Value]:
    """Runs `body` in some work-groups, or in none."""
    condition = k.compare("ult", k.group, k.opaque(k.rng.randint(0, 3)))
    before, arm, join = k.block, k.new_block("arm"), k.new_block("join")
    skipped, mark = [k.hash, *carried], len(k.pool)
    k.branch(condition, arm, join)
    k.enter(arm)
    changed = body(carried)
    k.absorb_since(mark)
    del k.pool[mark:]
    taken, last = [k.hash, *changed], k.block
    k.jump(join)
    k.enter(join)
    k.hash, *merged = (k.phi(a.type, {before: a, last: b}) for a, b in zip(skipped, taken, strict=True))
    return merged


def _load_at_first_lane(k: Kernel) -> None:
    """The vector ALU writes an SGPR, which a memory instruction then reads."""
    base = k.offset(k.input, first_lane(k, k.below(64, DIVERGENT)), 16)
    k.keep(k.load(I32, k.offset(base, k.item, 4) if k.chance(0.7) else base, 4))


def _small(k: Kernel, type_: Type) -> Value:
    bits = k.integer("and", k.fresh(type_.as_int, DIVERGENT if k.chance(0.8) else UNIFORM), 7)
    return k.cast("uitofp", bits, type_)


def _factor(k: Kernel, kind: Product) -> Value:
    if kind.factor == F32:
        return k.cast("uitofp", k.integer("and", k.pick(I32), 7), F32)
    # On gfx11 every 16 lanes must hold the same matrix.
    index = k.integer("and", k.item, 15) if kind.factor.lanes == 4 else k.item
    return k.load(kind.factor, k.offset(k.offset(k.input, index, 16), 16 * k.rng.randrange(64)), kind.factor.size)


def _multiply(k: Kernel, kind: Product, addend: Value) -> Value:
    is_float = kind.factor == F32

    def matrix(machine: Machine, bits: Array) -> Array:
        """For each wave, a row for each of the first lanes."""
        words = bits.astype(np.uint32)
        numbers = (words.view(np.float32) if is_float else words.view(np.uint8)).astype(np.int64)
        parts = numbers.reshape(-1, machine.grid.wave_size // kind.size, kind.size, numbers.shape[1])
        return parts[:, 0] if kind.factor.lanes == 4 else np.concatenate(list(parts.swapaxes(0, 1)), axis=2)

    def meaning(machine: Machine, a: Array, b: Array, c: Array) -> Array:
        product = matrix(machine, a) @ matrix(machine, b).swapaxes(1, 2)
        wave, lane = np.divmod(np.arange(machine.rows), machine.grid.wave_size)
        columns = [product[wave, kind.row(lane // kind.size, at), lane % kind.size] for at in range(c.shape[1])]
        added = np.stack(columns, axis=1)
        if is_float:
            total = c.astype(np.uint32).view(np.float32) + added.astype(np.float32)
            return np.asarray(total.view(np.uint32), np.uint64)
        return np.asarray((c + added.astype(np.uint64)) & I32.ones)

    a, b = _factor(k, kind), _factor(k, kind)
    off = const(I1, 0)
    listed = [a, b, addend, *[const(I32, 0)] * 3] if is_float else [off, a, off, b, addend, off]
    types = ", ".join(str(each.type) for each in listed)
    k.module.declarations.add(f"declare {kind.result} @llvm.amdgcn.{kind.name}({types})")
    text = f"call {kind.result} @llvm.amdgcn.{kind.name}({', '.join(map(str, listed))})"
    result = k.emit(kind.result, text, [a, b, addend], meaning)
    result.spread = DIVERGENT
    return result
