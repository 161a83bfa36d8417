#!/usr/bin/env bash
# demo.sh FOLDER compiles row_norms.cl in FOLDER, and runs and checks it on each API.
# It needs clang 22, spv-compile and spv-run on PATH; `make demo` sees to that.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: demo.sh FOLDER}"
cd "$1"

show() {
  echo "\$ $*"
  "$@"
}

# The first python3 on PATH is often not the one that the system's NumPy is for.
python=python3
$python -c 'import numpy' 2>/dev/null || python=/usr/bin/python3
devices=$(spv-run --list-devices 2>/dev/null) || true

echo "In $PWD:"
show clang -x cl -target spirv64 -O2 -emit-llvm -c "$examples/row_norms.cl" -o row_norms.bc
show $python "$examples/row_norms.py" inputs

for api in OpenCL Vulkan; do
  printf '\nOn %s:\n' $api
  module=row_norms.${api,,}.spv
  show spv-compile row_norms.bc --target-env="${api,,}" --validate -o "$module"
  if ! grep -q "($api.*SPIR-V up to" <<<"$devices"; then
    echo "The module is valid, but was not run: that needs spv-run and a driver for $api."
    echo "With micromamba, mamba or conda on PATH, \`make demo\` provides both."
    continue
  fi
  rm -f norms.npy
  show spv-run "$module" --entry row_norms --groups 64 --group-size 32 \
    matrix.npy u32=1000 local=128 zeros.npy:norms.npy
  show $python "$examples/row_norms.py" check
done
