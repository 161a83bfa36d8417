spv_add_library(SpvBuiltins
  Atomics.cpp
  BuiltinCall.cpp
  Conversions.cpp
  Enqueue.cpp
  Groups.cpp
  Images.cpp
  InstructionCall.cpp
  Math.cpp
  ResolveBuiltins.cpp
  RetypeHandles.cpp
  Signature.cpp
  SpirvNames.cpp
  Variables.cpp

  PCH LLVMDialect
  DEPENDS SpvBuiltinsPassesIncGen

  LINK
  MLIRLLVMDialect
  MLIRPass
  SpvGrammar
  SpvLLVMLayout
  SpvPointers
)
