spv_tablegen(SpvGPUHostToLLVMPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name GPUHostToLLVM")
