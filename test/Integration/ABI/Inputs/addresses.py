"""Runs the kernels of addresses.cl: addresses.py MODULE.spv API."""

import sys
from pathlib import Path

import numpy as np
import spv_dialect as spv
from check_kernel import expect

device = spv.Device(sys.argv[2], validate=True)
program = device.load(Path(sys.argv[1]))
out = device.zeros(4, "int32")
x = device.array(np.arange(128, dtype="int32"))
y = device.array(np.arange(128, dtype="int32"))

for a, b, want in [
    (None, None, [1, -1, 1, -1]),
    (x, None, [0, -1, 0, -1]),
    (None, x, [1, 1, 0, -1]),
    (x, x, [0, 1, 1, 0]),
    (x[:4], x[64:], [0, 65, 0, 256]),
    (x[64:68], x, [0, 1, 0, -256]),
    (x, y, [0, 1, 0]),
]:
    program["compare"](out, a, b)
    expect(out.numpy()[: len(want)], want)

for start, touched in [(0, [0, 1, 2, 3]), (64, [0, 2, 65, 67])]:
    x[...] = 0
    program["pick"](out, x, x[start:], group_size=4)
    expect(out.numpy(), [start == 0, 1] * 2)
    expect(x.numpy(), 1000 * np.isin(np.arange(128), touched))

if "nested" in program and device.has_addresses:
    others = device.array(np.uint64([x.address, y[8:].address]))
    program["nested"](out, spv.struct(np.int32(2), y, others))
    expect([out.numpy()[0], x.numpy()[0], y.numpy()[8]], [1, 7, 8])
