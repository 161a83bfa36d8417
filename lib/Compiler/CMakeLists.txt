spv_add_library(SpvCompiler
  Compile.cpp
  CompileOptions.cpp
  ConvertGPUToSpv.cpp
  ConvertLLVMToSpv.cpp
  ConvertToSpv.cpp
  DiagnosticPrinter.cpp
  Offloading.cpp
  ParseInputs.cpp
  Pipeline.cpp
  SelectEntryPoints.cpp
  SelectKernels.cpp

  PCH LLVMDialect
  DEPENDS SpvCompilerPassesIncGen

  LINK
  MLIRBytecodeWriter
  MLIRParser
  MLIRTransforms
  SpvBinary
  SpvBuiltins
  SpvCommonTransforms
  SpvGPUToSpv
  SpvHLSL
  SpvLegalize
  SpvLLVMImport
  SpvLLVMToSpv
  SpvOpenCLTransforms
  SpvPTX
  SpvReflection
  SpvStructurize
  SpvSupport
  SpvVulkanTransforms
  SpvWarpTransforms
)
