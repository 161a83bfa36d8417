spv_tablegen(SpvLibraryPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Library")
