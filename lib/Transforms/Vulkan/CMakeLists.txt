include("${PROJECT_SOURCE_DIR}/cmake/SpvDeviceLibrary.cmake")
spv_compile_device_library(Math/Device/Library.cpp -ffp-contract=off)

spv_add_library(SpvVulkanTransforms
  ABI/LowerKernelArguments.cpp
  ABI/LowerWorkItems.cpp
  Builtins/Choices.cpp
  Builtins/CountLanes.cpp
  Builtins/GuardMatrices.cpp
  Builtins/Handles.cpp
  Builtins/LowerAsyncCopies.cpp
  Builtins/LowerGroups.cpp
  Builtins/LowerImages.cpp
  Builtins/LowerPrintf.cpp
  Builtins/Lowering.cpp
  Builtins/RefuseQueues.cpp
  DriverFaults/HideMisfoldedIntegers.cpp
  DriverFaults/HideOperands.cpp
  DriverFaults/HoistLoopFences.cpp
  DriverFaults/Idioms.cpp
  DriverFaults/LowerLongDivision.cpp
  DriverFaults/RespellConstantSums.cpp
  DriverFaults/WidenShortOperations.cpp
  EmulateIntegers.cpp
  ExpandSeqCst.cpp
  LowerShaderOperations.cpp
  Math/Bitcode.cpp
  Math/ConversionInstructions.cpp
  Math/ExpandInstructions.cpp
  Math/ExpandSpecialFloats.cpp
  Math/FloatFacts.cpp
  Math/FloatInstructions.cpp
  Math/FmaVersions.cpp
  Math/FuseProducts.cpp
  Math/IntegerInstructions.cpp
  Math/KeepRoundings.cpp
  Math/LinkLibrary.cpp
  Math/NativeFma.cpp
  Math/NativeMath.cpp
  Math/VectorInstructions.cpp
  NarrowSubgroupOperations.cpp
  Optimize/HintUnrolling.cpp
  Optimize/JoinAccesses.cpp
  Optimize/MarkReadOnlyBuffers.cpp
  Optimize/NarrowCounters.cpp
  Optimize/UnrollPartly.cpp
  Pointers/InlinePointerCalls.cpp
  Pointers/LowerPointers.cpp
  Pointers/NeedsAddresses.cpp
  Pointers/Place.cpp
  Pointers/Roots.cpp
  Pointers/SeparateOffsets.cpp
  Pointers/Specializer.cpp
  Pointers/SplitAccesses.cpp
  Pointers/Variables.cpp
  UnifyAtomics.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/Library.bc.inc"

  PCH LLVMDialect
  DEPENDS SpvLegalizePassesIncGen SpvVulkanPassesIncGen

  LINK
  SpvEmbeddedLibrary
  SpvKernel
  SpvLegalize
)
set_source_files_properties(Math/Bitcode.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
