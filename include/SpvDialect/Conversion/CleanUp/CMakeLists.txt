spv_tablegen(SpvCleanUpPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name CleanUp")
