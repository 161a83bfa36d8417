spv_add_tool(spv-lsp-server spv-lsp-server.cpp
  LINK SpvRegistration SpvToolFiles MLIRLspServerLib)
