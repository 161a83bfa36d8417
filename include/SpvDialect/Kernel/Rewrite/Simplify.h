//===- Simplify.h - Folding and dead code -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No fold makes a type, or a kind of operation on a type, that the legal form
// lacks. So these functions may run at any stage.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_SIMPLIFY_H
#define SPVDIALECT_KERNEL_REWRITE_SIMPLIFY_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// A simpler value that equals the result of `op`, or null. The op that it
/// makes for that, if any, comes right before `op`.
Value fold(Operation *op);

/// The part of `fold` for sums, products, shifts and bit operations. `opClass`
/// is that of the op, which need not exist. Any other class gives null.
Value foldIntegers(Emitter &emit, TypeID opClass, Value lhs,
                   const ValueOrNumber &rhs);

bool holds(Predicate predicate, const APInt &lhs, const APInt &rhs);

/// What `op` gives for these integer operands, if it is a sum, a product, a
/// shift, a bit operation, a quotient, a comparison or a change of width.
std::optional<APInt> evaluateIntegers(Operation *op, ArrayRef<APInt> operands);

/// The part of `fold` for the ops that take vectors, arrays and structs apart
/// and put them together.
Value foldMembers(Operation *op);

/// What `isMemoryEffectFree` says, but sooner.
bool isEffectFree(Operation *op);

/// How far to look back through a chain of insertions. The bound keeps the
/// passes linear.
inline constexpr unsigned kLookBack = 128;

/// The member at `path` in `whole`. With an empty path it is `whole` itself.
struct Member {
  Value whole;
  ArrayRef<int64_t> path;
};

/// The same member, in the earliest value that is known to hold it.
Member traceMember(Member member);

/// The member that `op` replaces in its first operand by its second, if that is
/// one known member. `op` may be null.
std::optional<uint64_t> getInsertedIndex(Operation *op);

/// Whether the result of `op` depends only on its operands, and on which
/// invocation runs it.
bool isComputation(Operation *op);

/// Whether each edge into `block` is a branch whose operands are cheap to find
/// and to change, which those of a switch are not.
bool hasPlainEdges(Block *block);

/// Erases the ops under `root` that have neither users nor effects, in one walk
/// from the end.
void eraseUnusedOps(Operation *root);

/// Erases all that no effect depends on, even in cycles of phis. It takes
/// longer than `eraseUnusedOps`, and all blocks must be reachable.
void eraseDeadValues(Region &body);

/// Erases the blocks that cannot run, and returns the others in reverse
/// post-order.
SmallVector<Block *> getLiveBlocks(LLVM::LLVMFuncOp function);

/// Replaces each `extractvalue` in `blocks` whose member is in plain sight, and
/// erases the unused ops. The blocks are those that `getLiveBlocks` gives.
void simplifyValues(ArrayRef<Block *> blocks);

/// Joins each block with those that only follow it, in any dialect.
void joinBlocks(Region &body);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_SIMPLIFY_H
