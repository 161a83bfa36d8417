//===- WorkItems.cpp - Code about a whole workgroup -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/WorkItems.h"

namespace mlir::spv {

static SmallVector<Value> readAxes(Emitter &emit, BuiltIn variable,
                                   unsigned width) {
  SmallVector<Value> lanes = emit.members(
      emit.builtIn(variable, VectorType::get(3, emit.getIntegerType(width))));
  for (Value &lane : lanes)
    lane = emit.resize(lane, 32);
  return lanes;
}

SmallVector<Value> emitGroupSize(Emitter &emit, unsigned width) {
  return readAxes(emit, BuiltIn::WorkgroupSize, width);
}

static Value multiply(Emitter &emit, ArrayRef<Value> size) {
  return emit.mul(emit.mul(size[0], size[1]), size[2]);
}

Value countWorkItems(Emitter &emit) {
  return multiply(emit, emitGroupSize(emit));
}

GroupPosition emitGroupPosition(Emitter &emit, unsigned pointerWidth) {
  SmallVector<Value> id =
      readAxes(emit, BuiltIn::LocalInvocationId, pointerWidth);
  SmallVector<Value> size = emitGroupSize(emit, pointerWidth);
  Value row = emit.add(emit.mul(id[2], size[1]), id[1]);
  return {emit.add(emit.mul(row, size[0]), id[0]), multiply(emit, size)};
}

void emitBarrier(Emitter &emit, bool ordersBuffers) {
  MemorySemantics semantics =
      MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory;
  if (ordersBuffers)
    semantics = semantics | MemorySemantics::CrossWorkgroupMemory;
  Value scope = emit.word(Scope::Workgroup);
  emit.instruction(Inst::ControlBarrier, nullptr,
                   {scope, scope, emit.word(semantics)});
}

} // namespace mlir::spv
