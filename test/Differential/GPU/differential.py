"""Runs random GPU-dialect programs on a driver, and compares them with an evaluator.

The evaluator follows the documentation of each op and shares no code with MLIR.
A program's seed also picks its configuration: the API, the width of `index` and
whether to optimize. Any eight seeds in a row cover them all.
"""

import argparse
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from builder import BUFFER, ROWS, Configuration
from programs import STEPS, Program

# PoCL takes two seconds to start, and lavapipe's time grows faster than the kernel.
OPENCL_BATCH, VULKAN_BATCH = 250, 25
# On a larger batch, PoCL's optimizer can take minutes.
MAX_OPTIMIZED_BATCH = 64
CONFIGURATIONS = [
    Configuration(target, index_bits, optimize)
    for optimize in (True, False)
    for index_bits in (64, 32)
    for target in ("vulkan", "opencl")
]

IN_BATCH = "only with the rest of its batch, "


class ToolError(Exception):
    pass


def run(command, time_limit, **environment):
    # spv-run starts the driver in a child, which must end too if it hangs.
    with subprocess.Popen(
        command,
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        process_group=0,
    ) as process:
        try:
            _, errors = process.communicate(timeout=time_limit)
        except subprocess.TimeoutExpired:
            raise ToolError(f"{command[0]} took over {time_limit} s") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode != 0:
        message = errors[:1000].rstrip()
        raise ToolError(f"{command[0]} gave status {process.returncode}: {message}")


class Batch:
    """Several programs in one kernel. Each workgroup runs them on one row of inputs."""

    def __init__(self, programs, configuration):
        self.programs, self.configuration = programs, configuration
        *self.starts, self.row_size = itertools.accumulate(
            (program.size for program in programs), initial=0
        )

    def text(self):
        lines = [
            "gpu.module @differential {",
            *(line for program in self.programs for line in program.lines),
            f"gpu.func @programs(%buffer: {BUFFER}) kernel attributes {{",
            "    known_block_size = array<i32: 1, 1, 1>,",
            f"    known_grid_size = array<i32: {ROWS}, 1, 1>}} {{",
            "  %row = gpu.block_id x",
            f"  %row_size = index.constant {self.row_size}",
            "  %row_start = index.mul %row, %row_size",
        ]
        for program, start in zip(self.programs, self.starts, strict=True):
            seed = program.seed
            lines += [
                f"  %offset{seed} = index.constant {start}",
                f"  %start{seed} = index.add %row_start, %offset{seed}",
                f"  func.call {program.name}(%buffer, %start{seed}, %row)"
                f" : ({BUFFER}, index, index) -> ()",
            ]
        return "\n".join([*lines, "  gpu.return", "}", "}", ""])

    def program_at(self, message):
        """The program in which a message of the compiler is located, or None."""
        location = re.search(r"batch\.mlir:(\d+)", message)
        end = 1
        for program in self.programs if location else ():
            end += len(program.lines)
            if int(location[1]) <= end:
                return program
        return None

    def compile(self, folder, time_limit):
        source = folder / "batch.mlir"
        source.write_text(self.text())
        options = [*self.configuration.options(), "--validate"]
        run(["spv-compile", source, *options, "-o", folder / "batch.spv"], time_limit)

    def launch(self, folder, time_limit):
        """Runs the compiled kernel, and describes each program that differs."""
        data = b"".join(
            program.initial_bytes(row)
            for row in range(ROWS)
            for program in self.programs
        )
        buffer = folder / "batch.npy"
        np.save(buffer, np.frombuffer(data, np.uint8))
        grid = ["--entry", "programs", "--groups", str(ROWS)]
        is_large = len(self.programs) > MAX_OPTIMIZED_BATCH
        run(
            ["spv-run", folder / "batch.spv", *grid, f"{buffer}:{buffer}"],
            time_limit,
            POCL_EXTRA_BUILD_FLAGS="-cl-opt-disable" if is_large else "",
            # No kernel is seen twice, so the drivers' caches would only fill the disk.
            POCL_KERNEL_CACHE="0",
            MESA_SHADER_CACHE_DISABLE="true",
        )
        rows = np.load(buffer).reshape(ROWS, -1)
        for program, start in zip(self.programs, self.starts, strict=True):
            own = [bytes(row[start : start + program.size]) for row in rows]
            if message := program.difference(own):
                yield program, message


