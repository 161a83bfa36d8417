spv_tablegen(SpvDeviceLibrariesPassesIncGen Passes.td
  Passes.h.inc "-gen-pass-decls -name DeviceLibraries")
