//===- Groups.cpp - Work-group and sub-group builtins ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "SpvDialect/Conversion/Builtins/Names.h"
#include "llvm/ADT/StringSwitch.h"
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

/// The same, for one that gives a bool.
static Value lowerTest(BuiltinCall &call, Inst inst) {
  Type type = std::exchange(call.resultType, call.getI1Type());
  return call.fromBool(lowerInScope(call, inst), type);
}

static Value lowerVote(BuiltinCall &call, Inst inst) {
  call.arguments[0] = call.isNonZero(call[0]);
  return inst == Inst::GroupNonUniformBallot ? lowerInScope(call, inst)
                                             : lowerTest(call, inst);
}

static Value lowerBroadcast(BuiltinCall &call, Inst inst) {
  Value id = call.join(ArrayRef(call.arguments).drop_front());
  return call.emit(inst, call.resultType, {getScope(call), call[0], id});
}

template <GroupOperation Operation>
static Value lowerBitCount(BuiltinCall &call, Inst inst) {
  return call.emit(inst, call.resultType,
                   {getScope(call), call.word(Operation), call[0]});
}

/// Without "work_group_" or "sub_group_".
static constexpr Builtin kCollectives[] = {
    {"all", "ww", lowerVote, Inst::GroupAll},
    {"any", "ww", lowerVote, Inst::GroupAny},
    {"broadcast", "xxw|w|w", lowerBroadcast, Inst::GroupBroadcast},
    {"elect", "w", lowerTest, Inst::GroupNonUniformElect},
    {"non_uniform_all", "ww", lowerVote, Inst::GroupNonUniformAll},
    {"non_uniform_any", "ww", lowerVote, Inst::GroupNonUniformAny},
    {"non_uniform_all_equal", "wX", lowerTest, Inst::GroupNonUniformAllEqual},
    {"non_uniform_broadcast", "xxw", lowerInScope,
     Inst::GroupNonUniformBroadcast},
    {"broadcast_first", "xx", lowerInScope,
     Inst::GroupNonUniformBroadcastFirst},
    {"ballot", "Iw", lowerVote, Inst::GroupNonUniformBallot},
    {"inverse_ballot", "wI", lowerTest, Inst::GroupNonUniformInverseBallot},
    {"ballot_bit_extract", "wIw", lowerTest,
     Inst::GroupNonUniformBallotBitExtract},
    {"ballot_bit_count", "wI", lowerBitCount<GroupOperation::Reduce>,
     Inst::GroupNonUniformBallotBitCount},
    {"ballot_inclusive_scan", "wI",
     lowerBitCount<GroupOperation::InclusiveScan>,
     Inst::GroupNonUniformBallotBitCount},
    {"ballot_exclusive_scan", "wI",
     lowerBitCount<GroupOperation::ExclusiveScan>,
     Inst::GroupNonUniformBallotBitCount},
    {"ballot_find_lsb", "wI", lowerInScope, Inst::GroupNonUniformBallotFindLSB},
    {"ballot_find_msb", "wI", lowerInScope, Inst::GroupNonUniformBallotFindMSB},
    {"shuffle", "xxw", lowerInScope, Inst::GroupNonUniformShuffle},
    {"shuffle_xor", "xxw", lowerInScope, Inst::GroupNonUniformShuffleXor},
    {"shuffle_up", "xxw", lowerInScope, Inst::GroupNonUniformShuffleUp},
    {"shuffle_down", "xxw", lowerInScope, Inst::GroupNonUniformShuffleDown},
    {"rotate", "xxw", lowerInScope, Inst::GroupNonUniformRotateKHR},
    {"clustered_rotate", "xxww", lowerInScope, Inst::GroupNonUniformRotateKHR},
};

/// Takes [non_uniform_]{reduce,scan_inclusive,scan_exclusive}_OP and
/// clustered_reduce_OP, and spells the instruction from the same parts.
static Lowering findReductionOrScan(StringRef name, const Signature &signature) {
  bool isNonUniform = name.consume_front("non_uniform_");
  GroupOperation operation = GroupOperation::Reduce;
  if (name.consume_front("clustered_reduce_"))
    operation = GroupOperation::ClusteredReduce;
  else if (name.consume_front("scan_inclusive_"))
    operation = GroupOperation::InclusiveScan;
  else if (name.consume_front("scan_exclusive_"))
    operation = GroupOperation::ExclusiveScan;
  else if (!name.consume_front("reduce_"))
    return nullptr;
  isNonUniform |= operation == GroupOperation::ClusteredReduce;
  if (!signature.matches(operation == GroupOperation::ClusteredReduce ? "xxw"
                                                                      : "xx"))
    return nullptr;

  bool isFloat = signature.matches("ff|w");
  bool isUnsigned = signature.isUnsigned(0);
  StringRef stem = llvm::StringSwitch<StringRef>(name)
                       .Case("add", isFloat ? "FAdd" : "IAdd")
                       .Case("mul", isFloat ? "FMul" : "IMul")
                       .Case("min", isFloat      ? "FMin"
                                    : isUnsigned ? "UMin"
                                                 : "SMin")
                       .Case("max", isFloat      ? "FMax"
                                    : isUnsigned ? "UMax"
                                                 : "SMax")
                       .Case("and", "BitwiseAnd")
                       .Case("or", "BitwiseOr")
                       .Case("xor", "BitwiseXor")
                       .Case("logical_and", "LogicalAnd")
                       .Case("logical_or", "LogicalOr")
                       .Case("logical_xor", "LogicalXor")
                       .Default("?");
  std::string spelling =
      ((isNonUniform ? "GroupNonUniform" : "Group") + stem).str();
  const InstInfo *info = lookupInstruction(InstructionSet::Core, spelling);
  if (!info)
    info = lookupInstruction(InstructionSet::Core, spelling + "KHR");
  if (!info)
    return nullptr;

  bool isLogical = stem.starts_with("Logical");
  return [=](BuiltinCall &call) {
    if (isLogical)
      call.arguments[0] = call.isNonZero(call[0]);
    call.arguments.insert(call.arguments.begin(), call.word(operation));
    return isLogical ? lowerTest(call, info->inst)
                     : lowerInScope(call, info->inst);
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
  if (Lowering found = findInTable(kCollectives, name, signature))
    return found;
  return findReductionOrScan(name, signature);
}

StringRef builtins::getCollectiveName(Inst inst) {
  return findName(kCollectives, inst);
}
