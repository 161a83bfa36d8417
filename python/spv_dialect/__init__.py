"""Compiles kernels to SPIR-V, and runs them on Vulkan and OpenCL.

    device = spv.Device("vulkan")
    program = device.compile(Path("saxpy.cl"))
    y = device.array(np.ones(1024, "float32"))
    program["saxpy"](2.0, x, y, groups=16, group_size=64)
    y.numpy()

docs/guides/python.md is the guide.
"""

from . import _native
from ._arguments import Local, Sampler, Struct, local, struct
from ._arrays import Array, Image
from ._compiler import CompileOptions, Module, compile
from ._device import Device, devices
from ._errors import CompileWarning, Error
from ._program import Kernel, Program, Variables

__version__: str = _native.version()

__all__ = [
    "Array",
    "CompileOptions",
    "CompileWarning",
    "Device",
    "Error",
    "Image",
    "Kernel",
    "Local",
    "Module",
    "Program",
    "Sampler",
    "Struct",
    "Variables",
    "compile",
    "devices",
    "local",
    "struct",
]