class Checker:
    """Finds the programs of a batch that fail, each as a pair with its message."""

    def __init__(self, configuration, folder, time_limit):
        self.configuration, self.folder, self.time_limit = (
            configuration,
            folder,
            time_limit,
        )
        self.compiled = None

    def compile(self, batch):
        if batch.programs != self.compiled:
            batch.compile(self.folder, self.time_limit)
            self.compiled = batch.programs
        return []

    def differences(self, batch):
        self.compile(batch)
        return list(batch.launch(self.folder, self.time_limit))

    def isolate(self, programs, test):
        """Applies `test`, and splits the batch for as long as a tool fails on it."""
        batch = Batch(programs, self.configuration)
        try:
            return test(batch) if programs else []
        except ToolError as error:
            message = str(error)
        if len(programs) == 1:
            return [(programs[0], message)]
        suspect = batch.program_at(message)
        first = [suspect] if suspect else programs[: len(programs) // 2]
        rest = [program for program in programs if program not in first]
        found = self.isolate(first, test) + self.isolate(rest, test)
        return found or [(programs[0], IN_BATCH + message)]

    def check(self, programs):
        # Launches are slow, so none is made until what is left compiles.
        refused = dict(self.isolate(programs, self.compile))
        yield from refused.items()
        rest = [program for program in programs if program not in refused]
        for program, message in self.isolate(rest, self.differences):
            # A stray write or an endless loop may have spoiled a neighbour.
            alone = len(rest) > 1 and self.isolate([program], self.differences)
            if alone == []:
                message = IN_BATCH + message.removeprefix(IN_BATCH)
            yield alone[0] if alone else (program, message)


def batches(arguments):
    """Yields the seeds of each batch, with the configuration that they share."""
    pending = {}
    for seed in range(arguments.seed, arguments.seed + arguments.programs):
        configuration = CONFIGURATIONS[seed % len(CONFIGURATIONS)]
        configuration = configuration._replace(
            target=arguments.target or configuration.target
        )
        size = VULKAN_BATCH if configuration.is_vulkan else OPENCL_BATCH
        pending.setdefault(configuration, []).append(seed)
        if len(pending[configuration]) == (arguments.batch or size):
            yield configuration, pending.pop(configuration)
    yield from pending.items()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--batch", type=int, help="programs in a kernel")
    parser.add_argument("--target", help="use this target for every seed")
    parser.add_argument(
        "--steps", nargs="+", choices=STEPS, default=STEPS, help="use only these steps"
    )
    parser.add_argument("--time-limit", type=int, default=300, help="for a tool, in s")
    parser.add_argument("--print", action="store_true", help="only print the kernels")
    arguments = parser.parse_args()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ends a tool too.
    np.seterr(all="ignore")  # The evaluator makes infinities and NaNs on purpose.
    failed = 0
    for configuration, seeds in batches(arguments):
        programs = [Program(seed, configuration, arguments.steps) for seed in seeds]
        options = " ".join(configuration.options())
        if arguments.print:
            print(f"// spv-compile {options}\n{Batch(programs, configuration).text()}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            checker = Checker(configuration, Path(folder), arguments.time_limit)
            for program, text in checker.check(programs):
                print(f"failed: seed {program.seed} ({options}): {text}", flush=True)
                failed += 1
    if not arguments.print:
        print(f"{arguments.programs - failed} passed, {failed} failed")
    return int(failed != 0 or arguments.programs <= 0)


if __name__ == "__main__":
    sys.exit(main())
