find_program(SPV_CLANG NAMES clang-22 clang HINTS "${LLVM_TOOLS_BINARY_DIR}"
  NAMES_PER_DIR REQUIRED DOC "clang 22, which compiles the builtin library")

# No floats where the source has bits, since a device may flush them. No tables,
# and selects rather than branches.
set(flags -target spir64 -std=c++17 -O1 -Wall -emit-llvm -fno-exceptions
  -ffp-contract=off -fdenormal-fp-math=dynamic -Xclang -no-implicit-float
  -fno-jump-tables -fno-vectorize -fno-slp-vectorize
  -mllvm -phi-node-folding-threshold=8
  -mllvm -two-entry-phi-node-folding-threshold=16)
set(bitcode "${CMAKE_CURRENT_BINARY_DIR}/Library.bc")
set(embed "${PROJECT_SOURCE_DIR}/cmake/SpvEmbed.cmake")
add_custom_command(OUTPUT "${bitcode}.inc"
  COMMAND "${SPV_CLANG}" ${flags} -c "${CMAKE_CURRENT_SOURCE_DIR}/Math/Device/Library.cpp"
    -o "${bitcode}" -MD -MF "${bitcode}.d" -MT "${bitcode}.inc"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${bitcode}" -P "${embed}"
  DEPENDS Math/Device/Library.cpp "${embed}" DEPFILE "${bitcode}.d" VERBATIM)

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
  DriverFaults/LowerLongDivision.cpp
  DriverFaults/RespellConstantSums.cpp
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
  "${bitcode}.inc"

  PCH LLVMDialect
  DEPENDS SpvLegalizePassesIncGen SpvVulkanPassesIncGen

  LINK
  MLIRDLTIDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRTargetLLVMIRImport
  SpvKernel
  SpvLegalize
)
set_source_files_properties(Math/Bitcode.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
