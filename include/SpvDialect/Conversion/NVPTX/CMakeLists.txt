spv_tablegen(SpvNVPTXPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name NVPTX")
