//===- Inventory.h - The rarer things that a module has ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Many passes look for something that few modules have. With this analysis, a
// run of such passes shares one search. It may list what has since been erased,
// so a pass that adds nothing of these kinds can preserve it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_INVENTORY_H
#define SPVDIALECT_KERNEL_ANALYSIS_INVENTORY_H

#include "SpvDialect/Kernel/IR/Ops.h"

namespace mlir::spv {

class Inventory {
public:
  explicit Inventory(Operation *module);

  bool has(Inst inst) const { return instructions.contains(&getInfo(inst)); }
  bool hasInstruction(function_ref<bool(const InstInfo &)> matches) const {
    return llvm::any_of(llvm::make_pointee_range(instructions), matches);
  }
  bool hasBuiltIn(function_ref<bool(BuiltIn)> matches) const {
    return llvm::any_of(builtIns, matches);
  }

  bool hasCalls = false;
  bool hasTraps = false;
  /// Whether a function takes a handle, an op gives one, or an alloca holds
  /// one.
  bool hasHandles = false;

private:
  llvm::SmallPtrSet<const InstInfo *, 16> instructions;
  llvm::SmallDenseSet<BuiltIn, 16> builtIns;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_INVENTORY_H
