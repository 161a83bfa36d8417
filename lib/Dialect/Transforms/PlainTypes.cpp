//===- PlainTypes.cpp - Types without their explicit layouts --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlainTypes.h"

using namespace mlir;
using namespace mlir::spv;
using spv::detail::PlainTypes;

static bool statesLayout(DecorateAttr decoration) {
  return llvm::is_contained({Decoration::Offset, Decoration::ArrayStride,
                             Decoration::MatrixStride, Decoration::RowMajor,
                             Decoration::ColMajor, Decoration::Block,
                             Decoration::BufferBlock},
                            decoration.getDecoration());
}

static AnnotationsAttr dropLayout(AnnotationsAttr annotations) {
  if (!annotations || llvm::none_of(annotations.getDecorations(), statesLayout))
    return annotations;
  return AnnotationsAttr::getOrNull(
      annotations.getContext(), annotations.getNames(),
      llvm::filter_to_vector(annotations.getDecorations(),
                             std::not_fn(statesLayout)),
      annotations.getCopy());
}

Type PlainTypes::compute(Type type) {
  MLIRContext *context = type.getContext();
  if (auto array = dyn_cast<ArrayType>(type))
    return ArrayType::get(context, get(array.getElementType()),
                          array.getLength(),
                          dropLayout(array.getAnnotations()));
  if (auto structure = dyn_cast<StructType>(type))
    return StructType::get(
        context,
        llvm::map_to_vector(structure.getMemberTypes(),
                            [&](Type member) { return get(member); }),
        llvm::map_to_vector(structure.getAllMemberAnnotations(), dropLayout),
        dropLayout(structure.getAnnotations()));
  auto pointer = cast<PointerType>(type);
  if (!llvm::is_contained({StorageClass::Function, StorageClass::Private},
                          pointer.getStorageClass()))
    return type;
  return PointerType::get(context, pointer.getStorageClass(),
                          get(pointer.getPointeeType()),
                          dropLayout(pointer.getAnnotations()));
}

Type PlainTypes::get(Type type) {
  if (!isa<ArrayType, StructType, PointerType>(type))
    return type;
  if (Type plain = known.lookup(type))
    return plain;
  Type plain = compute(type);
  return known[type] = plain;
}
