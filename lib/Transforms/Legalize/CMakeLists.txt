spv_add_library(SpvLegalize
  ExpandAtomics.cpp
  ExpandBitcasts.cpp
  ExpandFreeze.cpp
  ExpandIntrinsics.cpp
  ExpandTraps.cpp
  ExpandWideArithmetic.cpp
  FloatIntrinsics.cpp
  HintIntrinsics.cpp
  IntegerIntrinsics.cpp
  LegalForm.cpp
  Legalize.cpp
  LegalizeBooleans.cpp
  LegalizeFloats.cpp
  LegalizeIntegers.cpp
  LegalizeMemoryTypes.cpp
  LegalizeVectors.cpp
  MarkLegalFunctions.cpp
  MaskedIntrinsics.cpp
  MemoryIntrinsics.cpp
  Storage.cpp
  VectorIntrinsics.cpp
  VerifyLegalLLVM.cpp

  PCH LLVMDialect
  DEPENDS SpvLegalizePassesIncGen

  LINK
  SpvKernel
)
