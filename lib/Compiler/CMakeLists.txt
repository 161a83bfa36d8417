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
  SpvLLVMImport
  SpvLLVMToSpv
  SpvOffloading
  SpvReflection
  SpvSupport
)
