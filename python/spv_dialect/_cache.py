"""Keeps compiled modules on disk. Any trouble with the disk only costs a compile.

An entry is a file with a checksum and then the data. It appears by a rename, so
processes need no lock. The entries are spread over 256 folders, and each write
trims its own folder, which bounds both the total size and the cost of trimming.
"""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from . import _native

_MOST_BYTES_IN_FOLDER = 4 << 20
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def _identify_compiler() -> bytes:
    """Changes with every build or installation of the extension."""
    status = os.stat(_native.__file__)
    facts = _native.version(), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return repr(facts).encode()


# Taken at once, since the file may be replaced while this process runs.
_COMPILER = _identify_compiler()


def locate(*parts: bytes) -> Path | None:
    """The place of the entry for these inputs, or None if there is no cache."""
    root = os.environ.get("SPV_CACHE_DIR")
    if root is None:
        base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        root = os.path.join(base, "spv-dialect/modules") if os.path.isabs(base) else ""
    if not root:
        return None
    digest = hashlib.sha256()
    for part in (_COMPILER, *parts):
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(part)
    key = digest.hexdigest()
    return Path(root, key[:2], f"{key}.spvcache")


def _checksum(entry: Path, data: bytes) -> bytes:
    return hashlib.sha256(entry.name.encode() + data).digest()


def read(entry: Path) -> bytes | None:
    try:
        content = entry.read_bytes()
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
    if checksum != _checksum(entry, data):
        return None
    with suppress(OSError):
        os.utime(entry)
    return data


def _trim(newest: Path) -> None:
    """Deletes the entries beside `newest` that were used longest ago."""
    others = [
        (path.stat(), path)
        for path in newest.parent.glob("*.spvcache*")
        if path != newest
    ]
    total = newest.stat().st_size
    for status, path in sorted(others, key=lambda each: -each[0].st_mtime_ns):
        total += status.st_size
        if total > _MOST_BYTES_IN_FOLDER:
            path.unlink(missing_ok=True)


def write(entry: Path, data: bytes) -> None:
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(prefix=entry.name, dir=entry.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(_checksum(entry, data) + data)
            os.replace(name, entry)
        finally:
            Path(name).unlink(missing_ok=True)
        _trim(entry)
