//===- BuiltinCall.cpp - One call to a builtin ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"
#include "SpvDialect/Kernel/Builtins/SpecConstants.h"
#include "SpvDialect/Kernel/IR/Attributes.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

BuiltinCall::BuiltinCall(Operation *op, ValueRange arguments,
                         const Signature &signature,
                         const Environment &environment)
    : Emitter(op), signature(signature), environment(environment),
      arguments(arguments), resultType(signature.getType().getReturnType()),
      op(op) {
  if (isa<LLVM::LLVMVoidType>(resultType))
    resultType = nullptr;
}

InFlightDiagnostic BuiltinCall::refuse() {
  refused = true;
  return emitError("'") << signature.getName() << "' ";
}

/// LLVM's integers have no sign, so the sign of a texel comes from the
/// builtin's name or from its mangled parameters.
static bool hasSignedTexels(const Signature &signature, Inst inst) {
  StringRef name = signature.getName();
  if (inst == Inst::ImageWrite && name.starts_with("__spirv_"))
    return signature.matches("vh?I|?|?") && !signature.isUnsigned(2);
  bool isAccess = inst == Inst::ImageRead || inst == Inst::ImageWrite ||
                  inst == Inst::ImageSampleExplicitLod;
  return isAccess && (name.ends_with("imagei") || name.contains("_Rint") ||
                      name.contains("_Rshort"));
}

Value BuiltinCall::emitExact(Inst inst, Type type, ValueRange operands) {
  // The source gives the id of a specialization constant, and then its default.
  if (inst == Inst::SpecConstant) {
    auto constant =
        create<spvk::SpecConstantOp>(type, operands[1], operands[0]);
    if (StringRef name = getMetadataString(op, kSpecNameMetadata, 0);
        !name.empty())
      spvk::kSpecName.set(constant, name);
    return constant;
  }
  last = create<spvk::InstOp>(inst, type, operands);
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    last.setFastmathFlagsAttr(call.getFastmathFlagsAttr());
  if (ArrayAttr bound = getMetadata(op, "fpmath"); bound && !bound.empty())
    appendMetadata(last, "fpmath", bound[0]);
  last.setSignedTexels(hasSignedTexels(signature, inst));
  if (std::string mismatch = last.findMismatch(); !mismatch.empty())
    refuse() << "has the wrong signature: " << mismatch;
  return last.getResult();
}

Value BuiltinCall::emit(Inst inst, Type type, ValueRange operands) {
  SmallVector<Value> widened(operands);
  for (Value &operand : widened)
    if (isEmulated(operand.getType()))
      operand = create<LLVM::FPExtOp>(
          withElement(operand.getType(), getF32Type()), operand);
  if (!type || !isEmulated(type))
    return emitExact(inst, type, widened);
  return create<LLVM::FPTruncOp>(
      type, emitExact(inst, withElement(type, getF32Type()), widened));
}

Value BuiltinCall::emitOnBits(Inst inst, Type type, ValueRange operands) {
  SmallVector<Value> bits(operands);
  for (Value &operand : bits)
    operand = bitcast(operand, getBitsType(operand.getType()));
  if (!type)
    return emitExact(inst, type, bits);
  return bitcast(emitExact(inst, getBitsType(type), bits), type);
}

void BuiltinCall::requirePointee(unsigned operand, Type pointee) {
  if (last && operand < last.getNumOperands() &&
      isPointer(last.getOperand(operand)))
    last.setPointee(operand, pointee);
}

void BuiltinCall::decorate(Decoration decoration,
                           std::optional<FPRoundingMode> rounding) {
  SmallVector<int32_t> words = {static_cast<int32_t>(decoration)};
  if (rounding)
    words.push_back(static_cast<int32_t>(*rounding));
  appendMetadata(last, kDecorationsMetadata, getI32ArrayAttr(words));
}

void BuiltinCall::setFloat8Format(Type format) { last.setFloat8(format); }

Value BuiltinCall::broadcast(Value value, Type shape) {
  if (isa<VectorType>(value.getType()))
    return value;
  return join(SmallVector<Value>(getLaneCount(shape), value));
}

Value BuiltinCall::getLane(Value vector, unsigned lane) {
  if (!isa<VectorType>(vector.getType()))
    return vector;
  return create<LLVM::ExtractElementOp>(vector, word(lane));
}

Value BuiltinCall::join(ValueRange lanes) {
  if (lanes.size() == 1)
    return lanes[0];
  return emitOnBits(Inst::CompositeConstruct,
                    getVectorOrScalar(lanes[0].getType(), lanes.size()), lanes);
}

Value BuiltinCall::isNonZero(Value value) {
  Type type = value.getType();
  if (getElementTypeOrSelf(type).isInteger(1))
    return value;
  if (isa<FloatType>(getElementTypeOrSelf(type)))
    return create<LLVM::FCmpOp>(LLVM::FCmpPredicate::une, value, zero(type));
  return create<LLVM::ICmpOp>(LLVM::ICmpPredicate::ne, value, zero(type));
}

Value BuiltinCall::fromBool(Value condition, Type type) {
  return resize(condition, getWidth(type), isa<VectorType>(type));
}

bool BuiltinCall::isEmulated(Type type) const {
  Type element = getElementTypeOrSelf(type);
  return element.isBF16() || (element.isF16() && !environment.nativeHalf);
}

Type BuiltinCall::getBitsType(Type type) {
  return isEmulated(type) ? withElement(type, getI16Type()) : type;
}

std::optional<uint64_t> builtins::getNumber(Value value) {
  std::optional<APInt> known = getConstant(value);
  return known ? std::optional(known->getLimitedValue()) : std::nullopt;
}

Lowering builtins::findInTable(ArrayRef<Builtin> table, StringRef name,
                               const Signature &signature) {
  for (const Builtin &row : table)
    if (row.name == name && signature.matches(row.shape))
      return [&row](BuiltinCall &call) { return row.lower(call, row.inst); };
  return nullptr;
}

Lowering builtins::findInFamily(Family family, StringRef name,
                                const Signature &signature,
                                Value (*lower)(BuiltinCall &, Inst)) {
  if (std::optional<Inst> inst = findInstruction(family, name, signature))
    return [=](BuiltinCall &call) { return lower(call, *inst); };
  return nullptr;
}

Lowering builtins::findOpenCLBuiltin(const Signature &signature) {
  for (auto *find : {findWorkItem, findMath, findConversion, findAtomic,
                     findGroup, findImage, findEnqueue, findIntelSubgroup})
    if (Lowering found = find(signature))
      return found;
  return nullptr;
}
