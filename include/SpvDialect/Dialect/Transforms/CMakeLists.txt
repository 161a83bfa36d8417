spv_tablegen(SpvTransformsIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name SpvDialect")
