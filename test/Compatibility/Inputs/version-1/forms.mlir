!Node = !spv.struct<(f32 ["weight", Offset(0)], !spv.ptr<PhysicalStorageBuffer, @Node> [Offset(8)]) ["Node", Block]>
!image = !spv.image<f32, Dim2D, 0, 0, 0, 1, Unknown>
module {
  spv.module @forms PhysicalStorageBuffer64 GLSL450 target "vulkan" requires <v1.3, [Shader], ["SPV_X_new"]> {
    spv.mlir.pointee @Node = !Node
    spv.mlir.annotate vector<4xf32> ["float4"]
    spv.SpecConstant @n = 4 : i32 [SpecId(0)]
    spv.SpecConstantOp private @m : i32 = IAdd(@n, -1)
    spv.GlobalVariable @a : !spv.ptr<Private, !spv.array<f16, @m [ArrayStride(2), copy(1)]>> = #spv.null : !spv.array<f16, @m [ArrayStride(2), copy(1)]>
    spv.GlobalConstant @c = #spv.composite<1 : i64, 2 : i64> : !spv.array<i64, 2 : i64> [string UserSemantic("x")] at "a.glsl":3:1
    spv.NS.DebugTypeBasic @float = "float", 32, 3, 0
    spv.Function @import(i32 ["x"]) -> i32 [LinkageAttributes("import", Import)]
    spv.Function private @f(%texture: !spv.sampled_image<!image> ["texture"], %arg0: vector<2xf32>, %arg1: i32) control Inline|Pure {
      %0 = spv.ImageSampleExplicitLod %texture, %arg0, Grad(%arg0, %arg0)|Offset(%arg1) : !spv.sampled_image<!image>, vector<2xf32>, vector<2xf32>, vector<2xf32>, i32 -> vector<4xf32>
      spv.NS.DebugPrintf "%d", %arg1 : i32
      spv.ExtInst "NonSemantic.Mine" 7(%arg1) : (i32) -> ()
      spv.SelectionMerge "end", Flatten
      spv.Switch %arg1 : i32, ^end(%arg1 : i32), [3: ^bb1, -1: ^end(%arg1 : i32)] at "a.glsl":9:0
    ^bb1:  // pred: ^bb0
      %sum = spv.IAdd %arg1, %arg1 : i32 ["sum", NoSignedWrap]
      spv.Branch ^end(%sum : i32)
    ^end(%1: i32):  // 3 preds: ^bb0, ^bb0, ^bb1
      spv.Label "end" ["if.end"]
      spv.Phi %1 : i32 [NonUniform]
      spv.Return
    }
    spv.Function private @constants() {
      spv.Label "a \22tag\22"
      %0 = spv.Constant true
      %1 = spv.Constant -1 : i8
      %2 = spv.Constant -128 : si8
      %3 = spv.Constant -9223372036854775808 : i64 {note}
      %4 = spv.Constant 5.000000e-01 : f16
      spv.Branch ^bb1
    ^bb1:  // pred: ^bb0
      spv.Label ["name"]
      spv.Return
    }
  }
}

