//===- DebugInfoImport.h - Versions of the shader debug-information set ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each version has an import name of its own, but only adds to the one before.
// The `spv.NS.Debug*` ops serve them all, and the module says which it imports.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_IR_DEBUGINFOIMPORT_H
#define SPVDIALECT_DIALECT_IR_DEBUGINFOIMPORT_H

#include "llvm/ADT/StringRef.h"

namespace mlir::spv {

/// The module's string attribute for an import name other than version 100's.
constexpr llvm::StringLiteral debugInfoImportAttrName = "spv.debug_info_import";

inline bool isShaderDebugInfoImport(llvm::StringRef name) {
  return name.starts_with("NonSemantic.Shader.DebugInfo.");
}

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_IR_DEBUGINFOIMPORT_H
