spv_add_library(SpvPointers
  Pointees.cpp
  PointerCopies.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  SpvLLVMLayout
)
