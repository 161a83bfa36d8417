"""Prints the text of an assembly file, after checking its round trip.

The result must be valid and hold the same instructions, apart from their ids. A
second trip, through text or bytecode, and a trip from the other byte order must
give the same bytes.
"""

import array
import re
import subprocess
import sys
from collections import Counter

source, environment = sys.argv[1:]


def run(*command, given=None):
    return subprocess.run(command, input=given, stdout=-1, check=True).stdout


def read(binary):
    return run("spv-translate", "--deserialize-spirv", given=binary)


def write(text):
    return run("spv-translate", "--serialize-spirv", given=text)


def instructions(binary):
    text = run("spirv-dis", "--no-header", "--no-indent", "--raw-id", given=binary)
    lines = re.sub(r"%\d+", "%", text.decode()).splitlines()
    return Counter(line for line in lines if not re.search("Group|Line", line))


original = run("spirv-as", "--target-env", environment, source, "-o", "-")
run("spirv-val", "--target-env", environment, "-", given=original)
text = read(original)
result = write(text)
run("spirv-val", "--target-env", environment, "-", given=result)
lost = instructions(original) - instructions(result)
assert not lost, lost

assert write(read(result)) == result
assert write(run("spv-opt", "--emit-bytecode", given=read(result))) == result
swapped = array.array("I", original)
swapped.byteswap()
assert write(read(swapped.tobytes())) == result
print(text.decode())
