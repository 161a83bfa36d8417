"""The host's data: arrays from any library, and the kernels' types as dtypes."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error
from ._native import Type, TypeKind

HostArray = NDArray[Any]

UNKNOWN = Type(TypeKind.UNKNOWN, 0, 1)

# The letters are those of `dtype.kind`.
_KINDS = {
    "b": TypeKind.BOOL,
    "i": TypeKind.INT,
    "u": TypeKind.UINT,
    "f": TypeKind.FLOAT,
    "c": TypeKind.COMPLEX,
}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}
_LETTERS_AS_BITS = {TypeKind.BFLOAT: "u", TypeKind.SMALL_FLOAT: "u"}


@lru_cache(maxsize=256)
def type_of(dtype: np.dtype[Any]) -> Type:
    """Knows the dtypes of the ml_dtypes package too, by their names."""
    if dtype.hasobject or dtype.kind in "SUT" or not dtype.itemsize:
        raise Error(f"a kernel cannot take items of type {dtype}")
    if dtype.newbyteorder("=") != dtype:
        raise Error(f"the items of type {dtype} are not in the host's byte order")
    if dtype.name == "bfloat16":
        kind = TypeKind.BFLOAT
    elif dtype.name.startswith("float8_"):
        kind = TypeKind.SMALL_FLOAT
    else:
        kind = _KINDS.get(dtype.kind, TypeKind.UNKNOWN)
    return Type(kind, 8 * dtype.itemsize, 1)


def dtype_of(type: Type) -> np.dtype[Any] | None:
    """The dtype of one lane, if the lanes are whole bytes of a known type."""
    letter = _LETTERS.get(type.kind) or _LETTERS_AS_BITS.get(type.kind)
    if not letter or type.bits not in (8, 16, 32, 64, 128):
        return None
    if type.bits == 128 and type.kind != TypeKind.COMPLEX:
        return None
    if type.bits < 64 and type.kind == TypeKind.COMPLEX:
        return None
    return np.dtype(f"{letter}{type.bits // 8}")


def view(value: Any) -> HostArray | None:
    """The memory of `value` as a NumPy array, if it has any. Nothing is copied."""
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value)
    # The buffer protocol comes first, as older DLPack cannot say "read-only".
    try:
        return np.asarray(memoryview(value))
    except (TypeError, ValueError, BufferError):
        pass
    if hasattr(value, "__dlpack__"):
        return np.asarray(_native.import_dlpack(value))
    return None


def as_array(value: Any, dtype: Any = None) -> HostArray:
    """A row-major array in the host's byte order, which may be a copy."""
    viewed = view(value)
    array = np.asarray(value if viewed is None else viewed, dtype)
    return np.asarray(array, array.dtype.newbyteorder("="), order="C")


def bytes_of(array: HostArray) -> NDArray[np.uint8]:
    """The bytes of a row-major array, in place."""
    return array.reshape(-1).view(np.uint8)


def _convert_numbers(array: HostArray, wanted: Type, dtype: np.dtype[Any]) -> HostArray:
    given = type_of(array.dtype)
    is_integer = array.dtype.kind in "biu"
    if wanted.kind in _LETTERS_AS_BITS:
        if given.bits != wanted.bits or not (is_integer or given.kind == wanted.kind):
            raise Error(f"NumPy lacks this type, so give its bits as {dtype}")
        return array.view(dtype)

    if dtype.kind in "biu":
        if not is_integer:
            raise Error(f"it takes integers, not {array.dtype}")
        # A kernel's integers have no sign, so both ranges fit.
        low, high = -(1 << wanted.bits - 1), (1 << wanted.bits) - 1
        if dtype.kind == "b":
            low, high = 0, 1
        fits = not array.size or low <= int(array.min()) <= int(array.max()) <= high
        converted = array.astype(dtype)
    else:
        if given.kind == TypeKind.COMPLEX and dtype.kind != "c":
            raise Error(f"it takes {dtype}, not {array.dtype}")
        with np.errstate(over="ignore"):
            converted = array.astype(dtype)
        fits = bool((np.isfinite(converted) == np.isfinite(array)).all())
    if not fits:
        raise Error(f"a number does not fit in {dtype}")
    return converted


def encode(value: Any, wanted: Type, size: int) -> bytes:
    """The `size` bytes of a value or a variable whose numbers are of type `wanted`.

    Numbers are converted if they fit. Bytes and structs stay as they are.
    """
    dtype = dtype_of(wanted)
    is_typed = view(value) is not None
    if not is_typed and not isinstance(value, int | float | complex | list | tuple):
        raise Error(f"it takes a value, not {type(value).__name__}")
    if not is_typed and dtype is None:
        raise Error(
            "its type is not known, so give it as spv.struct(...), as bytes or as "
            "NumPy's data"
        )
    try:
        array = as_array(value)
    except ValueError as error:
        raise Error(str(error)) from None

    is_raw = type_of(array.dtype).kind == TypeKind.UNKNOWN
    if dtype is not None and not is_raw and not isinstance(value, bytes | bytearray):
        array = _convert_numbers(array, wanted, dtype).reshape(-1)
        # A vector of three lanes takes the room of four.
        if wanted.lanes == 3 and 4 * array.nbytes == 3 * size:
            array = np.pad(array.reshape(-1, 3), [(0, 0), (0, 1)])
        if array.nbytes != size:
            count = size // dtype.itemsize
            count -= count // 4 if wanted.lanes == 3 else 0
            raise Error(f"it takes {count} of {dtype}, not {array.size}")
    if array.nbytes != size:
        raise Error(f"it takes {size} bytes, not {array.nbytes}")
    return array.tobytes()
