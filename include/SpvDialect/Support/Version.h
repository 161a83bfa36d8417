//===- Version.h - The project's version ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_VERSION_H
#define SPVDIALECT_SUPPORT_VERSION_H

namespace mlir::spv {

/// Such as "0.1.0".
const char *getProjectVersion();

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_VERSION_H
