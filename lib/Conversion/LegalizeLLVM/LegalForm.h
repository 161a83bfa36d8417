//===- LegalForm.h - Tells whether operations are in the legal form -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALFORM_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALFORM_H

#include "LegalTypes.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv::legalize {

class LegalForm {
public:
  explicit LegalForm(const LegalizeOptions &options);

  /// What keeps `op` out of the legal form. Empty if nothing does.
  std::string findFault(Operation *op);

private:
  unsigned maxVectorLength;
  TypeFinder values, memory;
};

/// Whether no pass can legalize a scalar or vector type.
bool isUnsupported(Type type);

/// Reports the first such type of `ops`, without a look inside them.
LogicalResult checkTypesAreSupported(ArrayRef<Operation *> ops);

/// On a function that needs no legalization. Most are such, and each pass would
/// otherwise drag all of them through the cache.
inline constexpr StringLiteral kLegalMark = "spv.legal";

inline bool isMarkedLegal(Operation *op) {
  return op->getNumRegions() && op->getDiscardableAttr(kLegalMark);
}

/// For a pass that has to change functions for the sake of others.
void removeLegalMarks(ModuleOp module);

/// Calls `visit` on the operations of `module` that are not marked as legal.
void forEachUnmarked(ModuleOp module, function_ref<void(Operation *)> visit);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_LEGALFORM_H
