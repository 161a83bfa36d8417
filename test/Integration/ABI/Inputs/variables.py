"""Runs the kernel of variables.ll: variables.py MODULE.spv API."""

import sys
import unittest
from pathlib import Path

import numpy as np
import spv_dialect as spv
from check_kernel import expect

device = spv.Device(sys.argv[2], validate=True)
program = device.load(Path(sys.argv[1]), constants={5: 100})
variables = program.variables
expect(variables["total"], 12)
expect(variables["weights"], [1, 2, 3])
program["step"](2)
expect(variables["total"], 312)

variables["total"] = 1
variables["weights"] = np.int16([0, -4, 0])
program["step"](1)
expect(variables["total"], -399)

place = r"variables\.ll:\d+:.* trapped in 'step'"
with unittest.TestCase().assertRaisesRegex(spv.Error, place):
    program["step"](3)
    device.wait()
program["step"](1)
expect(variables["total"], -799)
