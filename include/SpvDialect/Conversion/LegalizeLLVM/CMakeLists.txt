spv_tablegen(SpvLegalizeLLVMIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name LegalizeLLVM")
