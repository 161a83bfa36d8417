spv_add_library(SpvKernelABI
  DescribeKernels.cpp
  LowerKernelArguments.cpp
  LowerWorkItems.cpp
  NeedsAddresses.cpp
  Passes.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvKernelABIPassesIncGen

  LINK
  SpvLogicalPointers
)
