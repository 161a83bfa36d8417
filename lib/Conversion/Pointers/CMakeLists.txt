spv_add_library(SpvPointers
  Allocas.cpp
  Pointees.cpp
  PointerCopies.cpp
  ValueFlow.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  SpvLLVMLayout
)
