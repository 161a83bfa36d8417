//===- EmitterControlFlow.cpp - Branches, loops and calls for expansions --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

namespace mlir::spv::legalize {

void Emitter::addArguments(Block *block, TypeRange types) {
  for (Type type : types)
    block->addArgument(type, location);
}

Block *Emitter::splitBlock(TypeRange argumentTypes) {
  Block *head = builder.getInsertionBlock();
  Block *rest = head->splitBlock(builder.getInsertionPoint());
  addArguments(rest, argumentTypes);
  builder.setInsertionPointToEnd(head);
  if (!head->isEntryBlock())
    return rest;

  // An alloca is static only while it is in the entry block.
  for (auto alloca :
       llvm::make_early_inc_range(rest->getOps<LLVM::AllocaOp>())) {
    Value size = alloca.getArraySize();
    if (std::optional<APInt> count = getConstant(size)) {
      alloca.getArraySizeMutable().assign(constant(size.getType(), *count));
      alloca->moveBefore(head, head->end());
    }
  }
  return rest;
}

SmallVector<Value> Emitter::ifThen(Value condition, ValueRange otherwise,
                                   function_ref<SmallVector<Value>()> body) {
  if (std::optional<APInt> known = getConstant(condition))
    return known->isZero() ? SmallVector<Value>(otherwise) : body();

  Block *head = builder.getInsertionBlock();
  Block *rest = splitBlock(otherwise.getTypes());
  Block *then = builder.createBlock(rest);
  SmallVector<Value> results = body();
  create<LLVM::BrOp>(results, rest);
  builder.setInsertionPointToEnd(head);
  create<LLVM::CondBrOp>(condition, then, ValueRange(), rest, otherwise);
  builder.setInsertionPointToStart(rest);
  return SmallVector<Value>(rest->getArguments());
}

SmallVector<Value>
Emitter::repeatUntil(ValueRange initial,
                     function_ref<Value(MutableArrayRef<Value>)> body) {
  Block *head = builder.getInsertionBlock();
  Block *rest = splitBlock({});
  Block *loop = builder.createBlock(rest);
  addArguments(loop, initial.getTypes());
  SmallVector<Value> state(loop->getArguments());
  Value done = body(state);
  create<LLVM::CondBrOp>(done, rest, ValueRange(), loop, state);
  builder.setInsertionPointToEnd(head);
  create<LLVM::BrOp>(initial, loop);
  builder.setInsertionPointToStart(rest);
  return state;
}

void Emitter::forEachIndex(Value count, function_ref<void(Value)> body) {
  ifThen(ne(count, 0), {}, [&] {
    repeatUntil(zero(count.getType()), [&](MutableArrayRef<Value> index) {
      body(index[0]);
      index[0] = add(index[0], 1);
      return eq(index[0], count);
    });
    return SmallVector<Value>();
  });
}

/// Spells a scalar or vector type as intrinsic names do, such as `v4i16`.
static void printSuffix(raw_ostream &stream, Type type) {
  stream << '_';
  if (isa<VectorType>(type))
    stream << 'v' << getMemberCount(type);
  stream << getScalarType(type);
}

Value Emitter::callHelper(const Twine &name, Type type, ValueRange arguments,
                          function_ref<Value(Emitter &, ValueRange)> body) {
  std::string symbol = ("__spv_" + name).str();
  llvm::raw_string_ostream stream(symbol);
  printSuffix(stream, arguments[0].getType());
  printSuffix(stream, type);

  LLVM::LLVMFuncOp &function = helpers.functions[symbol];
  if (function)
    return create<LLVM::CallOp>(function, arguments).getResult();

  // The helper is outside the caller's debug scope, so it keeps only the line.
  Emitter inner(*this);
  auto line = location->findInstanceOf<FileLineColLoc>();
  inner.location = line ? Location(line) : builder.getUnknownLoc();
  inner.builder.clearInsertionPoint();
  function = inner.create<LLVM::LLVMFuncOp>(
      symbol,
      LLVM::LLVMFunctionType::get(type, llvm::to_vector(arguments.getTypes())),
      LLVM::Linkage::Internal);
  if (!helpers.symbols)
    helpers.symbols.emplace(helpers.module);
  helpers.symbols->insert(function);

  Block *entry = function.addEntryBlock(inner.builder);
  inner.builder.setInsertionPointToStart(entry);
  Value result = body(inner, entry->getArguments());
  inner.create<LLVM::ReturnOp>(result);
  return create<LLVM::CallOp>(function, arguments).getResult();
}

Value Emitter::allocate(Type type) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(
      &builder.getInsertionBlock()->getParent()->front());
  return create<LLVM::AllocaOp>(
      LLVM::LLVMPointerType::get(builder.getContext()), type,
      constant(builder.getI32Type(), 1));
}

Value Emitter::makeOpaque(Value value) {
  Value variable = allocate(value.getType());
  create<LLVM::StoreOp>(value, variable, /*alignment=*/0, /*isVolatile=*/true);
  return create<LLVM::LoadOp>(value.getType(), variable, /*alignment=*/0,
                              /*isVolatile=*/true);
}

} // namespace mlir::spv::legalize
