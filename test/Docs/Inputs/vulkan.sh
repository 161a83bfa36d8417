clang -x cl -target spirv64 -O2 -emit-llvm -c examples/row_norms.cl -o kernel.bc
