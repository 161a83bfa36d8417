// RUN: spv-opt %s --spv-lower-pointers | FileCheck %s

// A buffer of bytes becomes an array of the type that is accessed, and a pointer
// into it becomes an index.
// CHECK: spvk.forms = "{{.*}}logical_pointers
// CHECK: llvm.mlir.global internal @[[BUFFER:.*]]() {addr_space = 11 : i32, {{.*}}} : !llvm.array<0 x f32>
// CHECK: %[[INDEX:.*]] = spvk.builtin LocalInvocationIndex
// CHECK: %[[BASE:.*]] = llvm.mlir.addressof @[[BUFFER]] : !llvm.ptr<11>
// CHECK: %[[ELEMENT:.*]] = llvm.getelementptr %[[BASE]][0, %[[INDEX]]]
// CHECK: llvm.store %{{.*}}, %[[ELEMENT]] {{.*}} : f32, !llvm.ptr<11>
module attributes {spvk.abi = #spvk.abi<>} {
  llvm.mlir.global external @buffer() {addr_space = 1 : i32, spvk.argument_of = "fill",
      spvk.binding = #spvk.binding<set = 0, binding = 0>} : !llvm.array<0 x i8>
  llvm.func spir_kernelcc @fill() attributes {spvk.entry_point =
      #spvk.entry_point<arguments = [<kind = buffer, binding = <set = 0, binding = 0>>]>} {
    %index = spvk.builtin LocalInvocationIndex : i32
    %one = llvm.mlir.constant(1.0 : f32) : f32
    %base = llvm.mlir.addressof @buffer : !llvm.ptr<1>
    %element = llvm.getelementptr %base[%index] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, f32
    llvm.store %one, %element : f32, !llvm.ptr<1>
    llvm.return
  }
}
