"""Modules on a device: their kernels and their variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np

from . import _host, _native
from ._arguments import Prepared, Struct, prepare, prepare_value
from ._compiler import Module
from ._errors import Error, about
from ._host import HostArray

if TYPE_CHECKING:
    from ._device import Device

Sizes = SupportsIndex | Sequence[SupportsIndex]
# Each key is a name, or a set and a binding.
Resources = Mapping[Any, Any]
# Each key is a name or an id.
Constants = Mapping[Any, Any]


def _unknown(what: str, key: object, known: Sequence[object]) -> Error:
    names = ", ".join(map(repr, known)) or "none"
    return Error(f"there is no {what} {key!r}; there are: {names}")


def _prepare_parameter(
    parameters: list[_native.Parameter],
    device: _native.Device,
    index: int,
    value: Any,
) -> Prepared:
    # The runtime reports a wrong count, and lists the parameters.
    if index >= len(parameters):
        return None
    parameter = parameters[index]
    try:
        return prepare(value, parameter, device)
    except Error as error:
        name = f" '{parameter.name}'" if parameter.name else ""
        raise Error(f"argument {index + 1}{name}: {error}", error.kind) from None


class Kernel:
    """One kernel of a program. Call it to launch it."""

    def __init__(self, name: str, handle: _native.Kernel, device: Device) -> None:
        self.name = name
        self.device = device
        self._handle = handle
        self._prepare = partial(_prepare_parameter, handle.parameters(), device._handle)

    def __repr__(self) -> str:
        return f"<Kernel {self.name} on {self.device.name}>"

    @property
    def required_group_size(self) -> tuple[int, int, int] | None:
        size = self._handle.required_group_size()
        return size if any(size) else None

    def __call__(
        self,
        *arguments: Any,
        groups: Sizes = 1,
        group_size: Sizes | None = None,
        global_offset: Sizes | None = None,
        resources: Resources | None = None,
        push_constants: Any = None,
    ) -> None:
        """Queues a launch. It waits if the kernel may write an array of the host.

        `group_size` is by default what the kernel requires, or else 1. `resources`
        and `push_constants` are for a shader that declares its own, as in HLSL.
        """
        if resources is not None or push_constants is not None:
            arguments += self._place(resources, push_constants)
        self._handle.launch(
            arguments, groups, group_size, global_offset, self._prepare, False
        )

    def time(
        self,
        *arguments: Any,
        groups: Sizes = 1,
        group_size: Sizes | None = None,
        global_offset: Sizes | None = None,
        resources: Resources | None = None,
        push_constants: Any = None,
    ) -> float:
        """Launches once, waits, and returns the kernel's seconds on the device."""
        arguments += self._place(resources, push_constants)
        return 1e-9 * self._handle.launch(
            arguments, groups, group_size, global_offset, self._prepare, True
        )

    def _place(
        self, resources: Resources | None, push_constants: Any
    ) -> tuple[_native.Argument, ...]:
        placed = []
        declared: dict[object, _native.Parameter] = {}
        for each in self._handle.resources():
            declared[each.set, each.binding] = each
            if each.name:
                declared[each.name] = each
        for key, given in (resources or {}).items():
            if key not in declared:
                raise _unknown("resource", key, list(declared))
            resource = declared[key]
            # A list fills an array of descriptors.
            for value in given if isinstance(given, list) else [given]:
                with about(f"resource {key!r}"):
                    item = prepare(value, resource, self.device._handle)
                placed.append(_native.at_binding(item, resource.set, resource.binding))
        if push_constants is not None:
            with about("the push constants"):
                data = _bytes_of(push_constants)
            placed.append(_native.in_push_constants(_native.value(data, _host.UNKNOWN)))
        return tuple(placed)


def _bytes_of(value: Any) -> bytes:
    if isinstance(value, Struct):
        return value.data
    array = _host.view(value)
    return _host.encode(value, _host.UNKNOWN, 0 if array is None else array.nbytes)


class Variables:
    """The variables of a program, by name. Reading one waits for the device."""

    def __init__(self, program: _native.Program, module: _native.Module) -> None:
        self._program = program
        self._symbols = {
            symbol.name: (symbol.type, symbol.size) for symbol in module.variables()
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._symbols)

    def __len__(self) -> int:
        return len(self._symbols)

    def __contains__(self, name: object) -> bool:
        return name in self._symbols

    def _find(self, name: str) -> tuple[_native.Type, int]:
        if name not in self._symbols:
            raise _unknown("variable", name, list(self._symbols))
        return self._symbols[name]

    def __getitem__(self, name: str) -> HostArray:
        """A read-only copy: one number, a flat array of them, or a struct's bytes."""
        type, size = self._find(name)
        data = np.empty(size, np.uint8)
        self._program.read(name, data)
        # A change to this copy would be lost in silence.
        data.flags.writeable = False
        dtype = _host.dtype_of(type)
        if dtype is None:
            return data
        return data.view(dtype).reshape(() if size == dtype.itemsize else -1)

    def __setitem__(self, name: str, value: Any) -> None:
        type, size = self._find(name)
        with about(f"variable '{name}'"):
            plain = value.data if isinstance(value, Struct) else value
            data = _host.encode(plain, type, size)
        self._program.write(name, np.frombuffer(data, np.uint8))


def _prepare_constants(
    module: _native.Module, constants: Constants
) -> list[tuple[int, Prepared]]:
    declared: dict[object, _native.Symbol] = {}
    for each in module.constants():
        declared[each.id] = each
        if each.name:
            declared[each.name] = each
    prepared = []
    for key, value in constants.items():
        if key not in declared:
            raise _unknown("specialization constant", key, list(declared))
        symbol = declared[key]
        plain = value.item() if isinstance(value, np.bool_) else value
        with about(f"specialization constant {key!r}"):
            prepared.append((symbol.id, prepare_value(plain, symbol.type, symbol.size)))
    return prepared


class Program:
    """A module on a device, with variables of its own. `program[name]` is a kernel."""

    def __init__(self, device: Device, module: Module, constants: Constants) -> None:
        loaded = _native.Module.create(module.binary)
        values = _prepare_constants(loaded, constants)
        self._handle = _native.Program.create(device._handle, loaded, values)
        self._kernels: dict[str, Kernel] = {}
        self._names = dict.fromkeys(loaded.kernels())
        self.device = device
        self.module = module
        self.variables = Variables(self._handle, loaded)

    def __repr__(self) -> str:
        return f"<Program of {', '.join(self._names)} on {self.device.name}>"

    def __iter__(self) -> Iterator[str]:
        """Gives the names of the kernels."""
        return iter(self._names)

    def _match(self, name: str) -> list[str]:
        if name in self._names:
            return [name]
        return [each for each in self._names if _native.names_kernel(name, each)]

    def __contains__(self, name: str) -> bool:
        return bool(self._match(name))

    def __getitem__(self, name: str) -> Kernel:
        """A C++ kernel also has its name in the source, such as "scale<float>"."""
        if name in self._kernels:
            return self._kernels[name]
        symbols = self._match(name)
        if not symbols:
            raise _unknown("kernel", name, list(map(_native.source_name, self._names)))
        if len(symbols) > 1:
            choices = (f"{_native.source_name(each)} ({each})" for each in symbols)
            raise Error(f"several kernels are called {name!r}: {', '.join(choices)}")
        kernel = Kernel(name, self._handle.kernel(symbols[0]), self.device)
        self._kernels[name] = kernel
        return kernel
