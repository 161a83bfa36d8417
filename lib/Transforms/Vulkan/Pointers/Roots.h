//===- Roots.h - Which variables each pointer can point into ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A root is a variable. Roots flow along GEPs, casts, selects, phis and calls.
// Where two of the same memory meet they are merged, so that choosing between
// them is only arithmetic. A pointer that comes from memory or from an integer
// can have any root whose address its kernel lets escape.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_ROOTS_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_ROOTS_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"

namespace mlir::spv::pointers {

enum class Memory : uint8_t {
  Private,
  Workgroup,
  /// Small constants, of which each invocation has a copy.
  Constant,
  /// The buffer of the module's other variables.
  Globals,
  // The following are never merged.
  SizedWorkgroup,
  StorageBuffer,
  UniformBuffer,
  PushConstants,
  /// Anything that a device address reaches.
  Device,
  /// Images and samplers.
  Handles,
  Null,
  /// What a number from outside the kernel points to, which it cannot reach.
  Foreign,
};

/// Whether a pointer in address space `space` can point to `memory`.
bool canPointTo(unsigned space, Memory memory);

struct Root {
  Memory memory;
  /// An alloca or a global, if there is one.
  Operation *definition = nullptr;
  uint64_t size = 0, alignment = 1;
  /// Whether the code needs a number for its address.
  bool needsTag = false;
  /// Whether the code may compare that number, or look at its bits.
  bool isObserved = false;
  /// Whether a function other than its own has its address.
  bool leavesFunction = false;

  // What the attributes of a global say.
  bool isArrayOfBuffers = false;
  bool isRestricted = false;
  spvk::BindingAttr binding = nullptr;
  /// The kernel, if this is an argument.
  StringAttr argumentOf = nullptr;
};

using RootId = unsigned;

struct Pointer {
  /// Each stands for the roots that are merged with it. Undef has none.
  SmallVector<RootId, 1> roots;
  /// The offset from the start of a root is a multiple of two to this power.
  unsigned granule = kMaxGranule;

  static constexpr unsigned kMaxGranule = 5;
};

/// The offset that a GEP adds, right in its low 32 bits, with constant factors
/// moved from the indices to the strides.
GEPOffset getNarrowOffset(LLVM::GEPOp gep, LLVMLayout &layout);

/// Whether only the lowest bits of the address are used.
bool onlyTestsAlignment(LLVM::PtrToIntOp cast);

/// The parts of a function that have to do with pointers.
struct Body {
  Body() = default;
  /// `blocks` are in reverse post-order.
  Body(LLVM::LLVMFuncOp function, SmallVector<Block *> blocks,
       LLVMLayout &layout);

  LLVM::LLVMFuncOp function;
  SmallVector<Block *> blocks;
  SmallVector<Value, 0> pointerArguments;
  /// The ops that take or give a pointer.
  SmallVector<Operation *, 0> pointerOps;
  /// For each of those that is a GEP, the granule of the offset that it adds.
  SmallVector<uint8_t, 0> granules;
  bool hasAllocas = false;
};

class Roots {
public:
  Roots(CallGraph &graph, LLVMLayout &layout);

  LogicalResult analyze(ArrayRef<Body> bodies);

  ArrayRef<Root> getAll() const { return roots; }
  const Root &operator[](RootId id) const { return roots[id]; }
  /// The root that stands for `id` and all that it is merged with.
  RootId getLeader(RootId id) const { return leaders[id]; }
  /// The root of an alloca or of an `addressof`.
  RootId getRoot(Operation *op) const;

  const Pointer &get(Value value) const { return nodes[ids.at(value)].pointer; }
  const Pointer &getResult(LLVM::LLVMFuncOp function) const {
    return nodes[resultIds.at(function)].pointer;
  }

private:
  struct Edge {
    unsigned to;
    unsigned granule;
  };
  struct Node {
    Pointer pointer;
    SmallVector<Edge, 1> edges;
    bool isQueued = false;
  };
  struct FunctionFacts {
    /// Pointers that go to memory, an aggregate or an integer.
    SmallVector<OpOperand *> escapes;
    /// Pointers that come from one.
    SmallVector<Value> unknowns;
  };

  /// What `getLeader` is while the analysis still merges roots.
  RootId findLeader(RootId id);
  unsigned getNode(Value value);
  unsigned getResultNode(Operation *function);
  void connect(unsigned from, unsigned to,
               unsigned granule = Pointer::kMaxGranule);
  void addRoot(unsigned node, RootId root, unsigned granule);
  bool include(SmallVectorImpl<RootId> &set, RootId root);
  void propagate();

  LogicalResult visit(Operation *op, unsigned granule, FunctionFacts &facts);
  LogicalResult addAlloca(LLVM::AllocaOp slot);
  LogicalResult addGlobal(LLVM::AddressOfOp address);
  FailureOr<Memory> chooseMemory(LLVM::GlobalOp global, uint64_t size);
  RootId add(Memory memory, Operation *definition, uint64_t size,
             uint64_t alignment);
  /// `functions` are those with escapes or unknowns that `kernel` reaches.
  void resolveUnknowns(LLVM::LLVMFuncOp kernel,
                       ArrayRef<Operation *> functions);
  void widenFarPointers();
  void markTags();

  CallGraph &graph;
  LLVMLayout &layout;
  SmallVector<Root> roots;
  SmallVector<RootId> leaders;
  DenseMap<Operation *, RootId> rootIds;
  RootId null, foreign, device;
  std::optional<RootId> globals;
  uint64_t constantBytes = 0;

  std::vector<Node> nodes;
  DenseMap<Value, unsigned> ids;
  DenseMap<Operation *, unsigned> resultIds;
  SmallVector<unsigned> queue;
  DenseMap<Operation *, FunctionFacts> functionFacts;
  SmallVector<LLVM::ICmpOp> comparisons;
  /// The GEPs whose results may lie any distance outside their variable.
  SmallVector<LLVM::GEPOp> unboundedOffsets;
  /// The roots that escape in a way that outlasts a launch.
  SmallVector<RootId> escapedForGood;
};

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_ROOTS_H
