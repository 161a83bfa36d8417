"""launch.py SPV_RUN MODULE launches divide.ll's kernel and checks its quotients."""

import struct
import subprocess
import sys
from pathlib import Path

DIVIDENDS, DIVISORS = (42, 7, 100, 9), (6, 0, 7, 0)
ARRAY = struct.Struct("<4I")


def save(path: str, values: tuple[int, ...]) -> None:
    """Writes a .npy file, so that the example needs no NumPy."""
    header = b"{'descr': '<u4', 'fortran_order': False, 'shape': (4,)}\n"
    prefix = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header))
    Path(path).write_bytes(prefix + header + ARRAY.pack(*values))


def main(spv_run: str, module: str) -> None:
    save("x.npy", DIVIDENDS)
    save("y.npy", DIVISORS)
    launch = ["--entry", "divide", "--groups", "4", "x.npy:result.npy", "y.npy"]
    if subprocess.call([spv_run, module, *launch]):
        sys.exit("error: the kernel did not run")
    got = ARRAY.unpack(Path("result.npy").read_bytes()[-ARRAY.size :])
    print(f"{DIVIDENDS} / {DIVISORS} = {got}")
    if got != tuple(y and x // y for x, y in zip(DIVIDENDS, DIVISORS, strict=True)):
        sys.exit("error: a quotient is wrong")


if __name__ == "__main__":
    main(*sys.argv[1:])
