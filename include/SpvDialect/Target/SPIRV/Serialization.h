//===- Serialization.h - From an spv.module to a binary and back ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_SPIRV_SERIALIZATION_H
#define SPVDIALECT_TARGET_SPIRV_SERIALIZATION_H

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Support/LLVM.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::spv {
class ModuleOp;

struct SerializationOptions {
  /// Refuse a module that uses more than it declares. There is no need straight
  /// after inference.
  bool checkRequirements = true;
};

/// Sets `words` to the binary of a verified module, in the host's byte order.
/// On failure, reports an error and leaves `words` as they were.
LogicalResult serialize(ModuleOp module, SmallVectorImpl<uint32_t> &words,
                        const SerializationOptions &options = {});

/// Finds the `spv.module` called `name` in or at `root`; without a name, the
/// only one. Otherwise reports an error and returns null.
ModuleOp findModule(Operation *root, StringRef name = {});

struct DeserializationOptions {
  /// Give each op the location of its own instruction, and not the file's,
  /// which takes about a quarter longer. An error has its own either way.
  bool locateEachOp = true;
};

/// Reads a binary of either byte order into a verified module, or reports an
/// error and returns null. Locations are `fileName:0:N`, N being a word offset.
OwningOpRef<ModuleOp> deserialize(StringRef bytes, MLIRContext *context,
                                  StringRef fileName = "<binary>",
                                  const DeserializationOptions &options = {});

/// Registers `--serialize-spirv` and `--deserialize-spirv`. The first loads the
/// dialects that `registerDialects` adds, for the ops around the module.
void registerBinaryTranslations(void (*registerDialects)(DialectRegistry &));

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_SPIRV_SERIALIZATION_H
