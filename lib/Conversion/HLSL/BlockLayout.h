//===- BlockLayout.h - Where a host puts the members of a block -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// clang describes a constant buffer or the push constants by packed structs,
// and its code addresses them by LLVM's layout of those. That is not where the
// members lie: it gives a float3 16 bytes, and push constants no alignment.
//
//   struct { float3 a; float b; }    in the IR: b at 16    in memory: b at 12
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H
#define SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H

#include "SpvDialect/Conversion/LLVMLayout.h"

#include <deque>

namespace mlir::spv::hlsl {

class BlockLayout {
public:
  enum class Rules : uint8_t { ConstantBuffer, PushConstants };

  /// With `miscounts`, the code's index of a struct's member ignores padding.
  BlockLayout(LLVMLayout &layout, Rules rules, bool miscounts)
      : layout(layout), rules(rules), miscounts(miscounts) {}

  struct Member {
    Type type;
    /// The index by which the code selects it, and the offset that gives.
    unsigned index = 0;
    uint64_t codeOffset = 0;
    uint64_t offset = 0;
  };
  struct Shape {
    uint64_t size = 0, alignment = 1;
    /// Whether the code's offsets within it are the right ones.
    bool isAddressedRightly = true;
    /// Whether two of its members overlap by the code's offsets.
    bool overlaps = false;
    SmallVector<Member, 0> members;
    /// For an array.
    Type element;
    uint64_t codeStride = 0, stride = 0;
  };
  const Shape &getShape(Type type);

  /// An access by the code to part of a variable.
  struct Access {
    GEPOffset offset;
    Type type;
    /// The members that the code names, where it is not yet optimized.
    SmallVector<std::pair<Type, unsigned>, 2> named;
  };
  /// The offset in memory. Nothing unless exactly one member fits the access.
  std::optional<GEPOffset> translate(Type variable, const Access &access);

private:
  struct Match {
    GEPOffset offset;
    bool isWhole = false;
  };
  Shape layOutArray(Type element, uint64_t count, uint64_t codeStride);
  Shape layOutStruct(LLVM::LLVMStructType type);
  uint64_t placeMember(Type type, uint64_t end);
  void findMatches(Type type, GEPOffset rest, GEPOffset done,
                   const Access &access, SmallVectorImpl<Match> &matches);

  LLVMLayout &layout;
  Rules rules;
  bool miscounts;
  std::deque<Shape> shapes;
  DenseMap<Type, const Shape *> shapeOf;
};

} // namespace mlir::spv::hlsl

#endif // SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H
