spv_tablegen(SpvCommonPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Common")
