"""Arrays and images that stay on a device."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from . import _host, _native
from ._errors import Error
from ._host import HostArray

if TYPE_CHECKING:
    from ._device import Device

Shape = SupportsIndex | Sequence[SupportsIndex]


def _as_tuple(shape: Shape) -> tuple[int, ...]:
    sizes = shape if isinstance(shape, Iterable) else [shape]
    return tuple(map(operator.index, sizes))


def _row_major_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def allocate(device: Device, shape: Shape, dtype: DTypeLike) -> Array:
    item = np.dtype(dtype)
    # A dtype such as "4f4" adds dimensions.
    sizes, item = _as_tuple(shape) + item.shape, item.base
    _host.type_of(item)
    size = math.prod(sizes) * item.itemsize
    if min(sizes, default=0) < 0 or max([size, *sizes]) >= 1 << 63:
        raise Error(f"no array can have the shape {sizes}")
    buffer = _native.Buffer.create(device._handle, size)
    return Array(device, buffer, 0, item, sizes, _row_major_strides(sizes))


class Array(_native.Argument):
    """An array in a device's memory, or a view of one. `Device` makes these.

    Indexing, `reshape`, `transpose` and `view` share the memory, as in NumPy.
    """

    def __init__(
        self,
        device: Device,
        buffer: _native.Buffer,
        offset: int,
        dtype: np.dtype[Any],
        shape: Sequence[int],
        steps: Sequence[int],
    ) -> None:
        """`offset` counts bytes, and `steps` are the strides in items."""
        type = _host.type_of(dtype)
        super().__init__(_native.device_array(buffer, offset, type, shape, steps))
        self._device, self._buffer, self._offset = device, buffer, offset
        self._dtype, self._shape, self._steps = dtype, tuple(shape), tuple(steps)

    @property
    def device(self) -> Device:
        return self._device

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes, as in NumPy."""
        return tuple(step * self._dtype.itemsize for step in self._steps)

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    @property
    def nbytes(self) -> int:
        return self.size * self._dtype.itemsize

    @property
    def is_contiguous(self) -> bool:
        """Whether the items lie in row-major order, without gaps."""
        dense = _row_major_strides(self._shape)
        return not self.size or all(
            size == 1 or step == wanted
            for size, step, wanted in zip(self._shape, self._steps, dense, strict=True)
        )

    @property
    def address(self) -> int:
        """The pointer by which kernels reach the first item, while the array lives."""
        return self._buffer.address() + self._offset

    def __len__(self) -> int:
        if not self._shape:
            raise TypeError("an array of no dimensions has no length")
        return self._shape[0]

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def __repr__(self) -> str:
        return f"<Array {self._shape} of {self._dtype} on {self._device.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a device array cannot be pickled; use its numpy() or copy()")

    # Views

    def _with(self, shape: Sequence[int], steps: Sequence[int], skip: int = 0) -> Array:
        """A view that starts `skip` items after this one."""
        offset = self._offset + (skip * self._dtype.itemsize if all(shape) else 0)
        return Array(self._device, self._buffer, offset, self._dtype, shape, steps)

    def __getitem__(self, key: Any) -> Array:
        parts = list(key) if isinstance(key, tuple) else [key]
        if not any(part is Ellipsis for part in parts):
            parts.append(Ellipsis)
        named = sum(part is not None and part is not Ellipsis for part in parts)
        if named > self.ndim or sum(part is Ellipsis for part in parts) > 1:
            raise IndexError(f"{key!r} does not fit {self.ndim} dimensions")
        rest = next(place for place, part in enumerate(parts) if part is Ellipsis)
        parts[rest : rest + 1] = [slice(None)] * (self.ndim - named)

        shape, steps, skip = [], [], 0
        axes = zip(self._shape, self._steps, strict=True)
        for part in parts:
            size, step = (1, 1) if part is None else next(axes)
            if part is None or isinstance(part, slice):
                chosen = range(size)[part or slice(None)]
                shape.append(len(chosen))
                steps.append(step * chosen.step if len(chosen) > 1 else step)
                skip += step * chosen.start
            elif isinstance(part, int | np.integer) and not isinstance(part, bool):
                if not -size <= part < size:
                    raise IndexError(f"index {part} is outside a size of {size}")
                skip += step * (int(part) % size)
            else:
                raise IndexError("a device array takes integers, slices, ... and None")
        return self._with(shape, steps, skip)

    def transpose(self, *axes: int) -> Array:
        order = [range(self.ndim)[axis] for axis in axes] or range(self.ndim)[::-1]
        if sorted(order) != list(range(self.ndim)):
            raise Error(f"{axes} is no order of {self.ndim} axes")
        return self._with(
            [self._shape[axis] for axis in order], [self._steps[axis] for axis in order]
        )

    @property
    def T(self) -> Array:
        return self.transpose()

    def _check_contiguous(self, action: str) -> None:
        if not self.is_contiguous:
            raise Error(f"only a contiguous array can {action}; use its copy()")

    def reshape(self, *shape: Shape) -> Array:
        self._check_contiguous("be reshaped")
        wanted = tuple(size for part in shape for size in _as_tuple(part))
        try:
            # NumPy works out a size of -1. This stand-in takes no memory.
            sizes = np.broadcast_to(False, self._shape).reshape(wanted).shape
        except ValueError as error:
            raise Error(str(error)) from None
        return self._with(sizes, _row_major_strides(sizes))

    def view(self, dtype: DTypeLike) -> Array:
        """The same bytes as other items. The last dimension changes to fit."""
        item, shape, steps = np.dtype(dtype), self._shape, self._steps
        if item.itemsize != self._dtype.itemsize:
            _host.type_of(item)
            self._check_contiguous("change the size of its items")
            row = math.prod(shape[-1:]) * self._dtype.itemsize
            if row % item.itemsize:
                raise Error(f"a row of {row} bytes does not hold whole {item}")
            shape = (*shape[:-1], row // item.itemsize)
            steps = _row_major_strides(shape)
        return Array(self._device, self._buffer, self._offset, item, shape, steps)

    # Copies

    def _read_span(self) -> tuple[int, HostArray, HostArray]:
        """Fetches the bytes from the lowest item to the highest.

        Returns their offset in the buffer, those bytes, and this array in them.
        """
        reaches = [
            (size - 1) * stride
            for size, stride in zip(self._shape, self.strides, strict=True)
        ]
        below = -sum(reach for reach in reaches if reach < 0)
        span = np.empty(sum(map(abs, reaches)) + self._dtype.itemsize, np.uint8)
        self._buffer.read(self._offset - below, span)
        items = np.ndarray(self._shape, self._dtype, span, below, self.strides)
        return self._offset - below, span, items

    def numpy(self) -> HostArray:
        """Waits for the device, and returns a copy."""
        if not self.is_contiguous:
            return self._read_span()[2].copy()
        result = np.empty(self._shape, self._dtype)
        self._buffer.read(self._offset, _host.bytes_of(result))
        return result

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("a device array reaches the host only as a copy")
        return np.asarray(self.numpy(), dtype)

    def copy(self) -> Array:
        """A contiguous copy on the same device."""
        result = allocate(self._device, self._shape, self._dtype)
        result._assign(self)
        return result

    def __setitem__(self, key: Any, value: Any) -> None:
        """Copies from a number or any array, which NumPy's rules cast and broadcast."""
        self[key]._assign(value)

    def _assign(self, value: Any) -> None:
        if (
            isinstance(value, Array)
            and (value.device, value.dtype) == (self._device, self._dtype)
            and value.shape == self._shape
            and value.is_contiguous
            and self.is_contiguous
        ):
            self._buffer.copy(self._offset, value._buffer, value._offset, self.nbytes)
            return

        source = _host.as_array(value, self._dtype)
        try:
            spread = np.broadcast_to(source, self._shape)
        except ValueError:
            raise Error(f"{source.shape} does not fill {self._shape}") from None
        if not self.is_contiguous:
            offset, span, items = self._read_span()
            items[...] = source
            self._buffer.write(offset, span)
        elif source.size == 1:
            self._buffer.fill(self._offset, self.nbytes, _host.bytes_of(source))
        else:
            rows = np.ascontiguousarray(spread)
            self._buffer.write(self._offset, _host.bytes_of(rows))


class Image(_native.Argument):
    """An image in a device's memory. `Device.image` makes these."""

    def __init__(
        self,
        device: Device,
        handle: _native.Image,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
    ) -> None:
        super().__init__(_native.image(handle))
        self._device, self._handle = device, handle
        self._shape, self._dtype = shape, dtype

    @property
    def device(self) -> Device:
        return self._device

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    def __repr__(self) -> str:
        return f"<Image {self._shape} of {self._dtype} on {self._device.name}>"

    def numpy(self) -> HostArray:
        """Waits for the device, and returns a copy of the texels."""
        result = np.empty(self._shape, self._dtype)
        self._handle.read(_host.bytes_of(result))
        return result

    def write(self, texels: Any) -> None:
        """Replaces all texels by an array of the image's shape and dtype."""
        array = _host.as_array(texels)
        if (array.shape, array.dtype) != (self._shape, self._dtype):
            raise Error(
                f"the image takes {self._shape} of {self._dtype}, "
                f"not {array.shape} of {array.dtype}"
            )
        self._handle.write(_host.bytes_of(array))
