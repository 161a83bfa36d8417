"""From sources to a SPIR-V binary, by way of the cache."""

import json
import os
import re
import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

from . import _cache, _headers, _native
from ._errors import CompileWarning, Error
from ._native import ClangLanguage

StrPath = str | os.PathLike[str]
Source = str | bytes | bytearray | memoryview | os.PathLike[str]


class CompileOptions(TypedDict, total=False):
    """Most are spv-compile's. docs/guides/python.md says which is which."""

    name: str
    language: Literal["llvm", "mlir", "spirv", "cl", "clcpp", "cu", "hip", "hlsl"]
    entry: str | Sequence[str]
    only_kernels: bool
    module: str
    optimize: bool
    debug_info: Literal["none", "lines", "opencl", "nonsemantic", "auto"]
    buffers: Literal["auto", "descriptor", "address"]
    index_bitwidth: Literal[32, 64]
    reflect: bool
    # A value of None only defines the macro.
    defines: Mapping[str, object]
    includes: StrPath | Sequence[StrPath]
    clang_arguments: Sequence[str]
    offload_arch: str
    cache: bool


# The options that the compiler reads as `name=word`.
_SETTINGS = (
    "only_kernels",
    "optimize",
    "debug_info",
    "buffers",
    "index_bitwidth",
    "reflect",
)


@dataclass(frozen=True)
class Module:
    """A SPIR-V binary."""

    binary: bytes = field(repr=False)
    # Empty unless the options or the input named one.
    target: str = ""

    @property
    def reflection(self) -> dict[str, Any] | None:
        """The kernels' ABI, if the binary carries it."""
        text = _native.read_reflection(self.binary)
        return None if text is None else dict(json.loads(text))


@dataclass(frozen=True)
class _Input:
    name: str
    content: bytes
    # None for what the compiler reads by itself.
    clang_language: ClangLanguage | None


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Error(f"cannot read '{path}': {error.strerror}") from None


# The first that matches tells the language. IR may quote its source in comments.
_MARKS = {
    "": rb"^[ \t]*(define |module\b|gpu\.|llvm\.|spv\.)|\0",
    "hip": rb"#\s*include\s*[<\"]hip/",
    "cu": rb"\b__global__\b",
    "cl": rb"\b(__)?kernel\b[^;{]{0,200}\bvoid\b",
    "hlsl": rb"\[numthreads\b",
}


def _guess_language(content: bytes) -> str:
    """The extension for source code that has no name, or else an empty string."""
    found = (name for name, mark in _MARKS.items() if re.search(mark, content, re.M))
    return next(found, "")


def _read_input(source: Source, default_name: str, language: str | None) -> _Input:
    name = default_name
    if isinstance(source, os.PathLike):
        name, content = os.fspath(source), read(Path(source))
    elif isinstance(source, str):
        if "\n" not in source and os.path.isfile(source):
            raise Error(f"a str is the content; for the file, give Path({source!r})")
        content = source.encode(errors="surrogateescape")
    elif isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
    else:
        raise Error(f"a source is a Path, str or bytes, not {type(source).__name__}")
    extension = language or Path(name).suffix[1:].lower() or _guess_language(content)
    return _Input(name, content, ClangLanguage.__members__.get(extension))


def _as_list(value: Any) -> list[str]:
    """One name or path stands for a list of one, and not for its letters."""
    items = [value] if isinstance(value, str | os.PathLike) else value
    return [os.fspath(item) for item in items]


def _spell_define(name: str, value: object) -> str:
    if value is None:
        return name
    return f"{name}={int(value) if isinstance(value, bool) else value}"


def _spell_settings(options: Mapping[str, object]) -> str:
    names: list[str] = [name for name in _SETTINGS if name in options]
    if options.get("language") not in (None, *ClangLanguage.__members__):
        names.append("language")
    settings = []
    for name in names:
        word = str(options[name]).lower()
        if not word.isalnum():
            raise Error(f"the option '{name}' cannot be {options[name]!r}")
        settings.append(f"{name.replace('_', '-')}={word}")
    return " ".join(settings)


