"""Devices, and the ways to put programs and data on them."""

from __future__ import annotations

import os
import threading
import weakref
from pathlib import Path
from typing import Any, Literal, NoReturn, Unpack

from numpy.typing import DTypeLike

from . import _compiler, _host, _native
from ._arrays import Array, Image, Shape, allocate
from ._compiler import CompileOptions, Module, Source
from ._errors import Error
from ._program import Constants, Program

Api = Literal["vulkan", "opencl"]

_CHANNEL_COUNTS = (1, 2, 4)


class Device:
    """A GPU or a CPU, through Vulkan or OpenCL. It runs its work in order."""

    # Asking twice for a device gives one object, so that its arrays suit both.
    _open: weakref.WeakValueDictionary[tuple[str, int, bool], Device]
    _open = weakref.WeakValueDictionary()
    _lock = threading.Lock()

    _handle: _native.Device
    api: Api
    name: str
    # Its place among the devices of its API.
    number: int
    # The compiler's target for all that this device can do.
    target: str
    is_cpu: bool
    # Whether arrays have an `address`, and can be in a struct.
    has_addresses: bool
    # 0 if it is not known.
    subgroup_size: int
    max_group_size: int
    # In bytes.
    max_local_size: int
    max_buffer_size: int

    def __new__(
        cls,
        api: Api = "vulkan",
        choice: int | str | None = None,
        *,
        validate: bool = False,
    ) -> Device:
        """Gives the best device, or the one with that number or part of a name.

        With `validate`, each message of Vulkan's validation layers is an Error.
        """
        if api not in _native.Api.__members__:
            raise Error(f"the API is 'vulkan' or 'opencl', not {api!r}")
        selector = "" if choice is None else str(choice)
        handle = _native.Device.choose(_native.Api[api], selector, validate)
        return cls._adopt(api, handle, validate)

    @classmethod
    def _adopt(cls, api: Api, handle: _native.Device, validate: bool) -> Device:
        info = handle.info
        device = object.__new__(cls)
        device._handle, device.api = handle, api
        device.name, device.number, device.target = info.name, info.number, info.target
        device.is_cpu, device.has_addresses = info.is_cpu, info.has_addresses
        device.subgroup_size = info.subgroup_size
        device.max_group_size = info.max_group_size
        device.max_local_size = info.max_local_size
        device.max_buffer_size = info.max_buffer_size
        with cls._lock:
            return cls._open.setdefault((api, info.number, validate), device)

    def __repr__(self) -> str:
        return f"<Device {self.api} {self.number}: {self.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a device cannot be pickled; open it in the other process")

    def flush(self) -> None:
        """Starts all queued work, without waiting for it."""
        self._handle.flush()

    def wait(self) -> None:
        """Waits for all queued work. A kernel that trapped raises an Error here."""
        self._handle.wait()

    def compile(
        self,
        *sources: Source,
        target: str | None = None,
        constants: Constants | None = None,
        **options: Unpack[CompileOptions],
    ) -> Program:
        """Compiles as `spv_dialect.compile` does, for this device, and loads."""
        module = _compiler.build(sources, target or self.target, options)
        return Program(self, module, constants or {})

    def load(
        self,
        binary: Module | bytes | bytearray | memoryview | os.PathLike[str],
        *,
        constants: Constants | None = None,
    ) -> Program:
        """Loads SPIR-V, and sets specialization `constants` by name or by id."""
        if isinstance(binary, os.PathLike):
            binary = _compiler.read(Path(binary))
        if not isinstance(binary, Module):
            if isinstance(binary, str) or _host.view(binary) is None:
                given = type(binary).__name__
                raise Error(f"load takes bytes, a Path or a Module, not {given}")
            binary = Module(bytes(binary))
        return Program(self, binary, constants or {})

    def empty(self, shape: Shape, dtype: DTypeLike = "float32") -> Array:
        """An array whose items are undefined."""
        return allocate(self, shape, dtype)

    def zeros(self, shape: Shape, dtype: DTypeLike = "float32") -> Array:
        array = allocate(self, shape, dtype)
        array.view("uint8")[...] = 0
        return array

    def array(self, data: Any, dtype: DTypeLike | None = None) -> Array:
        """Copies any array, or whatever NumPy makes one of, to the device."""
        if not isinstance(data, Array) or dtype is not None:
            data = _host.as_array(data, dtype)
        array = allocate(self, data.shape, data.dtype)
        array[...] = data
        return array

    def image(
        self,
        texels: Any,
        dimensions: int = 2,
        *,
        layered: bool = False,
        normalized: bool = False,
        buffer: bool = False,
        depth: bool = False,
    ) -> Image:
        """Copies an array of ([layers,] [[depth,] height,] width [, channels]).

        Kernels see `normalized` integers as fractions of their range. `buffer` is
        for a texel buffer or an `image1d_buffer_t`, and `depth` for a depth image.
        """
        array = _host.as_array(texels)
        rank = dimensions + layered
        sizes, (channels, *extra) = array.shape[:rank], array.shape[rank:] or (1,)
        if not 1 <= dimensions <= 3:
            raise Error(f"an image has 1, 2 or 3 dimensions, not {dimensions}")
        if len(sizes) < rank or 0 in sizes or extra or channels not in _CHANNEL_COUNTS:
            raise Error(
                f"this image takes an array of {rank} sizes and perhaps 1, 2 or 4 "
                f"channels, not one of shape {array.shape}"
            )
        item = _host.type_of(array.dtype)
        handle = _native.Image.create(
            self._handle,
            sizes[layered:][::-1],
            sizes[0] if layered else 0,
            _native.Type(item.kind, item.bits, channels),
            normalized,
            buffer,
            depth,
        )
        image = Image(self, handle, array.shape, array.dtype)
        image.write(array)
        return image


def devices() -> list[Device]:
    """All devices that take SPIR-V: Vulkan's and then OpenCL's, the best first."""
    found = []
    apis: tuple[Api, ...] = ("vulkan", "opencl")
    for api in apis:
        try:
            handles = _native.Device.find(_native.Api[api])
        except Error as error:
            # A machine need not have both APIs.
            if error.kind != "unsupported":
                raise
            continue
        found += [Device._adopt(api, each, False) for each in handles]
    return [device for device in found if device.target]
