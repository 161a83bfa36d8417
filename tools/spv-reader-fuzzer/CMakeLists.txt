if(SPV_SANITIZE MATCHES "fuzzer-no-link")
  spv_add_tool(spv-reader-fuzzer spv-reader-fuzzer.cpp INTERNAL
    LINK MLIRParser SpvBinary)
  target_link_options(spv-reader-fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # Every build compiles it, so that it cannot rot.
  spv_add_library(SpvReaderFuzzer spv-reader-fuzzer.cpp INTERNAL
    PCH Core LINK SpvBinary)
endif()
