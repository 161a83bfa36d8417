//===- spv-lsp-server.cpp - A language server for MLIR with spv -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Common/Help.h"
#include "SpvDialect/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

using namespace mlir;

static constexpr StringLiteral kExamples = R"(
  An editor starts the server, and talks to it on the standard input and output.

  VS Code's MLIR extension:  "mlir.server_path": "spv-lsp-server"
  Neovim:  vim.lsp.start({ name = "spv", cmd = { "spv-lsp-server" } })
)";

int main(int argc, char **argv) {
  DialectRegistry registry;
  spv::registerDialects(registry);
  spv::describeTool("spv-lsp-server", kExamples);
  return failed(MlirLspServerMain(argc, argv, registry));
}
