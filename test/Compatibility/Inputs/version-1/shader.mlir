!Node = !spv.struct<(f32 ["weight", Offset(0)], !spv.ptr<PhysicalStorageBuffer, @Node> [Offset(8)]) ["Node", Block]>
!struct = !spv.struct<(f32)>
!struct1 = !spv.struct<(f32) [copy(1)]>
spv.module PhysicalStorageBuffer64 GLSL450 requires <v1.5, [Shader, PhysicalStorageBufferAddresses], ["SPV_KHR_non_semantic_info"]> attributes {spv.debug_info_import = "NonSemantic.Shader.DebugInfo.101"} {
  spv.EntryPoint GLCompute, @main, "main", @push, @scratch
  spv.ExecutionMode @main, LocalSize(8, 1, 1)
  spv.Source GLSL, 450, "list.comp", "void main"
  spv.SourceContinued "() {}"
  spv.SpecConstant @count = 4 : i32 ["count", SpecId(3)]
  spv.SpecConstantOp @twice : i32 = IAdd(@count, @count) ["twice"]
  spv.GlobalConstant @one = 1 : i32 ["one"]
  spv.mlir.annotate f32 ["real"]
  spv.mlir.pointee @Node = !Node
  spv.GlobalVariable private @push : !spv.ptr<PushConstant, !Node> ["push"]
  spv.GlobalVariable private @scratch : !spv.ptr<Private, !spv.array<f32, @twice>> ["scratch", RelaxedPrecision]
  spv.NS.DebugSource @ext_inst = "list.comp"
  spv.Function private @main() ["main"] {
    %push = spv.mlir.ref @push : !spv.ptr<PushConstant, !Node>
    %one = spv.mlir.ref @one : i32
    %0 = spv.Constant 0x7FA00001 : f32
    %1 = spv.Constant #spv.null : f32
    %2 = spv.mlir.ref !Node : none
    %3 = spv.AccessChain %push, %one : !spv.ptr<PushConstant, !Node>, i32 -> !spv.ptr<PushConstant, !spv.ptr<PhysicalStorageBuffer, @Node>>
    spv.Branch ^bb1(%0 : f32)
  ^bb1(%4: f32):  // 2 preds: ^bb0, ^continue1
    spv.Phi %4 : f32 ["sum", RelaxedPrecision]
    %5 = spv.FOrdLessThan %4, %1 : f32 -> i1
    spv.LoopMerge "exit0", "continue1", DontUnroll|MinIterations(2)
    spv.BranchConditional %5, ^continue1, ^exit0 weights [9, 1]
  ^continue1:  // pred: ^bb1
    spv.Label "continue1"
    %6 = spv.CompositeConstruct %4 : f32 -> !struct
    %7 = spv.CopyLogical %6 : !struct -> !struct1 at "list.comp":7:3
    %8 = spv.CompositeExtract %7, 0 : !struct1 -> f32
    %9 = spv.ExtInst "NonSemantic.Mine" 1(%2) : (none) -> none
    spv.ExtInst "NonSemantic.Mine" 2(%9) : (none) -> ()
    spv.Branch ^bb1(%8 : f32)
  ^exit0:  // pred: ^bb1
    spv.Label "exit0" ["after"]
    spv.Return
  ^bb4:  // no predecessors
    spv.Unreachable
  }
  spv.GlobalExtInst @ext_inst_1 : none = "NonSemantic.Mine" 3 [@main]
}
