// Each form prints as it was written, from custom text, generic text and bytecode.
// RUN: spv-opt %s | FileCheck %s
// RUN: spv-opt %s --mlir-print-op-generic | spv-opt | FileCheck %s
// RUN: spv-opt %s --emit-bytecode | spv-opt | FileCheck %s
// RUN: spv-opt %s --mlir-print-debuginfo | spv-opt | FileCheck %s

// CHECK-DAG: !Node = !spv.struct<(f32 ["weight", Offset(0)], !spv.ptr<PhysicalStorageBuffer, @Node> [Offset(8)]) ["Node", Block]>
// CHECK-DAG: !image = !spv.image<f32, Dim2D, 0, 0, 0, 1, Unknown>
!node = !spv.struct<(f32 ["weight", Offset(0)], !spv.ptr<PhysicalStorageBuffer, @Node> [Offset(8)]) ["Node", Block]>
!sampled = !spv.sampled_image<!spv.image<f32, Dim2D, 0, 0, 0, 1, Unknown>>

// CHECK: spv.module @forms PhysicalStorageBuffer64 GLSL450 target "vulkan" requires <v1.3, [Shader], ["SPV_X_new"]> {
spv.module @forms PhysicalStorageBuffer64 GLSL450 target "vulkan" requires <v1.3, [Shader], ["SPV_X_new"]> {
  // CHECK-NEXT: spv.mlir.pointee @Node = !Node
  spv.mlir.pointee @Node = !node
  // CHECK-NEXT: spv.mlir.annotate vector<4xf32> ["float4"]
  spv.mlir.annotate vector<4xf32> ["float4"]
  // CHECK-NEXT: spv.SpecConstant @n = 4 : i32 [SpecId(0)]
  spv.SpecConstant @n = 4 : i32 [SpecId(0)]
  // CHECK-NEXT: spv.SpecConstantOp private @m : i32 = IAdd(@n, -1)
  spv.SpecConstantOp private @m : i32 = IAdd(@n, 0xffffffff)
  // CHECK-NEXT: spv.GlobalVariable @a : !spv.ptr<Private, !spv.array<f16, @m [ArrayStride(2), copy(1)]>> = #spv.null
  spv.GlobalVariable @a : !spv.ptr<Private, !spv.array<f16, @m [ArrayStride(2), copy(1)]>> = #spv.null : !spv.array<f16, @m [ArrayStride(2), copy(1)]>
  // CHECK-NEXT: spv.GlobalConstant @c = #spv.composite<1 : i64, 2 : i64> : !spv.array<i64, 2 : i64> [string UserSemantic("x")] at "a.glsl":3:1
  spv.GlobalConstant @c = #spv.composite<1 : i64, 2 : i64> : !spv.array<i64, 2 : i64> [string UserSemantic("x")] at "a.glsl":3:1
  // CHECK-NEXT: spv.NS.DebugTypeBasic @float = "float", 32, 3, 0
  spv.NS.DebugTypeBasic @float = "float", 32, 3, 0
  // CHECK-NEXT: spv.Function @import(i32 ["x"]) -> i32 [LinkageAttributes("import", Import)]
  spv.Function @import(i32 ["x"]) -> i32 [LinkageAttributes("import", Import)]

  // CHECK-NEXT: spv.Function private @f(%texture: {{.*}} ["texture"], %arg0: vector<2xf32>, %arg1: i32) control Inline|Pure {
  spv.Function private @f(%s: !sampled ["texture"], %uv: vector<2xf32>, %i: i32) control Pure|Inline {
    // CHECK-NEXT: spv.ImageSampleExplicitLod %texture, %arg0, Grad(%arg0, %arg0)|Offset(%arg1) :
    %c = spv.ImageSampleExplicitLod %s, %uv, Offset(%i)|Grad(%uv, %uv)
        : !sampled, vector<2xf32>, i32, vector<2xf32>, vector<2xf32> -> vector<4xf32>
    // CHECK-NEXT: spv.NS.DebugPrintf "%d", %arg1 : i32
    spv.NS.DebugPrintf "%d", %i : i32
    // CHECK-NEXT: spv.ExtInst "NonSemantic.Mine" 7(%arg1) : (i32) -> ()
    spv.ExtInst "NonSemantic.Mine" 7(%i) : (i32) -> ()
    // CHECK-NEXT: spv.SelectionMerge "end", Flatten
    // CHECK-NEXT: spv.Switch %arg1 : i32, ^end(%arg1 : i32), [3: ^bb1, -1: ^end(%arg1 : i32)] at "a.glsl":9:0
    spv.SelectionMerge "end", Flatten
    spv.Switch %i : i32, ^end(%i : i32), [3: ^three, -1: ^end(%i : i32)] at "a.glsl":9:0
  ^three:
    // CHECK: %sum = spv.IAdd %arg1, %arg1 : i32 ["sum", NoSignedWrap]
    %0 = spv.IAdd %i, %i : i32 ["sum", NoSignedWrap]
    spv.Branch ^end(%0 : i32)
  ^end(%phi: i32):
    // CHECK:      ^end(%[[PHI:.*]]: i32):
    // CHECK-NEXT: spv.Label "end" ["if.end"]
    // CHECK-NEXT: spv.Phi %[[PHI]] : i32 [NonUniform]
    spv.Label "end" ["if.end"]
    spv.Phi %phi : i32 [NonUniform]
    spv.Return
  }

  // CHECK: spv.Function private @constants
  spv.Function private @constants() {
    // CHECK-NEXT: spv.Label "a \22tag\22"{{$}}
    spv.Label "a \"tag\""
    // CHECK-NEXT: spv.Constant true{{$}}
    %0 = spv.Constant 1 : i1
    // CHECK-NEXT: spv.Constant -1 : i8{{$}}
    %1 = spv.Constant 255 : i8
    // CHECK-NEXT: spv.Constant -128 : si8{{$}}
    %2 = spv.Constant -128 : si8
    // CHECK-NEXT: spv.Constant -9223372036854775808 : i64 {note}
    %3 = spv.Constant 0x8000000000000000 {note}
    // CHECK-NEXT: spv.Constant 5.000000e-01 : f16{{$}}
    %4 = spv.Constant 0.5 : f16
    spv.Branch ^untagged
  ^untagged:
    // CHECK: spv.Label ["name"]
    spv.Label ["name"]
    spv.Return
  }
}
