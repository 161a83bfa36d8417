spv_add_library(SpvShaderBuiltins
  Choices.cpp
  CountLanes.cpp
  GuardMatrices.cpp
  Handles.cpp
  Instructions.cpp
  LowerAsyncCopies.cpp
  LowerGroups.cpp
  LowerImages.cpp
  LowerPrintf.cpp
  Pipeline.cpp
  RefuseQueues.cpp

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvLegalizeLLVMIncGen SpvShaderBuiltinsPassesIncGen

  LINK
  SpvBuiltins
  SpvLegalizeLLVM
  SpvPointers
  SpvShaderForm
  SpvTransforms
)
