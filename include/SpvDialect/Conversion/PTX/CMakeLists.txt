spv_tablegen(SpvPTXPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name PTX")
