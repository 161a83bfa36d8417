//===- Groups.cpp - Work-group and sub-group builtins ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "SpvDialect/Kernel/Rewrite/Reductions.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

static Value getScope(BuiltinCall &call) {
  bool isSubgroup = call.signature.getName().starts_with("sub_group_");
  return call.word(isSubgroup ? Scope::Subgroup : Scope::Workgroup);
}

/// For an instruction that takes the scope and then the call's arguments.
static Value lowerInScope(BuiltinCall &call, Inst inst) {
  call.arguments.insert(call.arguments.begin(), getScope(call));
  return call.emit(inst, call.resultType, call.arguments);
}

/// Like lowerInScope, for an instruction whose bool the builtin returns as an
/// int.
static Value lowerTest(BuiltinCall &call, Inst inst) {
  Type type = std::exchange(call.resultType, call.getI1Type());
  return call.fromBool(lowerInScope(call, inst), type);
}

static Value lowerCollective(BuiltinCall &call, Inst inst) {
  switch (inst) {
  case Inst::GroupAll:
  case Inst::GroupAny:
  case Inst::GroupNonUniformAll:
  case Inst::GroupNonUniformAny:
    call.arguments[0] = call.isNonZero(call[0]);
    return lowerTest(call, inst);
  case Inst::GroupNonUniformElect:
  case Inst::GroupNonUniformAllEqual:
  case Inst::GroupNonUniformInverseBallot:
  case Inst::GroupNonUniformBallotBitExtract:
    return lowerTest(call, inst);
  case Inst::GroupNonUniformBallot:
    call.arguments[0] = call.isNonZero(call[0]);
    return lowerInScope(call, inst);
  case Inst::GroupBroadcast: {
    Value id = call.join(ArrayRef(call.arguments).drop_front());
    return call.emit(inst, call.resultType, {getScope(call), call[0], id});
  }
  default:
    return lowerInScope(call, inst);
  }
}

static Lowering findBallotCount(StringRef name, const Signature &signature) {
  std::optional<GroupOperation> operation =
      consumeSpelling(kBallotCounts, name);
  if (!operation || !name.empty() || !signature.matches("wI"))
    return nullptr;
  return [=](BuiltinCall &call) {
    return call.emit(Inst::GroupNonUniformBallotBitCount, call.resultType,
                     {getScope(call), call.word(*operation), call[0]});
  };
}

/// Takes [non_uniform_]{reduce,scan_inclusive,scan_exclusive}_OP and
/// clustered_reduce_OP.
static Lowering findReductionOrScan(StringRef name,
                                    const Signature &signature) {
  bool isNonUniform = name.consume_front("non_uniform_");
  std::optional<GroupOperation> operation =
      consumeSpelling(kReductionPrefixes, name);
  bool isClustered = operation == GroupOperation::ClusteredReduce;
  std::optional<Inst> nonUniform =
      findInstruction(Family::Reduction, name, signature);
  if (!operation || !nonUniform ||
      !signature.matches(isClustered ? "xxw" : "xx"))
    return nullptr;

  Inst inst = isNonUniform || isClustered
                  ? *nonUniform
                  : findReduction(*nonUniform)->groupInst;
  bool isLogical = name.starts_with("logical_");
  return [=](BuiltinCall &call) {
    if (isLogical)
      call.arguments[0] = call.isNonZero(call[0]);
    call.arguments.insert(call.arguments.begin(), call.word(*operation));
    return isLogical ? lowerTest(call, inst) : lowerInScope(call, inst);
  };
}

static Value lowerAsyncCopy(BuiltinCall &call, Inst inst) {
  Type element =
      call.signature.getSourceType(0).getNumericType(call.getContext());
  if (!element) {
    call.refuse() << "copies only numbers and vectors of them";
    return nullptr;
  }
  Type size = call.environment.sizeType;
  Value stride = call.size() == 5 ? call.resize(call[3], getWidth(size))
                                  : call.constant(size, 1);
  Value event = call.emit(inst, call.resultType,
                          {getScope(call), call[0], call[1],
                           call.resize(call[2], getWidth(size)), stride,
                           call.arguments.back()});
  call.requirePointee(1, call.getBitsType(element));
  call.requirePointee(2, call.getBitsType(element));
  return event;
}

static Value lowerWait(BuiltinCall &call, Inst inst) {
  lowerInScope(call, inst);
  call.requirePointee(2, LLVM::LLVMTargetExtType::get(call.getContext(),
                                                      "spirv.Event", {}, {}));
  return nullptr;
}

static constexpr Builtin kCopies[] = {
    {"async_work_group_copy", "hppwh", lowerAsyncCopy, Inst::GroupAsyncCopy},
    {"async_work_group_strided_copy", "hppwwh", lowerAsyncCopy,
     Inst::GroupAsyncCopy},
    {"wait_group_events", "vwp", lowerWait, Inst::GroupWaitEvents},
};

Lowering builtins::findGroup(const Signature &signature) {
  StringRef name = signature.getName();
  if (!name.consume_front("work_group_") && !name.consume_front("sub_group_"))
    return findInTable(kCopies, name, signature);
  if (Lowering found =
          findInFamily(Family::Collective, name, signature, lowerCollective))
    return found;
  if (Lowering found = findBallotCount(name, signature))
    return found;
  return findReductionOrScan(name, signature);
}
