spv_tablegen(SpvGPUToSpvPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name GPUToSpv")
