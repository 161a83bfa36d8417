spv_tablegen(SpvAMDGPUPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name AMDGPU")
