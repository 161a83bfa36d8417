add_subdirectory(LegalizeLLVM)
add_subdirectory(Builtins)
add_subdirectory(Library)
add_subdirectory(LLVMToSpv)
add_subdirectory(Pointers)
add_subdirectory(Structurize)

spv_add_library(SpvLLVMLayout
  LLVMLayout.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  MLIRTargetLLVMIRExport
)
