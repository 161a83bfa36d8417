spv_add_library(SpvLLVMToSpv
  Annotations.cpp
  Arithmetic.cpp
  Calls.cpp
  ControlFlow.cpp
  DebugInfo.cpp
  DropConvergenceTokens.cpp
  ExpandSeqCst.cpp
  FunctionPointers.cpp
  FunctionTranslator.cpp
  InitializeWorkgroupMemory.cpp
  Initializers.cpp
  KernelAtomics.cpp
  Kernels.cpp
  Memory.cpp
  ModuleTranslator.cpp
  Pipeline.cpp
  PrepareKernels.cpp
  RaiseTraps.cpp
  ResolveCalls.cpp
  ScheduleBarriers.cpp
  ShaderInterface.cpp
  ShaderTraits.cpp
  Signatures.cpp
  SplitBranches.cpp
  TranslateToSpv.cpp
  TypeTranslator.cpp
  Variables.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvLLVMToSpvPassesIncGen SpvTransformsIncGen
    SpvKernelABIPassesIncGen SpvLogicalPointersPassesIncGen
    SpvCleanUpPassesIncGen

  LINK
  MLIRAnalysis
  SpvBuiltins
  SpvCleanUp
  SpvDialect
  SpvHLSL
  SpvKernelABI
  SpvLegalizeLLVM
  SpvLibrary
  SpvPointers
  SpvShaderBuiltins
  SpvStructurize
  SpvTransforms
)
