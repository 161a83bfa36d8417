spv_add_library(SpvCompiler
  Compile.cpp
  CompileOptions.cpp
  ConvertGPUToSpv.cpp
  ConvertLLVMToSpv.cpp
  ConvertToSpv.cpp
  DiagnosticPrinter.cpp
  KernelBinaries.cpp
  MatrixFallback.cpp
  Offloading.cpp
  ParseInputs.cpp
  Pipeline.cpp
  SelectEntryPoints.cpp
  SelectKernels.cpp
  VerifyLowered.cpp

  PCH LLVMDialect
  DEPENDS SpvCompilerPassesIncGen

  LINK
  MLIRBuiltinToLLVMIRTranslation
  MLIRBytecodeWriter
  MLIRLLVMToLLVMIRTranslation
  MLIRParser
  MLIRTransforms
  SpvAMDGPU
  SpvBinary
  SpvBuiltins
  SpvCommonTransforms
  SpvDeviceLibraries
  SpvGPUToSpv
  SpvHLSL
  SpvLegalize
  SpvLLVMImport
  SpvLLVMToSpv
  SpvNVPTX
  SpvOpenCLTransforms
  SpvPTX
  SpvReflection
  SpvStructurize
  SpvSupport
  SpvToLLVM
  SpvVulkanTransforms
  SpvWarpTransforms
)
