spv_add_library(SpvCommonTransforms
  AlignAccesses.cpp
  AssignAddressSpaces.cpp
  CleanUp.cpp
  DescribeKernels.cpp
  DropConvergenceTokens.cpp
  FunctionPointers.cpp
  InitializeWorkgroupMemory.cpp
  NarrowIndices.cpp
  PromoteAllocas.cpp
  RaiseTraps.cpp
  RelaxBarriers.cpp
  ResolveCalls.cpp
  ScheduleBarriers.cpp
  Scheduler.cpp
  SplitBranches.cpp

  PCH LLVMDialect
  DEPENDS SpvCommonPassesIncGen

  LINK
  MLIRAnalysis
  SpvKernel
)
