// DEFINE: %{export} = spv-translate --mlir-to-llvmir | opt -S -passes=verify
// RUN: spv-opt %s --convert-spv-to-llvm 2> %t.err | %{export} | FileCheck %s --check-prefixes=CHECK,CL,CL12
// RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning: < %t.err
// RUN: spv-opt %s --convert-spv-to-llvm=builtins=opencl2.0 | %{export} | FileCheck %s --check-prefixes=CHECK,CL,CL20
// RUN: spv-opt %s --convert-spv-to-llvm=builtins=spirv 2>&1 | %{export} | FileCheck %s --check-prefixes=CHECK,SPIRV

!global = !spv.ptr<CrossWorkgroup, i32>
!local = !spv.ptr<Workgroup, i32>
!packed = !spv.ptr<CrossWorkgroup, !spv.struct<(i8, i32) [CPacked]>>
!image = !spv.image<none, Dim2D, 0, 0, 0, 0, Unknown, ReadWrite>
!matrix = !spv.cooperative_matrix_khr<f32, 3, 8, 8, 2>

spv.module Physical64 OpenCL {
  spv.GlobalVariable @id : !spv.ptr<Input, vector<3xi64>> [BuiltIn(GlobalInvocationId)]
  spv.GlobalVariable @flag : !local [Volatile]
  spv.GlobalVariable @plain : !local
  // WARNING: [[#@LINE+1]]:3: warning: OpenCL C has no specialization constants, so each takes its default
  spv.SpecConstant @tile = 16 : i32 [SpecId(3)]
  spv.SpecConstantOp @twice : i32 = IMul(@tile, 2)

  // Only the lane that is used is read.
  // CHECK-LABEL: @work_item(
  // CL-NEXT: call spir_func i64 @_Z13get_global_idj(i32 1)
  // SPIRV-NEXT: call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 1)
  // CHECK-NEXT: ret
  spv.Function @work_item() -> i64 {
    %id = spv.mlir.ref @id : !spv.ptr<Input, vector<3xi64>>
    %ids = spv.Load %id : !spv.ptr<Input, vector<3xi64>> -> vector<3xi64>
    %y = spv.CompositeExtract %ids, 1 : vector<3xi64> -> i64
    spv.ReturnValue %y : i64
  }

  // CHECK-LABEL: @specialized(
  // CL-NEXT: ret i32 32
  // SPIRV-NEXT: %[[TILE:.*]] = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 3, i32 16)
  // SPIRV-NEXT: mul i32 %[[TILE]], 2
  spv.Function @specialized() -> i32 {
    %0 = spv.mlir.ref @twice : i32
    spv.ReturnValue %0 : i32
  }

  // CHECK-LABEL: @memory(
  // CHECK: alloca i32, align 32
  // CHECK: load volatile i32, ptr addrspace(1) %0, align 2, !nontemporal
  // CHECK: getelementptr <{ i8, i32 }>, ptr addrspace(1) %1, i32 0, i32 1
  // CHECK-NEXT: store i32 {{.*}}, align 1
  // CHECK-NEXT: store volatile i32 {{.*}} @flag, align 4
  // CHECK-NEXT: store i32 {{.*}} @plain, align 4
  // This pointer may be to @flag.
  // CHECK-NEXT: store volatile i32 {{.*}} %2, align 4
  // CHECK-NEXT: @llvm.memcpy.{{.*}}(ptr align 16 %{{.*}}, ptr addrspace(1) align 2 %0, i64 4, i1 true)
  spv.Function @memory(%p: !global, %s: !packed, %unknown: !local) {
    %v = spv.Variable Function : !spv.ptr<Function, i32> [Alignment(32)]
    %x = spv.Load %p, Volatile|Aligned(2)|Nontemporal : !global -> i32
    %one = spv.Constant 1 : i32
    %member = spv.AccessChain %s, %one : !packed, i32 -> !global
    spv.Store %member, %x : !global, i32
    %flag = spv.mlir.ref @flag : !local
    spv.Store %flag, %x : !local, i32
    %plain = spv.mlir.ref @plain : !local
    spv.Store %plain, %x : !local, i32
    spv.Store %unknown, %x : !local, i32
    spv.CopyMemory %v, %p, Aligned(16), Volatile|Aligned(2) : !spv.ptr<Function, i32>, !global
    spv.Return
  }

  // CHECK-LABEL: @conversions(
  // CHECK: add nsw i32
  // CHECK: fptosi float
  // CL: @_Z21convert_uchar_sat_rtnf(
  // SPIRV: @_Z34__spirv_ConvertFToU_Ruchar_sat_rtnf(
  // CL: @_Z17convert_short_sati(
  // SPIRV: @_Z27__spirv_SConvert_Rshort_sati(
  // CL: @_Z16convert_half_rtzf(
  // SPIRV: @_Z26__spirv_FConvert_Rhalf_rtzf(
  // CHECK: call spir_func i8 @_Z36__builtin_spirv_ConvertFP16ToE4M3EXTDh(
  spv.Function @conversions(%i: i32, %x: f32) {
    %0 = spv.IAdd %i, %i : i32 [NoSignedWrap]
    %1 = spv.ConvertFToS %x : f32 -> i32 [FPRoundingMode(RTZ)]
    %2 = spv.ConvertFToU %x : f32 -> i8 [FPRoundingMode(RTN), SaturatedConversion]
    %3 = spv.SConvert %i : i32 -> i16 [SaturatedConversion]
    %4 = spv.FConvert %x : f32 -> f16 [FPRoundingMode(RTZ)]
    // WARNING: warning: {{.*}} must provide '__builtin_spirv_ConvertFP16ToE4M3EXT'
    %5 = spv.FConvert %4 : f16 -> f8E4M3FN
    spv.Return
  }

  // CHECK-LABEL: @atomics(
  // CL12: @_Z10atomic_incPU3AS1Vi(
  // CL20: @_Z25atomic_fetch_add_explicit{{.*}}, i32 1, i32 0, i32 2)
  // SPIRV: @_Z24__spirv_AtomicIIncrementPU3AS1iii({{.*}}, i32 1, i32 0)
  // OpenCL C 1.2 cannot order, so this is 2.0's.
  // CL: @_Z20atomic_load_explicit{{.*}}, i32 2, i32 2)
  // CL12: @_Z7barrierj(i32 3)
  // CL20: @_Z18work_group_barrierj12memory_scope(i32 3, i32 1)
  // CL: @_Z18work_group_barrierj12memory_scope(i32 3, i32 2)
  // SPIRV: @_Z22__spirv_ControlBarrieriii(i32 2, i32 1, i32 784)
  spv.Function @atomics(%p: !global) {
    %device = spv.Constant 1 : i32
    %workgroup = spv.Constant 2 : i32
    %relaxed = spv.Constant 0 : i32
    %acquire = spv.Constant 514 : i32
    %all = spv.Constant 784 : i32
    %0 = spv.AtomicIIncrement %p, %device, %relaxed : !global, i32, i32 -> i32
    %1 = spv.AtomicLoad %p, %device, %acquire : !global, i32, i32 -> i32
    spv.ControlBarrier %workgroup, %workgroup, %all : i32
    spv.ControlBarrier %workgroup, %device, %all : i32
    spv.Return
  }

  // CHECK-LABEL: @images(
  // CL: @_Z12read_imageui14ocl_image2d_rwDv2_i(
  // CL: @_Z13write_imageui14ocl_image2d_rwDv2_iDv4_j(
  // SPIRV: @_Z24__spirv_ImageRead_Ruint4PU3AS133__spirv_Image__void_1_0_0_0_0_0_2Dv2_ii({{.*}}, i32 8192)
  // CHECK: @_Z20__spirv_SampledImage
  // CHECK-NEXT: @_Z38__spirv_ImageSampleExplicitLod_Rfloat4
  spv.Function @images(%image: !image, %at: vector<2xi32>, %sampler: !spv.sampler, %level: f32) {
    %0 = spv.ImageRead %image, %at, ZeroExtend : !image, vector<2xi32> -> vector<4xi32>
    spv.ImageWrite %image, %at, %0, ZeroExtend : !image, vector<2xi32>, vector<4xi32>
    %1 = spv.SampledImage %image, %sampler : !image, !spv.sampler -> !spv.sampled_image<!image>
    // OpenCL C takes a level only with coordinates that are floats.
    // WARNING: warning: {{.*}} must provide '__spirv_SampledImage'
    // WARNING: warning: {{.*}} must provide '__spirv_ImageSampleExplicitLod'
    %2 = spv.ImageSampleExplicitLod %1, %at, Lod(%level) : !spv.sampled_image<!image>, vector<2xi32>, f32 -> vector<4xf32>
    spv.Return
  }

  // CHECK-LABEL: @matrices(
  // CHECK-COUNT-2: call spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @_Z{{[0-9]+}}__spirv_FAdd_R
  spv.Function @matrices(%m: !matrix) {
    // WARNING: [[#@LINE+1]]:10: warning: OpenCL C has no builtin for this, so the back end must provide '__spirv_FAdd'
    %0 = spv.FAdd %m, %m : !matrix
    %1 = spv.FAdd %0, %m : !matrix
    // CHECK-NEXT: call spir_func void @matrices({{.*}} %3)
    %2 = spv.CompositeConstruct %1 : !matrix -> !spv.struct<(!matrix)>
    %3 = spv.CompositeExtract %2, 0 : !spv.struct<(!matrix)> -> !matrix
    spv.FunctionCall @matrices(%3) : (!matrix) -> ()
    spv.Return
  }

  // CHECK-LABEL: @control(
  // CHECK: phi i32
  // CHECK: br i1 {{.*}}, !prof
  // CHECK: switch i32 %{{.*}} [
  // CHECK-NEXT: i32 -1, label
  // CHECK: br label %{{.*}}, !llvm.loop
  // CHECK-NOT: unreachable
  // CHECK: !"llvm.loop.unroll.count", i32 4
  spv.Function @control(%n: i32, %more: i1) {
    spv.Branch ^head(%n : i32)
  ^head(%i: i32):
    spv.LoopMerge "exit", "next", MaxIterations(9)|PartialCount(4)
    spv.BranchConditional %more, ^body, ^exit weights [3, 1]
  ^body:
    spv.Switch %i : i32, ^next(%n : i32), [-1: ^next(%i : i32)]
  ^next(%j: i32):
    spv.Label "next"
    spv.Branch ^head(%j : i32)
  ^never:
    spv.Unreachable
  ^exit:
    spv.Label "exit"
    spv.Return
  }
}
