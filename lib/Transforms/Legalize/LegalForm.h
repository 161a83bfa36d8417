//===- LegalForm.h - Tells whether operations are in the legal form -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_LEGALFORM_H
#define SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_LEGALFORM_H

#include "SpvDialect/Kernel/IR/Legality.h"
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

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_LEGALFORM_H
