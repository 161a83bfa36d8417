#!/usr/bin/env python3
"""Times GPU-dialect kernels on Vulkan, beside their GLSL twins and PyTorch.

`compile` needs spv-compile, and glslang for the twins. `run` needs only its
folder, spv-run and NumPy, and uses PyTorch if that has a CUDA device. Every
result is checked, and a wrong one gives status 1.
"""

import argparse
import importlib
import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from workloads import Array, Workload, workloads

SOURCES = Path(__file__).parent / "kernels"


def call(*command: str | Path) -> str:
    if not shutil.which(command[0]):
        sys.exit(f'error: {command[0]} is not on PATH; try eval "$(make -s env)"')
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}error: {' '.join(map(str, command))} failed")
    return done.stdout


def fill_in(template: str, parameters: dict[str, int]) -> str:
    """Replaces each ${EXPRESSION} by its value."""
    return re.sub(
        r"\$\{(.*?)\}",
        lambda match: str(eval(match[1], {"__builtins__": {}}, parameters)),
        template,
    )


def compile_all(folder: Path, settings: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.json").write_text(json.dumps(settings))
    has_glslang = shutil.which("glslang")
    if not has_glslang:
        print("glslang is not on PATH, so the GLSL twins are left out.")
    for workload in workloads(**settings):
        name = workload.name
        template = (SOURCES / f"{name}.mlir.in").read_text()
        source = folder / f"{name}.mlir"
        source.write_text(fill_in(template, workload.parameters))
        call("spv-compile", source, "--target-env=vulkan", "-o", folder / f"{name}.spv")
        twin = folder / f"{name}.glsl.spv"
        twin.unlink(missing_ok=True)
        if has_glslang:
            macros = [f"-D{key}={value}" for key, value in workload.parameters.items()]
            options = ["--target-env", "vulkan1.3", *macros, "-o", str(twin)]
            call("glslang", "--quiet", *options, SOURCES / f"{name}.comp")


def find_pytorch() -> Any:
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        return None
    torch.backends.cuda.matmul.allow_tf32 = False
    return torch if torch.cuda.is_available() else None


class Trial:
    """One workload's data. Each way to run it checks its result and gives seconds."""

    def __init__(self, workload: Workload, scratch: Path, repeat: int) -> None:
        self.workload, self.repeat = workload, repeat
        random = np.random.default_rng(0)
        self.inputs = [
            random.standard_normal(shape, np.float32).astype(workload.dtype)
            for shape in workload.inputs
        ]
        self.expected = workload.reference(*(x.astype(np.float64) for x in self.inputs))
        typical = np.sqrt(np.mean(self.expected**2))
        self.margin = workload.tolerance * (np.abs(self.expected) + typical)

        # What a kernel leaves unwritten is then never right.
        blank = [np.full(workload.output, np.nan, np.float32)]
        self.buffers = []
        for index, array in enumerate(self.inputs + blank * (not workload.in_place)):
            self.buffers.append(str(scratch / f"{index}.npy"))
            np.save(self.buffers[-1], array)
        self.result = scratch / "result.npy"
        self.buffers[-1] += f":{self.result}"

    def check(self, who: str, result: Array) -> None:
        errors = np.abs(result.reshape(self.expected.shape) - self.expected)
        if wrong := np.count_nonzero(~(errors <= self.margin)):
            sys.exit(f"error: {who}: {wrong} of {errors.size} values are wrong")

    def on_vulkan(self, module: Path, is_twin: bool) -> float:
        entry, buffers = self.workload.name, self.buffers
        scalars = list(self.workload.scalars)
        if is_twin:
            entry = "main"
            buffers = [f"0:{binding}={file}" for binding, file in enumerate(buffers)]
            scalars = [f"push={scalar}" for scalar in scalars]
        groups = ",".join(map(str, self.workload.groups))
        options = ["--entry", entry, "--groups", groups, "--repeat", str(self.repeat)]
        report = call("spv-run", module, *options, *buffers, *scalars)
        self.check(module.name, np.load(self.result))
        return float(re.findall(r"median (\S+) us", report)[0]) / 1e6

    def on_pytorch(self, torch: Any) -> float:
        tensors = [torch.from_numpy(array).cuda() for array in self.inputs]
        result = self.workload.pytorch(torch, *tensors)
        self.check(f"PyTorch's {self.workload.name}", result.cpu().numpy())
        # The host runs ahead, so the time between two events is the kernel's.
        events = [torch.cuda.Event(enable_timing=True) for _ in range(self.repeat + 1)]
        for event in events:
            self.workload.pytorch(torch, *tensors)
            event.record()
        torch.cuda.synchronize()
        pairs = itertools.pairwise(events)
        return float(statistics.median(a.elapsed_time(b) for a, b in pairs)) / 1e3


def run_all(folder: Path, repeat: int) -> None:
    if not (folder / "settings.json").exists():
        sys.exit(f"error: {folder} holds no kernels; run the step `compile` first")
    settings = json.loads((folder / "settings.json").read_text())
    torch = None if settings["is_small"] else find_pytorch()
    for line in call("spv-run", "--list-devices").splitlines():
        if "(Vulkan " in line:
            print(line.strip())
    if torch:
        print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    print("\n| Kernel | SpvDialect | glslang | PyTorch | To glslang | To PyTorch |")
    print("|---|--:|--:|--:|--:|--:|")
    for workload in workloads(**settings):
        twin = folder / f"{workload.name}.glsl.spv"
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial(workload, Path(scratch), repeat)
            ours = trial.on_vulkan(folder / f"{workload.name}.spv", is_twin=False)
            rivals = [
                trial.on_vulkan(twin, is_twin=True) if twin.exists() else None,
                trial.on_pytorch(torch) if torch else None,
            ]
        cells = [
            f"{time * 1e6:,.0f} µs, {workload.work / time / 1e12:.3g} {workload.unit}"
            if time
            else "-"
            for time in [ours, *rivals]
        ]
        cells += [f"{time / ours:.2f}" if time else "-" for time in rivals]
        print(f"| {workload.name} | {' | '.join(cells)} |", flush=True)
    print("\nAll results match NumPy's.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    first = steps.add_parser("compile", help="write the modules to a folder")
    first.add_argument("folder", type=Path)
    first.add_argument("--small", action="store_true", help="sizes for a CPU driver")
    first.add_argument(
        "--matrix-edge",
        type=int,
        choices=(8, 16),
        default=16,
        help="M, N and K of the device's cooperative matrices",
    )
    first.add_argument(
        "--subgroup-size",
        type=int,
        choices=(8, 16, 32, 64),
        default=32,
        help="the device's",
    )
    second = steps.add_parser("run", help="time and check the modules of a folder")
    second.add_argument("folder", type=Path)
    second.add_argument("--repeat", type=int, default=21, help="launches of a kernel")
    options = parser.parse_args()
    if options.step == "run":
        return run_all(options.folder, options.repeat)
    settings = {
        "is_small": options.small,
        "matrix_edge": options.matrix_edge,
        "subgroup_size": options.subgroup_size,
    }
    compile_all(options.folder, settings)


if __name__ == "__main__":
    main()
