//===- Intrinsics.cpp - The intrinsics that OpenCL has no builtin for -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HLSL.h"

#include "SpvDialect/Kernel/Builtins/Signature.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "llvm/IR/Intrinsics.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

using Call = LLVM::CallIntrinsicOp;

static Value multiply(Emitter &emit, Value lhs, Value rhs) {
  if (lhs.getType() != rhs.getType())
    lhs = emit.splat(rhs.getType(), lhs);
  return emit.create<LLVM::FMulOp>(lhs, rhs);
}

static Value subtract(Emitter &emit, Value lhs, Value rhs) {
  return emit.create<LLVM::FSubOp>(lhs, rhs);
}

static Value dot(Emitter &emit, Value lhs, Value rhs) {
  Value sum;
  for (Value product : emit.lanes(multiply(emit, lhs, rhs)))
    sum = sum ? emit.create<LLVM::FAddOp>(sum, product) : product;
  return sum;
}

static Value isBelowZero(Emitter &emit, Value value) {
  return emit.compare(FloatPredicate::olt, value, emit.zero(value.getType()));
}

static Value lowerFaceForward(Emitter &emit, Call call) {
  ValueRange in = call.getArgs();
  Value negated = emit.create<LLVM::FNegOp>(in[0]);
  return emit.create<LLVM::SelectOp>(isBelowZero(emit, dot(emit, in[2], in[1])),
                                     in[0], negated);
}

static Value lowerReflect(Emitter &emit, Call call) {
  Value incident = call.getArgs()[0], normal = call.getArgs()[1];
  Value cosine = dot(emit, normal, incident);
  Value twice = emit.create<LLVM::FAddOp>(cosine, cosine);
  return subtract(emit, incident, multiply(emit, twice, normal));
}

static Value lowerRefract(Emitter &emit, Call call) {
  Value incident = call.getArgs()[0], normal = call.getArgs()[1];
  Value cosine = dot(emit, normal, incident), ratio = call.getArgs()[2];
  Type scalar = cosine.getType();
  if (getWidth(ratio) < getWidth(scalar))
    ratio = emit.create<LLVM::FPExtOp>(scalar, ratio);
  else if (getWidth(ratio) > getWidth(scalar))
    ratio = emit.create<LLVM::FPTruncOp>(scalar, ratio);

  Value one = emit.floatConstant(scalar, 1);
  Value sine = subtract(emit, one, multiply(emit, cosine, cosine));
  Value k =
      subtract(emit, one, multiply(emit, multiply(emit, ratio, ratio), sine));
  Value root = emit.create<LLVM::SqrtOp>(k, LLVM::FastmathFlags::afn);
  Value factor = emit.create<LLVM::FAddOp>(multiply(emit, ratio, cosine), root);
  Value along = multiply(emit, ratio, incident);
  Value bent = subtract(emit, along, multiply(emit, factor, normal));
  Value none = emit.zero(bent.getType());
  return emit.create<LLVM::SelectOp>(isBelowZero(emit, k), none, bent);
}

static Value lowerSign(Emitter &emit, Call call) {
  Value value = call.getArgs()[0], zero = emit.zero(value.getType());
  auto isLess = [&](Value lhs, Value rhs) {
    return emit.resize(isa<FloatType>(getElementTypeOrSelf(value.getType()))
                           ? emit.compare(FloatPredicate::olt, lhs, rhs)
                           : emit.compare(Predicate::slt, lhs, rhs),
                       32);
  };
  Value isPositive = isLess(zero, value);
  return emit.sub(isPositive, isLess(value, zero));
}

/// The index of the highest bit that is set, or -1 if none is.
static Value findHighBit(Emitter &emit, Value value) {
  Value zeros =
      emit.create<LLVM::CountLeadingZerosOp>(value.getType(), value, false);
  zeros = emit.resize(zeros, 32);
  return emit.sub(emit.constant(zeros.getType(), getWidth(value) - 1), zeros);
}

static Value lowerUnsignedHighBit(Emitter &emit, Call call) {
  return findHighBit(emit, call.getArgs()[0]);
}

static Value lowerSignedHighBit(Emitter &emit, Call call) {
  Value value = call.getArgs()[0];
  return findHighBit(emit,
                     emit.bitXor(value, emit.ashr(value, getWidth(value) - 1)));
}

static Value lowerLowBit(Emitter &emit, Call call) {
  Value value = call.getArgs()[0];
  return findHighBit(emit, emit.bitAnd(value, emit.negate(value)));
}

static Value lowerUnpackHalves(Emitter &emit, Call call) {
  Type halves = VectorType::get(2, emit.getF16Type());
  return emit.create<LLVM::FPExtOp>(call.getType(0),
                                    emit.bitcast(call.getArgs()[0], halves));
}

static Value lowerLaneCount(Emitter &emit, Call call) {
  return emit.builtIn(BuiltIn::SubgroupMaxSize, call.getType(0));
}

namespace {
struct Formula {
  StringLiteral name;
  /// See builtins::Signature::matches.
  StringLiteral shape;
  Value (*lower)(Emitter &, Call);
};
} // namespace

static constexpr Formula kFormulas[] = {
    {"faceforward", "FFFF", lowerFaceForward},
    {"firstbitlow", "II", lowerLowBit},
    {"firstbitshigh", "II", lowerSignedHighBit},
    {"firstbituhigh", "II", lowerUnsignedHighBit},
    {"reflect", "FFF", lowerReflect},
    {"refract", "FFFF", lowerRefract},
    {"sign", "IX", lowerSign},
    {"subgroup.size", "I", lowerLaneCount},
    {"unpackhalf2x16", "FI", lowerUnpackHalves},
    {"wave.get.lane.count", "I", lowerLaneCount},
};

