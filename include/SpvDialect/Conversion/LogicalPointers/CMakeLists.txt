spv_tablegen(SpvLogicalPointersPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name LogicalPointers")
