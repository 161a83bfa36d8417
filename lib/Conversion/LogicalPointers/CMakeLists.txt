spv_add_library(SpvLogicalPointers
  InitialBytes.cpp
  InlinePointerCalls.cpp
  LowerPointers.cpp
  Members.cpp
  Passes.cpp
  Place.cpp
  PromoteAllocas.cpp
  Roots.cpp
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
