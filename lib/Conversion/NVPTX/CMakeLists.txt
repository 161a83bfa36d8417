spv_add_library(SpvNVPTX
  LowerNVPTX.cpp

  PCH LLVMDialect
  DEPENDS SpvNVPTXPassesIncGen

  LINK
  SpvVendor
)
