spv_tablegen(SpvOpenCLPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name OpenCL")
