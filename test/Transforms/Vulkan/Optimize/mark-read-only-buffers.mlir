// RUN: spv-opt %s --spv-mark-read-only-buffers | FileCheck %s

// The write comes last, and the barrier orders only workgroup memory.
// CHECK: llvm.mlir.global external constant @once.in
// CHECK: llvm.mlir.global external @once.out
llvm.mlir.global external @once.in() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 0>} : i32
llvm.mlir.global external @once.out() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 1>} : i32
llvm.func spir_kernelcc @once() {
  %in = llvm.mlir.addressof @once.in : !llvm.ptr<11>
  %out = llvm.mlir.addressof @once.out : !llvm.ptr<11>
  %x = llvm.load %in : !llvm.ptr<11> -> i32
  %group = llvm.mlir.constant(2 : i32) : i32
  %order = llvm.mlir.constant(264 : i32) : i32
  spvk.inst ControlBarrier(%group, %group, %order) : (i32, i32, i32) -> ()
  llvm.store %x, %out : i32, !llvm.ptr<11>
  llvm.return
}

// The first write may change what only the second needs.
// CHECK: llvm.mlir.global external @twice.in
// CHECK: llvm.mlir.global external @twice.out
llvm.mlir.global external @twice.in() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 2>} : i32
llvm.mlir.global external @twice.out() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 3>} : i32
llvm.func spir_kernelcc @twice() {
  %in = llvm.mlir.addressof @twice.in : !llvm.ptr<11>
  %out = llvm.mlir.addressof @twice.out : !llvm.ptr<11>
  %x = llvm.load %in : !llvm.ptr<11> -> i32
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.store %zero, %out : i32, !llvm.ptr<11>
  llvm.store %x, %out : i32, !llvm.ptr<11>
  llvm.return
}

// Another work-item's write must wait for this read.
// CHECK: llvm.mlir.global external @ordered.in
// CHECK: llvm.mlir.global external @ordered.out
llvm.mlir.global external @ordered.in() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 4>} : i32
llvm.mlir.global external @ordered.out() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 5>} : i32
llvm.func spir_kernelcc @ordered() {
  %in = llvm.mlir.addressof @ordered.in : !llvm.ptr<11>
  %out = llvm.mlir.addressof @ordered.out : !llvm.ptr<11>
  %x = llvm.load %in : !llvm.ptr<11> -> i32
  %group = llvm.mlir.constant(2 : i32) : i32
  %order = llvm.mlir.constant(520 : i32) : i32
  spvk.inst ControlBarrier(%group, %group, %order) : (i32, i32, i32) -> ()
  llvm.store %x, %out : i32, !llvm.ptr<11>
  llvm.return
}

// The write may happen again.
// CHECK: llvm.mlir.global external @looping.in
// CHECK: llvm.mlir.global external @looping.out
llvm.mlir.global external @looping.in() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 6>} : i32
llvm.mlir.global external @looping.out() {addr_space = 11 : i32, spvk.binding = #spvk.binding<set = 0, binding = 7>} : i32
llvm.func spir_kernelcc @looping() {
  %in = llvm.mlir.addressof @looping.in : !llvm.ptr<11>
  %out = llvm.mlir.addressof @looping.out : !llvm.ptr<11>
  %x = llvm.load %in : !llvm.ptr<11> -> i32
  %more = llvm.trunc %x : i32 to i1
  llvm.br ^loop
^loop:
  llvm.store %x, %out : i32, !llvm.ptr<11>
  llvm.cond_br %more, ^loop, ^end
^end:
  llvm.return
}
