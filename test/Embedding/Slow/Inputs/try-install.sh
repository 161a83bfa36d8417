#!/usr/bin/env bash
# try-install.sh PYTHON ROOT REQUIREMENT installs the package into a new environment
# outside the checkout, and runs the README's example there. PYTHON must have pip,
# NumPy, nanobind and scikit-build-core, so that nothing is downloaded.
set -euxo pipefail
python=$1 root=$2 requirement=$3
unset PYTHONPATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$python" -m venv --system-site-packages --without-pip env
env/bin/python -m pip install --quiet --no-index --no-build-isolation "$requirement"

package=$(echo env/lib/*/site-packages/spv_dialect)
test -e "$package/py.typed" -a -e "$package/_native.pyi"
ldd "$package"/_native*.so | not grep -E 'LLVM|MLIR|Spv|stdc\+\+|OpenCL|vulkan'
llvm-readelf --sections "$package"/_native*.so | not grep -F .symtab

sed -n '/^```python/,/^```$/{/^```/!p}' "$root/README.md" >example.py
[[ $(env PATH=/nonexistent env/bin/python example.py) == "[1. 3. 5. 7.]" ]]
