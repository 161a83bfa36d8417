#!/usr/bin/env bash
# Installs what is missing for one of the purposes at the end of this file. The
# Makefile calls this, and sets LLVM_PREFIX, DEPS and CONDA.
set -euo pipefail
: "${LLVM_PREFIX:?}" "${DEPS:?}" "${CONDA=}"

missing_packages=()
missing_things=()

fail() {
  printf '%s\n' "error: $1" "${@:2}" >&2
  exit 1
}

# need PACKAGE THING [TEST...] notes Debian's PACKAGE unless TEST succeeds. By
# default the test is that THING is a file or a command.
need() {
  local package=$1 thing=$2
  shift 2
  if (($#)); then
    "$@" &>/dev/null && return
  elif [[ $thing == /* && -e $thing ]] || command -v "$thing" >/dev/null; then
    return
  fi
  missing_packages+=("$package")
  missing_things+=("  $thing (Debian: $package)")
}

has_numpy() {
  local probe='import importlib.util as u; exit(not u.find_spec("numpy"))'
  /usr/bin/python3 -c "$probe" || python3 -c "$probe"
}

has_opencl() {
  [[ -e /usr/include/CL/cl.h ]] &&
    { compgen -G '/usr/lib*/libOpenCL.so' || compgen -G '/usr/lib/*/libOpenCL.so'; }
}

fail_missing() {
  fail "$1 These are missing:" "${missing_things[@]}" \
    "Install them and try again. If LLVM and MLIR 22 are elsewhere, pass" \
    "LLVM_PREFIX=<folder> to make. docs/guides/building.md also covers plain CMake."
}

install_debian_packages() {
  ((${#missing_packages[@]})) || return 0
  command -v apt-get >/dev/null || fail_missing "This system has no apt-get."
  [[ $LLVM_PREFIX == /usr/lib/llvm-22 || ${missing_things[*]} != *"$LLVM_PREFIX"* ]] ||
    fail_missing "No package installs into $LLVM_PREFIX."
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null || fail_missing "Installing takes root or sudo."
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing with apt-get: ${missing_packages[*]}"
  # One unreachable source fails the update, though the others may suffice.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends \
    "${missing_packages[@]}" >/dev/null || fail_missing "apt-get failed."
}

# install_conda_packages NAME SPEC... makes the environment $DEPS/NAME.
install_conda_packages() {
  local prefix=$DEPS/$1
  shift
  # The stamp is written last, so an interrupted install starts again.
  local stamp=$prefix/installed
  [[ -n $CONDA ]] || return 0
  [[ -f $stamp && $(<"$stamp") == "$*" ]] && return
  echo "Installing from conda-forge into $prefix: $*"
  if [[ -d $prefix/conda-meta ]]; then
    rm -rf "$prefix"
  fi
  "$CONDA" create --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >/dev/null ||
    fail "$CONDA could not install: $*" "To go on without it, pass CONDA= to make."
  echo "$*" >"$stamp"
}

install_cuda_headers() {
  install_conda_packages cuda cuda-version=13.2 cuda-cudart-dev cuda-crt cuda-cccl
}

case ${1-} in
build)
  need cmake cmake
  need ninja-build ninja
  need ccache ccache
  need valgrind valgrind
  need clang-22 "$LLVM_PREFIX/bin/clang++"
  need lld-22 "$LLVM_PREFIX/bin/ld.lld"
  need llvm-22-dev "$LLVM_PREFIX/lib/cmake/llvm/LLVMConfig.cmake"
  need llvm-22-tools "$LLVM_PREFIX/bin/FileCheck"
  need libmlir-22-dev "$LLVM_PREFIX/lib/cmake/mlir/MLIRConfig.cmake"
  need mlir-22-tools "$LLVM_PREFIX/bin/mlir-tblgen"
  need zlib1g-dev /usr/include/zlib.h
  need libzstd-dev /usr/include/zstd.h
  if command -v apt-get >/dev/null; then
    need libjemalloc-dev jemalloc test -e /usr/include/jemalloc/jemalloc.h
    need python3-dev "Python's headers" compgen -G '/usr/include/python3*/Python.h'
  fi
  need ocl-icd-opencl-dev "OpenCL's headers and libOpenCL.so" has_opencl
  need libvulkan-dev /usr/include/vulkan/vulkan_core.h
  need python3-numpy "Python 3 with NumPy" has_numpy
  [[ -n $CONDA ]] || need spirv-tools spirv-val
  install_debian_packages
  # PoCL needs an older SPIRV-Tools, so the two cannot share an environment.
  install_conda_packages spirv spirv-tools spirv-headers=1.4.350.0
  install_conda_packages vulkan libvulkan-headers=1.4.341.0 vulkan-memory-allocator=3.3.0
  # The tools build the package for any Python. `make test-wheel` runs on this one.
  install_conda_packages python python=3.12 nanobind=2.12 scikit-build-core pip numpy
  ;;
driver)
  install_conda_packages pocl 'pocl-cpu>=7.1'
  install_conda_packages lavapipe mesa-lavapipe vulkan-validation-layers
  if [[ -n $CONDA ]]; then
    if [[ ! -e $DEPS/lavapipe/weakened ]]; then
      "$(dirname "$0")/weaken_unique_symbols.py" "$DEPS"/lavapipe/lib/libLLVM.so.*
      touch "$DEPS/lavapipe/weakened"
    fi
    # The layer's own manifest leaves its library to the system's search path.
    layer=VkLayer_khronos_validation
    mkdir -p "$DEPS/lavapipe/layers"
    manifest=$(<"$DEPS/lavapipe/share/vulkan/explicit_layer.d/$layer.json")
    echo "${manifest/\"lib$layer/\"../lib/lib$layer}" >"$DEPS/lavapipe/layers/$layer.json"
  else
    need mesa-vulkan-drivers lavapipe compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json'
    need vulkan-validationlayers /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    install_debian_packages
  fi
  ;;
debian-lavapipe)
  need mesa-vulkan-drivers lavapipe compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json'
  install_debian_packages
  ;;
front-ends)
  need libamdhip64-dev /usr/include/hip/hip_runtime.h
  install_debian_packages
  install_cuda_headers
  install_conda_packages zig zig=0.15
  # This Python can import the package that is built for Debian 12's.
  install_conda_packages triton python=3.11 triton=3.6 numpy
  ;;
bench-gpu)
  install_cuda_headers
  # Debian 12's is too old for cooperative matrices.
  install_conda_packages glslang glslang
  install_conda_packages pyopencl pyopencl
  ;;
package)
  # Elsewhere there is only the tarball.
  if command -v dpkg >/dev/null; then
    need dpkg-dev dpkg-shlibdeps
    need file file
  fi
  install_debian_packages
  ;;
bench)
  need clang-19 clang-19
  need llvm-19 llvm-as-19
  need llvm-22 "$LLVM_PREFIX/bin/llc"
  [[ -n $CONDA ]] || need llvm-spirv-19 llvm-spirv-19
  install_debian_packages
  ;;
sanitize)
  need libclang-rt-22-dev "clang's sanitizers and libFuzzer" \
    compgen -G "$LLVM_PREFIX/lib/clang/22/lib/*/libclang_rt.fuzzer*"
  install_debian_packages
  ;;
lint)
  need clang-format-22 "$LLVM_PREFIX/bin/clang-format"
  need clang-tidy-22 "$LLVM_PREFIX/bin/clang-tidy"
  need git git
  [[ -n $CONDA ]] || need mypy mypy
  install_debian_packages
  # Pinned, because new releases bring new findings. mypy reads NumPy's types.
  install_conda_packages lint python=3.11 ruff=0.16 mypy=2.3 numpy
  ;;
*)
  fail "usage: $0 build|driver|debian-lavapipe|front-ends|bench|bench-gpu|package|sanitize|lint"
  ;;
esac
