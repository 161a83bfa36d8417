"""Runs random programs natively and through the compiler, and compares them.

The reference is lli on the program as written. `--on driver` compiles it with
spv-compile and launches it on the API of `--target`; `--on host` runs it in lli
again after legalization alone, and needs no driver. A program depends only on
its seed and on what the target has.
"""

import argparse
import platform
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from programs import INPUT_SIZE, POINTER, Device, generate, random_input
from steps import STEPS

ROWS = 16
TIME_LIMIT_SECONDS = 600

# With AVX-512, the x86 backend lets a NaN through `minimumnum` and `maximumnum`.
LLI = ["lli", "-O0", *(["-mattr=-avx512f"] if platform.machine() == "x86_64" else [])]

# Hosts align i128 to 16 bytes, and both sides must agree on the offsets.
DEVICE_HEADER = """\
target datalayout = "e-i64:64-i128:128-G1"
target triple = "spirv64-unknown-unknown"
"""

KERNEL = f"""
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @programs({POINTER} %in, {POINTER} %out) {{
  %row = call spir_func i64 @_Z13get_global_idj(i32 0)
  call void @run_row({POINTER} %in, {POINTER} %out, i64 %row)
  ret void
}}
"""

# Not every C runtime has the bfloat rounding that native code calls.
BFLOAT_RUNTIME = """
define bfloat @__truncsfbf2(float %value) {
  %bits = bitcast float %value to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %quiet = or i32 %high, 64
  %nan = fcmp uno float %value, 0.0
  %chosen = select i1 %nan, i32 %quiet, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}
"""


class ToolError(Exception):
    pass


