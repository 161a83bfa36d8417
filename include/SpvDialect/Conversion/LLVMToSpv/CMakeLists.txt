spv_tablegen(SpvLLVMToSpvPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name LLVMToSpv")
