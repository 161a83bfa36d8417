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

struct Launch : ArgumentList {
  const Module &module;
  const EntryPoint &entry;
  Grid grid;
  unsigned repetitions = 1;
  bool isTimed = false;
};

/// Returns all that the module and its reflection say of the entry point called
/// `name`, or an error that lists those there are.
llvm::Expected<EntryPoint> describeEntryPoint(const Module &module,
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
