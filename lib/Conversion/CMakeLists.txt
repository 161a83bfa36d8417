add_subdirectory(LegalizeLLVM)
add_subdirectory(Builtins)
add_subdirectory(Library)
add_subdirectory(LLVMToSpv)
add_subdirectory(Pointers)
add_subdirectory(Structurize)
add_subdirectory(ShaderBuiltins)

spv_add_library(SpvLLVMLayout
  LLVMLayout.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  MLIRTargetLLVMIRExport
)
