spv_tablegen(SpvHLSLPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name HLSL")
