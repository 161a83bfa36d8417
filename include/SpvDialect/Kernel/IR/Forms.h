//===- Forms.h - The named forms of the kernel IR ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_FORMS_H
#define SPVDIALECT_KERNEL_IR_FORMS_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OpImplementation.h"

#include "SpvDialect/Kernel/IR/Forms.h.inc"

namespace mlir::spvk {

/// The most cases that fit one OpSwitch.
inline constexpr unsigned kMaxSwitchCases = 16383;

/// The forms that `module` says it is in.
Forms getStatedForms(ModuleOp module);
void setStatedForms(ModuleOp module, Forms forms);

/// Reports the first op that keeps `module` out of one of `forms`. The error
/// starts with `demand`, which the form's name follows.
LogicalResult checkForms(ModuleOp module, Forms forms, const Twine &demand);

/// Checks the forms that `module` says it is in.
LogicalResult verifyStatedForms(ModuleOp module);

} // namespace mlir::spvk

#endif // SPVDIALECT_KERNEL_IR_FORMS_H
