add_subdirectory(Common)
add_subdirectory(plugin)
add_subdirectory(spv-compile)
add_subdirectory(spv-lsp-server)
add_subdirectory(spv-opt)
add_subdirectory(spv-reader-fuzzer)
add_subdirectory(spv-run)
add_subdirectory(spv-translate)

if(SPV_BUILD_TESTS)
  spv_add_tool(spv-words-test
    "${PROJECT_SOURCE_DIR}/test/Target/SPIRV/Inputs/words-test.cpp"
    INTERNAL LINK SpvWords)
  # check-spv builds the targets in this list.
  set_property(GLOBAL APPEND PROPERTY SPV_EXPORTS spv-words-test)
endif()
