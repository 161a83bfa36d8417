//===- Enqueue.cpp - Pipes, events and enqueueing from the device ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

/// For an instruction whose pointers are to bytes.
static Value lowerOnBytes(BuiltinCall &call, Inst inst) {
  Value result = call.emit(inst, call.resultType, call.arguments);
  for (unsigned index = 0; index < call.size(); ++index)
    call.requirePointee(index, call.getI8Type());
  return result;
}

static void requireEvents(BuiltinCall &call, unsigned waitList) {
  Type event = LLVM::LLVMTargetExtType::get(call.getContext(),
                                            "spirv.DeviceEvent", {}, {});
  call.requirePointee(waitList, event);
  call.requirePointee(waitList + 1, event);
}

static Value lowerMarker(BuiltinCall &call, Inst inst) {
  Value result = call.emit(inst, call.resultType, call.arguments);
  requireEvents(call, 2);
  return result;
}

/// Takes ndrange_ND(global), (global, local) and (offset, global, local).
static Value lowerRange(BuiltinCall &call, Inst inst) {
  unsigned rank = call.signature.getName().take_back(2)[0] - '0';
  Type size = call.environment.sizeType;
  Type type = rank == 1 ? size : LLVM::LLVMArrayType::get(size, rank);
  SmallVector<Value> operands;
  for (Value argument : call.arguments)
    operands.push_back(rank == 1 ? call.resize(argument, getWidth(size))
                                 : call.create<LLVM::LoadOp>(type, argument));
  if (operands.size() == 3)
    std::rotate(operands.begin(), operands.begin() + 1, operands.end());
  while (operands.size() < 3)
    operands.push_back(call.zero(type));
  return call.emit(inst, call.resultType, operands);
}

static Value loadRange(BuiltinCall &call, Value pointer) {
  Type sizes = LLVM::LLVMArrayType::get(call.environment.sizeType, 3);
  Type type = LLVM::LLVMStructType::getLiteral(
      call.getContext(), {call.getI32Type(), sizes, sizes, sizes});
  return call.create<LLVM::LoadOp>(type, pointer);
}

static Value loadElement(BuiltinCall &call, Type type, Value array, int index) {
  return call.create<LLVM::LoadOp>(
      type, call.create<LLVM::GEPOp>(array.getType(), type, array,
                                     ArrayRef<LLVM::GEPArg>{index}));
}

/// Appends a block's kernel and literal, and the literal's size and alignment,
/// which are its first two members.
static LogicalResult appendBlock(BuiltinCall &call, unsigned argument,
                                 SmallVectorImpl<Value> &operands) {
  Value kernel = stripCasts(call[argument]);
  if (!kernel.getDefiningOp<LLVM::AddressOfOp>())
    return call.refuse() << "needs a block that is known at compile time";
  Value literal = call[argument + 1];
  operands.append({kernel, literal,
                   loadElement(call, call.getI32Type(), literal, 0),
                   loadElement(call, call.getI32Type(), literal, 1)});
  return success();
}

static Value lowerKernelQuery(BuiltinCall &call, Inst inst) {
  SmallVector<Value> operands;
  if (call.size() == 3)
    operands.push_back(loadRange(call, call[0]));
  if (failed(appendBlock(call, operands.size(), operands)))
    return nullptr;
  Value result = call.emit(inst, call.resultType, operands);
  call.requirePointee(operands.size() - 3, call.getI8Type());
  return result;
}

/// Takes (queue, flags, range, [count, waits, event], kernel, literal,
/// [count, local sizes]).
static Value lowerEnqueue(BuiltinCall &call, Inst inst) {
  bool hasEvents = call.signature.getName().contains("_events");
  SmallVector<Value> operands = {call[0], call[1], loadRange(call, call[2])};
  if (hasEvents) {
    operands.append({call[3], call[4], call[5]});
  } else {
    Value none = call.zero(call[4].getType());
    operands.append({call.word(0), none, none});
  }
  unsigned block = hasEvents ? 6 : 3;
  if (failed(appendBlock(call, block, operands)))
    return nullptr;

  if (call.size() > block + 2) {
    constexpr uint64_t kMaxParameters = 255;
    uint64_t count = getNumber(call[block + 2]).value_or(kMaxParameters);
    if (count >= kMaxParameters) {
      call.refuse() << "needs a constant number of local sizes, below "
                    << kMaxParameters;
      return nullptr;
    }
    for (unsigned index = 0; index < count; ++index)
      operands.push_back(call.resize(
          loadElement(call, call.environment.sizeType, call[block + 3], index),
          getWidth(call.getI32Type())));
  }
  Value result = call.emit(inst, call.resultType, operands);
  requireEvents(call, 4);
  call.requirePointee(7, call.getI8Type());
  return result;
}

static Value lowerInstruction(BuiltinCall &call, Inst inst) {
  switch (inst) {
  case Inst::ReadPipe:
  case Inst::WritePipe:
  case Inst::ReservedReadPipe:
  case Inst::ReservedWritePipe:
  case Inst::CaptureEventProfilingInfo:
    return lowerOnBytes(call, inst);
  case Inst::IsValidReserveId:
  case Inst::IsValidEvent:
    return call.fromBool(call.emit(inst, call.getI1Type(), call.arguments),
                         call.resultType);
  case Inst::EnqueueMarker:
    return lowerMarker(call, inst);
  case Inst::BuildNDRange:
    return lowerRange(call, inst);
  case Inst::EnqueueKernel:
    return lowerEnqueue(call, inst);
  case Inst::GetKernelWorkGroupSize:
  case Inst::GetKernelPreferredWorkGroupSizeMultiple:
  case Inst::GetKernelNDrangeMaxSubGroupSize:
  case Inst::GetKernelNDrangeSubGroupCount:
    return lowerKernelQuery(call, inst);
  case Inst::GroupReserveReadPipePackets:
  case Inst::GroupReserveWritePipePackets:
  case Inst::GroupCommitReadPipe:
  case Inst::GroupCommitWritePipe: {
    bool isSubgroup = call.signature.getName().starts_with("__sub_group_");
    call.arguments.insert(
        call.arguments.begin(),
        call.word(isSubgroup ? Scope::Subgroup : Scope::Workgroup));
    [[fallthrough]];
  }
  default:
    return call.emit(inst, call.resultType, call.arguments);
  }
}

Lowering builtins::findEnqueue(const Signature &signature) {
  return findInFamily(Family::Enqueue, signature.getName(), signature,
                      lowerInstruction);
}
