spv.module Physical64 OpenCL requires <v1.1, [Addresses, Kernel, Int64, Linkage], []> {
  spv.EntryPoint Kernel, @function, "run"
  spv.ModuleProcessed "by hand"
  spv.CL.DebugSource @ext_inst = "x"
  spv.CL.DebugCompilationUnit @ext_inst_1 = 1, 4, @ext_inst, OpenCL_C
  spv.CL.DebugTypeBasic @ext_inst_2 = "x", 32, Float
  spv.CL.DebugTypeComposite @ext_inst_4 = "x", Structure, @ext_inst, 1, 0, @ext_inst_1, "x", 32, FlagIsProtected|FlagIsPrivate, @ext_inst_3
  spv.CL.DebugTypeMember @ext_inst_3 = "x", @ext_inst_2, @ext_inst, 2, 0, @ext_inst_4, 32, 32, None
  spv.Function @log(i64) [LinkageAttributes("log", Import)]
  spv.Function private @function(%arg0: !spv.ptr<CrossWorkgroup, f32> [FuncParamAttr(NoAlias), FuncParamAttr(NoWrite), Constant], %arg1: i64) {
    spv.Switch %arg1 : i64, ^bb1(%arg1 : i64), [4294967296: ^bb1(%arg1 : i64)]
  ^bb1(%0: i64):  // 2 preds: ^bb0, ^bb0
    spv.CL.DebugNoScope
    spv.Phi %0 : i64
    %1 = spv.CL.vloadn %0, %arg0, 2 : i64, !spv.ptr<CrossWorkgroup, f32> -> vector<2xf32>
    spv.FunctionCall @log(%0) : (i64) -> ()
    spv.Return
  }
  spv.mlir.annotate "kernel_arg_type.run.float*,long,"
}
