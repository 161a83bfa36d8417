//===- References.h - What handles and their pointers refer to --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Mostly that is plain from the ops that made it. Where a phi, a select or
// memory is in between, the value becomes a vector of the numbers below.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_HLSL_REFERENCES_H
#define SPVDIALECT_LIB_CONVERSION_HLSL_REFERENCES_H

#include "Resources.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace mlir::spv::hlsl {

struct Reference {
  /// Null if the resource is chosen at run time. Then `id` tells which.
  Resource *resource = nullptr;
  Value id;
  /// The same for all values that may be copies of each other.
  unsigned group = 0;
  /// The index in an array of resources.
  Value slot;
  /// For a pointer: the element or texel, and the offset in that.
  Value element;
  GEPOffset offset;
};

class References {
public:
  References(mlir::ModuleOp module, Resources &resources, LLVMLayout &layout)
      : resources(resources), layout(layout) {}

  LogicalResult trace(LLVM::LLVMFuncOp function);

  /// The ops that use a reference and do not just pass it on, each after those
  /// that dominate it.
  ArrayRef<Operation *> getUsers() const { return users; }
  const Reference *find(Value value) const;
  /// The type that `value` had at first.
  Type getOldType(Value value) const {
    return packed.lookup_or(value, value.getType());
  }
  /// Whether `use` is of a reference that it does not pass on.
  bool isFinalUse(OpOperand &use) const;
  SmallVector<Resource *, 1> getCandidates(const Reference &reference) const;
  /// Erases the ops that passed references on, once the users are gone.
  void eraseObsolete();

private:
  void findPointers(ArrayRef<Block *> blocks);
  bool isReference(Value value) const {
    return isResourceHandle(value.getType()) || pointers.contains(value);
  }
  LogicalResult visit(Operation *op);
  LogicalResult visitCreation(LLVM::CallIntrinsicOp call);
  unsigned getGroup(const void *key);
  /// Replaces `use` by a vector, which `group` may then hold.
  void pack(Emitter &emit, OpOperand &use, unsigned group);
  void unpack(Emitter &emit, Value vector, unsigned group);

  Resources &resources;
  LLVMLayout &layout;
  DenseSet<Value> pointers;
  /// The values that have become vectors, with the types that they had.
  DenseMap<Value, Type> packed;
  DenseMap<Value, Reference> references;
  DenseMap<const void *, unsigned> groupNumbers;
  llvm::EquivalenceClasses<unsigned> groups;
  SmallVector<std::pair<unsigned, Resource *>> members;
  mutable DenseMap<unsigned, SmallVector<Resource *, 1>> candidates;
  SmallVector<Operation *> users, obsolete;
};

/// The offset in bytes, as an i32.
Value emitOffset(Emitter &emit, const GEPOffset &offset);

} // namespace mlir::spv::hlsl

#endif // SPVDIALECT_LIB_CONVERSION_HLSL_REFERENCES_H
