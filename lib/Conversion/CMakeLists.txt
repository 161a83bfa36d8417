add_subdirectory(LegalizeLLVM)
add_subdirectory(Builtins)
add_subdirectory(LLVMToSpv)
add_subdirectory(Pointers)

spv_add_library(SpvLLVMLayout
  LLVMLayout.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  MLIRTargetLLVMIRExport
)
