// RUN: spv-opt %s --spv-relax-barriers | FileCheck %s

// The semantics 776 order workgroup memory and buffers, and 264 only the former.

llvm.func @computes(%x: i32) -> i32 {
  llvm.return %x : i32
}

llvm.func @writes(%address: i64, %x: i32) {
  %p = llvm.inttoptr %address : i64 to !llvm.ptr<1>
  llvm.store %x, %p : i32, !llvm.ptr<1>
  llvm.return
}

// The two buffers cannot overlap.
// CHECK-LABEL: @apart
// CHECK: %[[FENCE:.*]] = llvm.mlir.constant(264 : i32)
// CHECK-NEXT: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %[[FENCE]]) :
llvm.func spir_kernelcc @apart(%a: !llvm.ptr<1>, %b: !llvm.ptr<1> {llvm.noalias}) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  %v = llvm.load %a : !llvm.ptr<1> -> i32
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  llvm.store %group, %b : i32, !llvm.ptr<1>
  llvm.return
}

// These two may.
// CHECK-LABEL: @may_alias
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @may_alias(%a: !llvm.ptr<1>, %b: !llvm.ptr<1>) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  %v = llvm.load %a : !llvm.ptr<1> -> i32
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  llvm.store %group, %b : i32, !llvm.ptr<1>
  llvm.return
}

// The callee touches no buffer.
// CHECK-LABEL: @harmless_call
// CHECK: %[[FENCE:.*]] = llvm.mlir.constant(264 : i32)
// CHECK-NEXT: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %[[FENCE]]) :
llvm.func spir_kernelcc @harmless_call(%a: !llvm.ptr<1>) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  %v = llvm.call @computes(%group) : (i32) -> i32
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  llvm.store %group, %a : i32, !llvm.ptr<1>
  llvm.return
}

// A callee can reach a buffer without being given a pointer.
// CHECK-LABEL: @hidden_pointer
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @hidden_pointer(%a: !llvm.ptr<1> {llvm.noalias}, %address: i64) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  llvm.call @writes(%address, %group) : (i64, i32) -> ()
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  %v = llvm.load %a : !llvm.ptr<1> -> i32
  llvm.return
}

// OpenCL 1.2 code tells another group through a volatile flag.
// CHECK-LABEL: @volatile_flag
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @volatile_flag(%data: !llvm.ptr<1> {llvm.noalias}, %flag: !llvm.ptr<1> {llvm.noalias}) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  llvm.store %group, %data : i32, !llvm.ptr<1>
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  llvm.store volatile %group, %flag : i32, !llvm.ptr<1>
  llvm.return
}

// An atomic instruction tells it too.
// CHECK-LABEL: @atomic_flag
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @atomic_flag(%data: !llvm.ptr<1> {llvm.noalias}, %flag: !llvm.ptr<1> {llvm.noalias}) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  llvm.store %group, %data : i32, !llvm.ptr<1>
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  %v = spvk.inst AtomicIIncrement(%flag, %group, %group) : (!llvm.ptr<1>, i32, i32) -> i32
  llvm.return
}

// A pointer in address space 0 may be into a buffer.
// CHECK-LABEL: @flat
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @flat(%a: !llvm.ptr<1>) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  %p = llvm.addrspacecast %a : !llvm.ptr<1> to !llvm.ptr
  llvm.store %group, %p : i32, !llvm.ptr
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  %v = llvm.load %a : !llvm.ptr<1> -> i32
  llvm.return
}

// A kernel's caller may write the buffer after it.
// CHECK-LABEL: @called
// CHECK-NOT: llvm.mlir.constant(264
// CHECK: spvk.inst ControlBarrier(%[[SCOPE:.*]], %[[SCOPE]], %{{.*}}) :
llvm.func spir_kernelcc @called(%a: !llvm.ptr<1> {llvm.noalias}) {
  %group = llvm.mlir.constant(2 : i32) : i32
  %all = llvm.mlir.constant(776 : i32) : i32
  %v = llvm.load %a : !llvm.ptr<1> -> i32
  spvk.inst ControlBarrier(%group, %group, %all) : (i32, i32, i32) -> ()
  %w = llvm.add %v, %v : i32
  llvm.return
}

llvm.func spir_kernelcc @caller(%a: !llvm.ptr<1>) {
  llvm.call spir_kernelcc @called(%a) : (!llvm.ptr<1>) -> ()
  llvm.return
}
