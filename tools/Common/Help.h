//===- Help.h - What the tools say about themselves -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_COMMON_HELP_H
#define SPVDIALECT_TOOLS_COMMON_HELP_H

#include "llvm/Support/CommandLine.h"

namespace mlir::spv {

/// Sets up `--version`, and a `--help` that ends in `examples`. Of the options
/// that exist so far, it lists those called `shown` and those in `category`.
/// `--help-hidden` lists the rest. The strings must be literals.
void describeTool(llvm::StringRef name, llvm::StringRef examples,
                  llvm::ArrayRef<llvm::StringRef> shown = {},
                  const llvm::cl::OptionCategory *category = nullptr);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_COMMON_HELP_H
