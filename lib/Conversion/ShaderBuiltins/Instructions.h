//===- Instructions.h - Finds and emits instruction calls -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_SHADERBUILTINS_INSTRUCTIONS_H
#define SPVDIALECT_LIB_CONVERSION_SHADERBUILTINS_INSTRUCTIONS_H

#include "../LegalizeLLVM/Emitter.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"

namespace mlir::spv::shader {

using legalize::Emitter;
using legalize::Helpers;

/// SPIR-V's Scope.
enum Scope : uint8_t { kWorkgroup = 2, kSubgroup };
/// SPIR-V's GroupOperation.
enum GroupOperation : uint8_t { kReduce, kInclusiveScan, kExclusiveScan };

using CallFilter = function_ref<bool(LLVM::CallIntrinsicOp, const InstInfo &)>;
/// Gives what replaces a call, or null if that has no result.
using CallLowering = function_ref<FailureOr<Value>(
    Emitter &, LLVM::CallIntrinsicOp, const InstInfo &)>;

/// Replaces the instruction calls under `root` that `filter` takes. Refuses
/// those with too few operands, or without their result.
LogicalResult replaceCalls(Operation *root, Helpers &helpers, CallFilter filter,
                           CallLowering lower);

/// Whether `type` is `target("spirv.<name>", ...)`.
bool isHandle(Type type, StringRef name);

Value emitInstruction(Emitter &e, Inst inst, Type type, ValueRange operands);
Value emitWord(Emitter &e, int64_t value);
/// Reads a built-in variable of one i32.
Value readVariable(Emitter &e, StringRef name);
SmallVector<Value> getGroupSize(Emitter &e);
Value countWorkItems(Emitter &e);
/// Also orders the accesses to workgroup memory, and to buffers if asked.
void emitBarrier(Emitter &e, bool ordersBuffers = false);
void emitIf(Emitter &e, Value condition, function_ref<void()> body);

/// The length of the arrays through which a workgroup exchanges values.
inline constexpr int kSlots = 128;

/// Runs `turn` on each run of up to kSlots of the `total` participants. It gets
/// the slot of participant `id`, which is out of range in other turns, and how
/// many take part.
SmallVector<Value> takeTurns(
    Emitter &e, Value id, Value total, SmallVector<Value> state,
    function_ref<void(Value slot, Value count, MutableArrayRef<Value>)> turn);

/// A vector's lanes, or a scalar itself.
SmallVector<Value> getLanes(Emitter &e, Value value);
Value joinLanes(Emitter &e, ArrayRef<Value> lanes);

/// Adds a global without a value, under `name` or a free name like it.
LLVM::GlobalOp addGlobal(Helpers &helpers, const Twine &name, Type type,
                         unsigned addressSpace, LLVM::Linkage linkage);

} // namespace mlir::spv::shader

#endif // SPVDIALECT_LIB_CONVERSION_SHADERBUILTINS_INSTRUCTIONS_H
