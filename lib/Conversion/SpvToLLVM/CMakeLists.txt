spv_add_library(SpvToLLVM
  Arithmetic.cpp
  Constants.cpp
  ConvertSpvToLLVM.cpp
  ExportMetadata.cpp
  FunctionConverter.cpp
  Kernels.cpp
  Mangling.cpp
  Memory.cpp
  OpenCLAtomics.cpp
  OpenCLEnqueue.cpp
  OpenCLGroups.cpp
  OpenCLImages.cpp
  OpenCLMath.cpp
  SpirvCalls.cpp
  Symbols.cpp
  Types.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvToLLVMPassesIncGen
    SpvTransformsIncGen

  LINK
  MLIRTargetLLVMIRExport
  SpvDialect
  SpvKernel
  SpvTransforms
)
