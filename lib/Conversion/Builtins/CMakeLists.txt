spv_add_library(SpvBuiltins
  Atomics.cpp
  BuiltinCall.cpp
  Conversions.cpp
  Enqueue.cpp
  Groups.cpp
  Images.cpp
  IntelSubgroups.cpp
  Math.cpp
  ResolveBuiltins.cpp
  RetypeHandles.cpp
  SpirvNames.cpp
  Variables.cpp

  PCH LLVMDialect
  DEPENDS SpvBuiltinsPassesIncGen

  LINK
  SpvKernel
)
