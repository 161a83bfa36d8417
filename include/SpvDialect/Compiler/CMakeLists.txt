spv_tablegen(SpvCompilerPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Compiler")
