spv_add_library(SpvLegalizeLLVM
  Emitter.cpp
  EmitterControlFlow.cpp
  EmulateIntegers.cpp
  ExpandAtomics.cpp
  ExpandBitcasts.cpp
  ExpandFreeze.cpp
  ExpandIntrinsics.cpp
  ExpandTraps.cpp
  ExpandWideArithmetic.cpp
  FloatIntrinsics.cpp
  HintIntrinsics.cpp
  IntegerIntrinsics.cpp
  LegalTypes.cpp
  LegalizeBooleans.cpp
  LegalizeFloats.cpp
  LegalizeIntegers.cpp
  LegalizeMemoryTypes.cpp
  LegalizeVectors.cpp
  LowerShaderOperations.cpp
  MaskedIntrinsics.cpp
  MemoryIntrinsics.cpp
  NarrowSubgroupOperations.cpp
  Pipeline.cpp
  Rewriting.cpp
  SoftFloat.cpp
  Storage.cpp
  VectorIntrinsics.cpp
  VerifyLegalLLVM.cpp

  PCH LLVMDialect
  DEPENDS SpvLegalizeLLVMIncGen
  LINK
  MLIRLLVMDialect
  MLIRPass
  MLIRTransformUtils
  SpvLLVMLayout
)
