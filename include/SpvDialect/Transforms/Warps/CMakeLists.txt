spv_tablegen(SpvWarpsPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Warps")
