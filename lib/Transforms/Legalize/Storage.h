//===- Storage.h - Legal types that occupy the same bytes as illegal ones -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   type                    in an array or struct      in a load or store
//   half, <2 x half>        i16, <2 x i16>             the same
//   i1, <8 x i1>            i8                         the same
//   i24                     i32                        [3 x i8]
//   i128                    [2 x i64]                  the same
//   <6 x float>             [8 x float]                [6 x float]
//   { i8, <6 x float> }     <{ i8, [31 x i8], [8 x float] }>
//
// The two columns differ because a store must not write the padding.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_STORAGE_H
#define SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_STORAGE_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv::legalize {

class Storage {
public:
  Storage(ModuleOp module, TypeFinder &illegal)
      : layout(module), illegal(illegal) {}

  LLVMLayout &getLayout() { return layout; }

  /// A legal type with the allocation size of `type`.
  Type getPaddedType(Type type);
  /// A legal type with the store size of `type`.
  Type getExactType(Type type);

  /// Where a member of a struct is in the struct's storage, which may have
  /// members of its own for padding.
  unsigned getMemberIndex(Type aggregate, unsigned member);

  /// Converts a value to one of the two storage types of its type, and back.
  Value pack(Emitter &emit, Value value, Type storage);
  Value unpack(Emitter &emit, Value stored, Type type);

  /// Whether the lanes of a vector lie in memory as an array's elements do.
  static bool hasAddressableLanes(Type type);

private:
  Value packInsertions(Emitter &emit, Value array, Type storage);
  Type getLeafType(Type type, uint64_t size);
  Type getStructType(LLVM::LLVMStructType type);

  LLVMLayout layout;
  TypeFinder &illegal;
  DenseMap<Type, Type> paddedTypes;
  DenseMap<Type, SmallVector<unsigned>> memberIndices;
};

/// Cuts an integer into `count` pieces of `width` bits, lowest first. The last
/// piece may reach past the integer's end, and is then filled up with zeros.
SmallVector<Value> splitBits(Emitter &emit, Value bits, unsigned width,
                             uint64_t count);
/// Joins integers of one type, lowest first, into one of `width` bits.
Value joinBits(Emitter &emit, ArrayRef<Value> pieces, unsigned width);

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_TRANSFORMS_LEGALIZE_STORAGE_H
