// RUN: spv-opt %s --spv-describe-kernels | FileCheck %s

// CHECK:      spec_constants = [<id = 2, type = <name = "i1", bits = 8>>, <name = "scale", id = 7, type = <name = "f32", bits = 32>>]
// CHECK-SAME: variables = [<name = "table", size = 8, type = <name = "bf16", bits = 16>>]
// CHECK-SAME: constructors = ["first", "second"]
llvm.mlir.global external @table(dense<0> : tensor<4xi16>)
    {addr_space = 1 : i32, spvk.host_name = "table", spvk.source_type = bf16} : !llvm.array<4 x i16>

llvm.func spir_kernelcc @second() attributes {spvk.constructor = 1 : i32} {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  %true = llvm.mlir.constant(true) : i1
  %two = llvm.mlir.constant(2 : i32) : i32
  %seven = llvm.mlir.constant(7 : i32) : i32
  %0 = spvk.spec_constant %one id %seven {spvk.spec_name = "scale"} : (f32, i32) -> f32
  %1 = spvk.spec_constant %true id %two : (i1, i32) -> i1
  %2 = spvk.spec_constant %true id %two : (i1, i32) -> i1
  llvm.return
}

llvm.func spir_kernelcc @first() attributes {spvk.constructor = 0 : i32} {
  llvm.return
}

// CHECK-LABEL: @types
// CHECK-SAME: <kind = value, size = 4, type = <name = "i24", bits = 32>>
// CHECK-SAME: <kind = value, size = 16, type = <name = "f32", bits = 32, lanes = 3>>
// CHECK-SAME: <kind = value, size = 32, pointers = [8, 16]>
// CHECK-SAME: <kind = buffer, min_size = 12, type = <name = "i4", bits = 4>, array = <shape = [0, 8], strides = [16, 1], offset = 2>, read_only = true>
// CHECK-SAME: <kind = buffer, min_size = 24, read_only = true>
llvm.func spir_kernelcc @types(
    %odd: i32 {spvk.source_type = i24}, %lanes: vector<3xf32>,
    %record: !llvm.ptr {llvm.byval = !llvm.struct<(i8, array<2 x ptr<1>>, ptr<3>)>},
    %memref: !llvm.ptr<1> {spvk.buffer_size = 12, spvk.source_type = memref<?x8xi4, strided<[16, 1], offset: 2>>},
    %reference: !llvm.ptr<1> {llvm.dereferenceable = 24}) {
  llvm.return
}

llvm.func internal @copy(%to: !llvm.ptr<1>, %from: !llvm.ptr<1>) {
  %0 = llvm.load %from : !llvm.ptr<1> -> i32
  llvm.store %0, %to : i32, !llvm.ptr<1>
  llvm.return
}

// Only the second is read alone: the third is written through a phi, and the
// fourth is stored where anything may take it.
// CHECK-LABEL: @writes
// CHECK-SAME: arguments = [<kind = buffer>, <kind = buffer, read_only = true>, <kind = buffer>, <kind = buffer>]
llvm.func spir_kernelcc @writes(%to: !llvm.ptr<1>, %from: !llvm.ptr<1>, %looped: !llvm.ptr<1>, %kept: !llvm.ptr<1>) {
  %next = llvm.getelementptr %from[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
  llvm.call @copy(%to, %next) : (!llvm.ptr<1>, !llvm.ptr<1>) -> ()
  llvm.br ^write(%looped : !llvm.ptr<1>)
^write(%place: !llvm.ptr<1>):
  llvm.store %kept, %place : !llvm.ptr<1>, !llvm.ptr<1>
  llvm.return
}

llvm.func internal @sum_of_16(%x: i32) {
  // The scope Subgroup and the kind ClusteredReduce are both 3.
  %three = llvm.mlir.constant(3 : i32) : i32
  %size = llvm.mlir.constant(16 : i32) : i32
  %0 = spvk.inst GroupNonUniformIAdd(%three, %three, %x, %size) : (i32, i32, i32, i32) -> i32
  llvm.return
}

// CHECK-LABEL: @clusters
// CHECK-SAME: max_group_size = 256, min_subgroup_size = 16>
llvm.func spir_kernelcc @clusters(%x: i32) attributes {spvk.max_group_size = 256 : i32} {
  llvm.call @sum_of_16(%x) : (i32) -> ()
  llvm.return
}
