//===- Import.h - Functions of the compiler's own bitcode -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_EMBEDDEDLIBRARY_IMPORT_H
#define SPVDIALECT_TARGET_EMBEDDEDLIBRARY_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace mlir::spv {

/// Adds what a context needs for `importLibraryFunctions`.
void registerLibraryImport(DialectRegistry &registry);

/// Imports the functions `names` from `bitcode`, and those that they call. Each
/// definition is internal, gets `prefix` before its name and is at `location`.
/// The rest is never parsed. Returns null after reporting an error.
OwningOpRef<mlir::ModuleOp> importLibraryFunctions(ArrayRef<uint8_t> bitcode,
                                                   ArrayRef<StringRef> names,
                                                   StringRef prefix,
                                                   Location location);

/// `stem`, made longer until no symbol of `module` starts with it.
std::string findFreePrefix(mlir::ModuleOp module, StringRef stem);

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_EMBEDDEDLIBRARY_IMPORT_H
