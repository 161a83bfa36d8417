#!/usr/bin/env bash
# demo.sh FOLDER compiles row_norms.cl in FOLDER, runs it and checks the result.
# It needs clang 22, spv-compile and spv-run on PATH; `make demo` sees to that.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: demo.sh FOLDER}"
cd "$1"

show() {
  echo "\$ $*"
  "$@"
}

echo "In $PWD:"
show clang -x cl -target spirv64 -O2 -emit-llvm -c "$examples/row_norms.cl" -o row_norms.bc
show spv-compile row_norms.bc --target-env=opencl --validate -o row_norms.spv

if [[ $(spv-run --list-devices 2>/dev/null) != *"SPIR-V up to"* ]]; then
  cat <<'END'
The kernel compiled to valid SPIR-V, but was not run: no OpenCL driver here takes
SPIR-V. Put micromamba, mamba or conda on PATH and `make demo` will install one,
conda-forge's pocl-cpu. Or set OCL_ICD_VENDORS to the ICD folder of your own.
END
  exit 0
fi

# The first python3 on PATH is often not the one that the system's NumPy is for.
python=python3
$python -c 'import numpy' 2>/dev/null || python=/usr/bin/python3

show $python "$examples/row_norms.py" inputs
show spv-run row_norms.spv --entry row_norms --groups 64 --group-size 32 \
  matrix.npy u32=1000 local=128 zeros.npy:norms.npy
show $python "$examples/row_norms.py" check
