find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(SPV_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
find_program(SPV_SPIRV_VAL spirv-val)
find_path(SPV_GRAMMAR_DIR spirv.core.grammar.json
  PATH_SUFFIXES spirv/unified1)

spv_add_tool(spv-api-test Compiler/Inputs/api-test.cpp INTERNAL LINK SpvAll)
# The tools try the static libraries, and this links in a fraction of the time.
if(TARGET SpvDialectPlugin)
  set_target_properties(spv-api-test PROPERTIES SPV_SHARED_MLIR ON)
endif()

spv_add_tool(spv-words-test Target/SPIRV/Inputs/words-test.cpp INTERNAL LINK SpvWords)

add_executable(spv-c-api-test CAPI/Inputs/c-api.c)
target_link_libraries(spv-c-api-test PRIVATE SpvDialect::CAPI)
set_target_properties(spv-c-api-test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

if(TARGET SpvRuntime)
  add_subdirectory(Integration/Runtime)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

get_property(exports GLOBAL PROPERTY SPV_EXPORTS)
if(SPV_LIT)
  add_custom_target(check-spv
    COMMAND "${SPV_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}"
    USES_TERMINAL)
  add_dependencies(check-spv ${exports} spv-api-test spv-c-api-test
    spv-words-test spv-reference)
  if(TARGET SpvRuntime)
    add_dependencies(check-spv spv-runtime-tests)
  endif()
  if(TARGET spv-python)
    add_dependencies(check-spv spv-python)
  endif()
else()
  message(STATUS "Leaving out check-spv: set SPV_LIT to LLVM's lit")
endif()
