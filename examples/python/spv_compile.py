"""Compiles LLVM IR or MLIR to SPIR-V through the C API, with nothing but ctypes."""

import argparse
import ctypes
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path


class StringRef(ctypes.Structure):
    _fields_ = (("data", ctypes.POINTER(ctypes.c_char)), ("length", ctypes.c_size_t))

    @classmethod
    def of(cls, data: bytes) -> "StringRef":
        return cls(ctypes.create_string_buffer(data), len(data))

    def __str__(self) -> str:
        return ctypes.string_at(self.data, self.length).decode(errors="replace")


class Result(ctypes.Structure):
    _fields_ = (("ptr", ctypes.c_void_p),)


class CompileError(Exception):
    """Holds the compiler's diagnostics."""


@dataclass
class Module:
    binary: bytes
    reflection: str
    warnings: str


class Compiler:
    """Any number of threads may use one at the same time."""

    def __init__(self, library: str) -> None:
        self.api = ctypes.CDLL(library)
        self.api.mlirSpvCompileBytes.argtypes = [StringRef] * 3
        self.api.mlirSpvCompileBytes.restype = Result
        for name, result in {
            "IsSuccess": ctypes.c_bool,
            "GetNumWords": ctypes.c_ssize_t,
            "GetWords": ctypes.c_void_p,
            "GetReflection": StringRef,
            "GetDiagnostics": StringRef,
            "Destroy": None,
        }.items():
            function = getattr(self.api, "mlirSpvResult" + name)
            function.argtypes, function.restype = [Result], result

    def compile(self, source: bytes, name: str = "", options: str = "") -> Module:
        api = self.api
        arguments = map(StringRef.of, (source, name.encode(), options.encode()))
        result = api.mlirSpvCompileBytes(*arguments)
        try:
            diagnostics = str(api.mlirSpvResultGetDiagnostics(result))
            if not api.mlirSpvResultIsSuccess(result):
                raise CompileError(diagnostics.rstrip())
            size = 4 * api.mlirSpvResultGetNumWords(result)
            binary = ctypes.string_at(api.mlirSpvResultGetWords(result), size)
            reflection = str(api.mlirSpvResultGetReflection(result))
            return Module(binary, reflection, diagnostics)
        finally:
            api.mlirSpvResultDestroy(result)


def find_library() -> str:
    """The one installed with the spv-compile on PATH, or else the system's."""
    name = "libSpvDialectC.so"
    tool = shutil.which("spv-compile")
    beside = Path(tool).resolve().parents[1].glob(f"lib*/{name}") if tool else []
    return next(map(str, beside), name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("options", nargs="*", help="such as target-env=vulkan reflect")
    parser.add_argument("--library", default=find_library())
    arguments = parser.parse_args()
    try:
        module = Compiler(arguments.library).compile(
            arguments.input.read_bytes(),
            str(arguments.input),
            " ".join(arguments.options),
        )
        arguments.output.write_bytes(module.binary)
    except (CompileError, OSError) as error:
        sys.exit(str(error))
    sys.stderr.write(module.warnings)
    if module.reflection:
        print(module.reflection)


if __name__ == "__main__":
    main()
