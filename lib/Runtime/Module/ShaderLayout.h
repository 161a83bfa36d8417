//===- ShaderLayout.h - A shader's ids and explicit layouts -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_MODULE_SHADERLAYOUT_H
#define SPVDIALECT_LIB_RUNTIME_MODULE_SHADERLAYOUT_H

#include "Module/Instruction.h"
#include "llvm/ADT/DenseMap.h"

#include <map>

namespace mlir::spv::rt {

/// Finds what a binary says of an id. An unknown id reads as an OpNop.
class Definitions {
public:
  explicit Definitions(llvm::ArrayRef<Instruction> instructions);

  const Instruction &operator[](Id id) const;
  /// The type of a value.
  const Instruction &getType(Id value) const;
  /// A constant's value, or a specialization constant's default, or else 0.
  uint64_t getConstant(Id id) const;
  /// The first operand of a decoration, or 0 for one that has none.
  std::optional<uint32_t> getDecoration(Id id, llvm::StringRef decoration,
                                        uint32_t member = UINT32_MAX) const;

private:
  llvm::DenseMap<Id, const Instruction *> definitions;
  std::map<std::array<Id, 3>, uint32_t> decorations;
};

struct Layout {
  /// Up to the end of the last member.
  uint64_t size = 0;
  uint64_t scalarSize = 1;
  /// What Vulkan calls the base alignment.
  uint64_t alignment = 1;
  /// Whether it breaks the rules for storage buffers, or the stricter ones for
  /// uniform buffers.
  bool breaksStorageRules = false;
  bool breaksUniformRules = false;
};

/// Lays out every type by its Offset and ArrayStride decorations.
llvm::DenseMap<Id, Layout>
computeLayouts(llvm::ArrayRef<Instruction> instructions,
               const Definitions &definitions);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_MODULE_SHADERLAYOUT_H
