spv_tablegen(SpvStructurizePassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Structurize")
