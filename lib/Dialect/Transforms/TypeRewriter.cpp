//===- TypeRewriter.cpp - Rewrites types without merging them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TypeRewriter.h"

#include "SpvDialect/Dialect/IR/TypeCopies.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::spv;
using spv::detail::TypeRewriter;

TypeRewriter::TypeRewriter(
    std::function<AnnotationsAttr(AnnotationsAttr)> mapAnnotations)
    : mapAnnotations(std::move(mapAnnotations)) {
  addReplacement([this](Type type) -> ReplaceFnResult<Type> {
    if (!getAnnotations(type) && !isa<StructType, ArrayType>(type))
      return std::nullopt;
    return std::pair(rebuild(type), WalkResult::skip());
  });
}

AnnotationsAttr TypeRewriter::map(AnnotationsAttr annotations) {
  if (annotations && mapAnnotations)
    annotations = mapAnnotations(annotations);
  return annotations ? cast<AnnotationsAttr>(replace(annotations)) : nullptr;
}

Type TypeRewriter::rebuild(Type type) {
  MLIRContext *context = type.getContext();
  TypeDeclaration declaration = *getDeclaration(type);
  for (Operand &operand : declaration.operands)
    if (operand.attribute)
      operand.attribute = replace(operand.attribute);
  SmallVector<AnnotationsAttr> members;
  if (auto structure = dyn_cast<StructType>(type))
    for (AnnotationsAttr member : structure.getAllMemberAnnotations())
      members.push_back(map(member));
  AnnotationsAttr annotations = map(declaration.annotations);

  // The verifier reports what the replacement has made wrong, such as a length.
  auto build = [&](unsigned copy) {
    return getUncheckedType(context, declaration.inst, declaration.operands,
                            withCopy(context, annotations, copy), members);
  };
  Type rebuilt = build(0);
  return isa<StructType, ArrayType>(rebuilt) ? build(numCopies[rebuilt]++)
                                             : rebuilt;
}

void TypeRewriter::rewrite(Operation *module) {
  recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                               /*replaceLocs=*/false, /*replaceTypes=*/true);
}