def run(*command, text=""):
    result = subprocess.run(
        list(map(str, command)),
        input=text.encode(),
        capture_output=True,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    if result.returncode != 0:
        message = result.stderr.decode(errors="replace")[:1000]
        raise ToolError(f"{command[0]} gave status {result.returncode}: {message}")
    return result.stdout


def expand_casts_to_bits(text):
    """The x86 backend misplaces the lanes of `bitcast i17 to <17 x i1>`."""

    def expand(cast):
        name, number, count = cast["name"], cast["number"], int(cast["count"])
        lines, vector = [], f"<{count} x i1> poison"
        for lane in range(count):
            part = f"{name}.{lane}"
            lines += [
                f"{part}.moved = lshr i{count} {number}, {lane}",
                f"{part}.bit = trunc i{count} {part}.moved to i1",
                f"{part} = insertelement {vector}, i1 {part}.bit, i32 {lane}",
            ]
            vector = f"<{count} x i1> {part}"
        return "\n".join([*lines, f"{name} = freeze {vector}"])

    cast = r"(?P<name>%\S+) = bitcast i(?P<count>\d\d+) (?P<number>\S+) to <\d+ x i1>"
    return re.sub(cast, expand, text)


class Batch:
    """Several programs in one module, with their outputs side by side."""

    def __init__(self, programs, data):
        self.programs, self.data = programs, data
        self.starts, self.row_size = [], 0
        for program in programs:
            self.starts.append(self.row_size)
            self.row_size += program.output_size
        self.size = ROWS * self.row_size

    def text(self):
        lines = [program.text() for program in self.programs]
        lines += [
            f"define internal void @run_row({POINTER} %is, {POINTER} %os, i64 %row) {{",
            f"  %in = getelementptr [{INPUT_SIZE} x i8], {POINTER} %is, i64 %row",
            f"  %out = getelementptr [{self.row_size} x i8], {POINTER} %os, i64 %row",
        ]
        for program, start in zip(self.programs, self.starts, strict=True):
            lines += [
                f"  %at{start} = getelementptr i8, {POINTER} %out, i64 {start}",
                f"  call void @{program.name}({POINTER} %in, {POINTER} %at{start})",
            ]
        return "\n".join([*lines, "  ret void", "}", ""])

    def host_text(self):
        escaped = "".join(f"\\{byte:02x}" for byte in self.data)
        lines = [
            re.sub(r" addrspace\(\d\)", "", self.text()),
            f'@input = constant [{len(self.data)} x i8] c"{escaped}", align 8',
            f"@output = global [{self.size} x i8] zeroinitializer, align 8",
            "declare i64 @write(i32, ptr, i64)",
            "define i32 @main() {",
            *(
                f"  call void @run_row(ptr @input, ptr @output, i64 {row})"
                for row in range(ROWS)
            ),
            f"  call i64 @write(i32 1, ptr @output, i64 {self.size})",
            "  ret i32 0",
            "}",
        ]
        return "\n".join(lines)

    def run_natively(self):
        return run(*LLI, text=expand_casts_to_bits(self.host_text()) + BFLOAT_RUNTIME)

    def run_legalized(self, options):
        text = DEVICE_HEADER + self.host_text()
        for command in (
            ("spv-translate", "--import-llvm"),
            ("spv-opt", f"--legalize-llvm={options}"),
            ("spv-translate", "--mlir-to-llvmir"),
        ):
            text = run(*command, text=text).decode()
        return run(*LLI, text=re.sub(r"(?m)^target .*", "", text))

    def run_on_driver(self, target):
        import numpy as np
        from check_kernel import launch

        with tempfile.TemporaryDirectory() as folder:
            source, module = Path(folder, "batch.ll"), Path(folder, "batch.spv")
            source.write_text(DEVICE_HEADER + self.text() + KERNEL)
            run(
                "spv-compile",
                source,
                f"--target-env={target}",
                "--validate",
                "-o",
                module,
            )
            buffers = np.frombuffer(self.data, np.uint8), np.zeros(self.size, np.uint8)
            try:
                results = launch(
                    module, "programs", *buffers, groups=ROWS, group_size=1
                )
            except (subprocess.SubprocessError, SystemExit) as error:
                raise ToolError(f"spv-run: {error}") from error
            return results[1].tobytes()

    def differences(self, expected, actual):
        if len(expected) != self.size or len(actual) != self.size:
            raise ToolError("the output has the wrong size")
        for program, start in zip(self.programs, self.starts, strict=True):
            ends = [offset for offset, _ in program.steps[1:]] + [program.output_size]
            places = (
                (name, row, slice(base + begin, base + end))
                for (begin, name), end in zip(program.steps, ends, strict=True)
                for row, base in enumerate(range(start, self.size, self.row_size))
            )
            for name, row, place in places:
                if expected[place] != actual[place]:
                    yield (
                        f"{program.name}: {name} differs on row {row}\n"
                        f"  expected {expected[place].hex()}\n"
                        f"  actual   {actual[place].hex()}"
                    )
                    break


def check(programs, data, arguments):
    """Yields a verdict and a message for each program that does not pass."""
    batch = Batch(programs, data)
    verdict = "skipped"  # LLVM's own backends crash on a few valid programs.
    try:
        expected = batch.run_natively()
        verdict = "failed"
        if arguments.on == "driver":
            actual = batch.run_on_driver(arguments.target)
        else:
            actual = batch.run_legalized(arguments.legalize_options)
        for message in batch.differences(expected, actual):
            yield verdict, message
    except ToolError as error:
        if len(programs) == 1:
            yield verdict, f"{programs[0].name}: {error}"
            return
        middle = len(programs) // 2
        halves = programs[:middle], programs[middle:]
        found = [each for half in halves for each in check(half, data, arguments)]
        yield from found or [(verdict, f"the batch of {programs[0].name}: {error}")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", choices=["driver", "host"], default="driver")
    parser.add_argument("--target", default="opencl", help="for --on driver")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--programs", type=int, default=20)
    parser.add_argument("--batch", type=int, default=20, help="programs in a module")
    parser.add_argument("--steps", nargs="+", help="use only these kinds of step")
    parser.add_argument("--legalize-options", default="", help="for --on host")
    parser.add_argument("--print", action="store_true", help="only print the kernel")
    arguments = parser.parse_args()

    steps = [
        step for step in STEPS if step.__name__ in (arguments.steps or [step.__name__])
    ]
    if not steps:
        parser.error(f"the steps are {', '.join(step.__name__ for step in STEPS)}")
    seeds = range(arguments.seed, arguments.seed + arguments.programs)
    data = random_input(0, ROWS)
    device = Device.of_target(arguments.target)
    counts = Counter()
    for first in range(0, len(seeds), arguments.batch):
        programs = [
            generate(seed, steps, device)
            for seed in seeds[first : first + arguments.batch]
        ]
        if arguments.print:
            print(DEVICE_HEADER + Batch(programs, data).text() + KERNEL)
            continue
        for verdict, message in check(programs, data, arguments):
            print(f"{verdict}: {message}", flush=True)
            counts[verdict] += 1
    passed = len(seeds) - counts.total()
    if not arguments.print:
        print(
            f"{passed} passed, {counts['failed']} failed, {counts['skipped']} skipped"
        )
    return int(counts["failed"] != 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
