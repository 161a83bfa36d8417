// RUN: spv-opt %s --spv-lower-work-items | FileCheck %s

// The source has taken the id 4.
// CHECK: global_offset_ids = [5, 6, 7]

module attributes {spvk.abi = #spvk.abi<spec_constants = [<id = 4, type = <name = "i32", bits = 32>>]>} {
// CHECK-LABEL: @kernel
// CHECK: %[[IDS:.*]] = spvk.builtin GlobalInvocationId : vector<3xi32>
// CHECK: %[[Y:.*]] = llvm.extractelement %[[IDS]]
// CHECK: %[[OFFSET:.*]] = spvk.spec_constant
// CHECK: %[[SUM:.*]] = llvm.add %[[Y]], %[[OFFSET]]
// CHECK: %[[ID:.*]] = llvm.zext %[[SUM]]
// CHECK: %[[SIZE:.*]] = llvm.mlir.constant(2 : i64)
// CHECK: llvm.mul %[[ID]], %[[SIZE]]
llvm.func spir_kernelcc @kernel(%out: !llvm.ptr<1>) attributes {spvk.entry_point =
    #spvk.entry_point<arguments = [<kind = buffer>], required_group_size = [8, 2, 1]>} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %four = llvm.mlir.constant(4 : i32) : i32
  %own = spvk.spec_constant %one id %four : (i32, i32) -> i32
  %ids = spvk.builtin GlobalInvocationId : vector<3xi64>
  %id = llvm.extractelement %ids[%one : i32] : vector<3xi64>
  %sizes = spvk.builtin WorkgroupSize : vector<3xi64>
  %size = llvm.extractelement %sizes[%one : i32] : vector<3xi64>
  %product = llvm.mul %id, %size : i64
  llvm.store %product, %out : i64, !llvm.ptr<1>
  llvm.return
}
}
