//===- Registration.h - Dialects, passes and translations -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_REGISTRATION_H
#define SPVDIALECT_REGISTRATION_H

namespace mlir {
class DialectRegistry;

namespace spv {

/// Adds the `spv` dialect and the dialects that convert to it.
void registerDialects(DialectRegistry &registry);

/// Makes the project's passes and pipelines known by their flags.
void registerPasses();

/// Makes the project's translations known by their flags.
void registerTranslations();

} // namespace spv
} // namespace mlir

#endif // SPVDIALECT_REGISTRATION_H
