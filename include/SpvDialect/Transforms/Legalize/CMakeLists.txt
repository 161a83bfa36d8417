spv_tablegen(SpvLegalizePassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Legalize")
