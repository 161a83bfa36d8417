//===- TypeRewriter.h - Rewrites types without merging them -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_TRANSFORMS_TYPEREWRITER_H
#define SPVDIALECT_LIB_DIALECT_TRANSFORMS_TYPEREWRITER_H

#include "SpvDialect/Dialect/IR/Types.h"
#include "mlir/IR/AttrTypeSubElements.h"

namespace mlir::spv::detail {

/// Replaces attributes everywhere in a module, inside its types too. Aggregates
/// that become equal get copy numbers, since OpCopyLogical needs them distinct.
class TypeRewriter : public AttrTypeReplacer {
public:
  /// `mapAnnotations` sees the annotations of types and members, never null.
  explicit TypeRewriter(
      std::function<AnnotationsAttr(AnnotationsAttr)> mapAnnotations = nullptr);

  void rewrite(Operation *module);

private:
  Type rebuild(Type type);
  AnnotationsAttr map(AnnotationsAttr annotations);

  std::function<AnnotationsAttr(AnnotationsAttr)> mapAnnotations;
  DenseMap<Type, unsigned> numCopies;
};

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_TRANSFORMS_TYPEREWRITER_H
