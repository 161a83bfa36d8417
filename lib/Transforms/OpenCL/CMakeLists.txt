spv_add_library(SpvOpenCLTransforms
  PrepareKernels.cpp
  TagGenericPointers.cpp

  PCH LLVMDialect
  DEPENDS SpvOpenCLPassesIncGen

  LINK
  SpvKernel
)
