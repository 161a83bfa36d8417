//===- Variables.cpp - Work-item functions and built-in variables ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Builtins/Variables.h"
#include "BuiltinCall.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

static constexpr unsigned kDimensions = 3;

static Type getType(const Variable &variable, const Environment &environment) {
  Type word = IntegerType::get(environment.sizeType.getContext(), 32);
  switch (variable.shape) {
  case Shape::Ids:
  case Shape::Sizes:
    return VectorType::get(kDimensions, environment.sizeType);
  case Shape::Index:
    return environment.sizeType;
  case Shape::Word:
    return word;
  case Shape::Mask:
    return VectorType::get(4, word);
  }
  llvm_unreachable("unknown shape");
}

static Value read(BuiltinCall &call, const Variable &variable) {
  return call.builtIn(variable.builtIn, getType(variable, call.environment));
}

static Value readLane(BuiltinCall &call, const Variable &variable, Value lane) {
  unsigned lanes = getLaneCount(getType(variable, call.environment));
  std::optional<uint64_t> constant = getNumber(lane);
  if (constant && *constant < lanes)
    return call.resize(call.getLane(read(call, variable), *constant),
                       getWidth(call.resultType));

  Value beyond = call.constant(call.resultType, variable.shape == Shape::Sizes);
  if (constant)
    return beyond;
  Value exists = call.create<LLVM::ICmpOp>(
      LLVM::ICmpPredicate::ult, lane, call.constant(lane.getType(), lanes));
  Value safe =
      call.create<LLVM::SelectOp>(exists, lane, call.zero(lane.getType()));
  Value value = call.create<LLVM::ExtractElementOp>(read(call, variable), safe);
  return call.create<LLVM::SelectOp>(
      exists, call.resize(value, getWidth(call.resultType)), beyond);
}

Lowering builtins::findVariable(StringRef name, const Signature &signature) {
  // SYCL spells the lane in the name: GlobalSize_x.
  auto [stem, axis] = name.split('_');
  const Variable *variable = lookupVariable(stem);
  if (!variable)
    return nullptr;
  bool hasLanes =
      variable->shape != Shape::Index && variable->shape != Shape::Word;
  if (!axis.empty()) {
    size_t lane = axis.size() == 1 ? StringRef("xyz").find(axis) : kDimensions;
    if (lane >= kDimensions || !hasLanes || !signature.matches("w"))
      return nullptr;
    return [=](BuiltinCall &call) {
      return readLane(call, *variable, call.word(lane));
    };
  }
  if (hasLanes && signature.matches("ww"))
    return
        [=](BuiltinCall &call) { return readLane(call, *variable, call[0]); };

  unsigned lanes = variable->shape == Shape::Mask ? 4
                   : hasLanes                     ? kDimensions
                                                  : 1;
  if (!signature.matches("I") ||
      getLaneCount(signature.getType().getReturnType()) != lanes)
    return nullptr;
  return [=](BuiltinCall &call) {
    return call.resize(read(call, *variable), getWidth(call.resultType));
  };
}

Lowering builtins::findWorkItem(const Signature &signature) {
  for (const Variable &variable : getVariables())
    if (variable.function == signature.getName())
      return findVariable(stringifyBuiltIn(variable.builtIn), signature);
  return nullptr;
}

namespace {

/// A pointer into a variable: `lane` plus `dynamicLane`, if there is one.
struct LanePointer {
  Value pointer;
  int64_t lane;
  Value dynamicLane;
};

} // namespace

/// Follows an address computation that stays on the boundaries of lanes.
static std::optional<LanePointer> step(LanePointer from, LLVM::GEPOp gep,
                                       Type laneType, LLVMLayout &layout) {
  GEPOffset offset = layout.getOffset(gep);
  int64_t laneSize = layout.getSize(laneType);
  if (offset.constant % laneSize != 0)
    return std::nullopt;
  from.pointer = gep;
  from.lane += offset.constant / laneSize;
  for (auto [index, stride] : offset.terms) {
    if (stride != laneSize || from.dynamicLane)
      return std::nullopt;
    from.dynamicLane = index;
  }
  return from;
}

/// The value that a load of `call.resultType` gets at `from`, or null.
static Value readAt(BuiltinCall &call, const Variable &variable,
                    const LanePointer &from, Type laneType) {
  Value whole = call.resize(read(call, variable), getWidth(laneType));
  unsigned available = getLaneCount(whole.getType());
  Type type = call.resultType;
  if (!from.dynamicLane && from.lane == 0 && type == whole.getType())
    return whole;
  if (from.dynamicLane) {
    if (type != laneType || available == 1)
      return nullptr;
    Value lane = call.create<LLVM::AddOp>(
        from.dynamicLane, call.constant(from.dynamicLane.getType(), from.lane));
    return call.create<LLVM::ExtractElementOp>(whole, lane);
  }
  if (from.lane < 0 || from.lane >= available)
    return nullptr;
  if (isa<IntegerType>(type) &&
      type.getIntOrFloatBitWidth() <= laneType.getIntOrFloatBitWidth())
    return call.resize(call.getLane(whole, from.lane), getWidth(type));
  if (getElementTypeOrSelf(type) != laneType)
    return nullptr;

  // Three lanes are often loaded as four.
  SmallVector<Value> lanes;
  for (unsigned lane = from.lane; lanes.size() < getLaneCount(type); ++lane)
    lanes.push_back(lane < available ? call.getLane(whole, lane)
                                     : call.zero(laneType));
  return call.join(lanes);
}

LogicalResult builtins::replaceVariableLoads(LLVM::AddressOfOp address,
                                             StringRef name, Type type,
                                             const Environment &environment) {
  const Variable *variable = lookupVariable(name);
  Type laneType = type;
  while (getMemberCount(laneType) > 0)
    laneType = getMemberType(laneType, 0);
  if (!variable || !isa<IntegerType>(laneType))
    return emitError(address.getLoc(), "'")
           << address.getGlobalName()
           << "' is not a built-in variable of kernels, or has the wrong type";

  SmallVector<LanePointer> pointers = {{address, 0, nullptr}};
  for (size_t next = 0; next < pointers.size(); ++next) {
    LanePointer from = pointers[next];
    for (Operation *user : llvm::to_vector(from.pointer.getUsers())) {
      std::optional<LanePointer> derived;
      if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(user))
        derived = {user->getResult(0), from.lane, from.dynamicLane};
      else if (auto gep = dyn_cast<LLVM::GEPOp>(user))
        derived = step(from, gep, laneType, environment.layout);
      if (derived) {
        pointers.push_back(*derived);
        continue;
      }

      Value value;
      if (auto load = dyn_cast<LLVM::LoadOp>(user)) {
        Signature signature(name,
                            LLVM::LLVMFunctionType::get(load.getType(), {}));
        BuiltinCall call(load, {}, signature, environment);
        value = readAt(call, *variable, from, laneType);
      }
      if (!value)
        return emitError(user->getLoc(), "the built-in variable '")
               << address.getGlobalName()
               << "' has no address; load it, or whole lanes of it";
      user->getResult(0).replaceAllUsesWith(value);
      user->erase();
    }
  }
  for (const LanePointer &dead : llvm::reverse(pointers))
    dead.pointer.getDefiningOp()->erase();
  return success();
}
