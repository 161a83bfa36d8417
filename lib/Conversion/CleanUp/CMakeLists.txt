spv_add_library(SpvCleanUp
  CleanUp.cpp
  DeadCode.cpp
  Folds.cpp
  Lanes.cpp

  PCH LLVMDialect
  DEPENDS SpvCleanUpPassesIncGen SpvDialectIncGen

  LINK
  MLIRTransformUtils
  SpvBuiltins
  SpvDialect
  SpvLLVMLayout
)
