//===- Metadata.h - LLVM metadata that the LLVM dialect lacks ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The import keeps such metadata in one dictionary, `spv.metadata`, on the
// module, function, global or operation that had it. A node is an array, a
// string is a string, a number is a number, and anything else is `unit`.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_LLVMIMPORT_METADATA_H
#define SPVDIALECT_TARGET_LLVMIMPORT_METADATA_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace mlir::spv {

inline constexpr StringLiteral kMetadataAttrName = "spv.metadata";

/// A list of `[decoration, operand...]`.
inline constexpr StringLiteral kDecorationsMetadata = "spirv.Decorations";
/// One such list for each parameter of a function.
inline constexpr StringLiteral kParameterDecorationsMetadata =
    "spirv.ParameterDecorations";
/// A list of `[mode, operand...]` on a kernel.
inline constexpr StringLiteral kExecutionModeMetadata = "spirv.ExecutionMode";
/// On the module, since the LLVM dialect's debug attributes have no
/// enumerators: a list of `[name, line, value, name, value, name...]`, one for
/// each enum.
inline constexpr StringLiteral kEnumeratorsMetadata = "enumerators";

/// Returns the metadata of `op` that is called `name`, or null.
inline ArrayAttr getMetadata(Operation *op, StringRef name) {
  auto all = dyn_cast_or_null<DictionaryAttr>(
      op->getDiscardableAttr(kMetadataAttrName));
  return all ? all.getAs<ArrayAttr>(name) : nullptr;
}

/// Adds `element` to the list of `op` that is called `name`.
inline void appendMetadata(Operation *op, StringRef name, Attribute element) {
  SmallVector<Attribute> elements;
  if (ArrayAttr old = getMetadata(op, name))
    llvm::append_range(elements, old);
  elements.push_back(element);
  NamedAttrList all(dyn_cast_or_null<DictionaryAttr>(
      op->getDiscardableAttr(kMetadataAttrName)));
  all.set(name, ArrayAttr::get(op->getContext(), elements));
  op->setDiscardableAttr(kMetadataAttrName,
                         all.getDictionary(op->getContext()));
}

/// Returns string `index` of the metadata `name`, or an empty string.
inline StringRef getMetadataString(Operation *op, StringRef name,
                                   unsigned index) {
  ArrayAttr list = getMetadata(op, name);
  if (!list || index >= list.size())
    return {};
  auto string = dyn_cast<StringAttr>(list[index]);
  return string ? string.getValue() : StringRef();
}

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_LLVMIMPORT_METADATA_H
