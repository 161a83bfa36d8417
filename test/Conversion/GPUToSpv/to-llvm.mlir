// RUN: spv-opt --spv-gpu-to-llvm=index-bitwidth=32 --split-input-file --verify-diagnostics %s | FileCheck %s

// The two arms meet in the loop's last block, and no block only jumps on.
// CHECK-LABEL: llvm.func spir_kernelcc @nested(
// CHECK-SAME: !llvm.ptr<1> {{.*}}: i32, %{{.*}}: i1)
// CHECK-SAME: reqd_work_group_size = array<i32: 8, 1, 1>
// CHECK: spvk.builtin LocalInvocationId
// CHECK: ^[[HEADER:bb.]](%{{.*}}: i32):
// CHECK: llvm.cond_br
// CHECK: llvm.cond_br
// CHECK: llvm.br ^[[MERGE:bb.]](
// CHECK: llvm.br ^[[MERGE]](
// CHECK-NEXT: ^[[MERGE]](
// CHECK-NOT: llvm.br
// CHECK: llvm.store
// CHECK: llvm.br ^[[HEADER]]
func.func @nested(%x: memref<8xindex>, %n: index, %c: i1)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 8, 1, 1>} {
  %t = gpu.thread_id x
  %c1 = arith.constant 1 : index
  scf.for %i = %t to %n step %c1 {
    %v = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %n : index
    }
    memref.store %v, %x[%t] : memref<8xindex>
  }
  return
}

// -----

// A step that may overflow follows the test. One that cannot comes before it.
// CHECK-LABEL: @steps
// CHECK: %[[LIMIT:.*]] = llvm.sub
// CHECK: llvm.icmp "slt" %[[I:.*]], %[[LIMIT]]
// CHECK-NEXT: llvm.add %[[I]]
// CHECK-NEXT: llvm.cond_br {{.*}}loop_annotation
// CHECK: llvm.add
// CHECK-NEXT: llvm.br
func.func @steps(%n: i32, %byte: i8) {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  scf.for %i = %c0 to %n step %c4 : i32 {} {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
  %small = arith.extui %byte : i8 to i32
  scf.for %i = %c0 to %small step %c4 : i32 {}
  return
}

// -----

func.func @host_only(%device: i32) {
  // expected-error @+1 {{'gpu.set_default_device' has no lowering for ('i32') -> () on a device; move it to the host}}
  gpu.set_default_device %device
  return
}
