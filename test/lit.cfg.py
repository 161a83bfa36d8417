# ruff: noqa: F821 (lit defines `config`)
import os
from pathlib import Path

import lit.formats

config.name = "SpvDialect"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".cl", ".spvasm", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(Path(config.binary_root, "test"))

config.substitutions += [
    ("%python", config.python),
    ("%root", config.source_root),
    ("%grammar", config.grammar_dir),
]

path = [str(Path(config.binary_root, "bin")), config.llvm_tools_dir]
if Path(config.spirv_val).exists():
    config.available_features.add("spirv-tools")
    path.append(str(Path(config.spirv_val).parent))
config.environment["PATH"] = os.pathsep.join([*path, os.environ["PATH"]])
