//===- Legality.cpp - Which types SPIR-V has ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Legality.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/Intrinsic.h"

namespace mlir::spv {

bool isArithmeticWidth(unsigned width) {
  return width == getContainerWidth(width);
}

unsigned getContainerWidth(unsigned width) {
  return std::clamp(llvm::bit_ceil(width), 8U, kLimbWidth);
}

bool isIllegalInteger(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer && integer.getWidth() != 1 &&
         !isArithmeticWidth(integer.getWidth());
}

bool isIllegalFloat(Type type, const LegalizeOptions &options) {
  return isa<BFloat16Type, Float128Type>(type) ||
         (isa<Float16Type>(type) && !options.nativeHalf) ||
         (isa<Float64Type>(type) && !options.nativeDouble);
}

bool isIllegalVector(Type type, unsigned maxLength) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return false;
  int64_t length = vector.getNumElements();
  Type element = vector.getElementType();
  return length > maxLength || !llvm::is_contained({2, 3, 4, 8, 16}, length) ||
         !element.isIntOrFloat() || isIllegalInteger(element);
}

bool isLegalValueType(Type type, const LegalizeOptions &options) {
  return !isIllegalInteger(type) &&
         !isIllegalVector(type, options.maxVectorLength) &&
         !isIllegalFloat(getElementTypeOrSelf(type), options);
}

bool isLegalMemoryType(Type type, const LegalizeOptions &options) {
  return isLegalValueType(type, options) &&
         !getElementTypeOrSelf(type).isInteger(1);
}

bool isNativeOperation(LLVM::AtomicBinOp operation) {
  return operation <= LLVM::AtomicBinOp::umin &&
         operation != LLVM::AtomicBinOp::nand;
}

bool isTrap(Operation *op) {
  std::optional<Intrinsic> call = Intrinsic::get(op);
  return call && (call->name == "trap" || call->name == "ubsantrap");
}

bool isIllegalAtomic(Operation *op) {
  if (getOrdering(op) == LLVM::AtomicOrdering::not_atomic)
    return false;
  std::optional<Access> access = getAccess(op);
  if (!access)
    return false;
  Type type = access->type;
  if (!type.isIntOrFloat() || (getWidth(type) != 32 && getWidth(type) != 64))
    return true;
  auto update = dyn_cast<LLVM::AtomicRMWOp>(op);
  return (access->alignment != 0 && access->alignment < getWidth(type) / 8) ||
         (update && !isNativeOperation(update.getBinOp()));
}

bool isIllegalBitcast(Operation *op, unsigned maxVectorLength) {
  auto bitcast = dyn_cast<LLVM::BitcastOp>(op);
  if (!bitcast)
    return false;
  Type from = bitcast.getArg().getType(), to = bitcast.getType();
  if (from == to)
    return true;
  if (haveSameShape(from, to))
    return false;
  LegalizeOptions options{/*nativeHalf=*/true, maxVectorLength};
  return !isLegalMemoryType(from, options) || !isLegalMemoryType(to, options);
}

bool isWideArithmetic(Operation *op, unsigned limbWidth) {
  using namespace LLVM;
  auto isWide = [&](Value value) {
    return isa<IntegerType>(value.getType()) && getWidth(value) > limbWidth;
  };
  if (isa<SIToFPOp, UIToFPOp>(op))
    return isWide(op->getOperand(0));
  return isa<UDivOp, SDivOp, URemOp, SRemOp, FPToSIOp, FPToUIOp>(op) &&
         isWide(op->getResult(0));
}

MutableArrayRef<OpOperand> getNumericOperands(Operation *op) {
  using namespace LLVM;
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  if (isa<SwitchOp>(op))
    return operands.take_front();
  if (isa<ExtractElementOp, InsertElementOp>(op))
    return operands.take_back();
  if (auto comparison = dyn_cast<ICmpOp>(op))
    if (comparison.getPredicate() > ICmpPredicate::ne)
      return operands;
  if (isa<AddOp, SubOp, MulOp, UDivOp, SDivOp, URemOp, SRemOp, ShlOp, LShrOp,
          AShrOp, GEPOp, AllocaOp, IntToPtrOp>(op))
    return operands;
  return {};
}

bool isBooleanArithmetic(Operation *op) {
  auto isBoolean = [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return (vector ? vector.getElementType() : type).isInteger(1);
  };
  if (auto address = dyn_cast<LLVM::PtrToIntOp>(op))
    return isBoolean(address.getType());
  return llvm::any_of(getNumericOperands(op), [&](OpOperand &operand) {
    return isBoolean(operand.get().getType());
  });
}

void removeLegalMarks(mlir::ModuleOp module) {
  for (Operation &op : module.getOps())
    if (isMarkedLegal(&op))
      spvk::kLegal.remove(&op);
}

/// Why a scalar or vector type cannot be legalized; empty if it can.
static std::string findObstacle(Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable())
      return "SPIR-V has no scalable vectors; use a fixed length";
    if (vector.getRank() != 1)
      return "a vector must have one dimension";
    if (vector.getNumElements() > kMaxVectorLength)
      return "the limit is " + std::to_string(kMaxVectorLength) + " elements";
  }
  Type scalar = getElementTypeOrSelf(type);
  if (isa<IntegerType>(scalar) && getWidth(scalar) > kMaxIntegerWidth)
    return "the limit is " + std::to_string(kMaxIntegerWidth) + " bits";
  // One product of wide integers takes a multiplication for each pair of limbs.
  constexpr uint64_t kMaxLimbPairs = 16384;
  if (isa<VectorType>(type) && scalar.isInteger() &&
      getWidth(scalar) > kLimbWidth) {
    uint64_t limbs = llvm::divideCeil(getWidth(scalar), kLimbWidth);
    if (uint64_t most = kMaxLimbPairs / (limbs * limbs);
        getMemberCount(type) > most)
      return "the limit for integers of this width is " + std::to_string(most) +
             " elements";
  }
  if (scalar.isInteger(0))
    return "an integer must have at least one bit";
  if (isa<Float80Type, LLVM::LLVMPPCFP128Type>(scalar))
    return "SPIR-V has no such float format; use double";
  return {};
}

bool isUnsupported(Type type) { return !findObstacle(type).empty(); }

static LogicalResult checkTypes(TypeFinder &unsupported, Operation *op) {
  Type type = unsupported.findInValues(op);
  type = type ? type : unsupported.findInMemory(op);
  if (!type)
    return success();
  return emitError(op->getLoc())
         << "unsupported type " << type << ": " << findObstacle(type);
}

LogicalResult checkTypesAreSupported(Operation *root) {
  TypeFinder unsupported(isUnsupported);
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    return isMarkedLegal(op) ? WalkResult::skip()
                             : WalkResult(checkTypes(unsupported, op));
  });
  return failure(result.wasInterrupted());
}

LogicalResult checkTypesAreSupported(ArrayRef<Operation *> ops) {
  TypeFinder unsupported(isUnsupported);
  return success(llvm::all_of(ops, [&](Operation *op) {
    return succeeded(checkTypes(unsupported, op));
  }));
}

} // namespace mlir::spv
