//===- spv-translate.cpp - Converts between MLIR and other formats --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Registration.h"
#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"

int main(int argc, char **argv) {
  mlir::spv::registerTranslations();
  return mlir::failed(
      mlir::mlirTranslateMain(argc, argv, "SPIR-V translation driver\n"));
}
