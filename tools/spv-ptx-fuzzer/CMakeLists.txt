if(SPV_SANITIZE MATCHES "fuzzer-no-link")
  spv_add_tool(spv-ptx-fuzzer spv-ptx-fuzzer.cpp INTERNAL LINK SpvPTXSyntax)
  target_link_options(spv-ptx-fuzzer PRIVATE -fsanitize=fuzzer)
else()
  # Every build compiles it, so that it cannot rot.
  spv_add_library(SpvPTXFuzzer spv-ptx-fuzzer.cpp INTERNAL LINK SpvPTXSyntax)
endif()
