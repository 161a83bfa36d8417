spv_add_library(SpvWarpTransforms
  BlockOrder.cpp
  DescribeWarps.cpp
  Divergence.cpp
  Emulation.cpp
  InlineMeetings.cpp
  KeepLockstep.cpp
  LowerWarps.cpp
  Masks.cpp
  Native.cpp
  Subgroups.cpp
  Variation.cpp
  Words.cpp

  PCH LLVMDialect
  DEPENDS SpvWarpsPassesIncGen SpvCommonPassesIncGen

  LINK
  MLIRAnalysis
  SpvCommonTransforms
  SpvKernel
)
