//===- FunctionPointers.cpp - Turns function pointers into numbers --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each function whose address is taken gets a number, which stands for the
// address. A call through a pointer goes to a dispatcher, one for each function
// type, which switches over the numbers of the functions of that type.
//
//===----------------------------------------------------------------------===//

#include "FunctionPointers.h"

#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

LLVM::LLVMFuncOp spv::getAddressedFunction(Value pointer,
                                           const SymbolTable &symbols) {
  auto address = stripCasts(pointer).getDefiningOp<LLVM::AddressOfOp>();
  return address ? symbols.lookup<LLVM::LLVMFuncOp>(
                       address.getGlobalNameAttr().getAttr())
                 : nullptr;
}

static void redirect(LLVM::CallOp call, LLVM::LLVMFuncOp callee,
                     ValueRange arguments) {
  OpBuilder builder(call);
  call->replaceAllUsesWith(
      LLVM::CallOp::create(builder, call.getLoc(), callee, arguments));
  call.erase();
}

static LogicalResult callDirectly(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  TypeRange passed = call.getArgOperands().getTypes();
  if (callee.isVarArg())
    passed = passed.take_front(callee.getNumArguments());
  if (!llvm::equal(passed, callee.getArgumentTypes()) ||
      !llvm::equal(call.getResultTypes(), callee.getResultTypes()))
    return emitError(call.getLoc(), "this call has the type ")
           << call.getCalleeFunctionType() << ", but '" << callee.getSymName()
           << "' has " << callee.getFunctionType();
  redirect(call, callee, call.getArgOperands());
  return success();
}

/// Whether `pointer` is plainly one that another module or the host made.
static bool comesFromOutside(Value pointer, const SymbolTable &symbols) {
  pointer = spv::stripCasts(pointer);
  if (auto call = pointer.getDefiningOp<LLVM::CallOp>();
      call && call.getCallee()) {
    auto callee = symbols.lookup<LLVM::LLVMFuncOp>(*call.getCallee());
    return !callee || callee.isExternal();
  }
  auto argument = dyn_cast<BlockArgument>(pointer);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return false;
  auto function = cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
  return function.getCConv() == LLVM::CConv::SPIR_KERNEL;
}

using Numbering = llvm::MapVector<LLVM::LLVMFuncOp, int32_t>;

static LLVM::LLVMFuncOp createDispatcher(Location location,
                                         const Numbering &candidates,
                                         SymbolTable &symbols) {
  ImplicitLocOpBuilder builder(location, location.getContext());
  LLVM::LLVMFuncOp first = candidates.front().first;
  SmallVector<Type> parameters = {builder.getI32Type()};
  llvm::append_range(parameters, first.getArgumentTypes());
  auto dispatcher = LLVM::LLVMFuncOp::create(
      builder, "dispatch",
      LLVM::LLVMFunctionType::get(first.getFunctionType().getReturnType(),
                                  parameters),
      LLVM::Linkage::Internal);
  symbols.insert(dispatcher);

  Block *entry = dispatcher.addEntryBlock(builder);
  SmallVector<int32_t> numbers;
  SmallVector<Block *> cases;
  for (auto [function, number] : candidates) {
    numbers.push_back(number);
    cases.push_back(
        builder.createBlock(&dispatcher.getBody(), dispatcher.getBody().end()));
    auto call = LLVM::CallOp::create(builder, function,
                                     entry->getArguments().drop_front());
    LLVM::ReturnOp::create(builder, call.getResults());
  }
  // To call any other pointer is undefined.
  builder.setInsertionPointToStart(entry);
  LLVM::SwitchOp::create(builder, entry->getArgument(0), cases.back(),
                         ValueRange(), numbers, cases,
                         SmallVector<ValueRange>(cases.size()));
  return dispatcher;
}

/// Replaces `address` and its casts, which could not cast a number in a
/// constant.
static void replaceByNumber(Value address, int32_t number) {
  SmallVector<Value> copies = {address};
  for (size_t next = 0; next < copies.size(); ++next)
    for (Operation *user : copies[next].getUsers())
      if (isa<LLVM::AddrSpaceCastOp>(user))
        copies.push_back(user->getResult(0));
  for (Value copy : llvm::reverse(copies)) {
    Operation *op = copy.getDefiningOp();
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    if (!copy.use_empty() && number == 0)
      copy.replaceAllUsesWith(LLVM::ZeroOp::create(builder, copy.getType()));
    else if (!copy.use_empty())
      copy.replaceAllUsesWith(LLVM::IntToPtrOp::create(
          builder, copy.getType(),
          LLVM::ConstantOp::create(builder, builder.getI32Type(), number)
              .getRes(),
          nullptr));
    op->erase();
  }
}

FailureOr<bool> spv::removeFunctionPointers(ModuleOp module,
                                            SymbolTable &symbols) {
  SmallVector<LLVM::CallOp> calls;
  SmallVector<std::pair<LLVM::AddressOfOp, LLVM::LLVMFuncOp>> addresses;
  for (Operation *op :
       findOps(module, llvm::IsaPred<LLVM::CallOp, LLVM::AddressOfOp>)) {
    if (auto call = dyn_cast<LLVM::CallOp>(op); call && !call.getCallee())
      calls.push_back(call);
    else if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
      if (auto function = getAddressedFunction(address, symbols))
        addresses.emplace_back(address, function);
  }

  SmallVector<LLVM::CallOp> indirect;
  for (LLVM::CallOp call : calls) {
    if (auto callee = getAddressedFunction(call.getOperand(0), symbols);
        !callee)
      indirect.push_back(call);
    else if (failed(callDirectly(call, callee)))
      return failure();
  }

  DenseMap<Type, Numbering> candidates;
  int32_t count = 0;
  for (auto [address, function] : addresses) {
    if (function.getCConv() == LLVM::CConv::SPIR_KERNEL)
      continue;
    // An OpenCL block holds the address of its code, but is called directly.
    int32_t number = 0;
    if (!address.use_empty() &&
        !(indirect.empty() && function.getSymName().contains("_block_invoke")))
      number = candidates[function.getFunctionType()]
                   .try_emplace(function, ++count)
                   .first->second;
    replaceByNumber(address, number);
  }

  DenseMap<Type, LLVM::LLVMFuncOp> dispatchers;
  for (LLVM::CallOp call : indirect) {
    LLVM::LLVMFunctionType type = call.getCalleeFunctionType();
    auto found = candidates.find(type);
    if (found == candidates.end() || type.isVarArg() ||
        comesFromOutside(call.getOperand(0), symbols))
      return emitError(call.getLoc(),
                       "this indirect call cannot be resolved to functions of "
                       "the module, and SPIR-V has no function pointers; call "
                       "the function by name, or link the module that has it");
    LLVM::LLVMFuncOp &dispatcher = dispatchers[type];
    if (!dispatcher)
      dispatcher = createDispatcher(call.getLoc(), found->second, symbols);
    OpBuilder builder(call);
    SmallVector<Value> arguments = {LLVM::PtrToIntOp::create(
        builder, call.getLoc(), builder.getI32Type(), call.getOperand(0))};
    llvm::append_range(arguments, call.getArgOperands());
    redirect(call, dispatcher, arguments);
  }
  return !addresses.empty();
}
