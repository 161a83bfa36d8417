//===- Annotations.cpp - Decorations and other enumerants from metadata ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

AnnotationList::AnnotationList(MLIRContext *context, AnnotationsAttr start)
    : context(context) {
  if (!start)
    return;
  llvm::append_range(names, start.getNames());
  llvm::append_range(decorations, start.getDecorations());
}

void AnnotationList::addName(StringRef name) {
  if (!name.empty())
    names.assign(1, StringAttr::get(context, name));
}

void AnnotationList::add(Decoration decoration, ArrayRef<Operand> parameters) {
  auto added = DecorateAttr::get(context, decoration, parameters);
  bool repeats = decoration == Decoration::FuncParamAttr ||
                 decoration == Decoration::UserSemantic;
  llvm::erase_if(decorations, [&](DecorateAttr old) {
    return repeats ? old == added : old.getDecoration() == decoration;
  });
  decorations.push_back(added);
}

/// Decorations of types, members and other ids that LLVM IR has no metadata on.
static constexpr Decoration kMisplaced[] = {
    Decoration::SpecId,       Decoration::Block,      Decoration::BufferBlock,
    Decoration::RowMajor,     Decoration::ColMajor,   Decoration::ArrayStride,
    Decoration::MatrixStride, Decoration::GLSLShared, Decoration::GLSLPacked,
    Decoration::CPacked,      Decoration::Offset};

LogicalResult AnnotationList::addMetadata(Location location, Attribute entries,
                                          bool isVariable) {
  auto list = dyn_cast_or_null<ArrayAttr>(entries);
  if (!list)
    return success();
  for (Attribute entry : list) {
    FailureOr<SmallVector<Operand>> operands =
        readEnumerant(location, OperandKind::Decoration, entry);
    if (failed(operands))
      return failure();
    auto decoration = static_cast<Decoration>(operands->front().literal);
    if (llvm::is_contained(kMisplaced, decoration) ||
        (decoration == Decoration::BuiltIn && !isVariable))
      return emitError(location, "the decoration ")
             << stringifyDecoration(decoration) << " cannot go on this";
    // Constant is a promise, and only a variable can make it.
    if (isVariable || decoration != Decoration::Constant)
      add(decoration, ArrayRef(*operands).drop_front());
  }
  return success();
}

FailureOr<SmallVector<Operand>>
from_llvm::readEnumerant(Location location, OperandKind kind, Attribute entry) {
  const OperandInfo first = {"",    kind, Quantifier::One, Storage::Literal,
                             false, {}};
  OperandCursor cursor(first);
  SmallVector<Operand> operands;
  auto read = [&](Attribute part) {
    const OperandInfo *next = cursor.peek();
    auto number = dyn_cast<IntegerAttr>(part);
    if (!next)
      return false;
    if (next->kind == OperandKind::LiteralString ? !isa<StringAttr>(part)
                                                 : !number)
      return false;
    if (number && !isId(next->kind))
      operands.emplace_back(
          static_cast<uint32_t>(number.getValue().getLimitedValue()));
    else
      operands.emplace_back(part);
    return cursor.advance(operands.back().literal);
  };

  auto parts = dyn_cast<ArrayAttr>(entry);
  if (parts && llvm::all_of(parts, read) && cursor.isComplete())
    return operands;
  return emitError(location, "the metadata ")
         << entry << " is not a SPIR-V " << getInfo(kind).name
         << " with its parameters";
}
