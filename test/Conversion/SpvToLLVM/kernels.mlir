// RUN: split-file %s %t
// DEFINE: %{back} = spv-opt --convert-spv-to-llvm | spv-translate --mlir-to-llvmir | opt -S -passes=verify
// RUN: cat %t/metadata.mlir | %{back} | FileCheck %t/metadata.mlir
// RUN: cat %t/linkage.mlir | %{back} | FileCheck %t/linkage.mlir
// RUN: cat %t/contraction.mlir | %{back} | FileCheck %t/contraction.mlir
// RUN: spv-opt %t/several.mlir --convert-spv-to-llvm | FileCheck %t/several.mlir

//--- metadata.mlir
// CHECK: target datalayout = "e-p:32:32-i64:64-v16:16-v24:32
// CHECK: target triple = "spir-unknown-unknown"
// CHECK: @llvm.global_ctors = {{.*}} ptr @start
// CHECK: define {{.*}} spir_kernel void @blur(
// CHECK-SAME: ptr addrspace(1) noalias readonly align 16 %0,
// CHECK-SAME: target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1) %1,
// CHECK-SAME: ptr byval({ i32, float }) %2, i8 signext %3)
// CHECK-DAG: !reqd_work_group_size ![[SIZE:[0-9]+]]
// CHECK-DAG: !work_group_size_hint ![[HINT:[0-9]+]]
// CHECK-DAG: !vec_type_hint ![[VECTOR:[0-9]+]]
// CHECK-DAG: !intel_reqd_sub_group_size ![[SUBGROUP:[0-9]+]]
// CHECK-DAG: !kernel_arg_addr_space ![[SPACES:[0-9]+]]
// CHECK-DAG: !kernel_arg_access_qual ![[ACCESS:[0-9]+]]
// CHECK-DAG: !kernel_arg_type ![[TYPES:[0-9]+]]
// CHECK-DAG: !kernel_arg_type_qual ![[QUALIFIERS:[0-9]+]]
// CHECK-DAG: !kernel_arg_name ![[NAMES:[0-9]+]]
// CHECK-DAG: !opencl.ocl.version = !{![[VERSION:[0-9]+]]}
// CHECK-DAG: ![[VERSION]] = !{i32 3, i32 0}
// CHECK-DAG: ![[SIZE]] = !{i32 8, i32 4, i32 1}
// CHECK-DAG: ![[HINT]] = !{i32 2, i32 2, i32 2}
// CHECK-DAG: ![[VECTOR]] = !{<4 x float> {{undef|poison}}, i32 0}
// CHECK-DAG: ![[SUBGROUP]] = !{i32 16}
// CHECK-DAG: ![[SPACES]] = !{i32 1, i32 1, i32 0, i32 0}
// CHECK-DAG: ![[ACCESS]] = !{!"none", !"write_only", !"none", !"none"}
// CHECK-DAG: ![[TYPES]] = !{!"float4*", !"image2d_array_t", !"struct Tap", !"char"}
// CHECK-DAG: ![[QUALIFIERS]] = !{!"restrict const", !"", !"", !""}
// CHECK-DAG: ![[NAMES]] = !{!"in", !"out", !"", !""}
// CHECK-DAG: = !{ptr @blur, i32 36, i32 2}
// CHECK-DAG: = !{!"Pair<int, int>*", !"uint"}
// CHECK-DAG: = !{!"int*", !"uint"}
spv.module Physical32 OpenCL {
  spv.EntryPoint Kernel, @blur, "blur"
  spv.EntryPoint Kernel, @stated, "stated"
  spv.EntryPoint Kernel, @start, "start"
  spv.ExecutionModeId @blur, LocalSizeId(8, @four, 1)
  spv.ExecutionMode @blur, LocalSizeHint(2, 2, 2)
  spv.ExecutionMode @blur, VecTypeHint(262149)
  spv.ExecutionMode @blur, SubgroupSize(16)
  spv.ExecutionMode @blur, SubgroupsPerWorkgroup(2)
  spv.ExecutionMode @start, Initializer
  spv.Source OpenCL_C, 300000
  spv.mlir.annotate "kernel_arg_type.stated.Pair<int, int>*,uint,"
  spv.SpecConstantOp @four : i32 = IAdd(2, 2)
  spv.Function @blur(
      %in: !spv.ptr<CrossWorkgroup, vector<4xf32>> ["in", Restrict, FuncParamAttr(NoWrite), Alignment(16)],
      %out: !spv.image<none, Dim2D, 0, 1, 0, 0, Unknown, WriteOnly> ["out"],
      %tap: !spv.ptr<Function, !spv.struct<(i32, f32) ["struct.Tap"]>> [FuncParamAttr(ByVal)],
      %bias: i8 [FuncParamAttr(Sext)]) {
    spv.Return
  }
  spv.Function @stated(%pairs: !spv.ptr<CrossWorkgroup, i32>, %count: i32) {
    spv.Return
  }
  spv.Function @start() {
    spv.Return
  }
}

