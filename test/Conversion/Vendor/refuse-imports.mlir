// RUN: spv-opt %s --spv-refuse-imports --split-input-file --verify-diagnostics -o /dev/null

llvm.func @own()
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @library(%size: i64) {
  llvm.call @own() : () -> ()
  // expected-error @below {{'malloc' allocates on the device, which has no heap}}
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @unused()
llvm.func @_Z3owni(i32)
llvm.func spir_kernelcc @program(%x: i32) {
  // expected-error @below {{no input defines 'own(int)'}}
  llvm.call @_Z3owni(%x) : (i32) -> ()
  llvm.return
}
