"""The kernels of the self-check. Each program takes one row, or one row of tiles of a square matrix."""

# mypy: disable-error-code="untyped-decorator"

import triton
import triton.language as tl


@triton.jit
def _row(columns: tl.tensor, BLOCK: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    lanes = tl.arange(0, BLOCK)
    return tl.program_id(0) * columns + lanes, lanes < columns


@triton.jit
def _tile(row: tl.tensor, column: tl.tensor, columns: tl.tensor, TILE: tl.constexpr) -> tl.tensor:
    return (row + tl.arange(0, TILE))[:, None] * columns + (column + tl.arange(0, TILE))[None, :]


@triton.jit
def arithmetic(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside)
    b = tl.load(y + at, inside)
    tl.store(out + at, tl.where(a < b, a * b + a, tl.maximum(a, -b) / (tl.abs(b) + 1)), inside)


@triton.jit
def integers(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside)
    b = tl.load(y + at, inside)
    divisor = (b >> 2) | 1
    tl.store(out + at, (a // divisor + a % 7) ^ (a << (b & 7)) ^ tl.minimum(a * b, a - b), inside)


@triton.jit
def functions(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside).to(tl.float32)
    b = tl.abs(tl.load(y + at, inside).to(tl.float32)) + 1
    tl.store(out + at, tl.sin(a) * tl.log(b) + tl.erf(a) * tl.sqrt(b) + tl.sigmoid(a), inside)


@triton.jit
def softmax(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside, float("-inf")).to(tl.float32)
    powers = tl.exp(a - tl.max(a))
    tl.store(out + at, columns * powers / tl.sum(powers), inside)


@triton.jit
def layer_norm(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside, 0).to(tl.float32)
    centred = tl.where(inside, a - tl.sum(a) / columns, 0)
    scale = tl.rsqrt(tl.sum(centred * centred) / columns + 1e-5)
    tl.store(out + at, centred * scale * tl.load(y + at, inside), inside)


@triton.jit
def scan(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    tl.store(out + at, tl.cumsum(tl.load(x + at, inside, 0)), inside)


@triton.jit
def sort(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    tl.store(out + at, tl.sort(tl.load(x + at, inside, 0)), inside)


@triton.jit
def atomics(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside)
    b = tl.load(y + at, inside)
    tl.atomic_add(out + (a >> 12 & 63), b, inside)
    tl.atomic_max(out + 64 + (b >> 12 & 63), a, inside)


@triton.jit
def gather(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    index = tl.load(y + at, inside, 0) % 101
    tl.store(out + at, tl.load(x + index, inside & (index >= 0), -1), inside)


@triton.jit
def loop(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    a = tl.load(x + at, inside, 0) >> 9 & 63
    steps = tl.zeros_like(a)
    while tl.max(a) > 1:
        steps += (a > 1).to(a.dtype)
        a = tl.where(a <= 1, a, tl.where(a % 2 == 0, a // 2, 3 * a + 1))
    tl.store(out + at, steps, inside)


@triton.jit
def dropout(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, BLOCK: tl.constexpr) -> None:
    at, inside = _row(columns, BLOCK)
    tl.store(out + at, tl.where(tl.rand(columns, at) > 0.3, tl.load(x + at, inside) / 0.7, 0), inside)


@triton.jit
def transpose(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, TILE: tl.constexpr) -> None:
    row = tl.program_id(0) * TILE
    for column in range(0, columns, TILE):
        tl.store(out + _tile(column, row, columns, TILE), tl.trans(tl.load(x + _tile(row, column, columns, TILE))))


@triton.jit
def matmul(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, TILE: tl.constexpr) -> None:
    row = tl.program_id(0) * TILE
    for column in range(0, columns, TILE):
        total = tl.zeros((TILE, TILE), tl.int32 if x.dtype.element_ty.is_int() else tl.float32)
        for inner in range(0, columns, TILE):
            left = tl.load(x + _tile(row, inner, columns, TILE))
            total += tl.dot(left, tl.load(y + _tile(inner, column, columns, TILE)))
        tl.store(out + _tile(row, column, columns, TILE), total)


@triton.jit
def attention(out: tl.tensor, x: tl.tensor, y: tl.tensor, columns: tl.tensor, TILE: tl.constexpr) -> None:
    row = tl.program_id(0) * TILE
    queries = tl.load(x + _tile(row, 0, columns, TILE))
    largest = tl.full((TILE,), float("-inf"), tl.float32)
    weight = tl.zeros((TILE,), tl.float32)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, row + TILE, TILE):
        scores = 0.125 * tl.dot(queries, tl.trans(tl.load(y + _tile(start, 0, columns, TILE))))
        new_largest = tl.maximum(largest, tl.max(scores, 1))
        powers = tl.exp2(scores - new_largest[:, None])
        decay = tl.exp2(largest - new_largest)
        values = tl.load(y + _tile(start, TILE, columns, TILE))
        total = total * decay[:, None] + tl.dot(powers.to(values.dtype), values)
        weight = weight * decay + tl.sum(powers, 1)
        largest = new_largest
    tl.store(out + _tile(row, 0, columns, TILE), total / weight[:, None])
