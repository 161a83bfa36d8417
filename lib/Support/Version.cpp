//===- Version.cpp - The project's version --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/Version.h"

const char *mlir::spv::getProjectVersion() { return SPV_VERSION; }
