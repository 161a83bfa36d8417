"""Finds the files on which a cached compilation of source code depends.

Those are the headers that clang read, and also the places where a new header would
be found before one of them.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from . import _native

# Each path has a hash of its file, or says what else is there.
Fingerprints = dict[str, str]

# These choose clang, its headers and those of CUDA and HIP.
_VARIABLES = re.compile(
    r"SPV_CLANG|C?PATH|\w+_INCLUDE_PATH|(CUDA|HIP|ROCM)_(PATH|HOME)|CONDA_PREFIX"
)
# What source can depend on without including it.
_UNTRACKED_TEXT = re.compile(rb"__has_include|__has_embed|#\s*embed|__(DATE|TIME)")
# Arguments of clang that are known to name no file or folder.
_PLAIN_ARGUMENT = re.compile(r"-([DUW]|cl-|std=)[^,]*|-[fOgw][\w-]*")
# A file's times come from a clock that may lag by a tick.
_TICK_NANOSECONDS = 20_000_000


@cache
def _find_clang(*settings: str | None) -> bytes:
    """This starts a process, so it is done once for each of the `settings`."""
    return _native.find_clang()


def describe_surroundings() -> object:
    """All that decides, besides the options, which clang and headers are found."""
    clang = _find_clang(os.environ.get("SPV_CLANG"), os.environ.get("PATH"))
    status = os.stat(clang)
    variables = sorted(
        item for item in os.environ.items() if _VARIABLES.fullmatch(item[0])
    )
    return clang, status.st_size, status.st_ctime_ns, variables, os.getcwd()


def can_track(texts: Iterable[bytes], clang_arguments: Iterable[str]) -> bool:
    return not any(map(_UNTRACKED_TEXT.search, texts)) and all(
        map(_PLAIN_ARGUMENT.fullmatch, clang_arguments)
    )


def _fingerprint(path: str) -> str:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError as error:
        return type(error).__name__


def are_unchanged(fingerprints: Fingerprints) -> bool:
    return all(_fingerprint(path) == old for path, old in fingerprints.items())


def _find_rivals(header: Path, folder: Path) -> Iterator[Path]:
    """The paths in `folder` for each name that `header` may have been included by."""
    for first in range(bool(header.anchor), len(header.parts)):
        path = folder
        for part in header.parts[first:]:
            path /= part
            if not os.path.isdir(path):
                break
        yield path


def track(headers: set[Path], folders: set[Path], start: int) -> Fingerprints | None:
    """Records a compilation that began at `start` and searched the user's `folders`.

    Returns None if its result must not be cached.
    """
    own = [
        header
        for header in headers
        if any(header.absolute().is_relative_to(each.absolute()) for each in folders)
    ]
    searched = folders | {header.parent for header in own}
    paths = headers.union(
        *(_find_rivals(header, folder) for header in headers for folder in searched)
    )
    fingerprints = {str(path): _fingerprint(str(path)) for path in paths}
    try:
        # A header that changed meanwhile may not be the one that clang read.
        is_settled = all(
            path.stat().st_ctime_ns < start - _TICK_NANOSECONDS
            for path in paths
            if path in headers or path.is_file()
        )
        is_tracked = can_track(map(Path.read_bytes, own), [])
    except OSError:
        return None
    return fingerprints if is_settled and is_tracked else None
