// A shift has "Logical" in its name, but gives no bool.
// RUN: spv-opt %s --spv-resolve-builtins | FileCheck %s

llvm.func spir_funccc @__spirv_ShiftRightLogical(i32, i32) -> i32

// CHECK: %[[BITS:.*]] = spvk.inst ShiftRightLogical(%arg0, %arg1) : (i32, i32) -> i32
// CHECK-NEXT: llvm.return %[[BITS]]
llvm.func @shift(%x: i32, %count: i32) -> i32 {
  %bits = llvm.call spir_funccc @__spirv_ShiftRightLogical(%x, %count) : (i32, i32) -> i32
  llvm.return %bits : i32
}
