spv_add_library(SpvCompiler
  Compile.cpp
  CompileOptions.cpp
  ConvertToSpv.cpp
  DiagnosticPrinter.cpp
  ParseInputs.cpp

  PCH Core
  DEPENDS SpvCompilerPassesIncGen

  LINK
  MLIRBytecodeWriter
  MLIRParser
  SpvBinary
  SpvGPUToSpv
  SpvKernelABI
  SpvLLVMImport
  SpvLLVMToSpv
  SpvOffloading
  SpvReflection
  SpvSupport
)
