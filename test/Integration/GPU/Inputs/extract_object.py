"""extract_object.py FILE.mlir N OUT writes the Nth object of the gpu.binary ops."""

import re
import sys
from pathlib import Path


def unescape(match):
    return b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode())


source, index, output = sys.argv[1:]
text = re.findall(rb'bin = "([^"]*)"', Path(source).read_bytes())[int(index)]
Path(output).write_bytes(re.sub(rb"\\(\\|..)", unescape, text))
