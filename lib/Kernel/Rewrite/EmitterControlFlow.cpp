//===- EmitterControlFlow.cpp - Branches, loops and calls for expansions --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

void Emitter::addArguments(Block *block, TypeRange types) {
  for (Type type : types)
    block->addArgument(type, getLoc());
}

Block *Emitter::splitBlock(TypeRange argumentTypes) {
  Block *head = getInsertionBlock();
  Block *rest = head->splitBlock(getInsertionPoint());
  addArguments(rest, argumentTypes);
  setInsertionPointToEnd(head);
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

  Block *head = getInsertionBlock();
  Block *rest = splitBlock(otherwise.getTypes());
  Block *then = createBlock(rest);
  SmallVector<Value> results = body();
  create<LLVM::BrOp>(results, rest);
  setInsertionPointToEnd(head);
  create<LLVM::CondBrOp>(condition, then, ValueRange(), rest, otherwise);
  setInsertionPointToStart(rest);
  return SmallVector<Value>(rest->getArguments());
}

void Emitter::ifThen(Value condition, function_ref<void()> body) {
  ifThen(condition, {}, [&] {
    body();
    return SmallVector<Value>();
  });
}

SmallVector<Value>
Emitter::repeatUntil(ValueRange initial,
                     function_ref<Value(MutableArrayRef<Value>)> body) {
  Block *head = getInsertionBlock();
  Block *rest = splitBlock({});
  Block *loop = createBlock(rest);
  addArguments(loop, initial.getTypes());
  SmallVector<Value> state(loop->getArguments());
  Value done = body(state);
  create<LLVM::CondBrOp>(done, rest, ValueRange(), loop, state);
  setInsertionPointToEnd(head);
  create<LLVM::BrOp>(initial, loop);
  setInsertionPointToStart(rest);
  return state;
}

void Emitter::forEachIndex(Value count, function_ref<void(Value)> body) {
  ifThen(ne(count, 0), [&] {
    repeatUntil(zero(count.getType()), [&](MutableArrayRef<Value> index) {
      body(index[0]);
      index[0] = add(index[0], 1);
      return eq(index[0], count);
    });
  });
}

/// Spells a scalar or vector type as intrinsic names do, such as `v4i16`.
static void printSuffix(raw_ostream &stream, Type type) {
  stream << '_';
  if (isa<VectorType>(type))
    stream << 'v' << getMemberCount(type);
  stream << getElementTypeOrSelf(type);
}

Value Emitter::callHelper(const Twine &name, Type type, ValueRange arguments,
                          function_ref<Value(Emitter &, ValueRange)> body) {
  std::string symbol = ("__spv_" + name).str();
  llvm::raw_string_ostream stream(symbol);
  printSuffix(stream, arguments[0].getType());
  printSuffix(stream, type);

  assert(helpers && "this emitter has no module to add functions to");
  LLVM::LLVMFuncOp &function = helpers->functions[symbol];
  if (function)
    return create<LLVM::CallOp>(function, arguments).getResult();

  // The helper is outside the caller's debug scope, so it keeps only the line.
  Emitter inner(*this);
  auto line = getLoc()->findInstanceOf<FileLineColLoc>();
  inner.setLoc(line ? Location(line) : getUnknownLoc());
  inner.clearInsertionPoint();
  function = inner.create<LLVM::LLVMFuncOp>(
      symbol,
      LLVM::LLVMFunctionType::get(type, llvm::to_vector(arguments.getTypes())),
      LLVM::Linkage::Internal);
  helpers->getSymbols().insert(function);

  Block *entry = function.addEntryBlock(inner);
  inner.setInsertionPointToStart(entry);
  Value result = body(inner, entry->getArguments());
  inner.create<LLVM::ReturnOp>(result);
  return create<LLVM::CallOp>(function, arguments).getResult();
}

LLVM::GlobalOp Helpers::addGlobal(const Twine &name, Type type,
                                  unsigned addressSpace,
                                  LLVM::Linkage linkage) {
  OpBuilder builder(type.getContext());
  auto global = LLVM::GlobalOp::create(
      builder, module->getLoc(), type, /*isConstant=*/false, linkage,
      name.str(), Attribute(), /*alignment=*/0, addressSpace);
  getSymbols().insert(global, module->getRegion(0).front().begin());
  return global;
}

LLVM::LLVMFuncOp Helpers::addProcedure(StringRef name,
                                       ArrayRef<Type> parameters) {
  ImplicitLocOpBuilder builder(module->getLoc(), module->getContext());
  auto type = LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                          parameters);
  auto function =
      LLVM::LLVMFuncOp::create(builder, name, type, LLVM::Linkage::Internal);
  getSymbols().insert(function);
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  LLVM::ReturnOp::create(builder, ValueRange());
  return function;
}

Value Emitter::allocate(Type type) {
  OpBuilder::InsertionGuard guard(*this);
  setInsertionPointToStart(&getInsertionBlock()->getParent()->front());
  return create<LLVM::AllocaOp>(LLVM::LLVMPointerType::get(getContext()), type,
                                constant(getI32Type(), 1));
}

Value Emitter::makeOpaque(Value value) {
  Value variable = allocate(value.getType());
  create<LLVM::StoreOp>(value, variable, /*alignment=*/0, /*isVolatile=*/true);
  return create<LLVM::LoadOp>(value.getType(), variable, /*alignment=*/0,
                              /*isVolatile=*/true);
}

} // namespace mlir::spv
