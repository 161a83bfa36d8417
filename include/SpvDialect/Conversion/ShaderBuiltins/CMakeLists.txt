spv_tablegen(SpvShaderBuiltinsPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name ShaderBuiltins")
