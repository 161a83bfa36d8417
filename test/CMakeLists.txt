find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(SPV_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
find_program(SPV_SPIRV_VAL spirv-val)
find_path(SPV_GRAMMAR_DIR spirv.core.grammar.json
  PATH_SUFFIXES spirv/unified1)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

get_property(tools GLOBAL PROPERTY SPV_TOOLS)
if(SPV_LIT)
  add_custom_target(check-spv
    COMMAND "${SPV_LIT}" -sv "${CMAKE_CURRENT_BINARY_DIR}"
    DEPENDS ${tools}
    USES_TERMINAL)
else()
  message(STATUS "Leaving out check-spv: set SPV_LIT to LLVM's lit")
endif()
