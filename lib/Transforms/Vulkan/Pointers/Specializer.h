//===- Specializer.h - Plans which pointer calls stay -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A function that takes pointers can stay a function if each parameter always
// points into the same variable: then the pointer is only an offset. So the
// calls of a function are grouped by the targets of their arguments. A group
// shares one copy of the function if that saves enough, and is inlined if not.
//
//   kernel:  mix(a, in)  mix(a + 4, in)  mix(b, in)
//                 |         |              |
//               a copy for (a, in)        inlined
//
// Private variables that are only accessed at constant offsets all count as one
// target, even across kernels. They are merged into one array, which a driver
// takes apart again once it has inlined the calls. A variable that is indexed
// at run time would keep the others in memory. So it shares its target only
// with variables of its type in other kernels, which Variables.cpp lays over
// it.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_SPECIALIZER_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_SPECIALIZER_H

#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"

#include <deque>

namespace mlir::spv::pointers {

/// Numbers the variables that a pointer argument can point into.
using Target = unsigned;

/// One copy of a function's body in the result.
struct Instance {
  LLVM::LLVMFuncOp function;
  /// Whether the copy is a function of its own that several calls share.
  bool isShared = false;
  /// The kernel that the copy is or is inlined into, if any.
  Operation *kernel = nullptr;
  SmallVector<Target> parameters = {};
  /// For each of the function's `findCalls`, the copy that it gets. It is null
  /// for a callee that passes no pointers.
  SmallVector<Instance *> callees = {};
};

struct Specialization {
  /// The roots come first, and each caller comes before its callees.
  std::deque<Instance> instances;
  /// The operations in all instances.
  uint64_t size = 0;
};

/// Splits each `memset` and `memcpy` that the plan counts as having constant
/// offsets into pieces that will need no loop.
void splitPrivateTransfers(LLVM::LLVMFuncOp function, LLVMLayout &layout);

class Specializer {
public:
  /// `order` has callees before their callers. `passesPointers` are the
  /// functions that need copies, and `inlining` plans to inline all of them.
  /// `movesPointers` are those that keep a pointer in memory or in a number.
  Specializer(CallGraph &graph, LLVMLayout &layout,
              ArrayRef<LLVM::LLVMFuncOp> order,
              const DenseSet<Operation *> &passesPointers,
              const DenseSet<Operation *> &movesPointers,
              const InliningPlan<CallGraph> &inlining, uint64_t leastSaving);

  /// Plans the copies that `roots` need. Gives up, and returns nothing, once
  /// these have over `budget` operations. Changes no IR.
  std::optional<Specialization> plan(ArrayRef<LLVM::LLVMFuncOp> roots,
                                     uint64_t budget = UINT64_MAX);

private:
  /// What the code does with the memory behind a pointer. Later is worse.
  enum class Usage : uint8_t {
    ConstantOffsets,
    Indexed,
    /// It holds pointers or handles, or its address escapes. Only inlining lets
    /// such a variable become values, without which those pointers need tags.
    Opaque,
  };
  struct Summary {
    /// The function's place in `order`.
    size_t rank = 0;
    bool canStay = false;
    SmallVector<LLVM::CallOp> calls;
  };

  bool canStay(LLVM::LLVMFuncOp function);
  Usage getUsage(Value pointer);
  Usage getUsage(OpOperand &use);
  Target getTarget(Value argument, Instance &caller);
  bool isWorthSharing(LLVM::LLVMFuncOp function, uint64_t calls) const;

  CallGraph &graph;
  LLVMLayout &layout;
  const DenseSet<Operation *> &passesPointers;
  const InliningPlan<CallGraph> &inlining;
  uint64_t leastSaving;
  TypeFinder pointersAndHandles;
  DenseMap<Operation *, Summary> summaries;
  DenseMap<Value, Usage> usages;
  /// By a variable's definition, and the instance that it lies in, if any.
  DenseMap<std::pair<const void *, Instance *>, Target> targets;
  /// The targets of each kernel's first, second, ... indexed variable of a
  /// type, and how many of them each kernel has taken.
  DenseMap<Type, SmallVector<Target>> overlays;
  DenseMap<std::pair<Operation *, Type>, size_t> overlaysTaken;
};

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_SPECIALIZER_H
