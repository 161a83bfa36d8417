//===- Launch.h - A checked launch, for any API -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_LAUNCH_H
#define SPVDIALECT_TOOLS_SPV_RUN_LAUNCH_H

#include "Arguments.h"

namespace mlir::spv::run {

struct Grid {
  unsigned dimensions = 1;
  Extent groups = {1, 1, 1};
  Extent groupSize = {1, 1, 1};
  Extent offset = {0, 0, 0};
};

struct Launch {
  const Module &module;
  const EntryPoint &entry;
  Grid grid;
  std::vector<Argument> arguments;
  unsigned repetitions = 1;
};

/// Returns the entry point called `name`, or an error that lists those there
/// are.
llvm::Expected<const EntryPoint &> findEntryPoint(const Module &module,
                                                  llvm::StringRef name);

/// Parses the `X[,Y,Z]` of each option and checks them against `entry`.
llvm::Expected<Grid> parseGrid(llvm::StringRef groups,
                               std::optional<llvm::StringRef> groupSize,
                               std::optional<llvm::StringRef> offset,
                               const EntryPoint &entry);

/// Returns "X,Y,Z".
std::string formatExtent(const Extent &extent);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_LAUNCH_H