@dataclass
class _Request:
    """All that a compilation depends on, in a form whose `repr` is a key."""

    inputs: list[_Input] = field(repr=False)
    settings: str
    target: str
    module: str
    entries: list[str]
    defines: list[str]
    includes: list[str]
    clang_arguments: list[str]
    architecture: str

    @property
    def sources(self) -> list[_Input]:
        return [each for each in self.inputs if each.clang_language is not None]

    def locate_in_cache(self) -> Path | None:
        facts: list[object] = [self]
        facts += [(each.name, each.clang_language) for each in self.inputs]
        if self.sources:
            texts = [each.content for each in self.sources]
            texts += map(os.fsencode, self.defines)
            if not _headers.can_track(texts, self.clang_arguments):
                return None
            facts.append(_headers.describe_surroundings())
        contents = (each.content for each in self.inputs)
        return _cache.locate(ascii(facts).encode(), *contents)

    def run(self) -> tuple[Module, str, set[Path]]:
        """Returns the module, the warnings and the headers that were read."""
        options = _native.Options.make(
            self.settings, self.target, self.module, self.entries
        )
        inputs, diagnostics = [], ""
        headers: set[Path] = set()
        for each in self.inputs:
            name, content = os.fsencode(each.name), each.content
            if each.clang_language is not None:
                content, printed, included = _native.run_clang(
                    name,
                    content,
                    each.clang_language,
                    list(map(os.fsencode, self.defines)),
                    list(map(os.fsencode, self.includes)),
                    list(map(os.fsencode, self.clang_arguments)),
                    self.architecture,
                    options,
                )
                diagnostics += printed
                headers.update(Path(os.fsdecode(path)) for path in included)
            inputs.append((name, each.content, content))
        binary, target, printed = _native.compile(inputs, options)
        return Module(binary, target), diagnostics + printed, headers


def _run_with_cache(request: _Request, entry: Path | None) -> tuple[Module, str]:
    """An entry is a line of JSON and then the binary."""
    if entry and (data := _cache.read(entry)):
        line, _, binary = data.partition(b"\n")
        target, diagnostics, fingerprints = json.loads(line)
        if _headers.are_unchanged(fingerprints):
            return Module(binary, target), diagnostics

    start = time.time_ns()
    module, diagnostics, headers = request.run()
    if entry:
        folders = {Path(each.name).parent for each in request.sources}
        folders.update(map(Path, request.includes))
        fingerprints = _headers.track(headers, folders, start)
        if fingerprints is not None:
            line = json.dumps([module.target, diagnostics, fingerprints]).encode()
            _cache.write(entry, line + b"\n" + module.binary)
    return module, diagnostics


def build(sources: Sequence[Source], target: str, options: CompileOptions) -> Module:
    """Does the work of `compile` and `Device.compile`, and warns at their caller."""
    known = CompileOptions.__annotations__
    for option in options:
        if option not in known:
            raise Error(f"there is no option '{option}'; there are: {', '.join(known)}")
    name, language = options.get("name", "<input>"), options.get("language")
    request = _Request(
        [_read_input(source, os.fspath(name), language) for source in sources],
        _spell_settings(options),
        target,
        options.get("module", ""),
        _as_list(options.get("entry", [])),
        [_spell_define(*item) for item in options.get("defines", {}).items()],
        _as_list(options.get("includes", [])),
        _as_list(options.get("clang_arguments", [])),
        options.get("offload_arch", ""),
    )
    entry = request.locate_in_cache() if options.get("cache", True) else None
    module, diagnostics = _run_with_cache(request, entry)
    if diagnostics:
        warnings.warn(diagnostics.rstrip(), CompileWarning, stacklevel=3)
    return module


def compile(
    *sources: Source, target: str | None = None, **options: Unpack[CompileOptions]
) -> Module:
    """Compiles and links the sources, each a Path or the content as str or bytes.

    The default target is the one that the input names, or else "opencl".
    """
    return build(sources, target or "", options)