static StringRef getBaseName(Call call) {
  llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(call.getIntrin());
  return id ? llvm::Intrinsic::getBaseName(id) : "";
}

static bool readsLaneIndex(Operation *op) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return call && call.getCallee() == "__hlsl_wave_get_lane_index" &&
         call.getNumResults() && call.getResult().getType().isInteger(32);
}

/// Follows a pointer through a variable that is assigned just once, as the
/// parameters of unoptimized code are.
static Value getOriginalPointer(Value pointer) {
  auto load = pointer.getDefiningOp<LLVM::LoadOp>();
  if (!load || !load.getAddr().getDefiningOp<LLVM::AllocaOp>())
    return pointer;
  Value assigned;
  for (Operation *user : load.getAddr().getUsers()) {
    if (isa<LLVM::LoadOp, LLVM::DbgDeclareOp, LLVM::LifetimeStartOp,
            LLVM::LifetimeEndOp>(user))
      continue;
    auto store = dyn_cast<LLVM::StoreOp>(user);
    if (assigned || !store || store.getAddr() != load.getAddr())
      return pointer;
    assigned = store.getValue();
  }
  return assigned ? assigned : pointer;
}

/// Whether `pointer` is to a variable of just 32 bits, or is a parameter of
/// clang's own GetDimensions, which takes only such variables.
static bool pointsToOneWord(Value pointer) {
  pointer = getOriginalPointer(pointer);
  if (auto variable = pointer.getDefiningOp<LLVM::AllocaOp>())
    return variable.getElemType().isInteger(32) &&
           getConstant(variable.getArraySize()) == 1;
  auto parameter = dyn_cast<BlockArgument>(pointer);
  if (!parameter || !parameter.getOwner()->isEntryBlock())
    return false;
  StringRef name =
      cast<LLVM::LLVMFuncOp>(parameter.getOwner()->getParentOp()).getSymName();
  return name.starts_with("_ZN4hlsl") && name.contains("13GetDimensions");
}

/// After it asks for a structured buffer's size, clang 22 stores the stride to
/// its 32-bit variable as 64 bits. No valid store overruns its variable, so
/// this cannot change one of the shader's own.
static void narrowStride(Emitter &emit, Operation *query) {
  constexpr int kMostOpsBetween = 8;
  Operation *op = query->getNextNode();
  for (int step = 0; op && step < kMostOpsBetween; ++step) {
    auto store = dyn_cast<LLVM::StoreOp>(op);
    if (store && store.getValue().getType().isInteger(64) &&
        getConstant(store.getValue()) && pointsToOneWord(store.getAddr()))
      return store.getValueMutable().assign(emit.resize(store.getValue(), 32));
    op = op->getNextNode();
  }
}

/// clang guards the initializer of a static local with these calls, as in C++.
static bool isGuardCall(Operation *op, StringRef action) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  StringRef name = call ? call.getCallee().value_or("") : "";
  return name.consume_front("__cxa_guard_") && name == action &&
         call.getArgOperands().size() == 1 &&
         isa<LLVM::LLVMPointerType>(call.getArgOperands()[0].getType()) &&
         (action == "acquire"
              ? call.getResult() && call.getResult().getType().isInteger()
              : !call.getResult());
}

static Rewrite lower(Emitter &emit, Operation *op) {
  if (readsLaneIndex(op))
    return emit.builtIn(BuiltIn::SubgroupLocalInvocationId,
                        op->getResult(0).getType());
  // Each invocation has its own static variables, so a guard needs no lock.
  Type word = emit.getI32Type();
  if (isGuardCall(op, "acquire")) {
    Value isDone = emit.create<LLVM::LoadOp>(word, op->getOperand(0));
    return emit.resize(emit.eq(isDone, 0), getWidth(op->getResult(0)));
  }
  if (isGuardCall(op, "release")) {
    emit.create<LLVM::StoreOp>(emit.constant(word, 1), op->getOperand(0));
    return Rewrite::erase();
  }
  auto call = cast<Call>(op);
  StringRef name = getBaseName(call);
  if (name.starts_with("llvm.dx."))
    return emitError(op->getLoc(), "'")
           << name << "' is for DirectX, and Vulkan has nothing like it";
  ResourceCall resourceCall = getResourceCall(call);
  if (resourceCall == ResourceCall::MarkNonUniform &&
      builtins::matchesShape(call, "II"))
    return call.getArgs()[0];
  if (resourceCall == ResourceCall::GetSize)
    narrowStride(emit, call);
  name.consume_front("llvm.spv.");
  if (name.starts_with("dd") || name == "fwidth" || name == "discard")
    return emitError(op->getLoc(), "'") << name << "' needs a pixel shader";
  for (const Formula &formula : kFormulas)
    if (formula.name == name && builtins::matchesShape(call, formula.shape))
      return formula.lower(emit, call);
  return Rewrite::keep();
}

LogicalResult hlsl::lowerIntrinsics(mlir::ModuleOp module) {
  auto isCandidate = [](Operation *op) {
    return isa<Call>(op) || readsLaneIndex(op) || isGuardCall(op, "acquire") ||
           isGuardCall(op, "release");
  };
  return failure(expandOps(module, isCandidate, lower) == Outcome::Failed);
}
