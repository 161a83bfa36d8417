"""Serializes and validates each named spv.module of a file."""

import re
import subprocess
import sys
from pathlib import Path

names = re.findall(r"spv\.module @(\w+)", Path(sys.argv[1]).read_text())
assert names
for name in names:
    print(name, flush=True)
    command = ["spv-translate", "--serialize-spirv", f"--spv-module={name}"]
    binary = subprocess.check_output([*command, sys.argv[1]])
    subprocess.run(["spirv-val", "-"], input=binary, check=True)
