spv_add_library(SpvOffloading
  Target.cpp

  PCH DeviceDialects
  DEPENDS SpvDialectIncGen SpvGPUToSpvPassesIncGen SpvLLVMToSpvPassesIncGen

  LINK
  SpvBinary
  SpvGPUToSpv
)
