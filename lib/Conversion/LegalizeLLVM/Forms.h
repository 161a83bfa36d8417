//===- Forms.h - The conditions that passes and the final check share -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_FORMS_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_FORMS_H

#include "mlir/IR/Operation.h"

namespace mlir::spv::legalize {

bool isTrap(Operation *op);

/// Whether `op` is an atomic access that SPIR-V does not have.
bool isIllegalAtomic(Operation *op);

/// Whether `op` is a bitcast that neither works lane by lane nor is legal.
bool isIllegalBitcast(Operation *op, unsigned maxVectorLength);

/// Whether `op` uses an i1 as a number.
bool isBooleanArithmetic(Operation *op);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_FORMS_H
