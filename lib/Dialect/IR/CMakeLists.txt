include(${PROJECT_SOURCE_DIR}/include/SpvDialect/Dialect/IR/Generated/Groups.cmake)
list(TRANSFORM SPV_OP_GROUPS REPLACE "(.+)" "Generated/\\1Ops.cpp"
  OUTPUT_VARIABLE generated)

spv_add_library(SpvDialect
  Attributes.cpp
  Bytecode.cpp
  Constants.cpp
  ControlFlowOps.cpp
  ControlFlowVerifier.cpp
  Dialect.cpp
  Folding.cpp
  Inliner.cpp
  Instruction.cpp
  InstructionSyntax.cpp
  InstructionVerifier.cpp
  LoadEffects.cpp
  ModuleVerifier.cpp
  StructureOps.cpp
  Syntax.cpp
  TypeQueries.cpp
  Types.cpp
  ${generated}

  PCH Core
  DEPENDS SpvDialectIncGen

  LINK
  MLIRCallInterfaces
  MLIRControlFlowInterfaces
  MLIRFunctionInterfaces
  MLIRIR
  MLIRSideEffectInterfaces
  MLIRTransformUtils
  SpvGrammar
)

# Instrumenting what mlir-tblgen writes takes most of an hour.
if(SPV_SANITIZE MATCHES "fuzzer")
  set_source_files_properties(${generated} PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=all;-O0" SKIP_PRECOMPILE_HEADERS ON)
endif()
