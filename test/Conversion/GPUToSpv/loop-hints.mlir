// A hint stays on a loop that tests its counter before the step.
// RUN: spv-opt --convert-gpu-to-spv=target-env=vulkan %s | FileCheck %s
// RUN: spv-opt --convert-gpu-to-spv=target-env=opencl %s | FileCheck %s

// CHECK: spv.LoopMerge {{.*}}DontUnroll
gpu.module @hints {
  gpu.func @fill(%x: memref<?xindex>, %end: index) kernel {
    %c4 = arith.constant 4 : index
    scf.for %i = %c4 to %end step %c4 {
      memref.store %i, %x[%i] : memref<?xindex>
    } {loop_annotation = #llvm.loop_annotation<unroll = <disable = true>>}
    gpu.return
  }
}