//--- linkage.mlir
// CHECK: @shared = addrspace(1) global i32 0, align 64
// CHECK: @elsewhere = external addrspace(1) constant i32
// CHECK: @tile = internal addrspace(3) global [4 x i32] undef
// CHECK: @text = internal addrspace(2) constant [2 x i8] c"a\00"
// CHECK: @rows = internal addrspace(1) global [2 x { i8, float }] [{ i8, float } { i8 1, float 2.{{.*}} }, { i8, float } zeroinitializer]
// CHECK: @second = internal addrspace(1) global ptr addrspace(1) getelementptr {{.*}}@rows
// CHECK: declare spir_func void @imported()
// CHECK-NOT: declare
// CHECK: define linkonce_odr {{.*}} @once() #[[NOINLINE:[0-9]+]]
// An internal function never takes a builtin's place.
// CHECK: define internal spir_func void @_Z7barrierj.[[N:[0-9]+]]()
// CHECK:   call spir_func void @_Z7barrierj(i32 1)
// A kernel that is also called gets a wrapper.
// CHECK: define internal spir_func void @[[BODY:called.*]]()
// CHECK:   call spir_func void @imported()
// CHECK:   call spir_func void @imported()
// CHECK:   call spir_func void @_Z7barrierj.[[N]]()
// CHECK: define {{.*}} spir_kernel void @caller()
// CHECK:   call spir_func void @[[BODY]]()
// CHECK: define {{.*}} spir_kernel void @called()
// CHECK:   call spir_func void @[[BODY]]()
// CHECK: attributes #[[NOINLINE]] = { convergent noinline nounwind }
!row = !spv.struct<(i8, f32)>
!rows = !spv.array<!row, 2>
spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @called, "called"
  spv.EntryPoint Kernel, @caller, "caller"
  spv.GlobalVariable @a : !spv.ptr<CrossWorkgroup, i32> [LinkageAttributes("shared", Export), Alignment(64)]
  spv.GlobalVariable @b : !spv.ptr<CrossWorkgroup, i32> [LinkageAttributes("elsewhere", Import), Constant]
  spv.GlobalVariable @tile : !spv.ptr<Workgroup, !spv.array<i32, 4>>
  spv.GlobalVariable @text : !spv.ptr<UniformConstant, !spv.array<i8, 2>> = #spv.composite<97 : i8, 0 : i8> : !spv.array<i8, 2>
  spv.GlobalVariable @rows : !spv.ptr<CrossWorkgroup, !rows> = #spv.composite<#spv.composite<1 : i8, 2.0 : f32> : !row, #spv.null : !row> : !rows
  spv.SpecConstantOp @address : !spv.ptr<CrossWorkgroup, !row> = InBoundsPtrAccessChain(@rows, 0, 1)
  spv.GlobalVariable @second : !spv.ptr<CrossWorkgroup, !spv.ptr<CrossWorkgroup, !row>> = @address
  spv.Function @c() [LinkageAttributes("imported", Import)]
  spv.Function @d() [LinkageAttributes("imported", Import)]
  spv.Function @e() control DontInline [LinkageAttributes("once", LinkOnceODR)] {
    spv.Return
  }
  spv.Function private @f() ["_Z7barrierj"] {
    %workgroup = spv.Constant 2 : i32
    %local = spv.Constant 272 : i32
    spv.ControlBarrier %workgroup, %workgroup, %local : i32
    spv.Return
  }
  spv.Function @called() [LinkageAttributes("called", Export)] {
    spv.FunctionCall @c() : () -> ()
    spv.FunctionCall @d() : () -> ()
    spv.FunctionCall @f() : () -> ()
    spv.Return
  }
  spv.Function @caller() {
    spv.FunctionCall @called() : () -> ()
    spv.Return
  }
}

//--- contraction.mlir
spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @free, "free"
  spv.EntryPoint Kernel, @strict, "strict"
  spv.ExecutionMode @strict, ContractionOff
  // CHECK-LABEL: @free(
  // CHECK: fmul contract float
  // CHECK: fadd float
  // CHECK: fdiv nnan arcp float
  spv.Function @free(%x: f32) {
    %0 = spv.FMul %x, %x : f32
    %1 = spv.FAdd %0, %x : f32 [NoContraction]
    %2 = spv.FDiv %1, %x : f32 [FPFastMathMode(NotNaN|AllowRecip)]
    spv.FunctionCall @both(%x) : (f32) -> ()
    spv.Return
  }
  // CHECK-LABEL: @strict(
  // CHECK: fmul float
  spv.Function @strict(%x: f32) {
    %0 = spv.FMul %x, %x : f32
    spv.FunctionCall @both(%x) : (f32) -> ()
    spv.Return
  }
  // CHECK-LABEL: define internal spir_func void @both(
  // CHECK: fmul float
  spv.Function private @both(%x: f32) {
    %0 = spv.FMul %x, %x : f32
    spv.Return
  }
}

//--- several.mlir
// CHECK: module @a attributes {{.*}}"spir-unknown-unknown"
// CHECK: module @b attributes {{.*}}"spir64-unknown-unknown"
// CHECK: llvm.func @host()
spv.module @a Physical32 OpenCL {
}
spv.module @b Physical64 OpenCL {
}
llvm.func @host()
