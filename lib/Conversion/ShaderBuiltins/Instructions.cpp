//===- Instructions.cpp - Finds and emits instruction calls ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::spv::shader {

static LogicalResult checkShape(LLVM::CallIntrinsicOp call,
                                const InstInfo &info) {
  size_t needed = llvm::count_if(info.operands, [](const OperandInfo &operand) {
    return operand.quantifier == Quantifier::One;
  });
  if (call.getArgs().size() >= needed && call.getNumResults() == info.isTyped())
    return success();
  return emitError(call.getLoc())
         << info.name << " takes " << needed << " operands and has "
         << (info.isTyped() ? "a" : "no") << " result";
}

/// Erases those of `ops` that are dead, and whatever that leaves dead, so that
/// a string or a double which only a builtin used costs nothing.
static void eraseDeadOps(llvm::SetVector<Operation *> ops) {
  while (!ops.empty()) {
    Operation *op = ops.pop_back_val();
    if (!isOpTriviallyDead(op))
      continue;
    for (Value operand : op->getOperands())
      if (Operation *definition = operand.getDefiningOp())
        ops.insert(definition);
    op->erase();
  }
}

LogicalResult replaceCalls(Operation *root, Helpers &helpers, CallFilter filter,
                           CallLowering lower) {
  SmallVector<std::pair<LLVM::CallIntrinsicOp, const InstInfo *>> calls;
  root->walk([&](LLVM::CallIntrinsicOp call) {
    if (const InstInfo *info = getCalledInstruction(call);
        info && filter(call, *info))
      calls.emplace_back(call, info);
  });
  // The last call comes first, since splitting a block moves all that follows.
  for (auto [call, info] : llvm::reverse(calls)) {
    if (failed(checkShape(call, *info)))
      return failure();
    Emitter emitter(call, helpers);
    FailureOr<Value> result = lower(emitter, call, *info);
    if (failed(result))
      return failure();
    if (*result)
      call.getResult(0).replaceAllUsesWith(*result);
  }
  llvm::SetVector<Operation *> sources;
  for (auto [call, info] : calls)
    for (Value operand : call.getArgs())
      if (Operation *definition = operand.getDefiningOp())
        sources.insert(definition);
  for (auto [call, info] : calls)
    call.erase();
  eraseDeadOps(std::move(sources));
  return success();
}

bool isHandle(Type type, StringRef name) {
  auto handle = dyn_cast<LLVM::LLVMTargetExtType>(type);
  StringRef actual = handle ? handle.getExtTypeName() : "";
  return actual.consume_front("spirv.") && actual == name;
}

static Value emitIntrinsic(Emitter &e, StringRef name, Type type,
                           ValueRange operands) {
  StringAttr attribute = e.getBuilder().getStringAttr(name);
  if (type)
    return e.create<LLVM::CallIntrinsicOp>(type, attribute, operands)
        .getResult(0);
  e.create<LLVM::CallIntrinsicOp>(attribute, operands);
  return nullptr;
}

Value emitInstruction(Emitter &e, Inst inst, Type type, ValueRange operands) {
  return emitIntrinsic(e, getIntrinsicName(getInfo(inst)), type, operands);
}

Value emitWord(Emitter &e, int64_t value) {
  return e.constant(e.getBuilder().getI32Type(), value);
}

Value readVariable(Emitter &e, StringRef name) {
  return emitIntrinsic(e, getVariableIntrinsicName(name),
                       e.getBuilder().getI32Type(), {});
}

SmallVector<Value> getGroupSize(Emitter &e) {
  return e.members(
      emitIntrinsic(e, getVariableIntrinsicName("WorkgroupSize"),
                    VectorType::get(3, e.getBuilder().getI32Type()), {}));
}

Value countWorkItems(Emitter &e) {
  SmallVector<Value> size = getGroupSize(e);
  return e.mul(e.mul(size[0], size[1]), size[2]);
}

void emitBarrier(Emitter &e, bool ordersBuffers) {
  constexpr int kAcquireRelease = 0x8, kWorkgroupMemory = 0x100,
                kCrossWorkgroupMemory = 0x200;
  Value scope = emitWord(e, kWorkgroup);
  emitInstruction(
      e, Inst::ControlBarrier, nullptr,
      {scope, scope,
       emitWord(e, kAcquireRelease | kWorkgroupMemory |
                       (ordersBuffers ? kCrossWorkgroupMemory : 0))});
}

void emitIf(Emitter &e, Value condition, function_ref<void()> body) {
  e.ifThen(condition, {}, [&] {
    body();
    return SmallVector<Value>();
  });
}

SmallVector<Value> takeTurns(
    Emitter &e, Value id, Value total, SmallVector<Value> state,
    function_ref<void(Value slot, Value count, MutableArrayRef<Value>)> turn) {
  using legalize::Predicate;
  state.push_back(emitWord(e, 0));
  return e.repeatUntil(state, [&](MutableArrayRef<Value> current) {
    Value &first = current.back();
    turn(e.sub(id, first), e.pick(Predicate::ult, e.sub(total, first), kSlots),
         current);
    // No slot is written again until all have read it.
    emitBarrier(e);
    first = e.add(first, kSlots);
    return e.compare(Predicate::uge, first, total);
  });
}

SmallVector<Value> getLanes(Emitter &e, Value value) {
  return isa<VectorType>(value.getType()) ? e.members(value)
                                          : SmallVector<Value>{value};
}

Value joinLanes(Emitter &e, ArrayRef<Value> lanes) {
  if (lanes.size() == 1)
    return lanes[0];
  return e.compose(
      VectorType::get(static_cast<int64_t>(lanes.size()), lanes[0].getType()),
      lanes);
}

LLVM::GlobalOp addGlobal(Helpers &helpers, const Twine &name, Type type,
                         unsigned addressSpace, LLVM::Linkage linkage) {
  OpBuilder builder(type.getContext());
  auto global = LLVM::GlobalOp::create(
      builder, helpers.module->getLoc(), type, /*isConstant=*/false, linkage,
      name.str(), Attribute(), /*alignment=*/0, addressSpace);
  if (!helpers.symbols)
    helpers.symbols.emplace(helpers.module);
  helpers.symbols->insert(global, helpers.module->getRegion(0).front().begin());
  return global;
}

} // namespace mlir::spv::shader
