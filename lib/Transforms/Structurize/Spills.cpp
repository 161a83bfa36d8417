//===- Spills.cpp - Values that pass through variables --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spills.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::structurize;

static Type stripArrays(Type type) {
  while (isa<ArrayType>(type))
    type = getElementType(type, 0);
  return type;
}

static bool isHandle(Type type) {
  return isa<ImageType, SamplerType, SampledImageType,
             AccelerationStructureKHRType>(stripArrays(type));
}

static bool isDeviceAddress(Type type) {
  return getStorageClass(type) == StorageClass::PhysicalStorageBuffer;
}

/// Whether `value` is better, or only, made again than kept in a variable.
static bool isRecomputed(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || isa<FunctionCallOp>(op))
    return false;
  if (isInst(op, Inst::Load))
    return getStorageClass(op->getOperand(0).getType()) ==
           StorageClass::UniformConstant;
  Type type = value.getType();
  return op->hasTrait<OpTrait::ConstantLike>() || isHandle(type) ||
         (getStorageClass(type) && !isDeviceAddress(type));
}

static InstructionBuilder atEndOf(Block *block, Location location) {
  InstructionBuilder builder(location, location.getContext());
  builder.setInsertionPointToEnd(block);
  return builder;
}

static void skipLabelAndPhis(InstructionBuilder &builder, Block *block) {
  builder.setInsertionPoint(block, llvm::find_if(*block, [](Operation &op) {
                              return !isa<LabelOp, PhiOp, ConstantOp>(op);
                            }));
}

static InstructionBuilder atStartOf(FunctionOp function, Location location) {
  InstructionBuilder builder(location, function.getContext());
  builder.setInsertionPointToStart(&function.front());
  return builder;
}

Value Spills::addVariable(Value contents) {
  Type type = contents.getType();
  if (isHandle(type) && !std::exchange(hasFailed, true))
    emitError(contents.getLoc())
        << "a shader cannot choose a value of type " << describe(type)
        << " by control flow; index an array of descriptors instead";
  Value variable =
      atStartOf(function, contents.getLoc())
          .createValue(Inst::Variable,
                       getPointerType(type, StorageClass::Function),
                       {StorageClass::Function});
  if (isDeviceAddress(stripArrays(type)))
    addDecoration(variable.getDefiningOp(), Decoration::AliasedPointer);
  return variable;
}

Value Spills::getArgumentVariable(BlockArgument argument) {
  Value &variable = argumentVariables[argument];
  if (!variable)
    variable = addVariable(argument);
  return variable;
}

void Spills::storeArguments(Block *target, ValueRange values, Block *at) {
  for (auto [argument, value] : llvm::zip(target->getArguments(), values))
    atEndOf(at, argument.getLoc())
        .create(Inst::Store, nullptr, {getArgumentVariable(argument), value});
}

SmallVector<Value> Spills::loadArguments(Block *target, Block *at) {
  return llvm::map_to_vector(target->getArguments(), [&](BlockArgument phi) {
    return atEndOf(at, phi.getLoc())
        .createValue(Inst::Load, phi.getType(), {getArgumentVariable(phi)});
  });
}

Value Spills::getCopyVariable(Value value) {
  Value &variable = copyVariables[value];
  if (variable)
    return variable;
  variable = addVariable(value);
  InstructionBuilder builder(value.getLoc(), value.getContext());
  if (Operation *definition = value.getDefiningOp())
    builder.setInsertionPointAfter(definition);
  else
    skipLabelAndPhis(builder, value.getParentBlock());
  builder.create(Inst::Store, nullptr, {variable, value});
  return variable;
}

/// Moves a variable to where it dominates all. Its initializer stays behind.
static void hoistVariable(FunctionOp function, Operation *variable) {
  InstructionBuilder builder(variable->getLoc(), OpBuilder(variable));
  if (variable->getNumOperands()) {
    builder.create(Inst::Store, nullptr,
                   {variable->getResult(0), variable->getOperand(0)});
    variable->eraseOperand(0);
  }
  variable->moveBefore(&function.front(), function.front().begin());
}

void Spills::repairDominance() {
  for (Block &block : llvm::drop_begin(function.getBody()))
    for (Operation &op : llvm::make_early_inc_range(block))
      if (isInst(&op, Inst::Variable))
        hoistVariable(function, &op);

  DominanceInfo dominance;
  auto &tree = dominance.getDomTree(&function.getBody());
  for (Block &block : function.getBody()) {
    llvm::SmallDenseMap<Value, Value> repaired;
    auto isMissing = [&](Value value) {
      return !tree.dominates(value.getParentBlock(), &block) &&
             !repaired.contains(value);
    };
    auto replaceOperands = [&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (Value replacement = repaired.lookup(operand.get()))
          operand.set(replacement);
    };

    Operation *merge = findMerge(block);
    for (Operation &op : block) {
      bool followsMerge = merge && &op == &block.back();
      InstructionBuilder builder(op.getLoc(),
                                 OpBuilder(followsMerge ? merge : &op));
      SmallVector<Value> pending(op.getOperands());
      while (!pending.empty()) {
        Value value = pending.back();
        Operation *definition = value.getDefiningOp();
        if (!isMissing(value)) {
          pending.pop_back();
        } else if (!isRecomputed(value)) {
          repaired[value] = builder.createValue(Inst::Load, value.getType(),
                                                {getCopyVariable(value)});
        } else if (llvm::any_of(definition->getOperands(), isMissing)) {
          llvm::append_range(pending, definition->getOperands());
        } else {
          Operation *copy = builder.clone(*definition);
          replaceOperands(copy);
          repaired[value] = copy->getResult(0);
        }
      }
      replaceOperands(&op);
    }
  }
}
