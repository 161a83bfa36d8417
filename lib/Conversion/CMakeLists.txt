add_subdirectory(LegalizeLLVM)
add_subdirectory(Builtins)
add_subdirectory(CleanUp)
add_subdirectory(HLSL)
add_subdirectory(Library)
add_subdirectory(GPUToSpv)
add_subdirectory(LLVMToSpv)
add_subdirectory(Pointers)
add_subdirectory(Structurize)
add_subdirectory(ShaderBuiltins)
add_subdirectory(KernelABI)
add_subdirectory(LogicalPointers)
add_subdirectory(SpvToLLVM)

spv_add_library(SpvLLVMLayout
  LLVMLayout.cpp

  PCH LLVMDialect

  LINK
  MLIRLLVMDialect
  MLIRTargetLLVMIRExport
)

spv_add_library(SpvShaderForm
  CallGraph.cpp
  ShaderForm.cpp

  PCH LLVMDialect

  LINK
  SpvLLVMLayout
  SpvReflection
)
