#!/usr/bin/env python3
"""Makes the unique symbols of a 64-bit ELF library weak.

glibc shares a unique symbol across a process, whatever its version. So two releases
of LLVM that GCC built, as in conda-forge's PoCL and lavapipe, crash in each other.
"""

import struct
import sys
from pathlib import Path

SHT_DYNSYM = 11
STB_WEAK, STB_GNU_UNIQUE = 2, 10


def weaken(data: bytearray) -> None:
    table, header_size, count = struct.unpack_from("<40xQ10xHH", data)
    for header in range(table, table + count * header_size, header_size):
        kind, start, size, step = struct.unpack_from("<4xI16xQQ16xQ", data, header)
        if kind == SHT_DYNSYM:
            for info in range(start + 4, start + size, step):
                if data[info] >> 4 == STB_GNU_UNIQUE:
                    data[info] = STB_WEAK << 4 | data[info] & 0xF


if __name__ == "__main__":
    library = Path(sys.argv[1]).resolve()
    content = bytearray(library.read_bytes())
    weaken(content)
    # The old file is a hard link into conda's cache, so it is replaced.
    new = library.with_suffix(".new")
    new.write_bytes(content)
    new.replace(library)
