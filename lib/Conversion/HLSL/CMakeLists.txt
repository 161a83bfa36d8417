spv_add_library(SpvHLSL
  BlockLayout.cpp
  ConstantBuffers.cpp
  Intrinsics.cpp
  LocalizeHandles.cpp
  LowerResources.cpp
  Prepare.cpp
  References.cpp
  Resources.cpp

  PCH LLVMDialect
  DEPENDS SpvHLSLPassesIncGen

  LINK
  SpvKernel
)
