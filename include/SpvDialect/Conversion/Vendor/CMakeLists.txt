spv_tablegen(SpvVendorPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name Vendor")
