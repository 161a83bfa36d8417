spv_add_library(SpvOpenCLTransforms
  AddCheckedEntries.cpp
  AddVariableCopier.cpp
  GuardGenericAtomics.cpp
  PrepareKernels.cpp
  TagGenericPointers.cpp

  PCH LLVMDialect
  DEPENDS SpvOpenCLPassesIncGen

  LINK
  SpvKernel
)
