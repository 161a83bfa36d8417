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

namespace {
struct Placement {
  Decoration decoration;
  /// A mask of AnnotationList::Target.
  unsigned targets = 0;
  /// It only promises something, so leaving it out changes no result.
  bool isPromise = false;
};
} // namespace

static constexpr unsigned kMemoryObjects =
    AnnotationList::Variable | AnnotationList::PointerParameter;

/// Those without targets decorate types, members, images and other ids that
/// LLVM IR has no metadata on.
static constexpr Placement kPlacements[] = {
    {Decoration::SpecId},
    {Decoration::Block},
    {Decoration::BufferBlock},
    {Decoration::RowMajor},
    {Decoration::ColMajor},
    {Decoration::ArrayStride},
    {Decoration::ArrayStrideIdEXT},
    {Decoration::MatrixStride},
    {Decoration::GLSLShared},
    {Decoration::GLSLPacked},
    {Decoration::CPacked},
    {Decoration::Offset},
    {Decoration::OffsetIdEXT},
    {Decoration::UTFEncodedKHR},
    {Decoration::BuiltIn, AnnotationList::Variable},
    {Decoration::Aliased, kMemoryObjects},
    {Decoration::Volatile, kMemoryObjects},
    {Decoration::Coherent, kMemoryObjects},
    {Decoration::FPRoundingMode, AnnotationList::FloatConversion},
    {Decoration::Constant, AnnotationList::Variable, true},
    {Decoration::Restrict, kMemoryObjects, true},
    {Decoration::NonWritable, 0, true},
    {Decoration::NonReadable, 0, true},
    {Decoration::NoSignedWrap, AnnotationList::IntegerArithmetic, true},
    {Decoration::NoUnsignedWrap, AnnotationList::IntegerArithmetic, true},
};

AnnotationList::Target AnnotationList::classify(Operation *instruction) {
  const InstInfo *info = getInfo(instruction);
  switch (info ? info->inst : Inst::Nop) {
  case Inst::Variable:
    return Variable;
  case Inst::FConvert:
  case Inst::ConvertFToS:
  case Inst::ConvertFToU:
  case Inst::ConvertSToF:
  case Inst::ConvertUToF:
    return FloatConversion;
  case Inst::IAdd:
  case Inst::ISub:
  case Inst::IMul:
  case Inst::ShiftLeftLogical:
    return IntegerArithmetic;
  default:
    return Other;
  }
}

LogicalResult AnnotationList::addMetadata(Location location, Attribute entries,
                                          Target target) {
  auto list = dyn_cast_or_null<ArrayAttr>(entries);
  if (!list)
    return success();
  for (Attribute entry : list) {
    FailureOr<SmallVector<Operand>> operands =
        readEnumerant(location, OperandKind::Decoration, entry);
    if (failed(operands))
      return failure();
    auto decoration = static_cast<Decoration>(operands->front().literal);
    const Placement *rule = llvm::find_if(kPlacements, [&](Placement each) {
      return each.decoration == decoration;
    });
    if (rule == std::end(kPlacements) || (rule->targets & target))
      add(decoration, ArrayRef(*operands).drop_front());
    else if (!rule->isPromise)
      return emitError(location, "the decoration ")
             << stringifyDecoration(decoration) << " cannot go on this";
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
