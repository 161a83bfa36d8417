//===- Pointees.h - Chooses a pointee for each opaque pointer ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_POINTEES_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_POINTEES_H

#include "SpvDialect/Kernel/Analysis/PointerCopies.h"

namespace mlir::spv {

/// Any choice is correct, because the translation casts a pointer wherever it
/// is used as another type. A good choice spares casts, and gives kernels the
/// signatures of their source.
class Pointees {
public:
  /// Knows only the pointers that are defined with a type.
  explicit Pointees(const SymbolTable &symbols);

  /// Chooses types for the others.
  void infer(mlir::ModuleOp module);
  /// Whether `op` gives one of those, or has one as an argument of a block.
  static bool needsInference(Operation *op);

  /// An LLVM type; `i8` where nothing says more.
  Type get(PointerSite site) const;

private:
  /// The type with which an op defines `pointer`, or null.
  Type getDefinedType(Value pointer) const;

  const SymbolTable &symbols;
  Type byte;
  /// Leaves out most pointers that are defined with a type.
  DenseMap<PointerSite, Type> types;
};

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_POINTEES_H
