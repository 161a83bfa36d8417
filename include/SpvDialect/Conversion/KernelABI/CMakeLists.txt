spv_tablegen(SpvKernelABIPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name KernelABI")
