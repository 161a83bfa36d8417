//===- Words.h - Warp ops as exchanges of words -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_WARPS_WORDS_H
#define SPVDIALECT_LIB_TRANSFORMS_WARPS_WORDS_H

#include "SpvDialect/Kernel/IR/WarpOps.h"

namespace mlir::spv::warps {

/// The most words that a lane offers at once. A longer exchange takes several
/// meetings, which keeps the emulation's workgroup memory small.
constexpr unsigned kMaxWords = 4;

/// Restates `exchange` as exchanges of at most kMaxWords values of type i32.
void splitIntoWords(spvk::WarpExchangeOp exchange, unsigned pointerWidth);

/// What all warp ops but `spvk.warp_lane` have in common. The functions about
/// words need an exchange to be split.
struct Meeting {
  /// Emits one of the words that a lane offers. The lane is below the size.
  using Reader = function_ref<Value(unsigned word, Value lane)>;

  static std::optional<Meeting> get(Operation *op);

  /// Whether the mask is a constant with every lane.
  bool hasFullMask() const;
  unsigned countWords() const;
  /// A number from 1 to 31, which is the same for ops that can meet.
  unsigned getKind() const;

  /// The words that this lane offers. A ballot and a barrier have none.
  SmallVector<Value> emitWords(Emitter &emit) const;
  /// The results of an op that has words. Only a match and a reduction need the
  /// `participants`.
  SmallVector<Value> emitResults(Emitter &emit, Value participants,
                                 Reader read) const;
  void replace(ValueRange results) const;

  Operation *op;
  unsigned size;
  /// Null if the op has none.
  Value mask;
};

/// The meetings in the body of `function`.
SmallVector<Meeting> findMeetings(LLVM::LLVMFuncOp function);

/// Whether the set `lanes` has the lane with the number `lane`.
Value hasLane(Emitter &emit, Value lanes, Value lane);

/// Whether `call` gives a whole group one result, in whatever order the group's
/// work-items are numbered.
bool reducesGroup(spvk::InstOp call);

} // namespace mlir::spv::warps

#endif // SPVDIALECT_LIB_TRANSFORMS_WARPS_WORDS_H
