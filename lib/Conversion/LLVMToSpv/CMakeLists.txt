spv_add_library(SpvLLVMToSpv
  Annotations.cpp
  Arithmetic.cpp
  Bodies.cpp
  Calls.cpp
  ControlFlow.cpp
  DebugInfo.cpp
  FunctionTranslator.cpp
  Initializers.cpp
  KernelAtomics.cpp
  Memory.cpp
  ModuleTranslator.cpp
  Pointees.cpp
  ShaderInterface.cpp
  ShaderTraits.cpp
  Signatures.cpp
  TranslateToSpv.cpp
  TypeTranslator.cpp
  Variables.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvLLVMToSpvPassesIncGen SpvTransformsIncGen

  LINK
  MLIRAnalysis
  SpvDialect
  SpvKernel
  SpvReflection
  SpvTransforms
)
