spv_tablegen(SpvBuiltinsPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Builtins")
