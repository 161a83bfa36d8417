spv_add_library(SpvCommonTransforms
  AlignAccesses.cpp
  AssignAddressSpaces.cpp
  CleanUp.cpp
  DescribeArguments.cpp
  DescribeKernels.cpp
  DropConvergenceTokens.cpp
  FaultReporter.cpp
  FunctionPointers.cpp
  InitializeWorkgroupMemory.cpp
  NameGenericArguments.cpp
  NarrowIndices.cpp
  OrderConstructors.cpp
  PassDynamicSharedMemory.cpp
  PromoteAllocas.cpp
  RaiseTraps.cpp
  RecordInterface.cpp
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
