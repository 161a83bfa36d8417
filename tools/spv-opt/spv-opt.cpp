//===- spv-opt.cpp - Runs passes on MLIR ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::spv::registerDialects(registry);
  mlir::spv::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "SPIR-V optimizer driver\n", registry));
}
