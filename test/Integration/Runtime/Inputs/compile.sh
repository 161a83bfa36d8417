#!/bin/sh
# compile.sh CLANG... compiles the tests' modules into the current folder, for the
# target in its file `target`.
set -eu
inputs=$(dirname "$0")
target=$(cat target)
"$@" -cl-std=CL2.0 -O2 "$inputs/kernels.cl" -o kernels.bc
"$@" -cl-std=CL2.0 -O2 "$inputs/pointers.cl" -o pointers.bc
"$@" -cl-std=CLC++2021 -O0 -x clcpp "$inputs/state.clcpp" -o state.bc
for input in kernels.bc pointers.bc state.bc "$inputs/constants.ll" "$inputs/memrefs.mlir"; do
  name=$(basename "${input%.*}")
  # Null and equal buffers are harder behind descriptors.
  case $target-$name in
  vulkan*-kernels) buffers=descriptor ;;
  *) buffers=auto ;;
  esac
  spv-compile "$input" --target-env="$target" --buffers=$buffers --validate -o "$name.spv"
done
