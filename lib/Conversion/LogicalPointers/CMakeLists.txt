spv_add_library(SpvLogicalPointers
  InitialBytes.cpp
  InlinePointerCalls.cpp
  LowerPointers.cpp
  Members.cpp
  NarrowIndices.cpp
  Passes.cpp
  Place.cpp
  PromoteAllocas.cpp
  Roots.cpp
  SeparateOffsets.cpp
  SplitAccesses.cpp
  UnifyAtomics.cpp
  Variables.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvLogicalPointersPassesIncGen

  LINK
  SpvBuiltins
  SpvLegalizeLLVM
  SpvPointers
  SpvShaderForm
  SpvTransforms
)
