//===- BuiltinCall.cpp - One call to a builtin ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "SpvDialect/Conversion/LLVMMetadata.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

BuiltinCall::BuiltinCall(Operation *op, ValueRange arguments,
                         const Signature &signature,
                         const Environment &environment)
    : ImplicitLocOpBuilder(op->getLoc(), op), signature(signature),
      environment(environment), arguments(arguments),
      resultType(signature.getType().getReturnType()), op(op) {
  if (isa<LLVM::LLVMVoidType>(resultType))
    resultType = nullptr;
}

InFlightDiagnostic BuiltinCall::refuse() {
  refused = true;
  return emitError("'") << signature.getName() << "' ";
}

/// Only the builtin's name, or a mangled texel, tells.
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
  StringAttr name = getStringAttr(getIntrinsicName(getInfo(inst)));
  last = type ? create<LLVM::CallIntrinsicOp>(type, name, operands)
              : create<LLVM::CallIntrinsicOp>(name, operands);
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    last.setFastmathFlagsAttr(call.getFastmathFlagsAttr());
  if (hasSignedTexels(signature, inst))
    appendMetadata(last, kSignedTexelsMetadata, getUnitAttr());
  return type ? last->getResult(0) : Value();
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
  if (operand >= last.getArgs().size() ||
      !isa<LLVM::LLVMPointerType>(last.getArgs()[operand].getType()))
    return;
  SmallVector<Attribute> all(last.getArgs().size(), getDictionaryAttr({}));
  if (ArrayAttr old = last.getArgAttrsAttr())
    llvm::copy(old, all.begin());
  all[operand] = getDictionaryAttr(getNamedAttr(
      LLVM::LLVMDialect::getElementTypeAttrName(), TypeAttr::get(pointee)));
  last.setArgAttrsAttr(getArrayAttr(all));
}

void BuiltinCall::decorate(ArrayRef<int32_t> decorationAndParameters) {
  appendMetadata(last, kDecorationsMetadata,
                 getI32ArrayAttr(decorationAndParameters));
}

void BuiltinCall::setFloat8Format(Type format) {
  appendMetadata(last, kFloat8Metadata, TypeAttr::get(format));
}

/// A constant with `scalar` in every lane.
static Value createSplat(ImplicitLocOpBuilder &builder, Type type,
                         Attribute scalar) {
  if (auto vector = dyn_cast<VectorType>(type))
    scalar = DenseElementsAttr::get(vector, scalar);
  return LLVM::ConstantOp::create(builder, type, scalar);
}

Value BuiltinCall::getInt(Type type, int64_t value) {
  Type element = getElementTypeOrSelf(type);
  APInt bits = APInt(64, value).sextOrTrunc(element.getIntOrFloatBitWidth());
  return createSplat(*this, type, getIntegerAttr(element, bits));
}

Value BuiltinCall::getFloat(Type type, double value) {
  return createSplat(*this, type,
                     getFloatAttr(getElementTypeOrSelf(type), value));
}

Value BuiltinCall::splat(Value value, Type shape) {
  if (isa<VectorType>(value.getType()))
    return value;
  return join(SmallVector<Value>(getLaneCount(shape), value));
}

Value BuiltinCall::getLane(Value vector, unsigned lane) {
  if (!isa<VectorType>(vector.getType()))
    return vector;
  return create<LLVM::ExtractElementOp>(vector, getI32(lane));
}

Value BuiltinCall::join(ValueRange lanes) {
  if (lanes.size() == 1)
    return lanes[0];
  return emitOnBits(Inst::CompositeConstruct,
                    getVectorOrScalar(lanes[0].getType(), lanes.size()), lanes);
}

Value BuiltinCall::resize(Value value, Type element, bool isSigned) {
  element = getElementTypeOrSelf(element);
  unsigned from = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  unsigned to = element.getIntOrFloatBitWidth();
  Type type = withElement(value.getType(), element);
  if (from == to)
    return value;
  if (from > to)
    return create<LLVM::TruncOp>(type, value);
  if (isSigned)
    return create<LLVM::SExtOp>(type, value);
  return create<LLVM::ZExtOp>(type, value);
}

Value BuiltinCall::isNonZero(Value value) {
  Type type = value.getType();
  if (getElementTypeOrSelf(type).isInteger(1))
    return value;
  if (isa<FloatType>(getElementTypeOrSelf(type)))
    return create<LLVM::FCmpOp>(LLVM::FCmpPredicate::une, value, getZero(type));
  return create<LLVM::ICmpOp>(LLVM::ICmpPredicate::ne, value, getZero(type));
}

Value BuiltinCall::fromBool(Value condition, Type type) {
  return resize(condition, type, isa<VectorType>(type));
}

Value BuiltinCall::allocate(Type type) {
  InsertionGuard guard(*this);
  setInsertionPointToStart(&op->getParentRegion()->front());
  return create<LLVM::AllocaOp>(LLVM::LLVMPointerType::get(getContext()), type,
                                getI32(1));
}

bool BuiltinCall::isEmulated(Type type) const {
  Type element = getElementTypeOrSelf(type);
  return element.isBF16() || (element.isF16() && !environment.nativeHalf);
}

Type BuiltinCall::getBitsType(Type type) {
  return isEmulated(type) ? withElement(type, getI16Type()) : type;
}

Value BuiltinCall::bitcast(Value value, Type type) {
  if (value.getType() == type)
    return value;
  return create<LLVM::BitcastOp>(type, value);
}

std::optional<uint64_t> builtins::getConstant(Value value) {
  APInt constant;
  if (matchPattern(value, m_ConstantInt(&constant)))
    return constant.getLimitedValue();
  if (value.getDefiningOp<LLVM::ZeroOp>())
    return 0;
  return std::nullopt;
}

Lowering builtins::findInTable(ArrayRef<Builtin> table, StringRef name,
                               const Signature &signature) {
  for (const Builtin &row : table) {
    if (row.name != name || !signature.matches(row.shape))
      continue;
    bool isUnsigned = row.unsignedInst != Inst::Nop && signature.isUnsigned(0);
    Inst inst = isUnsigned ? row.unsignedInst : row.inst;
    return [inst, lower = row.lower](BuiltinCall &call) {
      return lower ? lower(call, inst)
                   : call.emit(inst, call.resultType, call.arguments);
    };
  }
  return nullptr;
}

Lowering builtins::findOpenCLBuiltin(const Signature &signature) {
  for (auto *find : {findWorkItem, findMath, findConversion, findAtomic,
                     findGroup, findImage, findEnqueue})
    if (Lowering found = find(signature))
      return found;
  return nullptr;
}
