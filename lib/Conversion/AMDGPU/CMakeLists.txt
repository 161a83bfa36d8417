spv_add_library(SpvAMDGPU
  Arithmetic.cpp
  Assembly.cpp
  Buffers.cpp
  Dispatch.cpp
  LowerAMDGPU.cpp
  Matrices.cpp
  WaveSize.cpp
  Waves.cpp

  PCH LLVMDialect
  DEPENDS SpvAMDGPUPassesIncGen

  LINK
  SpvVendor
)
