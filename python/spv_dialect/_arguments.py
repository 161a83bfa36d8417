"""What kernels take besides device arrays, and its conversion for a launch."""

import operator
from dataclasses import dataclass
from typing import Any, Literal, SupportsIndex

import numpy as np

from . import _host, _native
from ._arrays import Array
from ._errors import Error, about
from ._host import HostArray
from ._native import Parameter, ParameterKind, Type

# What the extension can launch with, without further help.
Prepared = _native.Argument | int | float | None

Addressing = Literal["clamp_to_edge", "clamp", "repeat", "mirrored_repeat", "none"]

_POINTER_SIZE = 8


class Local(_native.Argument):
    """Workgroup memory. `local` makes these."""

    def __init__(self, size: int) -> None:
        super().__init__(_native.local(size))
        self._size = size

    def __repr__(self) -> str:
        return f"local({self._size})"


def local(size: SupportsIndex) -> Local:
    """The argument for `size` bytes of workgroup memory."""
    count = operator.index(size)
    if not 0 <= count < 1 << 64:
        raise Error(f"workgroup memory cannot have {count} bytes")
    return Local(count)


class Sampler(_native.Argument):
    """Says how a kernel reads an image. One sampler serves every device."""

    def __init__(
        self,
        addressing: Addressing = "clamp_to_edge",
        *,
        linear: bool = False,
        normalized: bool = False,
    ) -> None:
        """`normalized` coordinates run from 0 to 1 across the image."""
        modes = _native.Addressing.__members__
        if addressing not in modes:
            raise Error(f"addressing is one of {', '.join(modes)}, not {addressing!r}")
        super().__init__(_native.sampler(modes[addressing], linear, normalized))


@dataclass(frozen=True)
class Struct:
    """A struct to pass by value, and the arrays that it points to."""

    data: bytes
    alignment: int
    arrays: tuple[Array, ...]


def _as_field(value: Any) -> Struct:
    if isinstance(value, Struct):
        return value
    if value is None:
        return Struct(bytes(_POINTER_SIZE), _POINTER_SIZE, ())
    if isinstance(value, Array):
        value._check_contiguous("be a pointer")
        return Struct(np.uint64(value.address).tobytes(), _POINTER_SIZE, (value,))
    if _host.view(value) is None:
        raise Error(
            f"Python's {type(value).__name__} has no size; give a NumPy scalar such as "
            "np.int32(1), a device array or None"
        )
    array = _host.as_array(value)
    _host.type_of(array.dtype)
    return Struct(array.tobytes(), array.dtype.alignment, ())


def struct(*fields: Any) -> Struct:
    """Lays out the fields as a C compiler does.

    A device array or None is a pointer. A NumPy scalar, a NumPy array or another
    struct lies in the struct itself.
    """
    data, alignment = bytearray(), 1
    arrays: list[Array] = []
    for index, value in enumerate(fields):
        with about(f"field {index} of the struct"):
            field = _as_field(value)
        data += bytes(-len(data) % field.alignment) + field.data
        alignment = max(alignment, field.alignment)
        arrays += field.arrays
    data += bytes(-len(data) % alignment)
    return Struct(bytes(data), alignment, tuple(arrays))


def prepare_value(value: Any, type: Type, size: int) -> Prepared:
    """Converts the argument for a number, a vector or a struct of `size` bytes."""
    if isinstance(value, Struct):
        value = value.data
    is_number = type.lanes == 1 and type.kind not in (
        _native.TypeKind.UNKNOWN,
        _native.TypeKind.COMPLEX,
    )
    # The runtime rounds single numbers, even to the types that NumPy lacks.
    if is_number and isinstance(value, float | np.floating):
        return float(value)
    if is_number and isinstance(value, int):
        if -(1 << 63) <= value < 1 << 64:
            return value
        raise Error("the integer does not fit in 64 bits")
    return _native.value(_host.encode(value, type, size), _host.UNKNOWN)


def _prepare_host_array(array: HostArray, may_write: bool) -> Prepared:
    if may_write and not array.flags.writeable:
        raise Error(
            "the kernel may write this array, which is read-only; pass a copy of it"
        )
    item = array.dtype.itemsize or 1
    native = array.dtype.newbyteorder("=")
    if array.dtype != native or any(stride % item for stride in array.strides):
        if may_write:
            raise Error(
                "the kernel may write this array, so it must be in the host's byte "
                "order, with strides of whole items; pass a copy of it"
            )
        array = np.array(array, native, order="C")
    return _native.host_array(
        array,
        array.ctypes.data,
        _host.type_of(array.dtype),
        array.shape,
        [stride // item for stride in array.strides],
    )


def prepare(value: Any, parameter: Parameter, device: _native.Device) -> Prepared:
    """Converts any argument. The runtime then checks it against the parameter."""
    if value is None or isinstance(value, _native.Argument):
        return value
    if isinstance(value, Struct) and any(
        array.device._handle is not device for array in value.arrays
    ):
        raise Error("the struct points to an array on another device")
    if parameter.kind == ParameterKind.by_value:
        return prepare_value(value, parameter.type, parameter.size)
    if isinstance(value, Struct):
        return _native.value(value.data, _host.UNKNOWN)
    if isinstance(value, np.generic):
        return _native.value(value.tobytes(), _host.type_of(value.dtype))
    array = _host.view(value)
    if array is None:
        raise Error(f"it takes {_WANTED[parameter.kind]}, not {type(value).__name__}")
    return _prepare_host_array(array, parameter.may_write)


_WANTED = {
    ParameterKind.buffer: "an array or None",
    ParameterKind.local: "spv.local(BYTES)",
    ParameterKind.image: "an image or an array",
    ParameterKind.sampler: "a spv.Sampler",
    ParameterKind.unsupported: "what no host can pass",
}
