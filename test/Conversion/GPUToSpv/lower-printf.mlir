// RUN: spv-opt --spv-gpu-lower-printf %s | FileCheck %s

// The lengths follow the arguments, and a message is no format.
// CHECK-DAG: "%ld of %d\0A\00"
// CHECK-LABEL: @report
// CHECK-NOT: gpu.printf
// CHECK: spvk.inst CL.printf(
// CHECK-NOT: cf.assert
// CHECK: llvm.intr.trap {spvk.message = "assertion failed: 100% sure"}
func.func @report(%i: i64, %n: i32, %holds: i1) {
  gpu.printf "%d of %lld\n", %i, %n : i64, i32
  cf.assert %holds, "100% sure"
  return
}
