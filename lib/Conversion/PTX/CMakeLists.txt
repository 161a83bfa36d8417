spv_add_library(SpvPTXSyntax Parser.cpp Syntax.cpp)

spv_add_library(SpvPTX
  BitOperations.cpp
  Conversions.cpp
  Decode.cpp
  Floats.cpp
  Integers.cpp
  Interpreter.cpp
  Intrinsics.cpp
  LowerPTX.cpp
  Matrices.cpp
  Memory.cpp
  Operands.cpp
  Synchronization.cpp

  PCH LLVMDialect
  DEPENDS SpvPTXPassesIncGen

  LINK
  SpvKernel
  SpvPTXSyntax
)
