spv_tablegen(SpvToLLVMPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name SpvToLLVM")
