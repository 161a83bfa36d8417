//===- OpenCLEnqueue.cpp - OpenCL C's pipes and device enqueue ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most of these builtins are not overloads but functions of the run time, which
// clang calls by names that start with two underscores.
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"
#include "SpvDialect/Kernel/Builtins/Names.h"

namespace mlir::spv::to_llvm {

using namespace builtins;

/// A pointer to a private copy of `value`.
static Value spill(Instruction &in, Value value) {
  Value variable = in.function.allocate(value.getType(), in.op);
  in.create<LLVM::StoreOp>(value, variable,
                           in.module.layout.getAlignment(value.getType()));
  return variable;
}

static Outcome callPipe(Instruction &in, StringRef name) {
  std::string symbol = name.str();
  ArrayRef<Value> values = in.values;
  if (name.consume_front("__work_group")) {
    if (in.getKnown(0) == llvm::to_underlying(Scope::Subgroup))
      symbol = ("__sub_group" + name).str();
    else if (in.getKnown(0) != llvm::to_underlying(Scope::Workgroup))
      return std::nullopt;
    values = values.drop_front();
  } else if (name.consume_back("_ro") &&
             getAccess(in[0].getType()) == AccessQualifier::WriteOnly) {
    symbol = (name + "_wo").str();
  }
  SmallVector<Argument> arguments;
  for (Value value : values)
    arguments.push_back(in.toGeneric(value));
  return in.callSymbol(symbol, in.type, arguments);
}

static Value callRange(Instruction &in) {
  uint64_t rank = std::max<uint64_t>(getMemberCount(in[0].getType()), 1);
  SmallVector<Argument> arguments;
  // The offset comes first.
  for (unsigned index : {2, 0, 1})
    arguments.push_back(rank == 1
                            ? Argument(in[index], true)
                            : Argument::pointer(spill(in, in[index]),
                                                in.module.sizeType, "K", true));
  return callWithMemoryResult(in, "ndrange_" + Twine(rank) + "D", arguments);
}

/// Takes an instruction whose operands from `invoke` on are a block's function,
/// its literal, that literal's size and alignment, and any local sizes.
static Value callWithBlock(Instruction &in, StringRef name, unsigned invoke) {
  Value function = in.function.getId(in.operands[invoke].attribute, in.op);
  if (!function)
    return nullptr;
  SmallVector<Argument> arguments;
  for (Value value : ArrayRef(in.values).take_front(invoke)) {
    bool isRange = isa<LLVM::LLVMStructType>(value.getType());
    arguments.push_back(isRange ? spill(in, value) : in.toGeneric(value));
  }
  arguments.push_back(in.toGeneric(function));
  arguments.push_back(in.toGeneric(in[invoke + 1]));

  SmallVector<Value> sizes;
  for (Value size : llvm::drop_begin(in.values, invoke + 4)) {
    if (!size.getType().isInteger())
      return in.refuse("needs local sizes that are integers");
    sizes.push_back(in.toSize(size));
  }
  if (!sizes.empty()) {
    Type array = LLVM::LLVMArrayType::get(in.module.sizeType, sizes.size());
    arguments.append(
        {in.word(sizes.size()), spill(in, in.compose(array, sizes))});
    name = "__enqueue_kernel_events_varargs";
  }
  return in.callSymbol(name, in.type, arguments);
}

Outcome callOpenCLEnqueue(Instruction &in) {
  StringRef name = getBuiltinName(Family::Enqueue, in.inst);
  if (name.empty())
    return std::nullopt;
  if (in.inst == Inst::BuildNDRange)
    return callRange(in);
  if (in.inst == Inst::EnqueueKernel)
    name = "__enqueue_kernel_basic_events";
  for (auto [index, operand] : llvm::enumerate(in.operands))
    if (operand.attribute)
      return callWithBlock(in, name, index);
  if (name.starts_with("__"))
    return callPipe(in, name);

  SmallVector<Argument> arguments(in.values.begin(), in.values.end());
  if (in.inst == Inst::EnqueueMarker) {
    Type event =
        in.module.convertType(in.getType<DeviceEventType>(), in.op->getLoc());
    arguments[1].isUnsigned = true;
    arguments[2] = Argument::pointer(in.toGeneric(in[2]), event, "K");
    arguments[3] = Argument::pointer(in.toGeneric(in[3]), event);
  }
  return in.call(name, in.type, arguments);
}

} // namespace mlir::spv::to_llvm
