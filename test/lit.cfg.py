# ruff: noqa: F821 (lit defines `config` and `lit_config`)
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lit.formats

# Of spirv.core.grammar.json in SPIRV-Headers 1.4.350.0, which the dialect is
# generated from. The file's own revision number is shared by many releases.
GRAMMAR_SHA256 = "9ad40b3fd08acfc9c2e6c7ba05a21a263c1367d5a7fea0f720b7fff429af5822"

config.name = "SpvDialect"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".cl", ".hlsl", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(Path(config.binary_root, "test"))

support = Path(config.test_source_root, "Support")
folders = [Path(config.binary_root, "bin"), config.llvm_tools_dir]
if Path(config.spirv_val).exists():
    folders.append(Path(config.spirv_val).parent)
path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])

config.environment.update(
    {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("OCL_ICD_", "POCL_", "VK_", "XDG_")) or name == "HOME"
    },
    PATH=path,
    PYTHONPATH=f"{support}{os.pathsep}{config.binary_root}/python",
    PYTHONDONTWRITEBYTECODE="1",
    SPV_CACHE_DIR="",
    SPV_RUN_OPTIONS="--validation-layers",
)
config.environment.setdefault(
    "POCL_CACHE_DIR", str(Path(config.test_exec_root, "pocl-cache"))
)


def output_of(*command):
    """Returns what the command prints, or nothing if it is missing or fails."""
    try:
        return subprocess.check_output(
            command, env=config.environment, stderr=subprocess.DEVNULL, text=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ""


def has_pinned_grammar():
    core = Path(config.grammar_dir, "spirv.core.grammar.json")
    return (
        core.exists()
        and hashlib.sha256(core.read_bytes()).hexdigest() == GRAMMAR_SHA256
    )


def find_subgroup_target():
    """`vulkan`, less the optional subgroup features that the device lacks."""
    source = Path(config.test_source_root, "Support", "Inputs", "divergent.ll")
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder, "divergent.spv")
        output_of("spv-compile", source, "--target-env=vulkan", "-o", binary)
        launch = subprocess.run(
            ["spv-run", binary, "--entry", "divergent", "--groups", "1"],
            env=config.environment,
            capture_output=True,
            text=True,
            check=False,
        )
    return "-".join(["vulkan", *re.findall(r"\(for (\w+)\)", launch.stderr)])


# The first python3 on PATH is often not the one that the system's NumPy is for.
pythons = config.package_python, config.python, sys.executable, "/usr/bin/python3"
numpy_python = next(
    (
        python
        for python in filter(None, pythons)
        if output_of(python, "-c", "import numpy; print(numpy.__version__)")
    ),
    None,
)
python = numpy_python or config.python
clang = shutil.which("clang", path=config.llvm_tools_dir) or shutil.which("clang-22")
year = re.search(r"\d{4}", output_of("spirv-val", "--version"))
plugin = Path(config.binary_root, "lib", "SpvDialectPlugin.so")
devices = output_of("spv-run", "--list-devices")
# conda's validation layers need a newer libstdc++ than the system's, which the
# system's own driver would load first.
layers = Path(os.environ.get("VK_LAYER_PATH", ""))
if "(Vulkan " not in devices and (layers / "../lib/libstdc++.so.6").exists():
    config.environment["LD_PRELOAD"] = str(layers / "../lib/libstdc++.so.6")
    devices = output_of("spv-run", "--list-devices")

features = {
    "clang": clang,
    "grammar": has_pinned_grammar(),
    "install": config.installs,
    "numpy": numpy_python,
    "opencl": re.search(r"\(OpenCL, .*SPIR-V up to", devices),
    "plugin": plugin.exists() and shutil.which("mlir-opt", path=path),
    "recent-spirv-tools": year and int(year[0]) >= 2026,
    "spirv-tools": Path(config.spirv_val).exists(),
    "spv-run": Path(config.binary_root, "bin", "spv-run").exists(),
    "vulkan": "(Vulkan " in devices,
}
if not config.sanitize:
    features["python-package"] = python == config.package_python
config.available_features.update(name for name, found in features.items() if found)

# Where everything was installed, a missing feature is a fault and no reason to skip.
missing = [name for name, found in features.items() if not found]
if missing and lit_config.params.get("require-all"):
    lit_config.fatal(f"missing features: {', '.join(missing)}")

# The tools have these settings built in. A program that is not instrumented
# must load the runtime before it loads one of our libraries.
host = "env"
if config.sanitize:
    config.available_features.add("sanitizers")
    settings = "allow_user_poisoning=0:detect_container_overflow=0:abort_on_error=1"
    config.environment.update(ASAN_OPTIONS=settings, UBSAN_OPTIONS="abort_on_error=1")
    kind = "asan" if "address" in config.sanitize else "ubsan_standalone"
    runtime = output_of(
        config.c_compiler,
        f"-print-file-name=libclang_rt.{kind}-{platform.machine()}.so",
    )
    host = f"env LD_PRELOAD={runtime.strip()} ASAN_OPTIONS={settings}:detect_leaks=0"

subgroup_target = find_subgroup_target() if features["vulkan"] else "vulkan"
if "reconvergence" not in subgroup_target:
    config.available_features.add("maximal-reconvergence")

config.substitutions += [
    ("%subgroup-target", subgroup_target),
    ("%build", config.binary_root),
    ("%host", host),
    ("%plugin", str(plugin)),
    ("%check-kernel", f"{python} {support / 'check_kernel.py'}"),
    ("%clang-cl", f"{clang} -x cl -target spirv64 -emit-llvm -c"),
    (
        "%clang-hlsl",
        f"{clang} -cc1 -x hlsl -triple spirv-unknown-vulkan1.3-compute -w "
        f"-include {support / 'types.hlsli'} -emit-llvm",
    ),
    ("%clang", clang or "clang"),
    ("%python", python),
    ("%root", config.source_root),
    ("%grammar", config.grammar_dir),
]
