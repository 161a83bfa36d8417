//===- BlockLayout.h - Where a host puts the members of a block -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang describes a constant buffer or the push constants by packed structs,
// and its code addresses them by LLVM's layout of those. That is not where the
// members lie: it gives a float3 16 bytes, and push constants no alignment.
//
//   struct { float3 a; float b; }    in the IR: b at 16    in memory: b at 12
//
// A matrix is a flat array of its scalars in the IR, which does not say how
// many rows it has. In memory it is an array of its columns.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H
#define SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H

#include <deque>

#include "SpvDialect/Kernel/Analysis/Layout.h"

namespace mlir::spv::hlsl {

class BlockLayout {
public:
  enum class Rules : uint8_t { ConstantBuffer, PushConstants };

  /// Which shape to take for a matrix whose size allows several.
  enum class Matrices : uint8_t { Tallest, Widest };

  /// With `miscounts`, the code's index of a struct's member ignores padding.
  BlockLayout(LLVMLayout &layout, Rules rules, Matrices matrices,
              bool miscounts)
      : layout(layout), rules(rules), matrices(matrices), miscounts(miscounts) {
  }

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
    /// For an array or a matrix, whose element is a column.
    Type element;
    bool isMatrix = false;
    uint64_t codeStride = 0, stride = 0;
  };
  const Shape &getShape(Type type);

  /// An access by the code to part of a variable.
  struct Access {
    GEPOffset offset;
    Type type;
    /// The members that the code names, where it is not yet optimized.
    SmallVector<std::pair<Type, unsigned>, 2> named;
    /// A mask of the lanes that the code may use of the loaded value.
    uint64_t usedLanes = ~uint64_t(0);
  };
  /// In push constants, an array of scalars is a matrix if the code loads it as
  /// one vector. Call this for each access, before anything else.
  void noteMatrix(Type variable, const Access &access);

  /// Where the value of an access lies in memory.
  struct Place {
    GEPOffset offset;
    /// For a matrix with gaps between its columns; otherwise both are 0.
    uint64_t rows = 0, columnStride = 0;

    bool operator==(const Place &other) const {
      return std::tie(offset.constant, offset.terms, rows, columnStride) ==
             std::tie(other.offset.constant, other.offset.terms, other.rows,
                      other.columnStride);
    }
  };
  /// Nothing unless exactly one member fits the access.
  std::optional<Place> translate(Type variable, const Access &access);

  /// Whether by the code's offsets a used lane also lies in another member that
  /// is no larger. An optimizer may then have used it for that member's load
  /// too.
  bool mayServeTwoMembers(Type variable, const Access &access);

private:
  struct Match {
    Place place;
    /// The bytes that the member takes by the code's layout.
    uint64_t memberSize = 0;
  };
  /// The bytes of a scalar or a vector, without any padding after them.
  uint64_t getCodeSize(Type type);
  /// 0 for a type that is no matrix.
  uint64_t countRows(LLVM::LLVMArrayType type) const;
  Shape layOutMatrix(LLVM::LLVMArrayType type, uint64_t rows);
  Shape layOutArray(Type element, uint64_t count, uint64_t codeStride);
  Shape layOutStruct(LLVM::LLVMStructType type);
  uint64_t placeMember(Type type, uint64_t end);
  void findMatches(Type type, GEPOffset rest, GEPOffset done,
                   const Access &access, SmallVectorImpl<Match> &matches);

  LLVMLayout &layout;
  Rules rules;
  Matrices matrices;
  bool miscounts;
  DenseSet<Type> loadedArrays;
  std::deque<Shape> shapes;
  DenseMap<Type, const Shape *> shapeOf;
};

} // namespace mlir::spv::hlsl

#endif // SPVDIALECT_LIB_CONVERSION_HLSL_BLOCKLAYOUT_H
