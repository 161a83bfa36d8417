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
  COMMAND "${SPV_CLANG}" ${flags} -c "${CMAKE_CURRENT_SOURCE_DIR}/Device/Library.cpp"
    -o "${bitcode}" -MD -MF "${bitcode}.d" -MT "${bitcode}.inc"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${bitcode}" -P "${embed}"
  DEPENDS Device/Library.cpp "${embed}" DEPFILE "${bitcode}.d" VERBATIM)

spv_add_library(SpvLibrary
  Bitcode.cpp
  ConversionInstructions.cpp
  ExpandInstructions.cpp
  ExpandSpecialFloats.cpp
  FloatInstructions.cpp
  FmaVersions.cpp
  FuseProducts.cpp
  IntegerInstructions.cpp
  KeepRoundings.cpp
  LinkLibrary.cpp
  NativeFma.cpp
  Pipeline.cpp
  VectorInstructions.cpp
  "${bitcode}.inc"

  PCH LLVMDialect
  DEPENDS SpvDialectIncGen SpvLegalizeLLVMIncGen SpvLibraryPassesIncGen

  LINK
  MLIRDLTIDialect
  MLIRLLVMIRToLLVMTranslation
  MLIRTargetLLVMIRImport
  SpvBuiltins
  SpvLegalizeLLVM
  SpvTransforms
)
set_source_files_properties(Bitcode.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
