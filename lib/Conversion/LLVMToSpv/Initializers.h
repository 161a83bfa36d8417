//===- Initializers.h - Constants and constant expressions ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_INITIALIZERS_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_INITIALIZERS_H

#include "ModuleTranslator.h"

namespace mlir::spv::from_llvm {

/// The constant, or the symbol of one, that `global` starts as. Returns null
/// after an error.
Attribute translateInitializer(ModuleTranslator &module, LLVM::GlobalOp global,
                               TypeTranslator &types);

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_INITIALIZERS_H
