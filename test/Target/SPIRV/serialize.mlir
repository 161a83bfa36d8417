// REQUIRES: spirv-tools
// RUN: spv-opt %s --spv-infer-requirements=target-env=opencl | spv-opt > %t.mlir
// RUN: spv-translate --serialize-spirv %t.mlir -o %t.spv
// RUN: spirv-val --target-env opencl1.2 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

!buffer = !spv.ptr<CrossWorkgroup, f32>
!ids = !spv.ptr<Input, vector<3xi64>>

// CHECK:      ; Version: 1.0
// CHECK:      OpCapability Addresses
// CHECK-NEXT: OpCapability Kernel
// CHECK-NEXT: OpCapability Int64
// CHECK-NEXT: %[[CL:.*]] = OpExtInstImport "OpenCL.std"
// CHECK-NEXT: OpMemoryModel Physical64 OpenCL
// CHECK-NEXT: OpEntryPoint Kernel %scale "scale" %gl_GlobalInvocationID
// CHECK-NEXT: OpExecutionMode %scale LocalSize 64 1 1
spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @scale, "scale"
  spv.ExecutionMode @scale, LocalSize(64, 1, 1)
  spv.GlobalVariable @id : !ids [BuiltIn(GlobalInvocationId), Constant]

  // CHECK:      %data = OpFunctionParameter
  // CHECK:      %x = OpLoad %float %[[AT:.*]] Aligned 4
  // CHECK-NEXT: %[[Y:.*]] = OpExtInst %float %[[CL]] fma %x %x %float_0_5
  // CHECK-NEXT: OpStore %[[AT]] %[[Y]] Volatile|Aligned 4
  spv.Function @scale(%data: !buffer ["data"]) ["scale"] {
    %id = spv.mlir.ref @id : !ids
    %ids = spv.Load %id : !ids -> vector<3xi64>
    %i = spv.CompositeExtract %ids, 0 : vector<3xi64> -> i64
    %at = spv.InBoundsPtrAccessChain %data, %i : !buffer, i64
    %x = spv.Load %at, Aligned(4) : !buffer -> f32 ["x"]
    %half = spv.Constant 0.5 : f32
    %y = spv.CL.fma %x, %x, %half : f32
    spv.Store %at, %y, Aligned(4)|Volatile : !buffer, f32
    spv.Return
  }
}
