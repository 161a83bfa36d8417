"""Everyday Triton kernels. Each program takes BLOCK numbers, or a row of that many."""

import triton
import triton.language as tl


@triton.jit
def swiglu(gate, up, out, count, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(gate + i, mask=i < count)
    y = tl.load(up + i, mask=i < count)
    tl.store(out + i, x * tl.sigmoid(x) * y, mask=i < count)


@triton.jit
def softmax(source, out, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    i = tl.program_id(0) * columns + column
    x = tl.load(source + i, mask=column < columns, other=-float("inf"))
    powers = tl.exp(x - tl.max(x, 0))
    tl.store(out + i, powers / tl.sum(powers, 0), mask=column < columns)


@triton.jit
def layer_norm(source, weights, out, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    inside = column < columns
    i = tl.program_id(0) * columns + column
    x = tl.load(source + i, mask=inside, other=0).to(tl.float32)
    centred = tl.where(inside, x - tl.sum(x, 0) / columns, 0)
    scale = tl.rsqrt(tl.sum(centred * centred, 0) / columns + 1e-5)
    tl.store(out + i, centred * scale * tl.load(weights + column, inside), inside)


@triton.jit
def running_sum(source, out, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + i, tl.cumsum(tl.load(source + i), 0))
