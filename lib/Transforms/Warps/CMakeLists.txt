spv_add_library(SpvWarpTransforms
  BlockOrder.cpp
  DescribeWarps.cpp
  Divergence.cpp
  Emulation.cpp
  InlineMeetings.cpp
  LowerWarps.cpp
  Masks.cpp
  Native.cpp
  Variation.cpp
  Words.cpp

  PCH LLVMDialect
  DEPENDS SpvWarpsPassesIncGen SpvCommonPassesIncGen

  LINK
  MLIRAnalysis
  SpvCommonTransforms
  SpvKernel
)
